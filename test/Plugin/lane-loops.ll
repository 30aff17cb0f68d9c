; An operand that must be scalar, and differs among lanes, is taken one value at a time.
; RUN: %strict %llc -mcpu=gfx900 %s -o - | FileCheck %s
; RUN: %strict %llc -mcpu=gfx1100 -O0 %s -o - | FileCheck %s
; RUN: %strict %llc -mcpu=gfx1100 %s -stop-after=instruction-select -o %t.mir
; RUN: tessel-run -mcpu=gfx1100 %t.mir -kernel=call -global=6 'i32[6]=1..' | FileCheck %s --check-prefix=CALL
; RUN: tessel-run -mcpu=gfx1100 %t.mir -kernel=index -global=6 'i32[16]=10..' | FileCheck %s --check-prefix=INDEX
; RUN: llc -global-isel -mcpu=gfx1100 %s -stop-before=amdgpu-postlegalizer-combiner -o %t.generic.mir
; RUN: tessel-llc -mcpu=gfx1100 -run-pass=regbankselect,instruction-select -validate %t.generic.mir -o /dev/null
target triple = "amdgcn-amd-amdhsa"

define internal i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @negated(i32 %x) noinline {
  %r = sub i32 0, %x
  ret i32 %r
}

; CHECK-LABEL: call:
; CHECK: v_readfirstlane_b32
; CHECK: s_swappc_b64
; CHECK: s_cbranch_execnz
; CALL: 2 -2 6 -4 10 -6
define amdgpu_kernel void @call(ptr addrspace(1) %io) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %io, i32 %lane
  %odd = trunc i32 %lane to i1
  %callee = select i1 %odd, ptr @negated, ptr @twice
  %x = load i32, ptr addrspace(1) %slot
  %r = call i32 %callee(i32 %x)
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

; INDEX: 10 13 16 19 22 25 16 17
define amdgpu_kernel void @index(ptr addrspace(1) %io) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %io, i32 %lane
  %all = load <16 x i32>, ptr addrspace(1) %io
  %place = mul i32 %lane, 3
  %r = extractelement <16 x i32> %all, i32 %place
  store i32 %r, ptr addrspace(1) %slot
  ret void
}

; CHECK-LABEL: descriptor:
; CHECK-COUNT-4: v_readfirstlane_b32
; CHECK: buffer_load_{{dword|b32}}
; CHECK: s_cbranch_execnz
define i32 @descriptor(<4 x i32> %buffer, i32 %offset) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret i32 %r
}

; CHECK-LABEL: uniform_descriptor:
; CHECK-NOT: s_cbranch_execnz
; CHECK: buffer_load_{{dword|b32}}
; CHECK-NOT: s_cbranch_execnz
define i32 @uniform_descriptor(<4 x i32> inreg %buffer, i32 %offset) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret i32 %r
}
