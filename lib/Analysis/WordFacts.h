// The commonest transfer functions again, for values of at most 64 bits. They give the answers of
// those in Transfer.h at a fraction of the cost, since a word needs no test of where it is stored.
#pragma once

#include "tessel/Analysis/ValueFacts.h"

#include <bit>

namespace tessel {

/// As ValueFacts, but the value stands at the top of a word whose other bits are zero. The sign is
/// then the word's, and sums wrap as the word's do.
struct WordFacts {
  static constexpr uint64_t AllOnes = ~uint64_t{0};

  /// The top Count bits, of which there is at least one.
  static uint64_t top(unsigned Count) { return AllOnes << (64 - Count); }

  static WordFacts unknown(unsigned Width) { return {top(Width), 0, Width}; }
  static WordFacts from(const ValueFacts &Facts) {
    const unsigned Spare = 64 - Facts.getWidth();
    const uint64_t One = *Facts.Bits.One.getRawData();
    return {~(*Facts.Bits.Zero.getRawData() | One) << Spare, One << Spare, Facts.getWidth(),
            Facts.SignBits, Facts.NeverZero};
  }

  /// Spells out what the bits and the sign bits imply for each other.
  [[gnu::always_inline]] void store(ValueFacts &Facts, bool NeverPoison) const {
    const uint64_t Sign = top(std::min(SignBits, Width));
    const uint64_t Zeros = ~(Unknown | One) | (~(Unknown | One) & Sign ? Sign : 0);
    const uint64_t Ones = One | (One & Sign ? Sign : 0);
    const bool IsPoison = (Zeros & Ones) != 0;
    const unsigned Copies = std::countl_one(static_cast<int64_t>(Zeros) < 0 ? Zeros : Ones);
    Facts.Bits.Zero = llvm::APInt(Width, IsPoison ? 0 : Zeros >> (64 - Width));
    Facts.Bits.One = llvm::APInt(Width, IsPoison ? 0 : Ones >> (64 - Width));
    Facts.SignBits = IsPoison ? 1 : std::min(std::max(SignBits, Copies), Width);
    Facts.NeverZero = !IsPoison && (NeverZero || Ones != 0);
    Facts.NeverNaN = Facts.NeverSNaN = false;
    Facts.NeverPoison = NeverPoison;
  }

  bool isNonNegative() const { return static_cast<int64_t>(Unknown | One) >= 0; }
  bool hasSignedBounds() const { return SignBits > 1 || static_cast<int64_t>(Unknown) >= 0; }
  int64_t getSignedMin() const {
    return static_cast<int64_t>(isNonNegative() ? One : One | top(SignBits));
  }
  int64_t getSignedMax() const {
    const uint64_t Max = Unknown | One;
    return static_cast<int64_t>(static_cast<int64_t>(One) < 0 ? Max : Max & ~top(SignBits));
  }

  uint64_t Unknown;
  uint64_t One;
  unsigned Width;
  unsigned SignBits = 1;
  bool NeverZero = false;
};

namespace word {

using Facts = const WordFacts &;

inline unsigned countSignBits(int64_t Value) {
  return std::countl_zero(static_cast<uint64_t>(Value ^ (Value >> 63)));
}

inline unsigned getSignBitsOfSum(Facts L, Facts R, bool Subtracts) {
  int64_t Min = 0;
  int64_t Max = 0;
  if (!L.hasSignedBounds() || !R.hasSignedBounds() ||
      (Subtracts ? __builtin_sub_overflow(L.getSignedMin(), R.getSignedMax(), &Min) ||
                       __builtin_sub_overflow(L.getSignedMax(), R.getSignedMin(), &Max)
                 : __builtin_add_overflow(L.getSignedMin(), R.getSignedMin(), &Min) ||
                       __builtin_add_overflow(L.getSignedMax(), R.getSignedMax(), &Max)))
    return 1;
  return std::min(countSignBits(Min), countSignBits(Max));
}

/// A bit is known where both operands' are, and the least and the greatest result agree.
inline WordFacts add(Facts L, Facts R) {
  const uint64_t Least = L.One + R.One;
  const uint64_t Unknown = (Least ^ (Least + L.Unknown + R.Unknown)) | L.Unknown | R.Unknown;
  return {Unknown, Least & ~Unknown, L.Width, getSignBitsOfSum(L, R, false),
          L.isNonNegative() && R.isNonNegative() && (L.NeverZero || R.NeverZero)};
}

inline WordFacts sub(Facts L, Facts R) {
  const uint64_t Known = L.One - R.One;
  const uint64_t Unknown = ((Known + L.Unknown) ^ (Known - R.Unknown)) | L.Unknown | R.Unknown;
  const bool Differ =
      (L.One ^ R.One) & ~(L.Unknown | R.Unknown) || (!(L.Unknown | L.One) && R.NeverZero);
  return {Unknown, Known & ~Unknown, L.Width, getSignBitsOfSum(L, R, true), Differ};
}

inline WordFacts bitAnd(Facts L, Facts R) {
  const uint64_t One = L.One & R.One;
  return {(L.Unknown | L.One) & (R.Unknown | R.One) & ~One, One, L.Width,
          std::min(L.SignBits, R.SignBits)};
}

inline WordFacts bitOr(Facts L, Facts R) {
  const uint64_t One = L.One | R.One;
  return {(L.Unknown | R.Unknown) & ~One, One, L.Width, std::min(L.SignBits, R.SignBits),
          L.NeverZero || R.NeverZero};
}

inline WordFacts bitXor(Facts L, Facts R) {
  const uint64_t Unknown = L.Unknown | R.Unknown;
  return {Unknown, (L.One ^ R.One) & ~Unknown, L.Width, std::min(L.SignBits, R.SignBits)};
}

// Count is below the width.

inline WordFacts shiftLeft(Facts Value, unsigned Count) {
  const bool KeepsSign = Value.SignBits > Count;
  return {Value.Unknown << Count, Value.One << Count, Value.Width,
          KeepsSign ? Value.SignBits - Count : 1, Value.NeverZero && KeepsSign};
}

inline WordFacts shiftRight(Facts Value, unsigned Count, bool IsSigned, bool IsExact) {
  const auto Shift = [&](uint64_t Bits) {
    return (IsSigned ? static_cast<int64_t>(Bits) >> Count : Bits >> Count) &
           WordFacts::top(Value.Width);
  };
  return {Shift(Value.Unknown), Shift(Value.One), Value.Width,
          IsSigned || Count == 0 ? Value.SignBits + Count : 1, IsExact && Value.NeverZero};
}

/// To fewer bits.
inline WordFacts truncate(Facts Value, unsigned Width) {
  const unsigned Dropped = Value.Width - Width;
  const bool KeepsSign = Value.SignBits > Dropped;
  const bool KeepsValue = KeepsSign || !((Value.Unknown | Value.One) & WordFacts::top(Dropped));
  return {Value.Unknown << Dropped, Value.One << Dropped, Width,
          KeepsSign ? Value.SignBits - Dropped : 1,
          (KeepsValue && Value.NeverZero) || Value.One << Dropped != 0};
}

/// To more bits.
inline WordFacts extend(WordFacts Value, unsigned Width, bool IsSigned) {
  const unsigned Added = Width - std::exchange(Value.Width, Width);
  return shiftRight(Value, Added, IsSigned, true);
}

inline WordFacts anyExtend(Facts Value, unsigned Width) {
  WordFacts Result = extend(Value, Width, false);
  Result.Unknown |= WordFacts::top(Width - Value.Width);
  return Result;
}

} // namespace word
} // namespace tessel
