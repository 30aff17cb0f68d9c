// The facts of floating-point results: their sign bits, and whether they can be NaNs.
#include "InstrFacts.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

static ValueFacts withNaNFacts(ValueFacts Facts, bool NeverNaN, bool NeverSNaN) {
  Facts.NeverNaN = NeverNaN;
  Facts.NeverSNaN = NeverNaN || NeverSNaN;
  return Facts;
}

/// These touch the sign bit alone, even of a NaN.
static ValueFacts computeSignOperation(FactQuery &Query) {
  const ValueFacts Magnitude = Query.sameWidthOperand(1);
  bool IsNegative = false;
  bool IsNonNegative = true;
  if (Query.MI.getOpcode() == G_FNEG) {
    IsNegative = Magnitude.Bits.isNonNegative();
    IsNonNegative = Magnitude.Bits.isNegative();
  } else if (Query.MI.getOpcode() == G_FCOPYSIGN) {
    const ValueFacts Sign = Query.operand(2);
    IsNegative = Sign.Bits.isNegative();
    IsNonNegative = Sign.Bits.isNonNegative();
  }
  KnownBits Known = Magnitude.Bits;
  Known.One.setBitVal(Query.Width - 1, IsNegative);
  Known.Zero.setBitVal(Query.Width - 1, IsNonNegative);
  return withNaNFacts(ValueFacts(std::move(Known)), Magnitude.isNeverNaN(),
                      Magnitude.isNeverSNaN());
}

static ValueFacts computeMinMax(FactQuery &Query) {
  const ValueFacts L = Query.operand(1);
  const ValueFacts R = Query.operand(2);
  const bool NeitherSignals = L.isNeverSNaN() && R.isNeverSNaN();
  const bool OneIsNumber = L.isNeverNaN() || R.isNeverNaN();
  switch (Query.MI.getOpcode()) {
  case G_FMINNUM:
  case G_FMAXNUM:
    return withNaNFacts(Query.unknown(), OneIsNumber && NeitherSignals, NeitherSignals);
  case G_FMINNUM_IEEE:
  case G_FMAXNUM_IEEE:
    return withNaNFacts(Query.unknown(), OneIsNumber && NeitherSignals, true);
  case G_FMINIMUMNUM:
  case G_FMAXIMUMNUM:
    return withNaNFacts(Query.unknown(), OneIsNumber, NeitherSignals);
  default:
    return withNaNFacts(Query.unknown(), L.isNeverNaN() && R.isNeverNaN(), NeitherSignals);
  }
}

ValueFacts computeFloatFacts(FactQuery &Query) {
  // clang-format off
  switch (Query.MI.getOpcode()) {
  case G_FNEG: case G_FABS: case G_FCOPYSIGN:
    return computeSignOperation(Query);
  case G_FMINNUM: case G_FMAXNUM: case G_FMINNUM_IEEE: case G_FMAXNUM_IEEE:
  case G_FMINIMUM: case G_FMAXIMUM: case G_FMINIMUMNUM: case G_FMAXIMUMNUM:
    return computeMinMax(Query);
  case G_SITOFP:
    return withNaNFacts(Query.unknown(), true, true);
  case G_UITOFP:
    return withNaNFacts(ValueFacts::fitsUnsigned(Query.Width, Query.Width - 1), true, true);
  // A number stays a number, and a NaN is made quiet.
  case G_FPEXT: case G_FPTRUNC: case G_INTRINSIC_FPTRUNC_ROUND: case G_FCANONICALIZE:
  case G_FFLOOR: case G_FCEIL: case G_FRINT: case G_FNEARBYINT: case G_INTRINSIC_TRUNC:
  case G_INTRINSIC_ROUND: case G_INTRINSIC_ROUNDEVEN: case G_FEXP: case G_FEXP2: case G_FEXP10:
  case G_FLDEXP: case G_STRICT_FLDEXP:
    return withNaNFacts(Query.unknown(), Query.operand(1).isNeverNaN(), true);
  // Numbers can give a NaN, but a quiet one.
  case G_FADD: case G_FSUB: case G_FMUL: case G_FDIV: case G_FREM: case G_FMA: case G_FMAD:
  case G_FSQRT: case G_FPOW: case G_FPOWI: case G_FLOG: case G_FLOG2: case G_FLOG10: case G_FSIN:
  case G_FCOS: case G_FTAN: case G_STRICT_FADD: case G_STRICT_FSUB: case G_STRICT_FMUL:
  case G_STRICT_FDIV: case G_STRICT_FREM: case G_STRICT_FMA: case G_STRICT_FSQRT:
    return withNaNFacts(Query.unknown(), false, true);
  default:
    return Query.unknown();
  }
  // clang-format on
}

} // namespace tessel
