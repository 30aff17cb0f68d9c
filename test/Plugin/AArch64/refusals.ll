; What is not supported is refused by name, and SelectionDAG compiles it.
; DEFINE: %{llc} = env TESSEL_STATS=1 %llc -pass-remarks-missed=tessel %s -o %t.s

; RUN: %{llc} -mtriple=aarch64-linux-gnu 2>&1 | FileCheck %s
; RUN: %{llc} -mtriple=arm64-apple-macos 2>&1 | FileCheck %s --check-prefix=OTHER
; RUN: %{llc} -mtriple=aarch64-windows-msvc 2>&1 | FileCheck %s --check-prefix=OTHER
; OTHER: plain{{.*}}Apple's and Windows' conventions are not supported
; OTHER: tessel: 0 selected
; RUN: %{llc} -mtriple=aarch64_be-linux-gnu 2>&1 | FileCheck %s --check-prefix=BIG
; BIG: nothing is selected: {{.*}}aarch64_be

define i32 @plain(i32 %a) "target-features"="+sve" {
  ret i32 %a
}

; CHECK: scalable{{.*}}vscale
define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %a) "target-features"="+sve" {
  ret <vscale x 4 x i32> %a
}

; CHECK: streaming{{.*}}aarch64_pstate_sm_enabled
define void @streaming() "aarch64_pstate_sm_enabled" "target-features"="+sme" {
  ret void
}

; CHECK: signed_pointers{{.*}}ptrauth-returns
define void @signed_pointers() "ptrauth-returns" "target-features"="+pauth" {
  ret void
}

; CHECK: reserved{{.*}}'reserve-x1' is not supported
define void @reserved() "target-features"="+reserve-x1" {
  ret void
}

; CHECK: tessel: 1 selected, 4 left to LLVM
