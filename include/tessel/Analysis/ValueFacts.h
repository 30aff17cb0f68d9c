// What is known about one value, whatever IR it belongs to.
#pragma once

#include "llvm/Support/KnownBits.h"

#include <algorithm>

namespace tessel {

/// Each fact holds unless the value is poison. The functions here keep the fields in step: no bit
/// is both zero and one, and what Bits and SignBits imply for each other is spelled out in both.
struct ValueFacts {
  /// Nothing is known.
  explicit ValueFacts(unsigned Width = 1) : Bits(Width) {}
  /// Facts that contradict each other describe poison, and are dropped.
  explicit ValueFacts(llvm::KnownBits Known, unsigned MinSignBits = 1, bool IsNeverZero = false);

  static ValueFacts constant(const llvm::APInt &Value);
  /// Both bounds are included, and Min must not exceed Max.
  static ValueFacts unsignedRange(const llvm::APInt &Min, const llvm::APInt &Max);
  static ValueFacts signedRange(const llvm::APInt &Min, const llvm::APInt &Max);
  /// An unsigned number of at most ActiveBits bits.
  static ValueFacts fitsUnsigned(unsigned Width, uint64_t ActiveBits);
  /// A signed number of at most SignificantBits bits, the sign included.
  static ValueFacts fitsSigned(unsigned Width, uint64_t SignificantBits);
  /// A multiple of two to the power of LogAlign.
  static ValueFacts aligned(unsigned Width, unsigned LogAlign);

  unsigned getWidth() const { return Bits.getBitWidth(); }
  unsigned getSignificantBits() const { return getWidth() - SignBits + 1; }
  llvm::APInt getSignedMin() const;
  llvm::APInt getSignedMax() const;
  bool isUnknown() const {
    return SignBits == 1 && !NeverZero && !NeverNaN && !NeverSNaN && !NeverPoison &&
           Bits.isUnknown();
  }
  /// These two also read the bits, as an IEEE number of 16, 32 or 64 bits.
  bool isNeverNaN() const;
  bool isNeverSNaN() const;

  /// The facts of a value that is either this one or Other.
  ValueFacts either(const ValueFacts &Other) const;
  /// The facts of a value that both this and Other describe.
  ValueFacts both(const ValueFacts &Other) const;

  bool operator==(const ValueFacts &) const = default;

  llvm::KnownBits Bits;
  /// How many of the top bits are equal; at least one.
  unsigned SignBits = 1;
  bool NeverZero = false;
  bool NeverNaN = false;
  bool NeverSNaN = false;
  bool NeverPoison = false;
};

} // namespace tessel
