// The low-level type of a generic virtual register.
#pragma once

#include <cstdint>
#include <string>

namespace tessel {

/// A scalar, a pointer, or a vector of either. It does not tell integers from floats.
class LLT {
public:
  static constexpr unsigned MaxScalarBits = (1U << 16) - 1;
  static constexpr unsigned MaxElements = (1U << 16) - 1;
  static constexpr unsigned MaxAddressSpace = (1U << 24) - 1;

  constexpr LLT() = default;

  static constexpr LLT scalar(unsigned Bits) { return LLT(ValidBit | Bits); }
  static constexpr LLT pointer(unsigned AddressSpace, unsigned Bits) {
    return LLT(ValidBit | PointerBit | uint64_t{AddressSpace} << AddressSpaceShift | Bits);
  }
  static constexpr LLT vector(unsigned Elements, LLT Element, bool Scalable = false) {
    return LLT(Element.Raw | uint64_t{Elements} << ElementsShift | (Scalable ? ScalableBit : 0));
  }

  constexpr bool isValid() const { return Raw != 0; }
  constexpr bool isVector() const { return getElementField() != 0; }
  constexpr bool isScalable() const { return (Raw & ScalableBit) != 0; }
  constexpr bool hasPointers() const { return (Raw & PointerBit) != 0; }
  constexpr bool isPointer() const { return hasPointers() && !isVector(); }
  constexpr bool isScalar() const { return isValid() && !hasPointers() && !isVector(); }

  /// One for a scalar or a pointer; the minimum for a scalable vector.
  constexpr unsigned getNumElements() const { return isVector() ? getElementField() : 1; }
  constexpr unsigned getScalarSizeInBits() const { return Raw & MaxScalarBits; }
  constexpr unsigned getSizeInBits() const { return getScalarSizeInBits() * getNumElements(); }
  constexpr unsigned getAddressSpace() const { return Raw >> AddressSpaceShift & MaxAddressSpace; }
  constexpr LLT getScalarType() const {
    return LLT(Raw & ~(ScalableBit | uint64_t{MaxElements} << ElementsShift));
  }

  /// A vector of as many of these, or just one if this is no vector.
  constexpr LLT withElement(LLT Element) const {
    return isVector() ? vector(getNumElements(), Element, isScalable()) : Element;
  }
  /// This type with pointers read as integers of their size. Patterns match shapes.
  constexpr LLT getShape() const {
    return LLT(Raw & ~(PointerBit | uint64_t{MaxAddressSpace} << AddressSpaceShift));
  }

  /// As MIR spells it: `s32`, `p1`, `<4 x s16>`.
  std::string str() const;

  constexpr uint64_t getRaw() const { return Raw; }
  constexpr bool operator==(const LLT &) const = default;

private:
  static constexpr unsigned ElementsShift = 16;
  static constexpr unsigned AddressSpaceShift = 32;
  static constexpr uint64_t ValidBit = uint64_t{1} << 56;
  static constexpr uint64_t PointerBit = uint64_t{1} << 57;
  static constexpr uint64_t ScalableBit = uint64_t{1} << 58;

  constexpr explicit LLT(uint64_t Raw) : Raw(Raw) {}
  constexpr unsigned getElementField() const { return Raw >> ElementsShift & MaxElements; }

  uint64_t Raw = 0;
};

} // namespace tessel
