// A rule that can never fire is reported with the one that hides it. Its near miss is not.
// RUN: tessel-tblgen -I %S/Inputs %s 2>&1 | FileCheck %s --implicit-check-not=warning:
include "Toy.td"

class Imm<code guard> : ImmLeaf<i32, "return " # guard # ";">;
def Either : ValueOn<[i32, i64]>;

// CHECK: :[[@LINE+4]]:{{[0-9]+}}: warning: this case can never fire
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: note: this one is tried first
def Address : OperandMatcher<2, [
  MatchCase<(ops node:$p), (ops $p, 0)>,
  MatchCase<(ptradd $p, imm:$k), (ops $p, $k)>]>;

// Reports come in the order that the losers would be tried.
let AddedComplexity = 90 in {
  // CHECK: :[[@LINE+3]]:{{[0-9]+}}: warning: this rule repeats another{{$}}
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: note: this one is tried first
  def : Pat<(sub GPR:$x, GPR:$y), (SUB $x, $y)>;
  def : Pat<(sub GPR:$p, GPR:$q), (SUB $p, $q)>;

  // CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule can never fire: it conflicts with another
  // CHECK: :[[@LINE-4]]:{{[0-9]+}}: note: this one is tried first
  def : Pat<(sub GPR:$x, GPR:$y), (ALT $x, $y)>;

  // CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule can never fire{{$}}
  // CHECK: :[[@LINE-8]]:{{[0-9]+}}: note: {{.*}}; it emits fewer instructions
  def : Pat<(sub GPR:$x, GPR:$y), (ADD $x, (NEG $y))>;
}

// The constant's bank is not tested, but only one bank holds an i32.
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule can never fire
// CHECK: note: {{.*}}; its complexity is 93 against 86
let AddedComplexity = 80 in def : Pat<(sub GPR:$x, imm:$k), (SUBI $x, $k)>;
def : Pat<(sub GPR:$x, FloatBank:$y), (ALT $x, $y)>;

// A range hides the ranges and the values within it.
let AddedComplexity = 75 in def : Pat<(add GPR:$x, Imm<"isInt<12>(Imm)">:$k), (ADDI $x, $k)>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 70 in def : Pat<(add GPR:$x, Imm<"isUInt<11>(Imm)">:$k), (SUBI $x, $k)>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 65 in def : Pat<(add GPR:$x, Imm<"Imm > -9 && Imm <= 9">:$k), (SUBI $x, $k)>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 60 in def : Pat<(add GPR:$x, 2047), (NEG $x)>;
def : Pat<(add GPR:$x, 2048), (NEG $x)>;
def : Pat<(add GPR:$x, Imm<"isUInt<12>(Imm)">:$k), (SUBI $x, $k)>;

// A feature implies others.
let AddedComplexity = 55 in def : Pat<(mul GPR:$x, GPR:$y), (MUL $x, $y)>, Requires<[HasMul]>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 50 in def : Pat<(mul GPR:$x, GPR:$y), (ALT $x, $y)>, Requires<[HasMad]>;
let AddedComplexity = 55 in def : Pat<(udiv GPR:$x, GPR:$y), (MUL $x, $y)>, Requires<[HasMad]>;
def : Pat<(udiv GPR:$x, GPR:$y), (ALT $x, $y)>, Requires<[HasMul]>;

// Two rules together hide a third, and one alone does not.
let AddedComplexity = 45 in {
  def : RefusePat<(i32 (ctpop (i32 srcvalue))), "">;
  def : RefusePat<(i32 (ctpop (i64 srcvalue))), "">;
  def : RefusePat<(i32 (ctlz (i32 srcvalue))), "">;
}
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 40 in def : RefusePat<(i32 (ctpop Either:$x)), "">;
def : RefusePat<(i32 (ctlz Either:$x)), "">;

// A matcher that cannot fail is no condition.
let AddedComplexity = 35 in def : Pat<(i32 (load (Address $p, $k))), (LOAD $p, $k)>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
let AddedComplexity = 30 in def : Pat<(i32 (load GPR:$p)), (LOAD $p, 0)>;

let AddedComplexity = 20 in {
  def : RefusePat<(i32 undef), "">;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule repeats another, since MIR does not tell their types apart
  def : RefusePat<(f32 undef), "">;
}

// The other order of the operands is the same rule.
let AddedComplexity = 10 in {
  def : Pat<(or (ineg GPR:$x), GPR:$y), (ALT $x, $y)>;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule repeats another
  def : Pat<(or GPR:$y, (ineg GPR:$x)), (ALT $x, $y)>;
}

// CHECK: 3 repeating another
// CHECK-NEXT: 1 conflicting with another
// CHECK-NEXT: 8 shadowed by another
