// Right rules beside wrong ones, for each thing that a proof takes into account.
// REQUIRES: z3
// RUN: tessel-tblgen %s -I %S/Inputs -o %t.tsl
// RUN: not tessel-prove %t.tsl -list=all > %t.out
// RUN: FileCheck %s < %t.out
// RUN: not tessel-prove %t.tsl -list=all -j3 | diff %t.out -
include "Small.td"

// A guard that always holds, and keeps a rule from hiding the next.
class Apart<int n, code guard = "true"> : GuardedBy<"numUses($a) != " # n # " && (" # guard # ")">;

//===-- Poison, flags and undefined bits -----------------------------------===//

// CHECK: :[[#@LINE+1]]:1: note: proved: G_LSHR -> AVG
def : Pat<(srl (add:$s i32:$a, $b), (i32 1)), (AVG $a, $b)>, Apart<1, "flagsOf($s) & MachineInstr::NoUWrap">;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_LSHR -> AVG: the result differs
def : Pat<(srl (add:$s i32:$a, $b), (i32 1)), (AVG $a, $b)>, Apart<2, "flagsOf($s) & MachineInstr::NoSWrap">;
// CHECK: G_ADD has the flags nsw

// CHECK: :[[#@LINE+1]]:1: note: proved: G_ANYEXT -> ANDI
def : Pat<(i32 (anyext i8:$a)), (ANDI $a, 0x1ff)>, Apart<1>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_ANYEXT -> ANDI
def : Pat<(i32 (anyext i8:$a)), (ANDI $a, 0x7f)>, Apart<2>;
// CHECK: :[[#@LINE+1]]:1: note: proved: G_ZEXT -> ANDI
def : Pat<(i32 (zext i8:$a)), (ANDI $a, 0xff)>, Apart<1>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_ZEXT -> ANDI
def : Pat<(i32 (zext i8:$a)), (ANDI $a, 0x1ff)>, Apart<2>;

//===-- Known bits and constants -------------------------------------------===//

// CHECK: :[[#@LINE+1]]:1: note: proved: G_OR -> ADD
def : Pat<(or i32:$a, $b), (ADD $a, $b)>, GuardedBy<"(knownZeros($a) | knownZeros($b)) == 0xffffffff">;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_OR -> ADD
def : Pat<(or i32:$a, $b), (ADD $a, $b)>, GuardedBy<"(knownZeros($a) | knownZeros($b)) == 0xfffffffe">;
// CHECK: :[[#@LINE+1]]:1: note: never applicable: G_XOR -> SUB: no valid input passes its tests
def : Pat<(xor i32:$a, $b), (SUB $a, $b)>, GuardedBy<"knownZeros($a) & knownOnes($a)">;

// CHECK: :[[#@LINE+1]]:1: note: proved: G_MUL -> SHLI
def : Pat<(mul i32:$a, imm:$k), (SHLI $a, "Log2_64($k)")>, GuardedBy<"$k > 0 && isPowerOf2_64($k)">;
// CHECK: :[[#@LINE+3]]:1: error: refuted: G_MUL -> SHLI: a condition of SHLI fails: the immediate must fit its field
// CHECK-NEXT: $a:s32 = 0x{{[0-9a-f]+}}, $k = -2147483648

def : Pat<(mul i32:$a, imm:$k), (SHLI $a, "Log2_64($k)")>, GuardedBy<"isPowerOf2_32($k)">;

//===-- Features and settings ----------------------------------------------===//

// CHECK: :[[#@LINE+1]]:1: note: proved: G_ROTL -> ROL
def : Pat<(rotl i32:$a, i32:$b), (ROL $a, $b)>, Requires<[HasMasks]>;
// A rule may not count on an earlier one having matched.
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_ROTL -> ROL
def : Pat<(rotl i32:$a, i32:$b), (ROL $a, $b)>;

// CHECK: :[[#@LINE+1]]:1: note: proved: G_FMUL -> FMUL
def : Pat<(fmul f32:$a, $b), (FMUL $a, $b)>, GuardedBy<"!Flushes">;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_FMUL -> FMUL
def : Pat<(fmul f32:$a, $b), (FMUL $a, $b)>;
// CHECK: Flushes = {{-?[1-9]}}

//===-- Matchers -----------------------------------------------------------===//

class Negated<dag operand> : OperandMatcher<2, [MatchCase<operand, (ops $x, 1)>,
                                                MatchCase<(ops node:$x), (ops $x, 0)>]>;
def Right : Negated<(fneg $x)>;
def Wrong : Negated<(fabs $x)>;
// CHECK: :[[#@LINE+1]]:1: note: proved: G_FSUB -> FSUB
def : Pat<(f32 (fsub (Right $a, $na), (Right $b, $nb))), (FSUB $a, $na, $b, $nb)>, Apart<1>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_FSUB -> FSUB
def : Pat<(f32 (fsub (Right $a, $na), (Wrong $b, $nb))), (FSUB $a, $na, $b, $nb)>, Apart<2>;
// CHECK: in case 1 of Wrong (verdicts.td:[[#@LINE-8]]): $x:s32 = 0x{{[0-7]}}

