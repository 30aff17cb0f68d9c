// The types of the values in a SelectionDAG.
#pragma once

#include "tessel/Table/Ids.h"
#include "tessel/Table/LLT.h"

#include "llvm/ADT/APFloat.h"

#include <compare>
#include <tuple>

namespace tessel {

/// An LLT that tells integers from floats, or one of the types that hold no data.
///
/// A type is *placed* once its registers' bank or class is settled. Lowering places every value,
/// and those lifted from MIR come placed. Only placed values may be operands of placed ones.
class EVT {
public:
  enum Kind : uint8_t {
    Chain,
    Glue,
    Literal, ///< Of an operand that is spelled in its instruction, and needs no register.
    Integer, ///< Pointers too, and placed values, which are only bits.
    Float,
  };

  constexpr explicit EVT(Kind Is = Chain, LLT Type = {}) : Type(Type), Is(Is) {}

  static constexpr EVT getIntegerVT(unsigned Bits) { return EVT(Integer, LLT::scalar(Bits)); }
  /// An IEEE number of 16, 32 or 64 bits.
  static constexpr EVT getFloatingPointVT(unsigned Bits) { return EVT(Float, LLT::scalar(Bits)); }
  /// A vector of one element is that element.
  static constexpr EVT getVectorVT(EVT Element, unsigned Count) {
    return Count == 1 ? Element : EVT(Element.Is, LLT::vector(Count, Element.Type));
  }
  /// Type is invalid for a register that has only a class.
  static constexpr EVT getPlacedVT(LLT Type, BankId Bank, RegClassId Class = 0) {
    EVT Placed(Integer, Type);
    Placed.IsPlaced = true;
    Placed.Bank = Bank;
    Placed.Class = Class;
    return Placed;
  }

  constexpr Kind getKind() const { return Is; }
  /// Whether a value of this type takes a register.
  constexpr bool isData() const { return Is >= Integer; }
  constexpr bool isInteger() const { return Is == Integer && Type.isValid() && !hasPointers(); }
  constexpr bool isScalarInteger() const { return isInteger() && !isVector(); }
  constexpr bool isFloatingPoint() const { return Is == Float; }
  constexpr bool isPointer() const { return Type.isPointer(); }
  constexpr bool hasPointers() const { return Type.hasPointers(); }
  constexpr bool isVector() const { return Type.isVector(); }
  constexpr bool isPlaced() const { return IsPlaced; }

  constexpr LLT getLLT() const { return Type; }
  constexpr BankId getBank() const { return Bank; }
  constexpr RegClassId getRegClass() const { return Class; }
  constexpr unsigned getSizeInBits() const { return Type.getSizeInBits(); }
  constexpr unsigned getScalarSizeInBits() const { return Type.getScalarSizeInBits(); }
  /// One for a scalar.
  constexpr unsigned getVectorNumElements() const { return Type.getNumElements(); }
  constexpr EVT getScalarType() const {
    EVT Element = *this;
    Element.Type = Type.getScalarType();
    return Element;
  }
  constexpr EVT changeElementCount(unsigned Count) const {
    return getVectorVT(getScalarType(), Count);
  }
  constexpr EVT changeElementType(EVT Element) const {
    return getVectorVT(Element, getVectorNumElements());
  }

  const llvm::fltSemantics &getFloatSemantics() const {
    return getScalarSizeInBits() == 16   ? llvm::APFloat::IEEEhalf()
           : getScalarSizeInBits() == 32 ? llvm::APFloat::IEEEsingle()
                                         : llvm::APFloat::IEEEdouble();
  }

  constexpr bool operator==(const EVT &) const = default;
  constexpr std::strong_ordering operator<=>(const EVT &Other) const {
    return std::tuple(Type.getRaw(), Is, IsPlaced, Bank, Class) <=>
           std::tuple(Other.Type.getRaw(), Other.Is, Other.IsPlaced, Other.Bank, Other.Class);
  }

  /// Such as `i32`, `v4f32`, `p1` or `ch`. It says nothing of banks.
  std::string getEVTString() const;

private:
  LLT Type;
  Kind Is;
  bool IsPlaced = false;
  BankId Bank = 0;
  RegClassId Class = 0;
};

namespace MVT {
// NOLINTBEGIN(readability-identifier-naming)
inline constexpr EVT Other(EVT::Chain), Glue(EVT::Glue), Literal(EVT::Literal);
inline constexpr EVT i1 = EVT::getIntegerVT(1), i8 = EVT::getIntegerVT(8),
                     i16 = EVT::getIntegerVT(16), i32 = EVT::getIntegerVT(32),
                     i64 = EVT::getIntegerVT(64), i128 = EVT::getIntegerVT(128);
inline constexpr EVT f16 = EVT::getFloatingPointVT(16), f32 = EVT::getFloatingPointVT(32),
                     f64 = EVT::getFloatingPointVT(64);
inline constexpr EVT v2i16 = EVT::getVectorVT(i16, 2), v2i32 = EVT::getVectorVT(i32, 2),
                     v4i32 = EVT::getVectorVT(i32, 4), v4f32 = EVT::getVectorVT(f32, 4);
// NOLINTEND(readability-identifier-naming)
} // namespace MVT

} // namespace tessel
