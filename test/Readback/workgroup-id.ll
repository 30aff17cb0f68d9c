; The code reads the workgroup's number from s13, so the descriptor must count 13 user registers.
; RUN: llc -mcpu=gfx1100 -global-isel -stop-before=instruction-select %s -o %t.mir
; RUN: tessel-llc -mcpu=gfx1100 %t.mir -o %t.selected.mir
; RUN: llc -mcpu=gfx1100 -global-isel -start-after=instruction-select -verify-machineinstrs %t.selected.mir -o - | FileCheck %s
; CHECK: .amdhsa_user_sgpr_count 13

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %group
  %value = add i32 %group, 100
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
