; A function that Tessel does not select goes to SelectionDAG.

; DEFINE: %{flags} = -mtriple=riscv64 -mattr=+m,+d,+v -global-isel-abort=2 %s
; RUN: env TESSEL_STATS=1 %llc %{flags} -o %t.s 2>&1 | FileCheck %s --implicit-check-not=tessel:
; RUN: llc -mtriple=riscv64 -mattr=+m,+d,+v %s -o - | diff - %t.s
; CHECK: remark: {{.*}}tessel: 'vectors' is left to LLVM: the type '<vscale x 2 x i32>' is not supported
; CHECK: remark: {{.*}}tessel: 'unknown' is left to LLVM: 'llvm.get.rounding' is not supported
; CHECK: tessel: 2 selected, 2 left to LLVM

; With the one flag it is quiet, unless it is asked.
; DEFINE: %{clang} = %clang --target=riscv64 -march=rv64gcv -Wall -Werror -Wno-override-module -c %s -o %t.o
; RUN: %{clang} 2>&1 | count 0
; RUN: %{clang} -Rpass-missed=tessel 2>&1 | FileCheck %s --check-prefix=CLANG
; RUN: %{clang} -fglobal-isel -Wno-global-isel 2>&1 | FileCheck %s --check-prefix=CLANG
; CLANG: remark: {{.*}}tessel: 'vectors' is left to LLVM: the type

; RUN: not %llc -mtriple=riscv64 -mattr=+d,+v -global-isel-abort=1 %s -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ABORT --implicit-check-not="Stack dump"
; ABORT: error: {{.*}}tessel: -global-isel-abort=1 forbids leaving 'vectors' to LLVM

; RUN: env TESSEL_STRICT=1 not %llc %{flags} -o %t.s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STRICT --implicit-check-not=error:
; RUN: env TESSEL_STRICT=1 not %clang --target=riscv64 -march=rv64gcv -c %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=STRICT
; RUN: not ls %t.o
; STRICT: error: {{.*}}tessel: TESSEL_STRICT forbids leaving 'vectors' to LLVM: the type
; STRICT: error: {{.*}}tessel: TESSEL_STRICT forbids leaving 'unknown' to LLVM

; RUN: env TESSEL_STRICT=0 %llc %{flags} -o %t.s
; RUN: env TESSEL_STRICT=yes not %llc %{flags} -o %t.s 2>&1 | FileCheck %s --check-prefix=SWITCH
; SWITCH: error: tessel: TESSEL_STRICT must be 0 or 1, not 'yes'

; RUN: %llc %{flags} -mattr=+unheard-of -o %t.s 2>&1 | FileCheck %s --check-prefix=FEATURE
; FEATURE: 'before' is left to LLVM: the feature '+unheard-of' is not supported

define i64 @before(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  ret i64 %product
}

define void @vectors(ptr %p, ptr %q, <vscale x 2 x i32> %x) {
  store <vscale x 2 x i32> %x, ptr %p
  %next = getelementptr i8, ptr %q, i64 8
  store i64 5, ptr %next
  ret void
}

define void @unknown(ptr %p) {
  %mode = call i32 @llvm.get.rounding()
  store i32 %mode, ptr %p
  ret void
}

define i64 @after(i64 %a) {
  %sum = add i64 %a, 7
  ret i64 %sum
}
