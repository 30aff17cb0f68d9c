; What is not supported is refused with a reason, and can be left to LLVM's fallback.
; DEFINE: %{flags} = -mtriple=riscv64 -mattr=+v -global-isel
; RUN: llc %{flags} -stop-before=instruction-select %s -o %t.mir
; RUN: tessel-llc %{flags} -global-isel-abort=2 %t.mir -o %t.selected.mir 2>&1 | FileCheck %s
; RUN: llc %{flags} -global-isel-abort=2 -start-after=instruction-select %t.selected.mir -o - \
; RUN:   | FileCheck %s --check-prefix=ASM
; RUN: tessel-llc %{flags} -code-model=large -global-isel-abort=2 %t.mir 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LARGE
; RUN: not tessel-llc -mtriple=riscv64 -mattr=+zhinx %t.mir 2>&1 | FileCheck %s --check-prefix=ZHINX
; LARGE: (in function: address): in the large code model, such an address must come from memory
; ZHINX: error: {{.*}} Zhinx, Zhinxmin, and Zdinx on RV32 are not supported

; CHECK: (in function: vector): vectors are not supported
; ASM: vadd.vv
define <vscale x 4 x i32> @vector(<vscale x 4 x i32> %a, <vscale x 4 x i32> %b) {
  %sum = add <vscale x 4 x i32> %a, %b
  ret <vscale x 4 x i32> %sum
}

; CHECK-NOT: scalar
define i64 @scalar(i64 %a) {
  ret i64 %a
}

; CHECK-NOT: address
define ptr @address() {
  ret ptr @scalar
}
