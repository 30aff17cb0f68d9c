; Each form of an address, on both sides of its limits.
; RUN: %strict %llc -mtriple=aarch64-linux-gnu -O2 %s -o - | FileCheck %s

; CHECK-LABEL: last_scaled:
; CHECK: ldr w0, [x0, #16380]
define i32 @last_scaled(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 16380
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: beyond_scaled:
; CHECK: add [[SUM:x[0-9]+]], x0, #4, lsl #12
; CHECK-NEXT: ldr w0, {{\[}}[[SUM]], #4]
define i32 @beyond_scaled(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 16388
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: first_unscaled:
; CHECK: ldur w0, [x0, #-256]
define i32 @first_unscaled(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 -256
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: before_unscaled:
; CHECK-NOT: #-257]
; CHECK: ldr w0, [x{{[0-9]+(, x[0-9]+)?}}]
define i32 @before_unscaled(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 -257
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: last_odd:
; CHECK: ldur w0, [x0, #255]
define i32 @last_odd(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 255
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: beyond_odd:
; CHECK-NOT: #257]
; CHECK: ldr w0, [x{{[0-9]+(, x[0-9]+)?}}]
define i32 @beyond_odd(ptr %p) {
  %at = getelementptr i8, ptr %p, i64 257
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: signed_index:
; CHECK: ldr w0, [x0, w1, sxtw #2]
define i32 @signed_index(ptr %p, i32 %i) {
  %wide = sext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: unsigned_index:
; CHECK: ldr w0, [x0, w1, uxtw]
define i32 @unsigned_index(ptr %p, i32 %i) {
  %wide = zext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: other_scale:
; CHECK-NOT: #3]
; CHECK: ldr w0, [x{{[0-9]+(, x[0-9]+)?}}]
define i32 @other_scale(ptr %p, i32 %i) {
  %wide = sext i32 %i to i64
  %at = getelementptr i64, ptr %p, i64 %wide
  %r = load i32, ptr %at
  ret i32 %r
}

; CHECK-LABEL: moved_before:
; CHECK: str x1, [x0, #-256]!
define ptr @moved_before(ptr %p, i64 %x) {
  %next = getelementptr i8, ptr %p, i64 -256
  store i64 %x, ptr %next
  ret ptr %next
}

; CHECK-LABEL: moved_after:
; CHECK: str x1, [x0], #255
define ptr @moved_after(ptr %p, i64 %x) {
  %next = getelementptr i8, ptr %p, i64 255
  store i64 %x, ptr %p
  ret ptr %next
}

; CHECK-LABEL: moved_too_far:
; CHECK: str x1, [x{{[0-9]+}}]{{$}}
define ptr @moved_too_far(ptr %p, i64 %x) {
  %next = getelementptr i8, ptr %p, i64 256
  store i64 %x, ptr %p
  ret ptr %next
}

; CHECK-LABEL: moved_atomic:
; CHECK: stlr x1, [x{{[0-9]+}}]{{$}}
define ptr @moved_atomic(ptr %p, i64 %x) {
  %next = getelementptr i8, ptr %p, i64 8
  store atomic i64 %x, ptr %p release, align 8
  ret ptr %next
}

@table = dso_local global [8 x i32] zeroinitializer, align 4
@packed = dso_local global i32 0, align 2

; CHECK-LABEL: in_symbol:
; CHECK: ldr w0, [x{{[0-9]+}}, :lo12:table+8]
define i32 @in_symbol() {
  %r = load i32, ptr getelementptr (i8, ptr @table, i64 8)
  ret i32 %r
}

; The linker cannot scale such an address.
; CHECK-LABEL: in_misaligned_symbol:
; CHECK: add [[AT:x[0-9]+]], {{.*}}:lo12:packed
; CHECK-NEXT: ldr w0, {{\[}}[[AT]]]
define i32 @in_misaligned_symbol() {
  %r = load i32, ptr @packed, align 2
  ret i32 %r
}
