// Each mistake is reported at its rule, all in one run, and nothing is written.
// RUN: rm -f %t
// RUN: not tessel-tblgen -I %S/Inputs %s -o %t 2>&1 | FileCheck %s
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

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: SETOEQ does not compare integers
def : Pat<(i32 (setoeq GPR:$a, GPR:$b)), (ALT $a, $b)>;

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
