// Floating-point operations on ordinary and special values.
#include "report.h"

static const volatile double Values[] = {
    0.0, -0.0, 1.0, -1.5, 0.1, 3e9, -2147483648.0, 1e300, __builtin_inf(), __builtin_nan("")};

static NOINLINE void usefloat(float Value) {
  const union { float Value; uint32_t Word; } Parts = {Value};
  mix(Value == Value ? Parts.Word : 1);
}

static volatile union { double Value; uint32_t Words[2]; } Wide;

static NOINLINE void usedouble(double Value) {
  Wide.Value = Value == Value ? Value : 7;
  mix(Wide.Words[0]);
  mix(Wide.Words[1]);
}

// Each expression reads its operands anew, so that none shares a part with another.
#define OPERATIONS(T, Suffix)                                                                      \
  static NOINLINE void test##T(volatile T A, volatile T B) {                                       \
    use##T(A + B), use##T(A - B), use##T(A * B), use##T(A / B), use##T(-A), use##T(A * (T)0.3);    \
    use##T(__builtin_fabs##Suffix(A)), use##T(__builtin_sqrt##Suffix(A));                          \
    use##T(__builtin_copysign##Suffix(A, B)), use##T(__builtin_copysign##Suffix(A, -B));           \
    use##T(__builtin_fmin##Suffix(A, B)), use##T(__builtin_fmax##Suffix(A, B));                    \
    use##T(__builtin_fma##Suffix(A, B, A)), use##T(__builtin_fma##Suffix(A, B, -A));               \
    use##T(__builtin_fma##Suffix(-A, B, A)), use##T(__builtin_fma##Suffix(-A, B, -A));             \
    mix(A == B), mix(A != B), mix(A < B), mix(A <= B), mix(A > B), mix(A >= B);                    \
    mix(!(A < B)), mix(!(A <= B)), mix(!(A > B)), mix(!(A >= B));                                  \
    mix(__builtin_islessgreater(A, B)), mix(!__builtin_islessgreater(A, B));                       \
    mix(__builtin_isunordered(A, B)), mix(!__builtin_isunordered(A, B));                           \
    mix(__builtin_isnormal(A)), usefloat(A), usedouble(A);                                         \
    use##T((int32_t)Hash), use##T(Hash), use##T((long)Hash << 20), use##T(-3ul * Hash);            \
    if (A >= 0 && A < 4e9)                                                                         \
      mix((uint32_t)A), mix((unsigned long)A);                                                     \
    if (A > -2e9 && A < 2e9)                                                                       \
      mix((int32_t)A), mix((long)A);                                                               \
  }
OPERATIONS(float, f)
OPERATIONS(double, )

int main(int Argc, char **Argv) {
  for (int I = 0; I != COUNT(Values); ++I)
    for (int J = 0; J != COUNT(Values); ++J)
      testfloat(Values[I], Values[J]);
  report("float");
  for (int I = 0; I != COUNT(Values); ++I)
    for (int J = 0; J != COUNT(Values); ++J)
      testdouble(Values[I], Values[J]);
  report("double");
  return 0;
}
