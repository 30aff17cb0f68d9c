; Besides its instructions, a function leaves selection as it would leave LLVM's.

; DEFINE: %{flags} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -stop-after=instruction-select %s -o -
; DEFINE: %{state} = sed -e "/^registers:/,/^liveins:/d" -e "/^body:/,/^\.\.\./d" -e "/virtual-reg/d"
; RUN: env TESSEL_STRICT=1 %llc %{flags} > %t.mir
; RUN: FileCheck %s --input-file=%t.mir
; RUN: %{state} %t.mir > %t.ours
; RUN: llc -global-isel %{flags} | %{state} | diff - %t.ours

declare void @callee()

; CHECK-LABEL: name: calls
; CHECK: selected: true
; CHECK: hasCalls: true
; CHECK: stackPtrOffsetReg: '$sgpr32'
; CHECK: SI_CALL {{.*}}@callee, csr_amdgpu
define amdgpu_kernel void @calls() {
  call void @callee()
  ret void
}

; CHECK-LABEL: name: assembly
; CHECK: hasCalls: false
; CHECK: [[VALUE:%[0-9]+]]:vgpr_32 = COPY $vgpr0
; CHECK: INLINEASM &"; tied", {{.*}}, def %{{[0-9]+}}, {{.*}}(tied-def 3), {{.*}} implicit-def early-clobber $vgpr7
define i32 @assembly(i32 %x) {
  %y = call i32 asm "; tied", "=v,0,~{v7}"(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: name: aligning_assembly
; CHECK: hasCalls: true
define void @aligning_assembly() {
  call void asm sideeffect alignstack "", ""()
  ret void
}

; CHECK-LABEL: name: extras
; CHECK: ATOMIC_FENCE 5, 1, mmra !
; CHECK: GLOBAL_LOAD_DWORD {{.*}}, 16, 0, implicit $exec, pcsections !{{.*}} :: (volatile load syncscope("agent") acquire (s32) from %ir.q, addrspace 1)
; CHECK: nnan nofpexcept V_ADD_F32_e64
define float @extras(ptr addrspace(1) %p, float %x) {
  fence release, !mmra !0
  %q = getelementptr i8, ptr addrspace(1) %p, i64 16
  %v = load atomic volatile float, ptr addrspace(1) %q syncscope("agent") acquire, align 4, !pcsections !1
  %sum = fadd nnan float %v, %x
  ret float %sum
}

; Rules read the target's facts about the function.
; CHECK-LABEL: name: local_size
; CHECK: S_MOV_B32 40
@row = addrspace(3) global [10 x i32] poison
define amdgpu_kernel void @local_size(ptr addrspace(1) %p) {
  store volatile i32 0, ptr addrspace(3) @row
  %size = call i32 @llvm.amdgcn.groupstaticsize()
  store i32 %size, ptr addrspace(1) %p
  ret void
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
!1 = !{!"section"}
