// What C and its GNU extensions ask of a back end. Tessel takes each function, and the program prints
// what Clang's own build prints.

// DEFINE: %{flags} =
// DEFINE: %{check} = clang %linux %{flags} %s -lm -o %t.llvm && qemu-riscv64 %t.llvm > %t.expected && \
// DEFINE:   %strict %clang %linux -mllvm -verify-machineinstrs %{flags} %s -lm -o %t && \
// DEFINE:   qemu-riscv64 %t | diff %t.expected -

// REDEFINE: %{flags} = -O0 -fstack-protector-all
// RUN: %{check}
// RUN: FileCheck %s < %t.expected
// CHECK: {{^}}done
// REDEFINE: %{flags} = -O2 -fPIC -fstack-protector-strong -g
// RUN: %{check}
// REDEFINE: %{flags} = -Oz -fno-pic -mcmodel=medany -fno-omit-frame-pointer
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -fno-pic -mcmodel=large
// RUN: %{check}
// REDEFINE: %{flags} = -O1 -fPIC -mtls-dialect=desc -fsanitize=kcfi
// RUN: %{check}

// Debug information changes no instruction.
// RUN: %strict %clang --target=riscv64-linux-gnu -O2 -mno-relax -c %s -o %t.o
// RUN: llvm-objcopy -O binary --only-section=.text %t.o %t.plain
// RUN: %strict %clang --target=riscv64-linux-gnu -O2 -mno-relax -g -c %s -o %t.o
// RUN: llvm-objcopy -O binary --only-section=.text %t.o - | cmp - %t.plain

#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
#define MODEL(Name) __attribute__((tls_model(Name)))

MODEL("global-dynamic") __thread long General = 1;
MODEL("local-dynamic") static __thread long Local[2] = {2, 3};
MODEL("initial-exec") __thread long Initial = 4;
MODEL("local-exec") __thread long Own = 5;

APART long threadLocals(int Index) {
  Local[Index] += ++General;
  return General + 10 * Local[1] + 100 * Initial++ + 1000 * Own++;
}

#ifdef __aarch64__
APART long assembly(long A, double X, long *Memory) {
  long Sum;
  long Early;
  register long Fixed __asm__("x11") = A;
  __asm__("mov %1, %4\n add %0, %2, %3\n add %0, %0, %1"
          : "=r"(Sum), "=&r"(Early)
          : "r"(A), "r"(Fixed), "N"(-7L));
  __asm__("fadd %d0, %d0, %d0" : "+w"(X));
  __asm__ volatile("ldr x9, %1\n add x9, x9, 1\n str x9, %0" : "=m"(Memory[1]) : "m"(Memory[0]) : "x9");
  __asm__ volatile("ldar x9, %0\n add x9, x9, %x1\n stlr x9, %0" : "+Q"(Memory[0]) : "rZ"(A) : "x9");
  return Sum + (long)X + Memory[0] * Memory[1];
}
#define DOUBLE_AND_TEST "add %w0, %w1, %w1\n tbnz %w1, 31, %l2"
#else
APART long assembly(long A, double X, long *Memory) {
  long Sum;
  long Early;
  register long Fixed __asm__("t3") = A;
  __asm__("li %1, %4\n add %0, %2, %3\n add %0, %0, %1"
          : "=r"(Sum), "=&r"(Early)
          : "r"(A), "r"(Fixed), "I"(-7));
  __asm__("fadd.d %0, %0, %0" : "+f"(X));
  __asm__ volatile("ld t0, %1\n addi t0, t0, 1\n sd t0, %0" : "=m"(Memory[1]) : "m"(Memory[0]) : "t0");
  __asm__ volatile("amoadd.d zero, %z1, %0" : "+A"(Memory[0]) : "rJ"(A) : "memory");
  return Sum + (long)X + Memory[0] * Memory[1];
}
#define DOUBLE_AND_TEST "addw %0, %1, %1\n bltz %1, %l2"
#endif

APART int assemblyGoto(int A) {
  int Doubled;
  __asm__ goto(DOUBLE_AND_TEST : "=&r"(Doubled) : "r"(A) : : Negative);
  return Doubled + 1;
Negative:
  return Doubled - 1;
}

APART long computedGoto(const char *Program) {
  static void *const Steps[] = {&&Stop, &&Add, &&Twice};
  long Value = 0;
  goto *Steps[*Program++ - '0'];
Add:
  Value += 3;
  goto *Steps[*Program++ - '0'];
Twice:
  Value *= 2;
  goto *Steps[*Program++ - '0'];
Stop:
  return Value;
}

