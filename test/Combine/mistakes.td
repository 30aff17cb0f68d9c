// Each combine rule imports whole or gets a message at its line.
// RUN: not tessel-tblgen -I %S/Inputs -I %S/../TableGen/Inputs %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
include "Machine.td"
class Rule<dag input, dag output> : GICombineRule<(defs root:$d), input, output>;

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: G_ADD takes 3 operands with its results, not 2
def : Rule<(match (G_ADD $d, $x)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the root $d is no result of an instruction in 'match', and labels none
def : Rule<(match (G_ADD $e, $x, $y)), (apply (COPY $e, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: G_FABS in 'match' does not lead to the root
def : Rule<(match (G_FNEG $d, $x), (G_FABS $e, $x)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: $d is defined by way of itself
def : Rule<(match (G_FNEG $d, $x), (G_FABS $x, $d)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: $d is defined more than once
def : Rule<(match (G_FNEG $d, $x), (G_FABS $d, $x)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: '(G_FNEG ?:$x)' is no operand; instructions are listed, not nested
def : Rule<(match (G_FNEG $d, (G_FNEG $x))), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: GITypeOf may stand only in 'apply'
def : Rule<(match (G_FNEG $d, GITypeOf<"$d">:$x)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: GIVariadic may stand only for the last operands of a variadic instruction
def : Rule<(match (G_FNEG $d, GIVariadic<>:$x)), (apply (COPY $d, $d))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the literal 256 does not fit in 8 bits
def : Rule<(match (G_ADD $d, $x, (i8 256))), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: invalid guard: the input does not bind $y
def : Rule<(match (G_FNEG $d, $x), "hasOneUse($y)"), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: its code reads ${y}, which 'match' does not bind
def : Rule<(match (G_FNEG $d, $x), [{ return check(${y}); }]), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'apply' reads $y, which nothing binds
def : Rule<(match (G_FNEG $d, $x)), (apply (COPY $d, $y))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'apply' does not define the root's result $d
def : Rule<(match (G_FNEG $d, $x)), (apply (COPY $t, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'apply' cannot replace $x, which is no result of the root
def : Rule<(match (G_FNEG $d, $x)), (apply (COPY $d, $x), (COPY $x, $d))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: in 'apply', COPY depends on its own result
def : Rule<(match (G_FNEG $d, $x)), (apply (COPY $d, $t), (COPY $t, $d))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: GIEraseRoot cannot erase a root that has results
def : Rule<(match (G_FNEG $d, $x)), (apply (GIEraseRoot))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: cannot infer the type of a constant of G_SHL; give it one, or a GITypeOf
def : Rule<(match (G_FNEG $d, $x)), (apply (G_SHL $d, $x, 1))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: $x stands where G_SEXT_INREG takes an immediate, and 'match' binds it to none
def : Rule<(match (G_FNEG $d, $x)), (apply (G_SEXT_INREG $d, $x, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: MIFlags takes the flags of $mi, which labels no instruction in 'match'
def : Rule<(match (G_FNEG $d, $x)), (apply (G_FABS $d, $x, (MIFlags $mi)))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'apply' accesses memory or has a side effect, and 'match' does not
def : Rule<(match (G_FNEG $d, $x)), (apply (G_LOAD $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: 'apply' reads $v, whose effects it also takes over
def : Rule<(match (G_LOAD $v, $p), (G_FNEG $d, $v)), (apply (G_LOAD $t, $p), (G_OR $d, $t, $v))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: its 'apply' is C++
def : Rule<(match (G_FNEG $d, $x)), (apply [{ Helper.erase(${d}); }])>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: its code uses LLVM's 'Helper'
def : Rule<(match (G_FNEG $d, $x), [{ return Helper.check(${x}); }]), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: a combine rule cannot hold a G_PHI
def : Rule<(match (G_PHI $d, $x, $b)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: NEG is no generic instruction
def : Rule<(match (G_FNEG $d, $x)), (apply (NEG $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: an instruction below the root is found only by its first result
def : Rule<(match (G_UADDO $s, $c, $x, $y), (G_ZEXT $d, $c)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule is unusable: it changes a branch into something else
def : Rule<(match (G_BRCOND $c, $to):$d), (apply (G_BR $to))>;

def general : Rule<(match (G_FABS $d, $x)), (apply (COPY $d, $x))>;
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: this rule can never fire
def special : Rule<(match (G_FABS i32:$d, $x)), (apply (G_FNEG $d, $x))>;
