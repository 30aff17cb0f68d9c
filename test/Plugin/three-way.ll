; LLVM cannot legalize a three-way comparison for AMDGPU, so the plugin expands it first.
; DEFINE: %{flags} = -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel-abort=1 %s
; RUN: env TESSEL_STRICT=1 %llc %{flags} -o - | FileCheck %s

; CHECK-LABEL: unsigned:
; CHECK-DAG: v_cmp_gt_u32_e32 vcc, v0, v1
; CHECK-DAG: v_cmp_gt_u32_e32 vcc, v1, v0
define i32 @unsigned(i32 %a, i32 %b) {
  %order = call i32 @llvm.ucmp(i32 %a, i32 %b)
  ret i32 %order
}

; CHECK-LABEL: signed:
; CHECK-COUNT-4: v_cmp_gt_i32
define <2 x i8> @signed(<2 x i32> %a, <2 x i32> %b) {
  %order = call <2 x i8> @llvm.scmp(<2 x i32> %a, <2 x i32> %b)
  ret <2 x i8> %order
}
