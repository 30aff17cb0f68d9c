// What is particular to Arm's C runs as it does when SelectionDAG compiles it, and so does the rest.

// DEFINE: %{flags} =
// DEFINE: %{source} = %s
// DEFINE: %{link} = --target=aarch64-linux-gnu -fuse-ld=lld %{flags} %{source} -lm
// DEFINE: %{run} = qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu
// DEFINE: %{check} = clang -fno-global-isel %{link} -o %t.llvm && %{run} %t.llvm > %t.expected && \
// DEFINE:   %strict %clang -mllvm -verify-machineinstrs %{link} -o %t && %{run} %t | diff %t.expected -

// REDEFINE: %{flags} = -O0 -march=armv8-a+crc -mno-outline-atomics
// RUN: %{check}
// RUN: FileCheck %s < %t.expected
// REDEFINE: %{flags} = -O2 -march=armv8-a+crc -moutline-atomics -fPIC
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -march=armv8.6-a+fp16 -mbranch-protection=standard
// RUN: %{check}
// CHECK: done

// REDEFINE: %{source} = %S/../language.c
// REDEFINE: %{flags} = -O2 -mcpu=neoverse-v2 -mbranch-protection=pac-ret
// RUN: %{check}
// REDEFINE: %{flags} = -O0 -fstack-protector-all -fPIC
// RUN: %{check}
// REDEFINE: %{flags} = -Oz -g -fno-pic -no-pie -mcmodel=large -mno-outline-atomics -fsanitize=kcfi
// RUN: %{check}

#include <arm_acle.h>
#include <arm_neon.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

struct Three {
  float X, Y, Z;
};
struct Vectors {
  int32x4_t First, Second;
};

APART double homogeneous(int Count, ...) {
  va_list List;
  va_start(List, Count);
  double Sum = 0;
  while (Count--) {
    Sum += va_arg(List, struct Three).Z;
    Sum += vaddvq_s32(va_arg(List, struct Vectors).Second);
    Sum += (double)va_arg(List, long double);
  }
  va_end(List);
  return Sum;
}

APART int assembly(long A, long B, int32x4_t V, _Float16 H) {
  int IsLess;
  __asm__("cmp %1, %2\n cset %w0, lt" : "=r"(IsLess) : "r"(A), "r"(B) : "cc");
  __asm__("add %0.4s, %0.4s, %0.4s" : "+w"(V));
  float Wide;
  __asm__("fcvt %s0, %h1" : "=w"(Wide) : "w"(H));
  char Byte = (char)A;
  __asm__("add %w0, %w0, %1" : "+r"(Byte) : "I"(3) : "cc");
  return IsLess + 10 * vaddvq_s32(V) + 1000 * (int)Wide + 100000 * Byte;
}

APART long wideAtomics(__int128 *Wide, float *Real) {
  __int128 Expected = __atomic_load_n(Wide, __ATOMIC_ACQUIRE);
  long Sum = __atomic_compare_exchange_n(Wide, &Expected, Expected << 3, 0, __ATOMIC_SEQ_CST,
                                         __ATOMIC_RELAXED);
  Sum += (long)(__atomic_fetch_add(Wide, (__int128)7 << 63, __ATOMIC_ACQ_REL) >> 62);
  Sum += (long)(__atomic_exchange_n(Wide, 5, __ATOMIC_RELAXED) >> 60);
  __atomic_store_n(Wide, Sum, __ATOMIC_SEQ_CST);
  return (long)*Wide + (long)__atomic_fetch_add(Real, 1.5F, __ATOMIC_SEQ_CST) + (long)*Real;
}

APART unsigned long builtIns(unsigned long A, int *Word) {
  int Old;
  do
    Old = __builtin_arm_ldrex(Word);
  while (__builtin_arm_strex(Old + 1, Word));
  __dmb(11);
  __yield();
  __builtin_prefetch(Word, 1, 1);
  return __crc32cd(1, A) + __rbitll(A) + __cls((unsigned)A) + __rev16((unsigned)A) + *Word +
         (__builtin_return_address(0) != __builtin_frame_address(0));
}

APART float smallFloats(_Float16 H, __bf16 B, __fp16 *Stored) {
  *Stored = H * H - (_Float16)B;
  return *Stored + (float)(B * B / (__bf16)H) + (H < B) + (float)(_Float16)(long)B;
}

int main(void) {
  const struct Three T = {1, 2, 3};
  const struct Vectors V = {{1, 2, 3, 4}, {50, 60, 70, 80}};
  printf("%g\n", homogeneous(3, T, V, 1000.5L, T, V, 2000.25L, T, V, 4000.125L));
  printf("%d %d\n", assembly(-4, 2, V.First, 6), assembly(9, 2, V.Second, 0.5));
  __int128 Wide = (__int128)0x1234 << 58;
  float Real = 40.75F;
  printf("%ld\n", wideAtomics(&Wide, &Real));
  int Word = 8;
  printf("%lu\n", builtIns(0x123456789abcdef, &Word));
  __fp16 Stored;
  printf("%a\n", smallFloats(1.3F16, (__bf16)7.7F, &Stored));
  puts("done");
}
