// Half-precision floats, as operands, as bits and in memory.
#include "report.h"

static const volatile _Float16 Values[] = {0.0, -0.0, 1.0, -1.5, 0.1, 6e-8, 65504, __builtin_inf()};

typedef union { _Float16 Value; uint16_t Bits; } Parts;

static NOINLINE void use(_Float16 Value) { mix(Value == Value ? (Parts){Value}.Bits : 1); }
static NOINLINE _Float16 fromBits(uint16_t Bits) { return (Parts){.Bits = Bits}.Value; }

static NOINLINE void test(volatile _Float16 A, volatile _Float16 B) {
  use(A + B), use(A - B), use(A * B), use(A / B), use(-A), use(A * (_Float16)0.3);
  use(__builtin_fabsf16(A)), use(__builtin_sqrtf16(A)), use(__builtin_copysignf16(A, B));
  use(__builtin_fmaf16(A, B, A)), use(Hash & 1 ? A : B), use(fromBits(Hash));
  mix(A == B), mix(A < B), mix(A <= B), mix(!(A > B)), mix(__builtin_isnormal(A));
  use((float)A * 0.7f), use((double)A * 0.7), use((int)Hash >> 18), use(Hash >> 17);
  if (A > -100 && A < 100)
    mix((int)A), mix((long)A);
}

int main(int Argc, char **Argv) {
  for (int I = 0; I != COUNT(Values); ++I)
    for (int J = 0; J != COUNT(Values); ++J)
      test(Values[I], Values[J]);
  report("half");
  return 0;
}
