// What the vectorizers make of common loops is selected, and runs as SelectionDAG's build does.

// DEFINE: %{flags} =
// DEFINE: %{link} = --target=aarch64-linux-gnu -fuse-ld=lld -fno-math-errno %{flags} %s -lm
// DEFINE: %{run} = qemu-aarch64 -cpu max -L /usr/aarch64-linux-gnu
// DEFINE: %{check} = clang -fno-global-isel %{link} -o %t.llvm && %{run} %t.llvm > %t.expected && \
// DEFINE:   %strict %clang -mllvm -verify-machineinstrs %{link} -o %t && %{run} %t | diff %t.expected -

// REDEFINE: %{flags} = -O2
// RUN: %{check}
// RUN: count 24 < %t.expected
// REDEFINE: %{flags} = -O3 -march=armv8.6-a+fp16
// RUN: %{check}
// RUN: %strict %clang --target=aarch64-linux-gnu -fno-math-errno %{flags} -S %s -o - | FileCheck %s
// CHECK: udot
// CHECK: {{[[:space:]]}}sdot
// CHECK: usdot

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { Size = 256 };
uint8_t A[Size], B[Size];
int8_t C[Size], D[Size];
int16_t Halves[Size];
int32_t Words[Size], Others[Size];
int64_t Longs[Size];
float Singles[Size];
double Doubles[Size];
_Float16 Small[Size];

#define EACH for (int I = 0; I != Size; ++I)
#define LOOPS(X)                                                                                   \
  X(unsignedDot, uint32_t S = 0; EACH S += A[I] * B[I]; return S)                                  \
  X(signedDot, int S = 0; EACH S += C[I] * D[I]; return S)                                         \
  X(mixedDot, int S = 0; EACH S += A[I] * D[I]; return S)                                          \
  X(longDot, long S = 0; EACH S -= (long)C[I] * D[I]; return S)                                    \
  X(total, long S = 0; EACH S += Halves[I]; return S)                                              \
  X(distance, int S = 0; EACH S += abs(A[I] - B[I]); return S)                                     \
  X(first, EACH if (A[I] == B[200]) return I; return -1)                                           \
  X(absent, EACH if (Words[I] == 7) return I; return -1)                                           \
  X(lastPlace, int S = -1; EACH if (Words[I] > 1 << 30) S = I; return S)                           \
  X(lastValue, int S = -1; EACH if (Words[I] > 1 << 30) S = Others[I]; return S)                   \
  X(any, int S = 0; EACH if (Halves[I] > 32000) S = 3; return S)                                   \
  X(least, int S = 0; int K = 1 << 30; EACH if (Words[I] < K) K = Words[I], S = I; return S)       \
  X(average, EACH A[I] = (A[I] + B[I] + 1) >> 1; return A[77])                                     \
  X(clamped, EACH B[I] = Halves[I] < 0 ? 0 : Halves[I] > 255 ? 255 : Halves[I]; return B[9])       \
  X(reversed, EACH Others[I] = Words[Size - 1 - I]; return Others[3])                              \
  X(triples, for (int I = 0; I != 80; ++I) B[I] = A[3 * I] + A[3 * I + 2]; return B[70])           \
  X(ordered, EACH C[I] = (Words[I] > Others[I]) - (Words[I] < Others[I]); return C[5])             \
  X(divided, EACH Others[I] = Words[I] / 7 + (uint32_t)Words[I] % 10; return Others[11])           \
  X(counted, EACH Longs[I] = __builtin_popcountl(Longs[I]) * Longs[I]; return Longs[13])           \
  X(swapped, EACH Words[I] = __builtin_bswap32(Words[I]) + __builtin_clz(Others[I] | 1);           \
    return Words[1])                                                                               \
  X(rounded, EACH Longs[I] = lrint(Doubles[I]) + lroundf(Singles[I]); return Longs[17])            \
  X(converted, EACH Singles[I] = Doubles[I] * Halves[I] + Longs[I]; return (long)Singles[19])      \
  X(halved, EACH Small[I] = Small[I] * (_Float16)A[I] + (_Float16)0.5; return (long)Small[23])     \
  X(greatest, float S = 0; EACH S = fmaxf(S, Singles[I]); return (long)S)

#define DEFINE(Name, ...) __attribute__((noinline)) long Name(void) { __VA_ARGS__; }
LOOPS(DEFINE)

int main(void) {
  EACH {
    A[I] = random(), B[I] = random(), C[I] = random(), D[I] = random(), Halves[I] = random();
    Words[I] = random() * 2, Others[I] = random(), Longs[I] = random();
    Singles[I] = Halves[I] / 3.0F, Doubles[I] = Words[I] / 7.0, Small[I] = C[I];
  }
#define PRINT(Name, ...) printf(#Name " %ld\n", Name());
  LOOPS(PRINT)
}
