; LLVM's combiner merges two shifts in place and keeps the outer `exact`, which is false of the sum.
; Believing it drops a mask that is needed.
; RUN: %strict %llc -mtriple=riscv64-linux-gnu -mattr=+m,+a,+d,+c,+zbb -target-abi=lp64d -filetype=obj %s -o %t.o && %clang %linux %t.o -o %t && qemu-riscv64 -cpu rv64,zbb=true %t | FileCheck %s
; CHECK: {{^0$}}

define i64 @slot(i64 %x) noinline {
  %odd = or i64 %x, 1
  %high = lshr i64 %odd, 32
  %index = lshr exact i64 %high, 2
  %zeros = call i64 @llvm.cttz.i64(i64 %index, i1 false)
  %r = and i64 %zeros, 63
  ret i64 %r
}
@format = constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %r = call i64 @slot(i64 6)
  call i32 (ptr, ...) @printf(ptr @format, i64 %r)
  ret i32 0
}