APART int switches(long Key) {
  switch (Key) {
  case 0 ... 3:
    return printf("low ");
  case 4:
    return 40;
  case 5:
    return (int)threadLocals(0);
  case 6:
    return 61;
  case 8:
    return -8;
  case 101:
  case 105:
  case 109:
  case 133:
    return printf("bits ");
  case -5000000000:
    return 5;
  default:
    return 0;
  }
}

struct Large {
  long Words[5];
};

APART struct Large byValue(struct Large Given, int Index) {
  Given.Words[Index] *= 3;
  return Given;
}

APART long variadic(int Count, ...) {
  va_list List;
  va_list Again;
  va_start(List, Count);
  va_copy(Again, List);
  long Sum = va_arg(Again, int);
  while (Count--)
    Sum += va_arg(List, int) + (long)va_arg(List, double) + (long)(va_arg(List, __int128) >> 64) +
           va_arg(List, struct Large).Words[4];
  va_end(List);
  va_end(Again);
  return Sum;
}

APART long dynamicObjects(int Count) {
  long Sum = 0;
  for (int Size = 1; Size <= Count; ++Size) {
    _Alignas(64) char Line[8] = {1};
    int Numbers[Size];
    for (int Index = 0; Index != Size; ++Index)
      Numbers[Index] = Index;
    __asm__("" : : "r"(Numbers), "r"(Line) : "memory");
    Sum += Numbers[Size - 1] + (long)Line % 64;
  }
  return Sum;
}

APART long countDown(long N, long A, long B, long C) {
  if (N == 0)
    return A + 2 * B + 3 * C;
  __attribute__((musttail)) return countDown(N - 1, B, C, A + 1);
}

APART long atomics(signed char *Byte, unsigned short *Half, int *Word, long *Whole) {
  int Expected = *Word;
  long Sum = __atomic_fetch_min(Byte, -3, __ATOMIC_SEQ_CST);
  Sum += __atomic_fetch_nand(Half, 0xf0f, __ATOMIC_ACQUIRE);
  Sum += __atomic_exchange_n(Byte + 1, -9, __ATOMIC_RELAXED);
  Sum += __atomic_compare_exchange_n(Word, &Expected, -1, 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);
  Sum += __atomic_compare_exchange_n(Word, &Expected, 5, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  Sum += __atomic_sub_fetch(Whole, Expected, __ATOMIC_ACQ_REL);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  return Sum + 100 * __atomic_load_n(Byte, __ATOMIC_ACQUIRE) + 1000L * *Half;
}

APART int strictFloats(double A, double B) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_ALL_EXCEPT);
  fesetround(FE_UPWARD);
  const double Above = A / B;
  fesetround(FE_DOWNWARD);
  const double Below = A / B;
  fesetround(FE_TONEAREST);
  return (Above > Below) + 2 * (fetestexcept(FE_INEXACT) != 0);
}

static jmp_buf Escape;

APART void leave(int Code) { longjmp(Escape, Code); }

int main(void) {
  long Memory[2] = {6, 0};
  printf("%ld %ld\n", threadLocals(1), assembly(20, 1.5, Memory));
  printf("%d %d %ld\n", assemblyGoto(4), assemblyGoto(-4), computedGoto("121210"));
  for (long Key = -1; Key != 135; ++Key)
    printf("%d", switches(Key) + switches(Key * 5000000000));
  const struct Large Five = {{1, 2, 3, 4, 5}};
  struct Large (*volatile Indirect)(struct Large, int) = byValue;
  printf("\n%ld %ld\n", Indirect(Five, 4).Words[4], Five.Words[4]);
  printf("%ld\n", variadic(2, 1, 20.0, (__int128)300 << 64, Five, 4, 50.0, (__int128)6 << 64, Five));
  printf("%ld %ld\n", dynamicObjects(9), countDown(3000000, 1, 2, 3));
  signed char Bytes[2] = {7, -2};
  unsigned short Half = 0xabcd;
  int Word = -77;
  printf("%ld\n", atomics(Bytes, &Half, &Word, Memory));
  printf("%d %d\n", strictFloats(1, 3), strictFloats(1, 4));
  if (setjmp(Escape) == 0)
    leave(1);
  puts("done");
}
