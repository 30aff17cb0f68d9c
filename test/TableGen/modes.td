// A pattern gives a rule for each hardware mode that its types and its predicates allow.
// RUN: tessel-tblgen -print-rules -I %S/Inputs %s 2> %t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WARN --implicit-check-not=warning: < %t
include "Toy.td"

def Wide : HwMode<[HasMad]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def LacksMad : Predicate<"!Subtarget->hasMad()">;

// CHECK: G_SUB
def : RefusePat<(Word (sub srcvalue, srcvalue)), "">, Requires<[HasMad]>;
// CHECK-NEXT: G_ADD
// CHECK-NEXT: G_ADD
def : RefusePat<(Word (add srcvalue, srcvalue)), "">;
// CHECK-NEXT: G_MUL -> (refused)
// CHECK-NOT: {{.}}
def : RefusePat<(Word (mul (i64 srcvalue), srcvalue)), "">;
// WARN: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} its predicates rule out each hardware mode
def : RefusePat<(Word (and (i64 srcvalue), srcvalue)), "">, Requires<[LacksMad]>;
