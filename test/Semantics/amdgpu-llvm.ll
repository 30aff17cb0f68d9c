; LLVM's selection is the independent check on the meanings, and ours must agree with both.
; DEFINE: %{cpu} =
; DEFINE: %{flags} = -mtriple=amdgcn-amd-amdhsa -mcpu=%{cpu}
; DEFINE: %{check} = llc %{flags} -global-isel -stop-before=instruction-select %s -o %t.mir && \
; DEFINE:   llc %{flags} -run-pass=instruction-select %t.mir -o %t.llvm.mir && \
; DEFINE:   tessel-validate %{flags} %t.mir %t.llvm.mir | FileCheck %s && \
; DEFINE:   tessel-llc %{flags} %t.mir -o %t.ours.mir && \
; DEFINE:   tessel-validate %{flags} %t.mir %t.ours.mir | FileCheck %s
; REDEFINE: %{cpu} = tahiti
; RUN: %{check}
; REDEFINE: %{cpu} = gfx900
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1030
; RUN: %{check}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{check}
; CHECK: 11 validated, 0 refuted, 0 unmodelled

define i64 @wide(i64 %a, i64 %b, i32 %c, i64 inreg %s) {
  %x = sext i32 %c to i64
  %product = mul i64 %a, %x
  %amount = and i64 %b, 63
  %uniform = add i64 %s, 4294967297
  %shifted = ashr i64 %uniform, %amount
  %r = sub i64 %product, %shifted
  ret i64 %r
}

define i32 @bits(i32 %a, i32 %b, i32 %c) {
  %swapped = call i32 @llvm.bswap(i32 %a)
  %rotated = call i32 @llvm.fshr(i32 %swapped, i32 %b, i32 %c)
  %zeros = call i32 @llvm.cttz(i32 %b, i1 false)
  %sum = call i32 @llvm.sadd.sat(i32 %rotated, i32 %zeros)
  %r = call i32 @llvm.amdgcn.sad.u8(i32 %sum, i32 %a, i32 %c)
  ret i32 %r
}

define i32 @shorts(i16 %a, i16 %b) {
  %product = mul i16 %a, %b
  %least = call i16 @llvm.smin(i16 %product, i16 %b)
  %shifted = lshr i16 %least, 3
  %r = zext i16 %shifted to i32
  ret i32 %r
}

define <2 x i16> @pairs(<2 x i16> %a, <2 x i16> %b) {
  %swapped = shufflevector <2 x i16> %a, <2 x i16> %b, <2 x i32> <i32 1, i32 2>
  %r = call <2 x i16> @llvm.usub.sat(<2 x i16> %swapped, <2 x i16> %b)
  ret <2 x i16> %r
}

define half @halves(half %a, half %b, float %c) {
  %negated = fneg half %a
  %sum = fadd half %negated, %b
  %extended = fpext half %sum to float
  %fused = call float @llvm.fma(float %extended, float %c, float %c)
  %r = fptrunc float %fused to half
  ret half %r
}

define float @flushing(float %a, float %b, double %c) "denormal-fp-math"="preserve-sign" {
  %size = call float @llvm.fabs(float %a)
  %narrow = fptrunc double %c to float
  %sum = call float @llvm.fmuladd(float %size, float %b, float %narrow)
  %most = call float @llvm.maxnum(float %sum, float %a)
  %below = fcmp ult float %most, %b
  %r = select i1 %below, float %narrow, float %most
  ret float %r
}

define float @division(float %a, float %b) {
  %r = fdiv float %a, %b
  ret float %r
}

define <16 x i32> @indexed(<16 x i32> %v, i32 %x, i32 inreg %n) {
  %i = add nuw i32 %n, 9
  %r = insertelement <16 x i32> %v, i32 %x, i32 %i
  ret <16 x i32> %r
}

define i32 @atomics(ptr addrspace(1) %g, ptr addrspace(3) %l, i32 %x, i32 %y) {
  %field = getelementptr i8, ptr addrspace(1) %g, i64 64
  %old = atomicrmw udec_wrap ptr addrspace(1) %field, i32 %x seq_cst, !amdgpu.no.remote.memory !{}
  %pair = cmpxchg ptr addrspace(3) %l, i32 %old, i32 %y acquire monotonic
  %r = extractvalue { i32, i1 } %pair, 0
  ret i32 %r
}

define void @copies(ptr addrspace(4) inreg %c, ptr addrspace(5) %p, ptr addrspace(3) %l) {
  %from = getelementptr i8, ptr addrspace(4) %c, i64 1024
  %x = load i64, ptr addrspace(4) %from
  store i64 %x, ptr addrspace(3) %l
  %slot = getelementptr nuw i8, ptr addrspace(5) %p, i32 6
  %short = load i16, ptr addrspace(5) %slot
  store i16 %short, ptr addrspace(5) %p
  ret void
}

define i32 @loop(ptr addrspace(1) %p, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %body, label %done
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %n, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %done
done:
  %r = call i32 @llvm.amdgcn.readlane(i32 %n, i32 5)
  ret i32 %r
}
