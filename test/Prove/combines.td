// Combine rules are proved like any other: here each right one is followed by a near miss.
// REQUIRES: z3
// RUN: tessel-tblgen -I %S/../Combine/Inputs -I %S/../TableGen/Inputs %s -o %t
// RUN: not tessel-prove %t -mcpu=large -at=combines.td -list=all 2>&1 | FileCheck %s
include "Machine.td"
class Rule<dag input, dag output> : GICombineRule<(defs root:$d), input, output>;

// CHECK: proved: {{.*}}(combine mask)
def mask : Rule<(match (G_AND i32:$d, $x, imm:$k), "maskedValueIsZero($x, ~$k)"),
                (apply (GIReplaceReg $d, $x))>;
// CHECK: refuted: {{.*}}(combine wrong_mask)
def wrong_mask : Rule<(match (G_AND i32:$d, $x, imm:$k), "maskedValueIsZero($x, ~$k - 1)"),
                      (apply (GIReplaceReg $d, $x))>;

class Join<int bias> : Rule<(match (G_ADD $t, $x, imm:$a), (G_ADD i32:$d, $t, imm:$b):$old,
                                   "$b == 1 + " # bias),
                            (apply (G_ADD $d, $x, "$a + $b", (MIFlags $old)))>;
// CHECK: proved: {{.*}}(combine join)
def join : Join<0>;
// CHECK: refuted: {{.*}}(combine join_with_flags)
// CHECK: and the output poison
def join_with_flags : Join<1>, KeepsPoisonFlags;

class Halve<int shift> : Rule<(match (G_UDIV i32:$d, $x, !shl(1, shift)):$old),
                              (apply (G_LSHR $d, $x, (i32 1), (MIFlags $old)))>, KeepsPoisonFlags;
// CHECK: proved: {{.*}}(combine halve)
def halve : Halve<1>;
// CHECK: refuted: {{.*}}(combine quarter)
def quarter : Halve<2>;

// CHECK: proved: {{.*}}(combine invert)
def invert : Rule<(match (G_ICMP $c, $p, i32:$a, $b), (G_XOR i1:$d, $c, -1)),
                  (apply (G_ICMP $d, "swappedPredicate(inversePredicate($p))", $b, $a))>;
// CHECK: proved: {{.*}}(combine invert_float)
def invert_float : Rule<(match (G_FCMP $c, $p, f32:$a, $b, (MIFlags (not FmNoNans, FmNoInfs))),
                               (G_XOR i1:$d, $c, -1)),
                        (apply (G_FCMP $d, "swappedPredicate(inversePredicate($p))", $b, $a))>;

class Extend<Instruction load, int size> : Rule<
    (match (G_LOAD $v, i32:$p):$load, (G_SEXT_INREG i32:$d, $v, size), "memorySize($load) == " # size),
    (apply (load $d, $p))>;
// CHECK: proved: {{.*}}(combine extend)
def extend : Extend<G_SEXTLOAD, 8>;
// CHECK: refuted: {{.*}}(combine wrong_extend)
def wrong_extend : Extend<G_ZEXTLOAD, 16>;

// The load stays where it is.
// CHECK: proved: {{.*}}(combine look_at_load)
def look_at_load : Rule<
    (match (G_ZEXTLOAD $v, i32:$p):$load, (G_OR i32:$d, $v, 255), "memorySize($load) == 8"),
    (apply (G_CONSTANT $d, 255))>;
// CHECK: refuted: {{.*}}(combine drop_store): the output lacks the effect of the input
def drop_store : Rule<(match (G_STORE i32:$v, i32:$p):$d), (apply (GIEraseRoot))>;
