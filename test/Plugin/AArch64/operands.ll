; Immediates, shifted and extended operands, and fields of bits, with near misses.
; RUN: %strict %llc -mtriple=aarch64-linux-gnu -O2 %s -o - | FileCheck %s

; CHECK-LABEL: repeated_run:
; CHECK: and x0, x0, #0xff00ff00ff00ff0
define i64 @repeated_run(i64 %a, i64 %b) {
  %r = and i64 %a, u0x0ff00ff00ff00ff0
  ret i64 %r
}

; CHECK-LABEL: wrapped_run:
; CHECK: orr w0, w0, #0xc0000003
define i32 @wrapped_run(i32 %a, i32 %b) {
  %r = or i32 %a, u0xc0000003
  ret i32 %r
}

; CHECK-LABEL: two_runs:
; CHECK: eor w0, w0, w{{[0-9]+}}
define i32 @two_runs(i32 %a, i32 %b) {
  %r = xor i32 %a, 5
  ret i32 %r
}

; CHECK-LABEL: shifted_addend:
; CHECK: add w0, w0, #4095, lsl #12
define i32 @shifted_addend(i32 %a, i32 %b) {
  %r = add i32 %a, u0xfff000
  ret i32 %r
}

; CHECK-LABEL: negative_addend:
; CHECK: sub w0, w0, #4095
define i32 @negative_addend(i32 %a, i32 %b) {
  %r = add i32 %a, -4095
  ret i32 %r
}

; CHECK-LABEL: shifted:
; CHECK: sub x0, x0, x1, asr #63
define i64 @shifted(i64 %a, i64 %b) {
  %moved = ashr i64 %b, 63
  %r = sub i64 %a, %moved
  ret i64 %r
}

; CHECK-LABEL: extended:
; CHECK: add x0, x0, w1, sxtw #4
define i64 @extended(i64 %a, i32 %b) {
  %wide = sext i32 %b to i64
  %moved = shl i64 %wide, 4
  %r = add i64 %a, %moved
  ret i64 %r
}

; CHECK-LABEL: extended_too_far:
; CHECK-NOT: sxtw #5
; CHECK: add x0, x0, x{{[0-9]+}}
define i64 @extended_too_far(i64 %a, i32 %b) {
  %wide = sext i32 %b to i64
  %moved = shl i64 %wide, 5
  %r = add i64 %a, %moved
  ret i64 %r
}

; CHECK-LABEL: field:
; CHECK: ubfx w0, w0, #5, #7
define i32 @field(i32 %a, i32 %b) {
  %moved = lshr i32 %a, 5
  %r = and i32 %moved, 127
  ret i32 %r
}

; CHECK-LABEL: inserted:
; CHECK: bfi w0, w1, #4, #8
define i32 @inserted(i32 %a, i32 %b) {
  %kept = and i32 %a, u0xfffff00f
  %moved = shl i32 %b, 4
  %new = and i32 %moved, u0xff0
  %r = or i32 %kept, %new
  ret i32 %r
}

; CHECK-LABEL: overlapping:
; CHECK-NOT: {{[[:space:]]}}bfi w
; CHECK: orr w0
define i32 @overlapping(i32 %a, i32 %b) {
  %kept = and i32 %a, u0xfffff01f
  %moved = shl i32 %b, 4
  %new = and i32 %moved, u0xff0
  %r = or i32 %kept, %new
  ret i32 %r
}
