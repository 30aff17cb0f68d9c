; Comparisons fold into the branches and selects that read them.
; RUN: %strict %llc -mtriple=aarch64-linux-gnu -O2 %s -o - | FileCheck %s

declare void @taken()

; CHECK-LABEL: on_zero:
; CHECK: {{cbn?z}} x0
define void @on_zero(i64 %a) {
  %is = icmp eq i64 %a, 0
  br i1 %is, label %yes, label %no
yes:
  call void @taken()
  br label %no
no:
  ret void
}

; CHECK-LABEL: on_one_bit:
; CHECK: {{tbn?z}} x0, #40
define void @on_one_bit(i64 %a) {
  %bit = and i64 %a, u0x10000000000
  %is = icmp ne i64 %bit, 0
  br i1 %is, label %yes, label %no
yes:
  call void @taken()
  br label %no
no:
  ret void
}

; CHECK-LABEL: on_two_bits:
; CHECK: tst w0, #0x6
; CHECK-NEXT: b.{{eq|ne}}
define void @on_two_bits(i32 %a) {
  %bits = and i32 %a, 6
  %is = icmp ne i32 %bits, 0
  br i1 %is, label %yes, label %no
yes:
  call void @taken()
  br label %no
no:
  ret void
}

; CHECK-LABEL: chained:
; CHECK: cmp w0, #100
; CHECK-NEXT: ccmp x2, #31, #2, lt
; CHECK-NEXT: csel x0, x3, x4, lo
define i64 @chained(i32 %a, i64 %b, i64 %c, i64 %t, i64 %f) {
  %one = icmp slt i32 %a, 100
  %two = icmp ult i64 %c, 31
  %both = and i1 %two, %one
  %r = select i1 %both, i64 %t, i64 %f
  ret i64 %r
}

; CHECK-LABEL: chained_beyond_the_field:
; CHECK: mov {{[wx]}}[[K:[0-9]+]], #{{32|100}}
; CHECK: ccmp {{w0, w|x2, x}}[[K]],
define i64 @chained_beyond_the_field(i32 %a, i64 %b, i64 %c, i64 %t, i64 %f) {
  %one = icmp slt i32 %a, 100
  %two = icmp ult i64 %c, 32
  %both = and i1 %two, %one
  %r = select i1 %both, i64 %t, i64 %f
  ret i64 %r
}

; CHECK-LABEL: carried:
; CHECK: adds x0, x0, x2
; CHECK-NEXT: adc x1, x1, x3
define i128 @carried(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

; The sum sets the flags too, so the comparison must come after it.
; CHECK-LABEL: clobbered:
; CHECK: adds
; CHECK: cmp w4, w5
; CHECK-NEXT: csel
define i64 @clobbered(i128 %a, i128 %b, i32 %c, i32 %d) {
  %is = icmp sgt i32 %c, %d
  %sum = add i128 %a, %b
  %moved = lshr i128 %sum, 64
  %high = trunc i128 %moved to i64
  %low = trunc i128 %sum to i64
  %r = select i1 %is, i64 %high, i64 %low
  ret i64 %r
}
