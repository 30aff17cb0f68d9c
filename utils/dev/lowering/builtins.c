// The compiler's runtime for processors and ABIs of which Debian has none. It is compiled for a
// processor that has the instructions, and QEMU runs them whatever the caller was compiled for.
#include <stdint.h>

#define ARITHMETIC(T, Mode)                                                                        \
  T __add##Mode##3(T A, T B) { return A + B; }                                                     \
  T __sub##Mode##3(T A, T B) { return A - B; }                                                     \
  T __mul##Mode##3(T A, T B) { return A * B; }                                                     \
  T __div##Mode##3(T A, T B) { return A / B; }                                                     \
  long __eq##Mode##2(T A, T B) { return A != B; }                                                  \
  long __ne##Mode##2(T A, T B) { return A != B; }                                                  \
  long __lt##Mode##2(T A, T B) { return A < B ? -1 : A != B; }                                     \
  long __le##Mode##2(T A, T B) { return A < B ? -1 : A != B; }                                     \
  long __gt##Mode##2(T A, T B) { return A > B ? 1 : -(A != B); }                                   \
  long __ge##Mode##2(T A, T B) { return A > B ? 1 : -(A != B); }                                   \
  long __unord##Mode##2(T A, T B) { return __builtin_isunordered(A, B); }                          \
  int32_t __fix##Mode##si(T A) { return A; }                                                       \
  uint32_t __fixuns##Mode##si(T A) { return A; }                                                   \
  T __floatsi##Mode(int32_t A) { return A; }                                                       \
  T __floatunsi##Mode(uint32_t A) { return A; }                                                    \
  uint64_t __fixuns##Mode##di(T A) {                                                               \
    const uint32_t High = A * 0x1p-32;                                                             \
    return (uint64_t)High << 32 | (uint32_t)(A - High * 0x1p32);                                   \
  }                                                                                                \
  int64_t __fix##Mode##di(T A) { return A < 0 ? -__fixuns##Mode##di(-A) : __fixuns##Mode##di(A); } \
  T __floatundi##Mode(uint64_t A) {                                                                \
    /* A float is rounded once, so the bits that a double would drop leave only a mark. */         \
    if (sizeof(T) == 4 && A >> 53)                                                                 \
      A = A & ~0x7ffULL | (A & 0x7ff ? 0x800 : 0);                                                 \
    return (uint32_t)(A >> 32) * 0x1p32 + (uint32_t)A;                                             \
  }                                                                                                \
  T __floatdi##Mode(int64_t A) {                                                                   \
    return A < 0 ? -__floatundi##Mode(-(uint64_t)A) : __floatundi##Mode(A);                        \
  }
ARITHMETIC(float, sf)
ARITHMETIC(double, df)

double __extendsfdf2(float A) { return A; }
float __truncdfsf2(double A) { return A; }
// SelectionDAG does not set the upper bits of this argument, which the instruction would check.
float __extendhfsf2(float Bits) {
  const union {
    float Passed;
    _Float16 Meant;
  } Both = {Bits};
  return *(volatile _Float16 *)&Both.Meant;
}
_Float16 __truncsfhf2(float A) { return A; }
_Float16 __truncdfhf2(double A) { return A; }

int32_t __mulsi3(int32_t A, int32_t B) { return (uint32_t)A * B; }
int32_t __divsi3(int32_t A, int32_t B) { return A / B; }
int32_t __modsi3(int32_t A, int32_t B) { return A % B; }
uint32_t __udivsi3(uint32_t A, uint32_t B) { return A / B; }
uint32_t __umodsi3(uint32_t A, uint32_t B) { return A % B; }
uint64_t __muldi3(uint64_t A, uint64_t B) { return A * B; }

#if __riscv_xlen == 64
typedef unsigned __int128 Wide;

Wide __multi3(Wide A, Wide B) { return A * B; }

Wide __udivti3(Wide A, Wide B) {
  Wide Quotient = 0;
  for (int Bit = 127; Bit >= 0; --Bit) {
    if (A >> Bit >= B) {
      A -= B << Bit;
      Quotient |= (Wide)1 << Bit;
    }
  }
  return Quotient;
}

Wide __umodti3(Wide A, Wide B) { return A - __udivti3(A, B) * B; }

static Wide negateIf(int Condition, Wide Value) { return Condition ? -Value : Value; }

__int128 __divti3(__int128 A, __int128 B) {
  return negateIf((A < 0) != (B < 0), __udivti3(negateIf(A < 0, A), negateIf(B < 0, B)));
}

__int128 __modti3(__int128 A, __int128 B) { return A - (Wide)__divti3(A, B) * B; }
#endif
