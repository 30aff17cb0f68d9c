// No pattern is dropped in silence.
// RUN: tessel-tblgen -I %S/Inputs %s 2>&1 | FileCheck %s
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

// CHECK: :[[@LINE+4]]:{{[0-9]+}}: warning: this rule can never fire
// CHECK: :[[@LINE+2]]:{{[0-9]+}}: note: this one is tried first
let AddedComplexity = 20 in
def : Pat<(and GPR:$a, GPR:$b), (ALT $a, $b)>;
def : Pat<(and GPR:$a, (GPR (ineg GPR:$b))), (SUB $a, $b)>;
