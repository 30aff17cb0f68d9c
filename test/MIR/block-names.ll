; llc prints a block's name without quotes, and cannot read it back. Tessel can, and quotes it.
; RUN: llc %gfx900 -O0 -global-isel -stop-before=instruction-select %s -o %t.mir
; RUN: %reprint %t.mir -o %t.ours.mir
; RUN: FileCheck %s < %t.ours.mir
; RUN: llc %gfx900 -run-pass=none %t.ours.mir -o - | FileCheck %s --check-prefix=LLC

; CHECK: bb.1 (%ir-block."zur\C3\BCck \22now\22"):
; LLC:   bb.1.zurück "now":
define void @f(i1 inreg %again) {
  br label %"zurück \22now\22"

"zurück \22now\22":
  br i1 %again, label %"zurück \22now\22", label %done

done:
  ret void
}
