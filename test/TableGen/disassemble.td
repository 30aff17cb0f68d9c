// RUN: tessel-tblgen -Werror -disassemble -I %S/Inputs %s | FileCheck %s
// RUN: tessel-tblgen -Werror -disassemble -naive -I %S/Inputs %s | FileCheck %s --check-prefix=NAIVE
include "Toy.td"

// The tests that both rules have run once, and one switch tells the inner opcodes apart.
// CHECK-LABEL: G_SUB:
// CHECK-NEXT: Is Kind s0.0 s32 int
// CHECK-NEXT: Find Def s2 s0.1
// CHECK-NEXT: G_MUL -> @[[MUL:[0-9]+]]
// CHECK-NEXT: G_AND -> @[[AND:[0-9]+]]
// CHECK-NEXT: [[MUL]] CheckPredicate HasMul
// CHECK-NEXT: Commit MAD 1 ; {{.*}}disassemble.td:[[@LINE+2]] G_SUB -> MAD
// CHECK-NEXT: Convert 11, Def s0.0:gpr, Use s2.1:gpr, Use s2.2:gpr, Use s0.2:gpr
def : Pat<(i32 (sub (mul $a, $b), $c)), (MAD $a, $b, $c)>, Requires<[HasMul]>;

// CHECK-NEXT: [[AND]] GetConstantIn s3 s0.2 0 to 31
// CHECK-NEXT: Commit SUBI 0 ; {{.*}}disassemble.td:[[@LINE+3]] G_SUB -> ALT, SUBI
// CHECK: SetImm s1.1 (Mul (Query Value s3.1) 1000)
// CHECK-NEXT: Convert 9, Def s0.0:gpr, Use s1.0:gpr, Use s1.1
def : Pat<(i32 (sub (and $a, $b), imm:$k)), (SUBI (ALT $a, $b), "$k * 1000")>,
      GuardedBy<"isUInt<5>($k)">;

// NAIVE: Is Def s2 s0.1 G_AND else
// NAIVE: Is Def s2 s0.1 G_MUL
