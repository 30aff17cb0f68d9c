// The transfer functions of arithmetic.
#include "tessel/Analysis/Transfer.h"

using namespace llvm;

namespace tessel::transfer {

static bool hasSignedBounds(Facts Value) {
  return Value.SignBits > 1 || !Value.Bits.isSignUnknown();
}

static unsigned getCommonSignBits(Facts L, Facts R) { return std::min(L.SignBits, R.SignBits); }

/// Bounds say more than counts do: 0 or 1, less one, is all sign bits.
static unsigned getSignBitsOfSum(Facts L, Facts R, bool Subtracts) {
  if (!hasSignedBounds(L) || !hasSignedBounds(R))
    return 1;
  bool MinWraps = false;
  bool MaxWraps = false;
  const APInt Min = Subtracts ? L.getSignedMin().ssub_ov(R.getSignedMax(), MinWraps)
                              : L.getSignedMin().sadd_ov(R.getSignedMin(), MinWraps);
  const APInt Max = Subtracts ? L.getSignedMax().ssub_ov(R.getSignedMin(), MaxWraps)
                              : L.getSignedMax().sadd_ov(R.getSignedMax(), MaxWraps);
  return MinWraps || MaxWraps ? 1 : std::min(Min.getNumSignBits(), Max.getNumSignBits());
}

ValueFacts add(Facts L, Facts R, Promises Flags) {
  const bool CannotWrap =
      Flags.NoUnsignedWrap || (L.Bits.isNonNegative() && R.Bits.isNonNegative());
  return ValueFacts(KnownBits::add(L.Bits, R.Bits, Flags.NoSignedWrap, Flags.NoUnsignedWrap),
                    getSignBitsOfSum(L, R, false), CannotWrap && (L.NeverZero || R.NeverZero));
}

ValueFacts sub(Facts L, Facts R, Promises Flags) {
  const bool Differ = L.Bits.One.intersects(R.Bits.Zero) || L.Bits.Zero.intersects(R.Bits.One) ||
                      (L.Bits.isZero() && R.NeverZero);
  return ValueFacts(KnownBits::sub(L.Bits, R.Bits, Flags.NoSignedWrap, Flags.NoUnsignedWrap),
                    getSignBitsOfSum(L, R, true), Differ);
}

ValueFacts addWithCarry(Facts L, Facts R, Facts Carry) {
  return ValueFacts(KnownBits::computeForAddCarry(L.Bits, R.Bits, Carry.Bits.extractBits(1, 0)),
                    getCommonSignBits(L, R) - 1);
}

ValueFacts subWithBorrow(Facts L, Facts R, Facts Borrow) {
  return ValueFacts(KnownBits::computeForSubBorrow(L.Bits, R.Bits, Borrow.Bits.extractBits(1, 0)),
                    getCommonSignBits(L, R) - 1);
}

/// How many sign bits a number of that many significant bits has, or one if it does not fit.
static unsigned toSignBits(unsigned Width, unsigned SignificantBits) {
  return Width + 1 - std::min(SignificantBits, Width);
}

ValueFacts mul(Facts L, Facts R, Promises Flags) {
  KnownBits Known = KnownBits::mul(L.Bits, R.Bits);
  if (Flags.NoSignedWrap && ((L.Bits.isNonNegative() && R.Bits.isNonNegative()) ||
                             (L.Bits.isNegative() && R.Bits.isNegative())))
    Known.makeNonNegative();
  return ValueFacts(std::move(Known),
                    toSignBits(L.getWidth(), L.getSignificantBits() + R.getSignificantBits()),
                    (Flags.NoSignedWrap || Flags.NoUnsignedWrap) && L.NeverZero && R.NeverZero);
}

/// For widths of 33 to 64 bits, whose full product an APInt would keep on the heap.
static KnownBits mulHighOfWords(Facts L, Facts R, Sign Kind) {
  const unsigned Width = L.getWidth();
  const auto High = [&](const APInt &A, const APInt &B) {
    const __uint128_t Product = Kind == Sign::Signed
                                    ? __int128_t{A.getSExtValue()} * B.getSExtValue()
                                    : __uint128_t{A.getZExtValue()} * B.getZExtValue();
    return APInt(64, static_cast<uint64_t>(Product >> Width)).trunc(Width);
  };
  KnownBits Known(Width);
  if (Kind == Sign::Unsigned || (L.Bits.isNonNegative() && R.Bits.isNonNegative()) ||
      (L.Bits.isConstant() && R.Bits.isConstant()))
    Known =
        ValueFacts::unsignedRange(High(L.Bits.One, R.Bits.One), High(~L.Bits.Zero, ~R.Bits.Zero))
            .Bits;
  const unsigned LowZeros = L.Bits.countMinTrailingZeros() + R.Bits.countMinTrailingZeros();
  Known.Zero.setLowBits(std::max(LowZeros, Width) - Width);
  return Known;
}

ValueFacts mulHigh(Facts L, Facts R, Sign Kind) {
  const unsigned Width = L.getWidth();
  return ValueFacts(Width > 32 && Width <= 64 ? mulHighOfWords(L, R, Kind)
                    : Kind == Sign::Signed    ? KnownBits::mulhs(L.Bits, R.Bits)
                                              : KnownBits::mulhu(L.Bits, R.Bits),
                    Kind == Sign::Signed ? L.SignBits + R.SignBits - 1 : 1);
}

ValueFacts div(Facts L, Facts R, Sign Kind, Promises Flags) {
  const bool NeverZero = Flags.Exact && L.NeverZero;
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::udiv(L.Bits, R.Bits, Flags.Exact), 1, NeverZero);
  // Only a division by -1 can need one more bit than the dividend.
  return ValueFacts(KnownBits::sdiv(L.Bits, R.Bits, Flags.Exact), L.SignBits - R.Bits.Zero.isZero(),
                    NeverZero);
}

