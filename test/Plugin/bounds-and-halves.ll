; Medians, clamps and loads into halves, each with its near misses.
; RUN: %strict %llc -mcpu=gfx900 %s -o - | FileCheck %s --check-prefixes=CHECK,HALVES
; RUN: %strict %llc -mcpu=gfx906 %s -o - | FileCheck %s --implicit-check-not=d16
; RUN: %strict %llc -mcpu=gfx1030 -mattr=+enable-flat-scratch %s -o - | FileCheck %s --check-prefixes=CHECK,HALVES
; RUN: llc -global-isel -mcpu=gfx900 %s -stop-before=amdgpu-postlegalizer-combiner -o %t.mir
; RUN: tessel-llc -mcpu=gfx900 -run-pass=regbankselect,instruction-select -combine -validate %t.mir -o /dev/null
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}signed:
; CHECK: v_med3_i32 v0, v0, -3, 17
define i32 @signed(i32 %x) {
  %above = call i32 @llvm.smax(i32 %x, i32 -3)
  %r = call i32 @llvm.smin(i32 %above, i32 17)
  ret i32 %r
}

; CHECK-LABEL: {{^}}unsigned:
; CHECK: v_med3_u32 v0, v0, 3, 17
define i32 @unsigned(i32 %x) {
  %below = call i32 @llvm.umin(i32 %x, i32 17)
  %r = call i32 @llvm.umax(i32 %below, i32 3)
  ret i32 %r
}

; CHECK-LABEL: {{^}}crossed:
; CHECK-NOT: med3
define i32 @crossed(i32 %x) {
  %above = call i32 @llvm.umax(i32 %x, i32 -3)
  %r = call i32 @llvm.umin(i32 %above, i32 17)
  ret i32 %r
}

; CHECK-LABEL: {{^}}median:
; CHECK: v_med3_f32 v0, v0, -4.0, 2.0
define float @median(float %x) {
  %above = call float @llvm.maxnum(float %x, float -4.0)
  %r = call float @llvm.minnum(float %above, float 2.0)
  ret float %r
}

; CHECK-LABEL: {{^}}crossed_floats:
; CHECK-NOT: med3
define float @crossed_floats(float %x) {
  %above = call float @llvm.maxnum(float %x, float -2.0)
  %r = call float @llvm.minnum(float %above, float -4.0)
  ret float %r
}

; CHECK-LABEL: {{^}}clamp:
; CHECK: v_add_f32_e64 v0, v0, v1 clamp
define float @clamp(float %x, float %y) {
  %sum = fadd float %x, %y
  %above = call float @llvm.maxnum(float %sum, float 0.0)
  %r = call float @llvm.minnum(float %above, float 1.0)
  ret float %r
}

; CHECK-LABEL: {{^}}clamp_double:
; CHECK: v_max_f64 v[0:1], v[0:1], v[0:1] clamp
define double @clamp_double(double %x) {
  %above = call double @llvm.maxnum(double %x, double 0.0)
  %r = call double @llvm.minnum(double %above, double 1.0)
  ret double %r
}

; CHECK-LABEL: {{^}}keeps_nans:
; CHECK-NOT: clamp
; CHECK: s_setpc
define float @keeps_nans(float %x) "amdgpu-dx10-clamp"="false" {
  %above = call float @llvm.maxnum(float %x, float 0.0)
  %r = call float @llvm.minnum(float %above, float 1.0)
  ret float %r
}

; CHECK-LABEL: {{^}}high:
; HALVES: global_load_short_d16_hi
define <2 x i16> @high(ptr addrspace(1) %p, i16 %low) {
  %x = load i16, ptr addrspace(1) %p
  %one = insertelement <2 x i16> poison, i16 %low, i32 0
  %r = insertelement <2 x i16> %one, i16 %x, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}low_byte:
; HALVES: ds_read_i8_d16 v1, v0
define <2 x i16> @low_byte(ptr addrspace(3) %p, <2 x i16> %pair) {
  %byte = load i8, ptr addrspace(3) %p
  %x = sext i8 %byte to i16
  %r = insertelement <2 x i16> %pair, i16 %x, i32 0
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}private:
; HALVES: _load_ubyte_d16_hi
define <2 x i16> @private(ptr addrspace(5) %p, <2 x i16> %pair) {
  %byte = load i8, ptr addrspace(5) %p
  %x = zext i8 %byte to i16
  %r = insertelement <2 x i16> %pair, i16 %x, i32 1
  ret <2 x i16> %r
}

; CHECK-LABEL: {{^}}past_a_store:
; CHECK: ds_read_u16 {{.*}}
; CHECK: ds_write_b16
define <2 x i16> @past_a_store(ptr addrspace(3) %p, ptr addrspace(3) %q, <2 x i16> %pair) {
  %x = load i16, ptr addrspace(3) %p
  store i16 0, ptr addrspace(3) %q
  %r = insertelement <2 x i16> %pair, i16 %x, i32 1
  ret <2 x i16> %r
}
