// Each mistake is reported at its rule, all in one run, and nothing is written.
// RUN: rm -f %t
// RUN: not tessel-tblgen -I %S/Inputs %s -o %t 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not ls %t
include "Toy.td"

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'add' takes 2 operands, not 3
def : Pat<(add GPR:$a, GPR:$b, GPR:$c), (MAD $a, $b, $c)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: ADD takes 2 operands, not 1
def : Pat<(add GPR:$a, GPR:$b), (ADD $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the output uses $c, which the input does not bind
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $c)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the input binds $b, which is never used
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: type contradiction: $b has f32 where i32 is required
def : Pat<(add GPR:$a, FPR:$b), (ADD $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'ld' cannot stand in an output
def : Pat<(i32 (trunc (load GPR:$p))), (i32 (load $p))>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: cannot infer the type of
def : Pat<(brcond (and $a, $b), bb:$t), (RET)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: $b is a register, but $k of ADDI takes an immediate
def : Pat<(add GPR:$a, GPR:$b), (ADDI $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 1 is an immediate, but $b of ADD takes a register
def : Pat<(add GPR:$a, 1), (ADD $a, 1)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the literal 4294967296 does not fit in i32
def : Pat<(add GPR:$a, 0x100000000), (NEG $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the input accesses memory, but NEG has mayLoad = 0
def : Pat<(i32 (load GPR:$p)), (NEG $p)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the class Pair has no subregister byte
def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE Pair, $a, byte, $a, hi)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the input has 2 results, but the output gives 1
def : Pat<(sdivrem GPR:$a, GPR:$b), (ALT $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'i32' takes one operand, not 0
def : Pat<(i32 (i32)), (LI 0)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: invalid guard: expected a value at the end
def : Pat<(i32 imm:$k), (LI $k)>, GuardedBy<"$k <">;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: invalid guard: there is no function 'isEven'
def : Pat<(i32 imm:$k), (LI $k)>, GuardedBy<"isEven($k)">;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: invalid guard: a register is used as a number
def : Pat<(ineg GPR:$a), (NEG $a)>, GuardedBy<"$a > 0">;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: invalid guard: it is nested more than 200 deep, or calls itself
def loop : GuardFunction<[], "loop()">; def : Pat<(i32 0), (LI 0)>, GuardedBy<"loop()">;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the pattern sets CC, which is missing from Defs
def BAD : Inst<(outs), (ins GPR:$a), [(set CC, (i32 (ineg GPR:$a)))]>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: in a case of M: the case gives 1 results, but M has 2
def M : OperandMatcher<2, [MatchCase<(ops node:$a), (ops $a)>]>;
def : Pat<(ineg (M $a, $b)), (ADD $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: $k is an immediate, but $b of ADD takes a register
def : Pat<(mul GPR:$a, imm:$k), (ADD $a, imm:$k)>;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: $k is an immediate, but $b of SUB takes a register
def simm8 : ImmLeaf<i32, [{ return isInt<8>(Imm); }]>;
def : Pat<(mul GPR:$a, simm8:$k), (SUB $a, simm8:$k)>;

// CHECK: :[[@LINE+3]]:{{[0-9]+}}: error: $b is a register, but $n of SHLI takes an immediate
def amount : Operand<i32> { let OperandType = "OPERAND_IMMEDIATE"; }
def SHLI : Inst<(outs GPR:$d), (ins GPR:$a, amount:$n)>;
def : Pat<(shl GPR:$a, GPR:$b), (SHLI $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: NEG is a register, but $k of ADDI takes an immediate
def : Pat<(srl GPR:$a, GPR:$b), (ADDI $a, (NEG $b))>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: R0 is a register, but $k of ADDI takes an immediate
def : Pat<(srl GPR:$a, 0), (ADDI $a, R0)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the literal 4294967296 does not fit in i32, which $k of ADDI takes
def : Pat<(srl GPR:$a, 1), (ADDI $a, 0x100000000)>;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: error: type contradiction: the literal 1 has an integer type where f32 is required
def FNEG : Inst<(outs FPR:$d), (ins FPR:$a)>;
def : Pat<(fmul FPR:$a, 1), (FNEG $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: type contradiction: FNEG has f32 where i32 is required, as $a of NEG
def : Pat<(i32 (fp_to_sint FPR:$a)), (NEG (FNEG $a))>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: type contradiction: $a has f32 where i32 is required
def : Pat<(i32 (fp_to_uint FPR:$a)), (NEG $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the class Pair has no subregister byte
def : Pat<(i32 (trunc Pair:$a)), (EXTRACT_SUBREG $a, byte)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: no class that holds i64 has the subregister byte
def : Pat<(i64 (anyext GPR:$a)), (INSERT_SUBREG (i64 (IMPLICIT_DEF)), $a, byte)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: no class that holds i64 has the subregister byte
def : Pat<(i64 (sext GPR:$a)), (SUBREG_TO_REG 0, $a, byte)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the input accesses memory, but RET has mayStore = 0
def : Pat<(store (i32 0), (i32 0)), (RET)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the output uses $ptr, which the input does not bind
def : Pat<(i32 (load GPR:$p)), (SUBM $p, $ptr)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: AddedComplexity is not set
let AddedComplexity = ? in def : Pat<(ctpop GPR:$a), (NEG $a)>;