ValueFacts rem(Facts L, Facts R, Sign Kind) {
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::urem(L.Bits, R.Bits));
  return ValueFacts(KnownBits::srem(L.Bits, R.Bits), std::max(L.SignBits, R.SignBits));
}

ValueFacts min(Facts L, Facts R, Sign Kind) {
  const bool NeverZero = L.NeverZero && R.NeverZero;
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::umin(L.Bits, R.Bits), getCommonSignBits(L, R), NeverZero);
  return ValueFacts(KnownBits::smin(L.Bits, R.Bits), 1, NeverZero)
      .both(ValueFacts::signedRange(APIntOps::smin(L.getSignedMin(), R.getSignedMin()),
                                    APIntOps::smin(L.getSignedMax(), R.getSignedMax())));
}

ValueFacts max(Facts L, Facts R, Sign Kind) {
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::umax(L.Bits, R.Bits), getCommonSignBits(L, R),
                      L.NeverZero || R.NeverZero);
  return ValueFacts(KnownBits::smax(L.Bits, R.Bits), 1, L.NeverZero && R.NeverZero)
      .both(ValueFacts::signedRange(APIntOps::smax(L.getSignedMin(), R.getSignedMin()),
                                    APIntOps::smax(L.getSignedMax(), R.getSignedMax())));
}

ValueFacts abs(Facts Value) {
  KnownBits Known = Value.Bits.abs();
  Known.Zero.setHighBits(Value.SignBits - 1);
  return ValueFacts(std::move(Known), 1, Value.NeverZero);
}

ValueFacts absDifference(Facts L, Facts R, Sign Kind) {
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::abdu(L.Bits, R.Bits));
  KnownBits Known = KnownBits::abds(L.Bits, R.Bits);
  Known.Zero.setHighBits(getCommonSignBits(L, R) - 1);
  return ValueFacts(std::move(Known));
}

ValueFacts average(Facts L, Facts R, Sign Kind, bool RoundsUp) {
  // Adding the halves needs no wider type.
  const auto Halve = [&](KnownBits Known) {
    if (Kind == Sign::Signed) {
      Known.Zero.ashrInPlace(1);
      Known.One.ashrInPlace(1);
    } else {
      Known >>= 1;
      Known.Zero.setSignBit();
    }
    return Known;
  };
  const KnownBits Carry = (RoundsUp ? L.Bits | R.Bits : L.Bits & R.Bits).extractBits(1, 0);
  return ValueFacts(KnownBits::computeForAddCarry(Halve(L.Bits), Halve(R.Bits), Carry),
                    Kind == Sign::Signed ? getCommonSignBits(L, R) : 1);
}

ValueFacts addSaturating(Facts L, Facts R, Sign Kind) {
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::uadd_sat(L.Bits, R.Bits), 1, L.NeverZero || R.NeverZero);
  return ValueFacts(KnownBits::sadd_sat(L.Bits, R.Bits), getSignBitsOfSum(L, R, false));
}

ValueFacts subSaturating(Facts L, Facts R, Sign Kind) {
  if (Kind == Sign::Unsigned)
    return ValueFacts(KnownBits::usub_sat(L.Bits, R.Bits));
  return ValueFacts(KnownBits::ssub_sat(L.Bits, R.Bits), getSignBitsOfSum(L, R, true));
}

static unsigned getSize(Facts Value, Sign Kind) {
  return Kind == Sign::Signed ? Value.getSignificantBits() : Value.Bits.countMaxActiveBits();
}

static ValueFacts fits(unsigned Width, uint64_t Size, Sign Kind) {
  return Kind == Sign::Signed ? ValueFacts::fitsSigned(Width, Size)
                              : ValueFacts::fitsUnsigned(Width, Size);
}

ValueFacts mulFixedPoint(Facts L, Facts R, Sign Kind, unsigned Scale) {
  const unsigned Product = getSize(L, Kind) + getSize(R, Kind);
  // Rounding up may carry into one more bit.
  return fits(L.getWidth(), (Product > Scale ? Product - Scale : 1) + (Scale != 0), Kind);
}

ValueFacts divFixedPoint(Facts L, Sign Kind, unsigned Scale) {
  return fits(L.getWidth(), uint64_t{getSize(L, Kind)} + Scale + (Kind == Sign::Signed), Kind);
}

} // namespace tessel::transfer
