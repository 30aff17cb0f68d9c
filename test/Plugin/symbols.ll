; Rules see the host's relocation model and what the module says of a symbol.

; RUN: env TESSEL_STRICT=1 %llc -mtriple=riscv64 -stop-after=instruction-select %s -o - \
; RUN:   | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: env TESSEL_STRICT=1 %llc -mtriple=riscv64 -stop-after=instruction-select %s -o - \
; RUN:   -relocation-model=pic | FileCheck %s --check-prefixes=CHECK,PIC

@near = dso_local global i32 0
@far = external global i32

; CHECK-LABEL: name: both
; STATIC: LUI target-flags(riscv-hi) @near
; STATIC: ADDI %{{[0-9]+}}, target-flags(riscv-lo) @near
; STATIC: LUI target-flags(riscv-hi) @far
; PIC: PseudoLLA @near
; PIC: PseudoLGA @far :: (dereferenceable invariant load (p0) from got)
; CHECK: PseudoCALL target-flags(riscv-call) @take
declare void @take(ptr, ptr)
define void @both() {
  call void @take(ptr @near, ptr @far)
  ret void
}
