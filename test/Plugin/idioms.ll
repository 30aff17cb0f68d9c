; Idioms for which Tessel's lowering has short code, and near misses.
; RUN: %strict %llc -mtriple=riscv64 -mattr=+m,+d %s -o - | FileCheck %s

; CHECK-LABEL: difference_as_index:
; CHECK-NOT: {{s[lr][la]i}}
; CHECK: add a0, a0, a1
define ptr @difference_as_index(ptr %p, i64 %bytes) {
  %count = ashr exact i64 %bytes, 3
  %end = getelementptr i64, ptr %p, i64 %count
  ret ptr %end
}

; CHECK-LABEL: inexact_index:
; CHECK: srai a1, a1, 3
define ptr @inexact_index(ptr %p, i64 %bytes) {
  %count = ashr i64 %bytes, 3
  %end = getelementptr i64, ptr %p, i64 %count
  ret ptr %end
}

; CHECK-LABEL: quotient:
; CHECK: mulhu
; CHECK-NOT: divu
define i64 @quotient(i64 %a) {
  %r = udiv i64 %a, 10
  ret i64 %r
}

; CHECK-LABEL: small_quotient:
; CHECK: divu
define i64 @small_quotient(i64 %a) optsize {
  %r = udiv i64 %a, 10
  ret i64 %r
}

; CHECK-LABEL: merged_stores:
; CHECK: sd zero, 0(a0)
; CHECK-NEXT: ret
define void @merged_stores(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p, align 8
  store i32 0, ptr %next, align 4
  ret void
}

; CHECK-LABEL: misaligned_stores:
; CHECK-COUNT-2: sw zero
define void @misaligned_stores(ptr %p) {
  %next = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %p, align 4
  store i32 0, ptr %next, align 4
  ret void
}

; The function has no float of its own, but the count goes through one.
; CHECK-LABEL: count_by_exponent:
; CHECK: fcvt.d.lu
define i64 @count_by_exponent(i64 %a) {
  %r = call i64 @llvm.cttz.i64(i64 %a, i1 true)
  ret i64 %r
}

; CHECK-LABEL: quiet_floor:
; CHECK: fcvt.l.d {{.*}}, rdn
; CHECK: fmin.d
define double @quiet_floor(double %a) {
  %r = call double @llvm.floor.f64(double %a)
  ret double %r
}
