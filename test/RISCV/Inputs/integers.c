// Integer operations on values and constants at the edges of their fields.
#include "report.h"

#include <stdarg.h>

// clang-format off
#define CONSTANTS(X)                                                                               \
  X(0) X(1) X(-1) X(6) X(9) X(255) X(2047) X(2048) X(2049) X(-2048) X(-2049) X(4094) X(4095)       \
  X(-4096) X(-4097) X(0xffff) X(0xfffff) X(0x7ffff800) X(0x7fffffff) X(0x80000000) X(-0x80000000ll)\
  X(0xffff0000) X(0xfffffff0) X(0xffffffff) X(0x100000000) X(0x3fffffffc) X(-0x100000000)          \
  X(~0x100000000) X(0xffffffffff) X(0x2468acf1200) X(0x8000000000000000) X(0x7fffffffffffffff)     \
  X(0xfff0000000000fff) X(0x8000000000001234) X(0x123456789abcdef0) X(0x17ffffffd)
#define AMOUNTS(X) X(1) X(2) X(3) X(7) X(12) X(16) X(31)
// clang-format on

#define ELEMENT(K) K,
static const volatile uint64_t Values[] = {CONSTANTS(ELEMENT)};

static NOINLINE void use(uint64_t Value) {
  mix(Value);
  mix(Value >> 32);
}

// Without Zbb, LLVM 22's legalizer expands a 64-bit byte swap wrongly, before any selector runs.
#define SWAP_BYTES_32 __builtin_bswap32
#ifdef __riscv_zbb
#define SWAP_BYTES_64 __builtin_bswap64
#else
#define SWAP_BYTES_64
#endif

// Each expression reads its operand anew, so that none shares a part with another.
#define WITH_CONSTANT(K)                                                                           \
  use((U)(K)), use(*A + (U)(K)), use(*A & (U)(K)), use(*A | (U)(K)), use(*A ^ (U)(K));             \
  use(*A * (U)(K)), use(*A == (U)(K)), use(*A != (U)(K)), use(*A < (U)(K)), use(*A >= (U)(K));     \
  use((S) * A <= (S)(K)), use((S) * A > (S)(K)), use(*A <= (U)(K)), use(*A > (U)(K));              \
  use(*A >> 3 & (U)(K)), use((*A & (U)(K)) >> 5), use((*A & (U)(K)) << 4), use(*A << 2 & (U)(K));  \
  mix(*A & (U)(K)), mix((S) * A < (S)(K) ? Hash : 7);
#define WITH_AMOUNT(K)                                                                             \
  use(*A << K), use(*A >> K), use((S) * A >> K), use(*A >> K & 1), use((int8_t)*A >> K);           \
  use((int16_t)*A >> K), use((int32_t)*A >> K), use((uint32_t)*A >> K),                              \
  use(*A << K | *A >> (N - K)), use((uint64_t)(uint32_t)*A << K), use(((uint64_t)(uint32_t)*A << K) + Hash);

#define OPERATIONS(Bits)                                                                           \
  static NOINLINE void unary##Bits(volatile uint##Bits##_t *A) {                                   \
    typedef uint##Bits##_t U;                                                                      \
    typedef int##Bits##_t S;                                                                       \
    enum { N = Bits };                                                                             \
    CONSTANTS(WITH_CONSTANT)                                                                       \
    AMOUNTS(WITH_AMOUNT)                                                                           \
    use(__builtin_clzg(*A, N)), use(__builtin_ctzg(*A, N)), use(__builtin_popcountg(*A));          \
    use(SWAP_BYTES_##Bits(*A));                                                                    \
  }                                                                                                \
  static NOINLINE void binary##Bits(uint##Bits##_t A, uint##Bits##_t B) {                          \
    const int##Bits##_t X = A, Y = B;                                                              \
    const unsigned N = B % Bits;                                                                   \
    const uint##Bits##_t Bit = (uint##Bits##_t)1 << N;                                             \
    use(A + B), use(A - B), use(A * B), use(A & ~B), use(A | ~B), use(~(A ^ B)), use(A * 4 + B);   \
    use(A << N), use(A >> N), use(X >> N), use(A | Bit), use(A & ~Bit), use(A ^ Bit);              \
    use(A >> N & 1), use(__builtin_rotateleft##Bits(A, N)), use(__builtin_rotateright##Bits(A, N));\
    use(A < B), use(X <= Y), use(A < B ? A : B), use(X > Y ? X : Y), use(A == B ? 0 : A);          \
    use(A ? B : 0), use((uint64_t)(uint32_t)A * (uint32_t)B);                                      \
    if (B != 0 && Y != -1)                                                                         \
      use(A / B), use(A % B), use(X / Y), use(X % Y);                                              \
  }
OPERATIONS(32)
OPERATIONS(64)

static NOINLINE long sum(int Count, ...) {
  va_list Arguments;
  va_start(Arguments, Count);
  long Sum = 0;
  while (Count--)
    Sum = 3 * Sum + va_arg(Arguments, int);
  va_end(Arguments);
  return Sum;
}

extern int Missing __attribute__((weak));
int Word = 5;
unsigned char Bytes[4];

static NOINLINE void dispatch(int Case) {
  switch (Case) {
  case 0: mix(&Missing == 0); break;
  case 1: use(sum(10, 1, 2, 3, 4, 5, 6, 7, 8, 9, -10)); break;
  case 2: use(__atomic_fetch_add(&Word, -9, __ATOMIC_ACQUIRE)); break;
  case 3: use(__sync_val_compare_and_swap(&Word, (int)Values[2] - 3, 77)); break;
  case 4: use(__atomic_fetch_sub(&Word, 3, __ATOMIC_SEQ_CST)); break;
  case 5: use(__atomic_fetch_add(&Bytes[1], 200, __ATOMIC_RELEASE)); break;
  case 6: use(__sync_val_compare_and_swap(&Bytes[1], 200, 9)); break;
  case 7: use(__atomic_load_n(&Word, __ATOMIC_SEQ_CST) + Bytes[1]); break;
  }
}

int main(int Argc, char **Argv) {
  for (int I = 0; I != COUNT(Values); ++I) {
    volatile uint32_t Narrow = Values[I];
    volatile uint64_t Wide = Values[I];
    unary32(&Narrow);
    unary64(&Wide);
  }
  report("constants");
  for (int I = 0; I != COUNT(Values); ++I) {
    for (int J = 0; J != COUNT(Values); ++J) {
      binary32(Values[I], Values[J]);
      binary64(Values[I], Values[J]);
    }
  }
  report("registers");
  for (int Case = 0; Case != 9; ++Case)
    dispatch(Case);
  report("memory");
  return 0;
}