//===-- Memory and branches ------------------------------------------------===//

// CHECK: :[[#@LINE+1]]:1: note: proved: G_LOAD -> LW
def : Pat<(i32 (load (ptradd i32:$a, imm:$k))), (LW $a, $k)>, Apart<1, "isUInt<8>($k) && signBitIsZero($a)">;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_LOAD -> LW: the address differs
def : Pat<(i32 (load (ptradd i32:$a, imm:$k))), (LW $a, $k)>, Apart<2, "isUInt<8>($k)">;
// CHECK: :[[#@LINE+1]]:1: note: proved: G_SEXTLOAD -> LB
def : Pat<(i32 (sextloadi8 i32:$a)), (LB $a)>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_ZEXTLOAD -> LB: the result differs
def : Pat<(i32 (zextloadi8 i32:$a)), (LB $a)>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_SEXTLOAD -> LB: the effects differ: expected a load of 16 bits, but found a load of 8 bits
def : Pat<(i32 (sextloadi16 i32:$a)), (LB $a)>;
// CHECK: :[[#@LINE+1]]:1: note: proved: G_STORE -> SW
def : Pat<(store i32:$x, i32:$a), (SW $x, $a)>, Apart<1>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_STORE -> ADD, SW: the stored value differs
def : Pat<(store i32:$x, i32:$a), (SW (ADD $x, $x), $a)>, Apart<2>;

// CHECK: :[[#@LINE+1]]:1: note: proved: G_BRCOND -> BNE
def : Pat<(brcond (i32 (setne i32:$a, $b)), bb:$to), (BNE $a, $b, $to)>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_BRCOND -> BNE: whether it branches differs
def : Pat<(brcond (i32 (setult i32:$a, $b)), bb:$to), (BNE $a, $b, $to)>;

//===-- Hooks, and what has no meaning -------------------------------------===//

class Hooked<SDNode op> : PatFrag<(ops node:$a, node:$b), (op $a, $b)> {
  let GISelPredicateCode = "return ask(Call);";
}
// CHECK: :[[#@LINE+1]]:1: note: proved: G_SUB -> SUB
def : Pat<(Hooked<sub> i32:$a, $b), (SUB $a, $b)>;
// CHECK: :[[#@LINE+1]]:1: note: unmodelled: G_AND -> COPY: it may rely on the hook fragment_
def : Pat<(Hooked<and> i32:$a, 0xff), (COPY $a)>;

def lowByte : PatFrag<(ops node:$a, node:$b), (and $a, $b)>, DemandsOnly<"0xff"> {
  let GISelPredicateCode = "return usersReadOnlyAByte(Call);";
}
// CHECK: :[[#@LINE+1]]:1: note: proved: G_AND -> COPY
def : Pat<(lowByte i32:$a, 0x1ff), (COPY $a)>;
// CHECK: :[[#@LINE+1]]:1: error: refuted: G_AND -> COPY
def : Pat<(lowByte i32:$a, 0x7f), (COPY $a)>;

foreach name = ["Stated", "Unstated"] in {
  def name : SDNodeXForm<imm, [{}]>;
  def : GICustomOperandRenderer<"render" # name>, GISDNodeXFormEquiv<!cast<SDNodeXForm>(name)>;
}
def : Renders<"renderStated", "~$1">;
// CHECK: :[[#@LINE+1]]:1: note: proved: G_AND -> ANDI
def : Pat<(and i32:$a, (not imm:$k)), (ANDI $a, (Stated $k))>, Apart<1>;
// CHECK: :[[#@LINE+1]]:1: note: unmodelled: G_AND -> ANDI: the hook renderUnstated renders an operand
def : Pat<(and i32:$a, (not imm:$k)), (ANDI $a, (Unstated $k))>, Apart<2>;

// CHECK: :[[#@LINE+1]]:1: note: unmodelled: G_CTPOP -> MYSTERY: MYSTERY has no semantics
def : Pat<(i32 (ctpop i32:$a)), (MYSTERY $a)>;
// CHECK: :[[#@LINE+1]]:1: note: unmodelled: G_CTLZ -> (hook selectCount): the hook selectCount builds the output
def : HookPat<(i32 (ctlz i32:$a)), "selectCount">;
// CHECK-NOT: G_CTTZ
def : RefusePat<(i32 (cttz i32:$a)), "a refusal has nothing to prove">;

// CHECK: proved refuted never applicable timed out unmodelled
// CHECK-NEXT: integer
// CHECK-NEXT: compare 1 1 0 0 0
// CHECK-NEXT: conversion 2 2 0 0 0
// CHECK-NEXT: addressing 3 4 0 0 0
// CHECK-NEXT: float 2 2 0 0 0
// CHECK-NEXT: other 0 0 0 0 0
