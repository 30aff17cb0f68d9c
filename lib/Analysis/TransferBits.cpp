// The transfer functions of logic, shifts, counts and changes of width.
#include "tessel/Analysis/Transfer.h"

using namespace llvm;

namespace tessel::transfer {

ValueFacts bitAnd(Facts L, Facts R) {
  return ValueFacts(L.Bits & R.Bits, std::min(L.SignBits, R.SignBits));
}

ValueFacts bitOr(Facts L, Facts R) {
  return ValueFacts(L.Bits | R.Bits, std::min(L.SignBits, R.SignBits), L.NeverZero || R.NeverZero);
}

ValueFacts bitXor(Facts L, Facts R) {
  return ValueFacts(L.Bits ^ R.Bits, std::min(L.SignBits, R.SignBits));
}

namespace {

/// The amounts of a shift: Min, plus any of the powers of two in Optional. Shifting by Min and then
/// perhaps by each of those, as a barrel shifter does, covers every amount in a few steps.
struct Amounts {
  /// Keeps the low bits, which tell the amounts below Width apart.
  Amounts(Facts Amount, unsigned Width) {
    const unsigned Size = std::min(Log2_32_Ceil(Width), Amount.getWidth());
    const auto Mask = maskTrailingOnes<uint64_t>(Size);
    Min = Amount.Bits.One.getRawData()[0] & Mask;
    Optional = ~Amount.Bits.Zero.getRawData()[0] & Mask & ~Min;
    Min = std::min(Min, Width - 1);
    Max = std::min(Min + Optional, Width - 1);
  }

  template <typename Step> KnownBits apply(KnownBits Known, Step Shift) const {
    Shift(Known, Min);
    for (unsigned Rest = Optional; Rest && !Known.isUnknown(); Rest &= Rest - 1) {
      KnownBits Shifted = Known;
      Shift(Shifted, Rest & -Rest);
      Known = Known.intersectWith(Shifted);
    }
    return Known;
  }

