#include "FloatBits.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;
using semantics::Rounding;

unsigned getFractionWidth(unsigned FloatWidth) {
  return FloatWidth == 16 ? 10 : FloatWidth == 32 ? 23 : 52;
}

Term isNaN(TermPool &Terms, Term Float) {
  const unsigned Width = Terms.getWidth(Float);
  const Term Infinity = Terms.constant(APInt::getBitsSetFrom(Width - 1, getFractionWidth(Width)));
  return Terms.binary(ULess, Infinity, Terms.extract(Float, 0, Width - 1));
}

Term getQuietNaN(TermPool &Terms, unsigned Width) {
  return Terms.constant(APInt::getBitsSet(Width, getFractionWidth(Width) - 1, Width - 1));
}

Term getRounding(TermPool &Terms, Rounding Mode) {
  return Terms.constant(semantics::RoundingWidth, static_cast<int64_t>(Mode));
}

static Term getSign(TermPool &Terms, Term Float) {
  return Terms.extract(Float, Terms.getWidth(Float) - 1, 1);
}

static Term negateIf(TermPool &Terms, Term Condition, Term Value) {
  const Term Negated = Terms.binary(Sub, Terms.constant(Terms.getWidth(Value), 0), Value);
  return Terms.select(Condition, Negated, Value);
}

Term openNaN(TermPool &Terms, Term Float) {
  const unsigned Width = Terms.getWidth(Float);
  const unsigned Payload = getFractionWidth(Width) - 1;
  const Term Low = Terms.undefined(Payload);
  const Term Quiet = Terms.concat(Low, Terms.constant(Width - 1 - Payload, -1));
  const Term AnyNaN = Terms.concat(Quiet, Terms.undefined(1));
  return Terms.select(isNaN(Terms, Float), AnyNaN, Float);
}

Term compareFloats(TermPool &Terms, TermOp Op, Term A, Term B) {
  const unsigned Width = Terms.getWidth(A);
  const std::array Sizes = {Terms.extract(A, 0, Width - 1), Terms.extract(B, 0, Width - 1)};
  const std::array Signs = {getSign(Terms, A), getSign(Terms, B)};
  const std::array NaNs = {isNaN(Terms, A), isNaN(Terms, B)};
  const Term Ordered = Terms.invert(Terms.make(Or, 1, NaNs));
  const Term NotBothZero = Terms.isNonZero(Terms.make(Or, Width - 1, Sizes));
  const Term SignsDiffer = Terms.make(Xor, 1, Signs);
  const Term SizesAgree = Terms.make(Equal, 1, Sizes);
  const Term Opposed = Terms.binary(And, SignsDiffer, NotBothZero);
  const Term AreEqual = Terms.binary(And, SizesAgree, Terms.invert(Opposed));
  if (Op == FEqual)
    return Terms.binary(And, Ordered, AreEqual);
  const Term BySize = Terms.binary(Xor, Terms.make(ULess, 1, Sizes), Signs[0]);
  const Term IfUnequal = Terms.select(SignsDiffer, Signs[0], BySize);
  return Terms.binary(And, Ordered, Terms.binary(And, Terms.invert(AreEqual), IfUnequal));
}

/// Whether a number with Point bits of fraction is rounded away from zero.
static Term roundsAway(TermPool &Terms, Term Fixed, unsigned Point, Term IsNegative, Term Mode) {
  const Term IsOdd = Terms.extract(Fixed, Point, 1);
  const Term Half = Terms.extract(Fixed, Point - 1, 1);
  const Term Rest = Terms.isNonZero(Terms.extract(Fixed, 0, Point - 1));
  const Term IsInexact = Terms.binary(Or, Half, Rest);
  Term Away = Terms.binary(And, Half, Terms.binary(Or, Rest, IsOdd));
  for (const auto &[Each, Then] :
       {std::pair(Rounding::TowardZero, Terms.boolean(false)),
        std::pair(Rounding::Down, Terms.binary(And, IsInexact, IsNegative)),
        std::pair(Rounding::Up, Terms.binary(And, IsInexact, Terms.invert(IsNegative))),
        std::pair(Rounding::NearestAway, Half)})
    Away = Terms.select(Terms.binary(Equal, Mode, getRounding(Terms, Each)), Then, Away);
  return Away;
}

/// The rounded magnitude, or all ones if that would take all of Width bits.
static Term roundMagnitude(TermPool &Terms, Term Float, Term Mode, unsigned Width) {
  const unsigned Fraction = getFractionWidth(Terms.getWidth(Float));
  const unsigned ExponentWidth = Terms.getWidth(Float) - 1 - Fraction;
  const int64_t Bias = (int64_t{1} << (ExponentWidth - 1)) - 1;
  const Term Exponent = Terms.zext(Terms.extract(Float, Fraction, ExponentWidth), 16);
  const auto IsBelow = [&](int64_t Power) {
    return Terms.binary(ULess, Exponent, Terms.constant(16, Bias + Power));
  };
  const Term Leading = Terms.isNonZero(Exponent);
  const Term Digits = Terms.concat(Terms.extract(Float, 0, Fraction), Leading);
  // In fixed point. Below a quarter, all that counts is whether it is zero.
  const unsigned Point = Fraction + 2;
  const Term Wide = Terms.zext(Digits, Width + Point);
  const Term Places = Terms.binary(Sub, Exponent, Terms.constant(16, Bias - 2));
  const Term Shifted = Terms.binary(Shl, Wide, Terms.zext(Places, Width + Point));
  const Term Tiny = Terms.zext(Terms.isNonZero(Digits), Width + Point);
  const Term Fixed = Terms.select(IsBelow(-2), Tiny, Shifted);
  const Term Step = Terms.zext(roundsAway(Terms, Fixed, Point, getSign(Terms, Float), Mode), Width);
  const Term Rounded = Terms.binary(Add, Terms.extract(Fixed, Point, Width), Step);
  const Term Fits = IsBelow(std::min<int64_t>(Width - 1, Bias + 1));
  return Terms.select(Fits, Rounded, Terms.constant(Width, -1));
}

Term convertToInteger(TermPool &Terms, Term Float, Term Mode, unsigned Width, bool IsSigned) {
  const unsigned Wide = std::max(Width + 2, 68U);
  const Term Magnitude = roundMagnitude(Terms, Float, Mode, Wide);
  const Term IsNegative = getSign(Terms, Float);
  const APInt Most = IsSigned ? APInt::getSignedMaxValue(Width) : APInt::getMaxValue(Width);
  const std::array Limits = {IsNegative, Terms.constant(~Most), Terms.constant(Most)};
  const Term Limit = Terms.make(Select, Width, Limits);
  const Term Overflows = Terms.binary(ULess, Terms.zext(Limit, Wide), Magnitude);
  const Term Exact = negateIf(Terms, IsNegative, Terms.extract(Magnitude, 0, Width));
  const Term Saturated = Terms.select(Overflows, Limit, Exact);
  const Term IsNaN = isNaN(Terms, Float);
  return Terms.select(IsNaN, Terms.constant(Width, 0), Saturated);
}

} // namespace tessel::prove
