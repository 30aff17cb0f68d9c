// No pattern is dropped in silence.
// RUN: tessel-tblgen -I %S/Inputs %s 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: not tessel-tblgen -Werror -I %S/Inputs %s 2>&1 | FileCheck %s --check-prefix=WERROR
// WERROR: error: this rule is unusable
include "Toy.td"

def pick : ComplexPattern<i32, 1, "pick">;
def lone : PatFrag<(ops node:$a), (ineg $a), [{ return N->hasOneUse(); }]>;
def twist : SDNodeXForm<imm, [{ return twisted(N); }]>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: no GINodeEquiv gives a generic opcode for fgetsign
def : Pat<(i32 (fgetsign FPR:$a)), (LI 0)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: the complex pattern pick has no GIComplexPatternEquiv
def : Pat<(ineg (pick GPR:$a)), (NEG $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: the fragment lone has PredicateCode but no GISelPredicateCode
def : Pat<(lone GPR:$a), (NEG $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: the transform twist is beyond the guard language
def : Pat<(i32 imm:$k), (LI (twist $k))>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: its output reads $v, whose effects would then happen twice
def : Pat<(sub GPR:$a, (i32 (load GPR:$p)):$v), (ADD $v, (SUBM $a, $p))>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: its conditions contradict each other
def : Pat<(i32 (ineg FloatBank:$a)), (NEG $a)>, GuardedBy<"bankOf($a) == IntBank">;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule is unusable: no GINodeEquiv
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: note: instantiated from here
multiclass Family<SDNode op> { def : Pat<(op GPR:$a, GPR:$b), (ALT $a, $b)>; }
defm : Family<clmul>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: SETOEQ does not compare integers
def : Pat<(i32 (setoeq GPR:$a, GPR:$b)), (ALT $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: its guard is always false
def : Pat<(ctpop GPR:$a), (NEG $a)>, GuardedBy<"1 > 2">;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule is unusable: its root is the complex pattern base, which can match only an operand
def base : OperandMatcher<1, [MatchCase<(ops node:$a), (ops $a)>]>;
def : Pat<(i32 (base GPR:$a)), (NEG $a)>;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule is unusable: the fragment quiet has PredicateCode but no GISelPredicateCode
def quiet : PatFrag<(ops node:$p), (load $p), [{ return isQuiet(N); }]> { let IsLoad = true; }
def : Pat<(i32 (quiet GPR:$p)), (LOAD $p, 0)>;

// CHECK: :[[@LINE+2]]:{{[0-9]+}}: warning: this rule is unusable: extloadf16 converts a float, which no generic load or store does
let mayLoad = true in def FLOAD : Inst<(outs FPR:$d), (ins GPR:$p)>;
def : Pat<(f32 (extloadf16 GPR:$p)), (FLOAD $p)>;

// CHECK: :[[@LINE+3]]:{{[0-9]+}}: warning: this rule is unusable: MIR cannot tell G_FADD on bf16 from the same on f16
def Half : RegisterClass<"Toy", [f16, bf16], 16, (add F0)>;
def BF : Inst<(outs Half:$d), (ins Half:$a, Half:$b)>;
def : Pat<(bf16 (fadd $a, $b)), (BF $a, $b)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: MIR has no type for x86mmx
def : Pat<(x86mmx (bitconvert Pair:$a)), (COPY $a)>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: an alternative of the pattern of FLOOR is unusable: no GINodeEquiv gives a generic opcode for strict_ffloor
def FLOOR : Inst<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (any_ffloor FPR:$a))]>;

// Near misses: the sign bit is in one place in both formats, and one alternative fits the types.
def : Pat<(bf16 (fneg $a)), (BF $a, $a)>;
def equal : PatFrags<(ops), [(OtherVT SETEQ), (OtherVT SETUEQ)]>;
def : Pat<(i32 (setcc GPR:$a, GPR:$b, equal)), (ALT $a, $b)>;

def : Pat<(null_frag GPR:$a), (NEG $a)>;
let GISelShouldIgnore = true in def : Pat<(fgetsign GPR:$a), (NEG $a)>;

// CHECK: summary: 19 patterns gave 3 rules
// CHECK-NEXT: 2 imported whole
// CHECK-NEXT: 3 without a GINodeEquiv: clmul (1), fgetsign (1), strict_ffloor (1)
// CHECK-NEXT: 1 without a GIComplexPatternEquiv: pick (1)
// CHECK-NEXT: 1 without a GISDNodeXFormEquiv: twist (1)
// CHECK-NEXT: 2 without GISelPredicateCode: lone (1), quiet (1)
// CHECK-NEXT: 2 with a type that MIR cannot express: bf16 (1), x86mmx (1)
// CHECK-NEXT: 6 in a form that Tessel cannot use
// CHECK-NEXT: 1 left out by null_frag
// CHECK-NEXT: 1 left out by GISelShouldIgnore