  unsigned Min, Max, Optional;
};

} // namespace

static void shiftInLowZeros(KnownBits &Known, unsigned Count) {
  Known <<= Count;
  Known.Zero.setLowBits(Count);
}

static void shiftInHighZeros(KnownBits &Known, unsigned Count) {
  Known >>= Count;
  Known.Zero.setHighBits(Count);
}

static void shiftInSign(KnownBits &Known, unsigned Count) {
  Known.Zero.ashrInPlace(Count);
  Known.One.ashrInPlace(Count);
}

ValueFacts shiftLeft(Facts Value, Facts Amount, Promises Flags) {
  const Amounts By(Amount, Value.getWidth());
  KnownBits Known = By.apply(Value.Bits, shiftInLowZeros);
  if (Flags.NoSignedWrap && Value.Bits.isNonNegative())
    Known.makeNonNegative();
  if (Flags.NoSignedWrap && Value.Bits.isNegative())
    Known.makeNegative();
  const bool KeepsSign = Value.SignBits > By.Max;
  const bool KeepsAOne = Value.Bits.countMaxTrailingZeros() + By.Max < Value.getWidth();
  return ValueFacts(std::move(Known), KeepsSign ? Value.SignBits - By.Max : 1,
                    Value.NeverZero &&
                        (KeepsSign || KeepsAOne || Flags.NoSignedWrap || Flags.NoUnsignedWrap));
}

ValueFacts shiftRight(Facts Value, Facts Amount, Sign Kind, Promises Flags) {
  const Amounts By(Amount, Value.getWidth());
  const bool NeverZero =
      (Flags.Exact && Value.NeverZero) || Value.Bits.One.getActiveBits() > By.Max;
  if (Kind == Sign::Signed)
    return ValueFacts(By.apply(Value.Bits, shiftInSign), Value.SignBits + By.Min, NeverZero);
  return ValueFacts(By.apply(Value.Bits, shiftInHighZeros), By.Max == 0 ? Value.SignBits : 1,
                    NeverZero);
}

ValueFacts shiftLeftSaturating(Facts Value, Facts Amount, Sign Kind) {
  const unsigned Width = Value.getWidth();
  const bool IsSigned = Kind == Sign::Signed;
  ValueFacts Exact =
      shiftLeft(Value, Amount, {.NoUnsignedWrap = !IsSigned, .NoSignedWrap = IsSigned});
  const unsigned Room = IsSigned ? Value.SignBits - 1 : Value.Bits.countMinLeadingZeros();
  if (Amounts(Amount, Width).Max <= Room)
    return Exact;
  if (!IsSigned)
    return Exact.either(ValueFacts::constant(APInt::getAllOnes(Width)));
  const ValueFacts Lowest = ValueFacts::constant(APInt::getSignedMinValue(Width));
  const ValueFacts Highest = ValueFacts::constant(APInt::getSignedMaxValue(Width));
  return Exact.either(Value.Bits.isNegative()      ? Lowest
                      : Value.Bits.isNonNegative() ? Highest
                                                   : Lowest.either(Highest));
}

ValueFacts funnelShift(Facts High, Facts Low, Facts Amount, bool IsLeft) {
  const unsigned Width = High.getWidth();
  Amounts By(Amount, Width);
  // The amount is taken modulo the width, which its low bits give only for a power of two.
  if (!isPowerOf2_32(Width)) {
    if (!Amount.Bits.isConstant())
      return ValueFacts(Width);
    By.Min = Amount.Bits.One.urem(Width);
    By.Optional = 0;
  }
  const auto Forward = IsLeft ? shiftInLowZeros : shiftInHighZeros;
  const auto Backward = IsLeft ? shiftInHighZeros : shiftInLowZeros;
  const auto Shift = [&](KnownBits &Result, KnownBits &Feed, unsigned Count) {
    KnownBits Entering = Feed;
    Backward(Entering, Width - Count);
    Forward(Result, Count);
    Forward(Feed, Count);
    Result |= Entering;
  };
  KnownBits Result = IsLeft ? High.Bits : Low.Bits;
  KnownBits Feed = IsLeft ? Low.Bits : High.Bits;
  Shift(Result, Feed, By.Min);
  for (unsigned Rest = By.Optional; Rest && !Result.isUnknown(); Rest &= Rest - 1) {
    KnownBits ShiftedResult = Result;
    KnownBits ShiftedFeed = Feed;
    Shift(ShiftedResult, ShiftedFeed, Rest & -Rest);
    Result = Result.intersectWith(ShiftedResult);
    Feed = Feed.intersectWith(ShiftedFeed);
  }
  return ValueFacts(std::move(Result));
}

ValueFacts rotate(Facts Value, Facts Amount, bool IsLeft) {
  unsigned SignBits = Value.SignBits == Value.getWidth() ? Value.SignBits : 1;
  if (IsLeft && Amount.Bits.getMaxValue().ult(Value.SignBits))
    SignBits =
        std::max<unsigned>(SignBits, Value.SignBits - Amount.Bits.getMaxValue().getZExtValue());
  return ValueFacts(funnelShift(Value, Value, Amount, IsLeft).Bits, SignBits, Value.NeverZero);
}

ValueFacts extractField(Facts Value, Facts Offset, Facts Size, Sign Kind) {
  const unsigned Width = Value.getWidth();
  const unsigned MinSize = Size.Bits.getMinValue().getLimitedValue(Width);
  const unsigned MaxSize = Size.Bits.getMaxValue().getLimitedValue(Width);
  ValueFacts Shifted = shiftRight(Value, Offset, Sign::Unsigned);
  if (MinSize == MaxSize && MinSize != 0)
    return extendInPlace(Shifted, MinSize, Kind);
  KnownBits &Known = Shifted.Bits;
  Known.One.clearHighBits(Width - MinSize);
  if (Kind == Sign::Unsigned) {
    Known.Zero.setBitsFrom(MaxSize);
    return ValueFacts(Known);
  }
  Known.Zero.clearHighBits(Width - MinSize);
  return ValueFacts(Known, Width + 1 - MaxSize);
}

ValueFacts byteSwap(Facts Value) {
  if (Value.getWidth() % 16 != 0)
    return ValueFacts(Value.getWidth());
  return ValueFacts(Value.Bits.byteSwap(), 1, Value.NeverZero);
}

ValueFacts reverseBits(Facts Value) {
  return ValueFacts(Value.Bits.reverseBits(), 1, Value.NeverZero);
}

static ValueFacts countBetween(unsigned Min, unsigned Max, unsigned Width) {
  return extend(ValueFacts::unsignedRange(APInt(32, std::min(Min, Max)), APInt(32, Max)), Width,
                Sign::Unsigned);
}

static unsigned getMostZeros(Facts Value, bool ZeroIsPoison) {
  return Value.getWidth() - (ZeroIsPoison || Value.NeverZero);
}

ValueFacts countLeadingZeros(Facts Value, unsigned Width, bool ZeroIsPoison) {
  return countBetween(
      Value.Bits.countMinLeadingZeros(),
      std::min(Value.Bits.countMaxLeadingZeros(), getMostZeros(Value, ZeroIsPoison)), Width);
}

ValueFacts countTrailingZeros(Facts Value, unsigned Width, bool ZeroIsPoison) {
  return countBetween(
      Value.Bits.countMinTrailingZeros(),
      std::min(Value.Bits.countMaxTrailingZeros(), getMostZeros(Value, ZeroIsPoison)), Width);
}

ValueFacts countOnes(Facts Value, unsigned Width) {
  return countBetween(std::max<unsigned>(Value.Bits.countMinPopulation(), Value.NeverZero),
                      Value.Bits.countMaxPopulation(), Width);
}

ValueFacts extend(Facts Value, unsigned Width, Sign Kind) {
  if (Width <= Value.getWidth())
    return truncate(Value, Width);
  if (Kind == Sign::Unsigned)
    return ValueFacts(Value.Bits.zext(Width), 1, Value.NeverZero);
  return ValueFacts(Value.Bits.sext(Width), Value.SignBits + Width - Value.getWidth(),
                    Value.NeverZero);
}

ValueFacts anyExtend(Facts Value, unsigned Width) {
  if (Width <= Value.getWidth())
    return truncate(Value, Width);
  return ValueFacts(Value.Bits.anyext(Width), 1, Value.NeverZero);
}

ValueFacts truncate(Facts Value, unsigned Width, Promises Flags) {
  if (Flags.NoSignedWrap)
    return extractBits(Value.both(ValueFacts::fitsSigned(Value.getWidth(), Width)), 0, Width);
  ValueFacts Result = extractBits(Value, 0, Width);
  Result.NeverZero |= Flags.NoUnsignedWrap && Value.NeverZero;
  return Result;
}

ValueFacts truncateSaturating(Facts Value, unsigned Width, Sign From, Sign To) {
  const auto Bound = [&](const APInt &Narrow) {
    return extend(ValueFacts::constant(Narrow), Value.getWidth(), To);
  };
  const bool IsSigned = To == Sign::Signed;
  // Once raised to the lower bound, the value compares as the result does.
  const ValueFacts Raised =
      max(Value, Bound(IsSigned ? APInt::getSignedMinValue(Width) : APInt::getZero(Width)), From);
  return truncate(
      min(Raised, Bound(IsSigned ? APInt::getSignedMaxValue(Width) : APInt::getAllOnes(Width)), To),
      Width);
}

ValueFacts extractBits(Facts Value, unsigned Offset, unsigned Width) {
  if (Width == Value.getWidth())
    return Value;
  const unsigned Above = Value.getWidth() - Offset - Width;
  const bool KeepsValue =
      Offset == 0 && (Value.SignBits > Above || Value.Bits.countMinLeadingZeros() >= Above);
  return ValueFacts(Value.Bits.extractBits(Width, Offset),
                    Value.SignBits > Above ? Value.SignBits - Above : 1,
                    KeepsValue && Value.NeverZero);
}

ValueFacts extendInPlace(Facts Value, unsigned FromBits, Sign Kind) {
  return extend(truncate(Value, FromBits), Value.getWidth(), Kind);
}

} // namespace tessel::transfer
