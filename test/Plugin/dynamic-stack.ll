; Objects of variable size are aligned, do not overlap, and are given back.
; RUN: %strict %llc -mcpu=gfx900 %s -o - | FileCheck %s
; RUN: llc -global-isel -mcpu=gfx900 %s -stop-before=amdgpu-postlegalizer-combiner -o %t.mir
; RUN: tessel-llc -mcpu=gfx900 -run-pass=regbankselect,instruction-select %t.mir -o /dev/null
target triple = "amdgcn-amd-amdhsa"

; The stack pointer counts the bytes of 64 lanes, and the address those of one.
; CHECK-LABEL: {{^}}uniform:
; CHECK-DAG: s_add_i32 [[UP:s[0-9]+]], s32, 0xfff
; CHECK-DAG: s_and_b32 [[START:s[0-9]+]], [[UP]], 0xfffff000
; CHECK-DAG: s_add_i32 s32, [[START]],
; CHECK-DAG: s_lshr_b32 {{s[0-9]+}}, [[START]], 6
; CHECK-DAG: s_lshr_b32 [[SAVED:s[0-9]+]], s32, 6
; CHECK-DAG: s_lshl_b32 s32, [[SAVED]], 6
define amdgpu_kernel void @uniform(i32 %count) {
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %object = alloca i32, i32 %count, align 64, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %object
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %next = alloca i32, i32 %count, addrspace(5)
  store volatile i32 2, ptr addrspace(5) %next
  ret void
}

; CHECK-LABEL: {{^}}divergent:
; CHECK: s_max_u32
; CHECK: s_add_i32 s32,
define void @divergent(i32 %count) {
  %object = alloca i32, i32 %count, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %object
  ret void
}

; CHECK-LABEL: {{^}}no_caller:
; CHECK: v_mov_b32_e32 v{{[0-9]+}}, 0
define amdgpu_kernel void @no_caller(ptr addrspace(1) %out) {
  %address = call ptr @llvm.returnaddress(i32 0)
  store ptr %address, ptr addrspace(1) %out
  ret void
}
