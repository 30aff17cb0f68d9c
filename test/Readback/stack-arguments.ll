; LLVM's verifier rejects the stack pointer's placeholder in a buffer store.
; RUN: llc -mcpu=gfx900 -global-isel -stop-before=instruction-select %s -o %t.mir
; RUN: tessel-llc -mcpu=gfx900 %t.mir -o %t.selected.mir
; RUN: llc -mcpu=gfx900 -global-isel -start-after=instruction-select -verify-machineinstrs %t.selected.mir -o - | FileCheck %s
; CHECK: s_swappc_b64

target triple = "amdgcn-amd-amdhsa"

declare void @many(<32 x i32>, i32)
define amdgpu_kernel void @k() {
  call void @many(<32 x i32> zeroinitializer, i32 7)
  ret void
}
