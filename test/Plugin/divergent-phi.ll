; Two uniform values meet after a divergent branch. Lanes 0 to 3 must store %b * %b, and the rest %a.
; In a scalar register, where LLVM's bank selection would put it, every lane would store %b * %b.
; RUN: %strict %llc -mcpu=gfx1100 %s -o - | FileCheck %s
; CHECK: s_mul_i32 [[SQUARE:s[0-9]+]]
; CHECK: v_{{(dual_)?}}mov_b32{{(_e32)?}} v{{[0-9]+}}, [[SQUARE]]
; CHECK: s_or_b32 exec_lo

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  %few = icmp ult i32 %lane, 4
  br i1 %few, label %some, label %done
some:
  %square = mul i32 %b, %b
  store volatile i32 0, ptr addrspace(1) %slot
  br label %done
done:
  %value = phi i32 [%a, %entry], [%square, %some]
  store volatile i32 %value, ptr addrspace(1) %slot
  ret void
}
