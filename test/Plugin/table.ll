; An author's own table takes the place of the built-in one.

; RUN: tessel-tblgen -I %root/targets/RISCV %S/Inputs/NewRules.td -o %t.tsl
; The combiner would turn these products into shifts.
; DEFINE: %{riscv} = env TESSEL_COMBINE=0 %llc -global-isel -mtriple=riscv64 -mattr=+m %s -o %t.s
; RUN: env TESSEL_TABLE=%t.tsl TESSEL_STATS=1 %{riscv} 2>&1 | FileCheck %s --check-prefix=WHY
; RUN: FileCheck %s --input-file=%t.s
; RUN: %{riscv} && FileCheck %s --input-file=%t.s --check-prefix=BUILT-IN

; CHECK-LABEL: five:
; CHECK: slli [[FOUR:a[0-9]]], a0, 2
; CHECK-NEXT: add a0, [[FOUR]], a0
; BUILT-IN-LABEL: five:
; BUILT-IN-NOT: slli
; BUILT-IN: mul a0
define i64 @five(i64 %a) {
  %r = mul i64 %a, 5
  ret i64 %r
}

; WHY: 'seven' is left to LLVM: LLVM has no instruction INVENTED
; CHECK-LABEL: seven:
; CHECK: mul a0
define i64 @seven(i64 %a) {
  %r = mul i64 %a, 7
  ret i64 %r
}

; WHY: 'nine' is left to LLVM: the table does not describe CLMUL as LLVM does, with 1 out and 2 in
define i64 @nine(i64 %a) {
  %r = mul i64 %a, 9
  ret i64 %r
}

; WHY: 'eleven' is left to LLVM: the table does not describe ReadFRM as LLVM does, with 1 out and 0 in, using FRM
define i64 @eleven(i64 %a) {
  %r = mul i64 %a, 11
  ret i64 %r
}

; WHY: 'address' is left to LLVM: LLVM has no target flags riscv-middle
; WHY: tessel: 1 selected, 4 left to LLVM
define ptr @address() {
  ret ptr @five
}

; RUN: env TESSEL_TABLE=%t.absent not %llc -mtriple=riscv64 %s -o %t.s 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: env TESSEL_TABLE=%s not %llc -mtriple=riscv64 %s -o %t.s 2>&1 | FileCheck %s --check-prefix=BAD
; BAD: error: tessel: TESSEL_TABLE: {{.*}}table.ll

; RUN: env TESSEL_TABLE=%t.tsl not %llc -mtriple=amdgcn -mcpu=gfx900 %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=TRIPLE
; TRIPLE: error: tessel: TESSEL_TABLE: '{{.*}}.tsl' does not support the triple 'amdgcn
; RUN: env TESSEL_TABLE=%t.tsl %llc -mtriple=x86_64 %s -o %t.s 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: warning: tessel: nothing is selected: TESSEL_TABLE: '{{.*}}.tsl' does not support the triple 'x86_64
