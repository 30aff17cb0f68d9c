; Shuffles go by their masks, and vectors of other sizes are split or promoted.
; RUN: %strict %llc -mtriple=aarch64-linux-gnu -O2 %s -o - | FileCheck %s

; CHECK-LABEL: zipped:
; CHECK: zip1 v0.4s, v0.4s, v1.4s
define <4 x i32> @zipped(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x i32> %r
}

; CHECK-LABEL: odd_elements:
; CHECK: uzp2 v0.4s, v0.4s, v1.4s
define <4 x i32> @odd_elements(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  ret <4 x i32> %r
}

; CHECK-LABEL: window:
; CHECK: ext v0.16b, v0.16b, v1.16b, #12
define <4 x i32> @window(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
  ret <4 x i32> %r
}

; CHECK-LABEL: spread:
; CHECK: dup v0.4s, v1.s[2]
define <4 x i32> @spread(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 6, i32 6, i32 6, i32 6>
  ret <4 x i32> %r
}

; CHECK-LABEL: scattered:
; CHECK: tbl v0.16b
define <4 x i32> @scattered(<4 x i32> %a, <4 x i32> %b) {
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 7, i32 0, i32 2, i32 5>
  ret <4 x i32> %r
}

; CHECK-LABEL: split:
; CHECK-COUNT-2: mul v{{[0-9]+}}.4s
define void @split(ptr %p) {
  %a = load <8 x i32>, ptr %p
  %r = mul <8 x i32> %a, %a
  store <8 x i32> %r, ptr %p
  ret void
}

; CHECK-LABEL: promoted:
; CHECK: mul v{{[0-9]+\.(4h|8b)}}
define void @promoted(ptr %p) {
  %a = load <4 x i8>, ptr %p
  %r = mul <4 x i8> %a, %a
  store <4 x i8> %r, ptr %p
  ret void
}

; CHECK-LABEL: long_product:
; CHECK: umull v0.8h, v0.8b, v1.8b
define <8 x i16> @long_product(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %r = mul <8 x i16> %x, %y
  ret <8 x i16> %r
}

; CHECK-LABEL: mixed_product:
; CHECK-NOT: mull
; CHECK: mul v0.8h
define <8 x i16> @mixed_product(<8 x i8> %a, <8 x i8> %b) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = sext <8 x i8> %b to <8 x i16>
  %r = mul <8 x i16> %x, %y
  ret <8 x i16> %r
}

; CHECK-LABEL: total:
; CHECK: addv s{{[0-9]+}}, v0.4s
define i32 @total(<4 x i32> %a) {
  %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %a)
  ret i32 %r
}

; CHECK-LABEL: one_element:
; CHECK: st1 { v0.s }[2], [x0]
define void @one_element(ptr %p, <4 x i32> %a) {
  %r = shufflevector <4 x i32> %a, <4 x i32> poison, <1 x i32> <i32 2>
  store <1 x i32> %r, ptr %p
  ret void
}

; It is split twice, and each quarter must be computed ahead of its select.
; CHECK-LABEL: wide_select:
; CHECK-COUNT-2: uzp1
; CHECK: {{bsl|bit|bif}}
define void @wide_select(i1 %which, ptr %p, ptr %q) {
  %words = load <32 x i16>, ptr %p
  %bits = trunc <32 x i16> %words to <32 x i1>
  %chosen = select i1 %which, <32 x i1> %bits, <32 x i1> zeroinitializer
  %r = zext <32 x i1> %chosen to <32 x i8>
  store <32 x i8> %r, ptr %q
  ret void
}
