; Zfa loads some constants with one instruction.
; RUN: llc -mtriple=riscv64 -mattr=+d,+zfa,+zfh -global-isel -stop-after=irtranslator %s -o - \
; RUN:   | tessel-llc -mtriple=riscv64 -mattr=+d,+zfa,+zfh -validate -verify-machineinstrs \
; RUN:     -run-pass=legalizer,regbankselect,instruction-select | FileCheck %s

; CHECK: FLI_H 16
define half @one() {
  ret half 1.0
}

; CHECK: FLI_S 8
define float @least() {
  ret float 0.25
}

; CHECK: FLI_D 22
define double @most() {
  ret double 3.0
}

; CHECK-NOT: FLI
define double @beyond() {
  ret double 3.5
}

define float @below() {
  ret float 0.21875
}

define float @between() {
  ret float 1.125
}

define half @negative() {
  ret half -2.0
}
