// The facts of values of at most 64 bits, and the commonest transfer functions again for them. They
// give the answers of Transfer.h at a fraction of the cost, since no bits lie on the heap.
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

  WordFacts(uint64_t Unknown, uint64_t One, unsigned Width, unsigned SignBits = 1,
            bool NeverZero = false)
      : Unknown(Unknown), One(One), Width(Width), SignBits(SignBits), NeverZero(NeverZero) {}
  /// Nothing is known.
  explicit WordFacts(unsigned Width = 1) : WordFacts(top(Width), 0, Width) {}
  explicit WordFacts(const ValueFacts &Facts)
      : Unknown(~(*Facts.Bits.Zero.getRawData() | *Facts.Bits.One.getRawData())
                << (64 - Facts.getWidth())),
        One(*Facts.Bits.One.getRawData() << (64 - Facts.getWidth())), Width(Facts.getWidth()),
        SignBits(Facts.SignBits), NeverZero(Facts.NeverZero), NeverNaN(Facts.NeverNaN),
        NeverSNaN(Facts.NeverSNaN), NeverPoison(Facts.NeverPoison) {}

  [[gnu::always_inline]] void copyTo(ValueFacts &Facts) const {
    Facts.Bits.Zero = llvm::APInt(Width, ~(Unknown | One) >> (64 - Width));
    Facts.Bits.One = llvm::APInt(Width, One >> (64 - Width));
    Facts.SignBits = SignBits;
    Facts.NeverZero = NeverZero;
    Facts.NeverNaN = NeverNaN;
    Facts.NeverSNaN = NeverSNaN;
    Facts.NeverPoison = NeverPoison;
  }

  /// Adds what the bits and the sign bits imply for each other, which transfer functions leave out.
  [[gnu::always_inline]] WordFacts spellOut() const {
    const unsigned Copies = std::min(SignBits, Width);
    const uint64_t Sign = top(Copies);
    const uint64_t Zeros = ~(Unknown | One) | (~(Unknown | One) & Sign ? Sign : 0);
    const uint64_t Ones = One | (One & Sign ? Sign : 0);
    if (Zeros & Ones) [[unlikely]]
      return WordFacts(Width);
    const unsigned Known = std::countl_one(static_cast<int64_t>(Zeros) < 0 ? Zeros : Ones);
    return {~(Zeros | Ones), Ones, Width, std::min<unsigned>(std::max(Copies, Known), Width),
            NeverZero || Ones != 0};
  }

  bool operator==(const WordFacts &) const = default;
  unsigned getWidth() const { return Width; }
  bool isUnknown() const { return *this == WordFacts(Width); }

  /// The bits of an IEEE number's fraction. Zero for a width that has no such format here.
  uint64_t getFraction() const {
    const unsigned Above = Width == 16 ? 6 : Width == 32 ? 9 : Width == 64 ? 12 : Width;
    return top(Width) & ~top(Above);
  }
  bool isNeverNaN() const {
    const uint64_t Fraction = getFraction();
    const uint64_t Zeros = ~(Unknown | One) & top(Width) & ~top(1);
    return NeverNaN || (Fraction && Zeros >= Fraction);
  }
  bool isNeverSNaN() const {
    return NeverSNaN || isNeverNaN() || (One & std::bit_floor(getFraction()));
  }

  WordFacts either(const WordFacts &Other) const {
    WordFacts Common(Unknown | Other.Unknown | (One ^ Other.One), One & Other.One, Width,
                     std::min(SignBits, Other.SignBits), NeverZero && Other.NeverZero);
    Common.NeverNaN = isNeverNaN() && Other.isNeverNaN();
    Common.NeverSNaN = Common.NeverNaN || (isNeverSNaN() && Other.isNeverSNaN());
    Common.NeverPoison = NeverPoison && Other.NeverPoison;
    return Common;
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
  uint16_t Width;
  uint16_t SignBits;
  bool NeverZero;
  bool NeverNaN = false;
  bool NeverSNaN = false;
  bool NeverPoison = false;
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

/// Its top is as clear as that of the greatest product. At its bottom, known bits of both operands
/// reach as far as the shorter run of them does, beyond the zeros that both bring.
inline WordFacts mul(Facts L, Facts R) {
  const unsigned Width = L.Width;
  const unsigned Spare = 64 - Width;
  const auto CountLow = [&](uint64_t Stops) {
    return std::min<unsigned>(std::countr_zero(Stops >> Spare), Width);
  };
  const unsigned Exact = std::min({CountLow(L.Unknown) + CountLow(R.Unknown | R.One),
                                   CountLow(R.Unknown) + CountLow(L.Unknown | L.One), Width});
  uint64_t Unknown = Exact == Width ? 0 : WordFacts::top(Width - Exact);
  const uint64_t One = L.One * (R.One >> Spare) & ~Unknown;
  if (uint64_t Most = 0;
      !__builtin_mul_overflow(L.Unknown | L.One, (R.Unknown | R.One) >> Spare, &Most))
    Unknown &= Most ? WordFacts::AllOnes >> std::countl_zero(Most) : 0;
  const unsigned Copies = L.SignBits + R.SignBits;
  return {Unknown, One, Width, Copies > Width + 1 ? Copies - Width - 1 : 1};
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
          KeepsSign ? Value.SignBits - Count : 1U, Value.NeverZero && KeepsSign};
}

inline WordFacts shiftRight(Facts Value, unsigned Count, bool IsSigned, bool IsExact = false) {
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
  const unsigned Added = Width - Value.Width;
  Value.Width = Width;
  return shiftRight(Value, Added, IsSigned, true);
}

inline WordFacts anyExtend(Facts Value, unsigned Width) {
  WordFacts Result = extend(Value, Width, false);
  Result.Unknown |= WordFacts::top(Width - Value.Width);
  return Result;
}

/// The value, given that it is its own low Size bits, extended. Size is below the width.
inline WordFacts assume(WordFacts Value, unsigned Size, bool IsSigned) {
  const uint64_t Above = WordFacts::top(Value.Width - Size);
  if (IsSigned)
    Value.SignBits = std::max<unsigned>(Value.SignBits, Value.Width - Size + 1);
  else if (Value.One & Above)
    return WordFacts(Value.Width);
  else
    Value.Unknown &= ~Above;
  return Value;
}

} // namespace word
} // namespace tessel
