#include "tessel/Analysis/ValueFacts.h"

using namespace llvm;

namespace tessel {

ValueFacts::ValueFacts(KnownBits Known, unsigned MinSignBits, bool IsNeverZero)
    : Bits(std::move(Known)), SignBits(std::clamp(MinSignBits, 1U, getWidth())) {
  if (SignBits > 1) {
    // One known copy of the sign gives all the others.
    if (Bits.Zero.countl_zero() < SignBits)
      Bits.Zero.setHighBits(SignBits);
    if (Bits.One.countl_zero() < SignBits)
      Bits.One.setHighBits(SignBits);
  }
  if (Bits.hasConflict()) {
    Bits.resetAll();
    SignBits = 1;
    return;
  }
  SignBits = std::max(SignBits, Bits.countMinSignBits());
  NeverZero = IsNeverZero || !Bits.One.isZero();
}

ValueFacts ValueFacts::constant(const APInt &Value) {
  ValueFacts Facts;
  Facts.Bits = KnownBits::makeConstant(Value);
  Facts.SignBits = Value.getNumSignBits();
  Facts.NeverZero = !Value.isZero();
  Facts.NeverPoison = true;
  return Facts;
}

static KnownBits getCommonPrefix(const APInt &A, const APInt &B) {
  KnownBits Known = KnownBits::makeConstant(A);
  const unsigned Differing = (A ^ B).getActiveBits();
  Known.Zero.clearLowBits(Differing);
  Known.One.clearLowBits(Differing);
  return Known;
}

ValueFacts ValueFacts::unsignedRange(const APInt &Min, const APInt &Max) {
  return ValueFacts(getCommonPrefix(Min, Max), 1, !Min.isZero());
}

ValueFacts ValueFacts::signedRange(const APInt &Min, const APInt &Max) {
  return ValueFacts(getCommonPrefix(Min, Max), std::min(Min.getNumSignBits(), Max.getNumSignBits()),
                    Min.isStrictlyPositive());
}

ValueFacts ValueFacts::fitsUnsigned(unsigned Width, uint64_t ActiveBits) {
  KnownBits Known(Width);
  Known.Zero.setBitsFrom(std::min<uint64_t>(ActiveBits, Width));
  return ValueFacts(std::move(Known));
}

ValueFacts ValueFacts::fitsSigned(unsigned Width, uint64_t SignificantBits) {
  return ValueFacts(KnownBits(Width), Width + 1 - std::min<uint64_t>(SignificantBits, Width));
}

ValueFacts ValueFacts::aligned(unsigned Width, unsigned LogAlign) {
  KnownBits Known(Width);
  Known.Zero.setLowBits(std::min(LogAlign, Width));
  return ValueFacts(std::move(Known));
}

APInt ValueFacts::getSignedMin() const {
  APInt Min = Bits.One;
  if (!Bits.isNonNegative())
    Min.setHighBits(SignBits);
  return Min;
}

APInt ValueFacts::getSignedMax() const {
  APInt Max = ~Bits.Zero;
  if (!Bits.isNegative())
    Max.clearHighBits(SignBits);
  return Max;
}

/// Zero for a width that has no IEEE format here.
static unsigned getFractionBits(unsigned Width) {
  return Width == 16 ? 10 : Width == 32 ? 23 : Width == 64 ? 52 : 0;
}

bool ValueFacts::isNeverNaN() const {
  const unsigned Fraction = getFractionBits(getWidth());
  if (NeverNaN || !Fraction)
    return NeverNaN;
  const uint64_t Zeros = Bits.Zero.getZExtValue() & maskTrailingOnes<uint64_t>(getWidth() - 1);
  return Zeros >> Fraction != 0 || Zeros == maskTrailingOnes<uint64_t>(Fraction);
}

bool ValueFacts::isNeverSNaN() const {
  const unsigned Fraction = getFractionBits(getWidth());
  // Sixteen bits may as well be a bfloat. What is no NaN as a half is none as that either.
  constexpr unsigned QuietBitOfBFloat = 6;
  return NeverSNaN || isNeverNaN() ||
         (Fraction && Bits.One[Fraction - 1] && (getWidth() != 16 || Bits.One[QuietBitOfBFloat]));
}

ValueFacts ValueFacts::either(const ValueFacts &Other) const {
  ValueFacts Facts;
  Facts.Bits = Bits.intersectWith(Other.Bits);
  Facts.SignBits = std::min(SignBits, Other.SignBits);
  Facts.NeverZero = NeverZero && Other.NeverZero;
  Facts.NeverNaN = isNeverNaN() && Other.isNeverNaN();
  Facts.NeverSNaN = Facts.NeverNaN || (isNeverSNaN() && Other.isNeverSNaN());
  Facts.NeverPoison = NeverPoison && Other.NeverPoison;
  return Facts;
}

ValueFacts ValueFacts::both(const ValueFacts &Other) const {
  ValueFacts Facts(Bits.unionWith(Other.Bits), std::max(SignBits, Other.SignBits),
                   NeverZero || Other.NeverZero);
  Facts.NeverNaN = NeverNaN || Other.NeverNaN;
  Facts.NeverSNaN = NeverSNaN || Other.NeverSNaN;
  return Facts;
}

} // namespace tessel
