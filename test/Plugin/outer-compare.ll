; A uniform branch inside a divergent `if`, on (outer compare) AND NOT (inner compare). With x = y = 0,
; %go is false and out[64..67] keep their value. Without an AND with EXEC, inactive lanes make it true.
; RUN: %strict %llc -mcpu=gfx1100 %s -o - | FileCheck %s
; CHECK: s_cbranch_execz
; CHECK: {{s_and(_not1)?_b32 .*exec_lo|s_cbranch_scc}}

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %far = getelementptr i32, ptr addrspace(1) %slot, i32 64
  %outer = fcmp olt float %x, 1.0
  %first = select i1 %outer, i32 %lane, i32 5
  store i32 %first, ptr addrspace(1) %slot
  %few = icmp ult i32 %lane, 4
  br i1 %few, label %some, label %done
some:
  %inner = fcmp olt float %y, 4.0
  %second = select i1 %inner, i32 %lane, i32 77
  store volatile i32 %second, ptr addrspace(1) %slot
  %not = xor i1 %inner, true
  %go = and i1 %outer, %not
  br i1 %go, label %work, label %join
join:
  store i32 2, ptr addrspace(1) %slot
  br label %done
work:
  store i32 1, ptr addrspace(1) %far
  br label %join
done:
  ret void
}
