// What each operation does to concrete bits.
#include "tessel/Semantics/Term.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"

#include <cmath>

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;

static const fltSemantics &getFormat(unsigned Width) {
  return Width == 16   ? APFloat::IEEEhalf()
         : Width == 32 ? APFloat::IEEEsingle()
                       : APFloat::IEEEdouble();
}

static RoundingMode toRoundingMode(const APInt &Mode) {
  switch (static_cast<Rounding>(Mode.getZExtValue())) {
  case Rounding::TowardZero:
    return RoundingMode::TowardZero;
  case Rounding::Down:
    return RoundingMode::TowardNegative;
  case Rounding::Up:
    return RoundingMode::TowardPositive;
  case Rounding::NearestAway:
    return RoundingMode::NearestTiesToAway;
  default:
    return RoundingMode::NearestTiesToEven;
  }
}

static APFloat convert(APFloat Value, const fltSemantics &Format,
                       RoundingMode Mode = RoundingMode::NearestTiesToEven) {
  bool LosesInfo = false;
  Value.convert(Format, Mode, &LosesInfo);
  return Value;
}

/// APFloat has no square root. The host's is the nearest, from which the others are one step away.
static APFloat squareRoot(const APFloat &Value, RoundingMode Mode) {
  const double Nearest = std::sqrt(convert(Value, APFloat::IEEEdouble()).convertToDouble());
  APFloat Root = convert(APFloat(Nearest), Value.getSemantics());
  const APFloat Wide = convert(Root, APFloat::IEEEquad());
  const APFloat::cmpResult Square = (Wide * Wide).compare(convert(Value, APFloat::IEEEquad()));
  if (Square == APFloat::cmpLessThan && Mode == RoundingMode::TowardPositive)
    Root.next(/*nextDown=*/false);
  if (Square == APFloat::cmpGreaterThan &&
      (Mode == RoundingMode::TowardZero || Mode == RoundingMode::TowardNegative))
    Root.next(/*nextDown=*/true);
  return Root;
}

static APFloat computeFloat(const TermNode &Node, ArrayRef<const APInt *> Operands) {
  const auto Float = [&](size_t Index) {
    return APFloat(getFormat(Operands[Index]->getBitWidth()), *Operands[Index]);
  };
  const RoundingMode Mode = toRoundingMode(*Operands.back());
  if (Node.Op == SIntToFloat || Node.Op == UIntToFloat) {
    APFloat Result(getFormat(Node.Width));
    Result.convertFromAPInt(*Operands[0], Node.Op == SIntToFloat, Mode);
    return Result;
  }
  APFloat Result = Float(0);
  switch (Node.Op) {
  case FAdd:
    Result.add(Float(1), Mode);
    return Result;
  case FSub:
    Result.subtract(Float(1), Mode);
    return Result;
  case FMul:
    Result.multiply(Float(1), Mode);
    return Result;
  case FDiv:
    Result.divide(Float(1), Mode);
    return Result;
  case FMulAdd:
    Result.fusedMultiplyAdd(Float(1), Float(2), Mode);
    return Result;
  case FRound:
    Result.roundToIntegral(Mode);
    return Result;
  case FSqrt:
    return squareRoot(Result, Mode);
  default:
    return convert(Result, getFormat(Node.Width), Mode);
  }
}

static APInt applyToFloats(const TermNode &Node, ArrayRef<const APInt *> Operands) {
  if (yieldsFloat(Node.Op)) {
    const APFloat Result = computeFloat(Node, Operands);
    return (Result.isNaN() ? APFloat::getQNaN(getFormat(Node.Width)) : Result).bitcastToAPInt();
  }
  const APFloat First(getFormat(Operands[0]->getBitWidth()), *Operands[0]);
  if (Node.Op == FEqual || Node.Op == FLess) {
    const APFloat::cmpResult Order = First.compare(APFloat(First.getSemantics(), *Operands[1]));
    return {1, Order == (Node.Op == FEqual ? APFloat::cmpEqual : APFloat::cmpLessThan)};
  }
  APSInt Result(Node.Width, Node.Op == FloatToUInt);
  bool IsExact = false;
  First.convertToInteger(Result, toRoundingMode(*Operands[1]), &IsExact);
  return Result;
}

APInt applyOperation(const TermNode &Node, ArrayRef<const APInt *> Operands) {
  const APInt &A = *Operands.front();
  const APInt &B = *Operands[Operands.size() > 1 ? 1 : 0];
  switch (Node.Op) {
  case Add:
    return A + B;
  case Sub:
    return A - B;
  case Mul:
    return A * B;
  case UDiv:
    return B.isZero() ? APInt::getAllOnes(Node.Width) : A.udiv(B);
  case SDiv:
    if (B.isZero())
      return A.isNegative() ? APInt(Node.Width, 1) : APInt::getAllOnes(Node.Width);
    return A.sdiv(B);
  case URem:
    return B.isZero() ? A : A.urem(B);
  case SRem:
    return B.isZero() ? A : A.srem(B);
  case And:
    return A & B;
  case Or:
    return A | B;
  case Xor:
    return A ^ B;
  case Shl:
    return A.shl(B);
  case LShr:
    return A.lshr(B);
  case AShr:
    return A.ashr(B);
  case Equal:
    return {1, A == B};
  case ULess:
    return {1, A.ult(B)};
  case SLess:
    return {1, A.slt(B)};
  case Select:
    return A.isZero() ? *Operands[2] : B;
  case Concat:
    return B.concat(A);
  case Extract:
    return A.extractBits(Node.Width, Node.Detail);
  case SExt:
    return A.sext(Node.Width);
  case LeadingZeros:
    return {Node.Width, A.countl_zero()};
  case TrailingZeros:
    return {Node.Width, A.countr_zero()};
  case CountOnes:
    return {Node.Width, A.popcount()};
  case Reverse:
    return A.reverseBits();
  case PoisonIf:
  case Freeze:
    return A;
  default:
    return applyToFloats(Node, Operands);
  }
}

} // namespace tessel::semantics
