; Lane n leaves the loop after n + 1 rounds. With in[] all 100, out[n] must be n + 1. A compare's mask holds
; only the lanes of the last round, so it must not be folded into the add after the loop.
; RUN: %llc -global-isel -mcpu=gfx1100 -new-reg-bank-select -global-isel-abort=1 %s -o - | FileCheck %s
; CHECK: s_cbranch_execnz
; CHECK-NOT: v_add_co_ci
; CHECK: s_endpgm

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load volatile i32, ptr addrspace(1) %p
  %above = icmp ugt i32 %x, %lane
  %one = select i1 %above, i32 1, i32 0
  store volatile i32 %one, ptr addrspace(1) %slot
  %more = icmp ult i32 %i, %lane
  br i1 %more, label %loop, label %done
done:
  %sum = add i32 %lane, %one
  store volatile i32 %sum, ptr addrspace(1) %slot
  ret void
}
