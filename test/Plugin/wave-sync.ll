; From gfx90a on, the data of a global wave sync is the first of an aligned pair of registers.
; DEFINE: %{llc} = %strict %llc -mtriple=amdgcn-amd-amdhsa %s -o -
; RUN: %{llc} -mcpu=gfx908 | FileCheck %s --check-prefixes=CHECK,ANY
; RUN: %{llc} -mcpu=gfx90a | FileCheck %s --check-prefixes=CHECK,EVEN
; RUN: %{llc} -mcpu=gfx942 | FileCheck %s --check-prefixes=CHECK,EVEN

; ANY: ds_gws_init v1 gds
; EVEN: ds_gws_init v{{[0-9]*[02468]}} gds
; CHECK: ds_gws_barrier
; CHECK: ds_gws_sema_br
define void @odd(i32 %unused, i32 %x, i32 inreg %resource) {
  call void @llvm.amdgcn.ds.gws.init(i32 %x, i32 %resource)
  call void @llvm.amdgcn.ds.gws.barrier(i32 %x, i32 %resource)
  call void @llvm.amdgcn.ds.gws.sema.br(i32 %x, i32 %resource)
  ret void
}
