// Divides where the table cannot.
#include "Expansions.h"

#include "tessel/DAG/ConstantMatch.h"

using namespace llvm;

namespace tessel {

/// By the multiplier of Granlund and Montgomery that needs no case for any divisor above one.
static IntValue divideByConstant(IntValue X, const APInt &Divisor) {
  if (Divisor.isPowerOf2())
    return X >> Divisor.logBase2();
  const unsigned Width = X.width();
  const unsigned Log = Divisor.ceilLogBase2();
  const APInt Wide = Divisor.zext(2 * Width + 1);
  const APInt Multiplier =
      (APInt::getOneBitSet(Wide.getBitWidth(), Log) - Wide).shl(Width).udiv(Wide) + 1;
  const IntValue High = X.apply(ISD::MULHU, X.like(Multiplier.trunc(Width)));
  return (High + ((X - High) >> 1)) >> (Log - 1);
}

/// Long division, with a step for each bit that the dividend may have.
static IntValue divideByBits(IntValue X, IntValue Divisor, unsigned NumBits, bool WantsQuotient) {
  IntValue Quotient = X.like(0);
  IntValue Rest = X.like(0);
  for (unsigned Bit = NumBits; Bit-- != 0;) {
    // The rest is at most the bits of X that have been taken, so doubling it does not overflow.
    const IntValue Doubled = Rest << 1;
    Rest = Doubled | (X >> Bit & 1);
    const IntValue Fits = Rest.is(ISD::SETUGE, Divisor).zext(X.type());
    Rest = Rest - (Divisor & -Fits);
    Quotient = Quotient | Fits << Bit;
  }
  return WantsQuotient ? Quotient : Rest;
}

static IntValue divideUnsigned(IntValue X, IntValue Divisor, unsigned NumBits, bool WantsQuotient) {
  const ConstantSDNode *Known = isConstOrConstSplat(Divisor);
  if (!Known || Known->getAPIntValue().isZero())
    return divideByBits(X, Divisor, NumBits, WantsQuotient);
  const IntValue Quotient = divideByConstant(X, Known->getAPIntValue());
  return WantsQuotient ? Quotient : X - Quotient * Divisor;
}

SDValue expandDivision(SelectionDAG &DAG, unsigned Opc, IntValue Dividend, IntValue Divisor) {
  const bool WantsQuotient = Opc == ISD::UDIV || Opc == ISD::SDIV;
  const unsigned Width = Dividend.width();
  if (Opc == ISD::UDIV || Opc == ISD::UREM) {
    const unsigned NumBits = Dividend.knownBits().countMaxActiveBits();
    if (const EVT Half = EVT::getIntegerVT(Width / 2);
        Width > DAG.getTargetLoweringInfo().getLegalWidths().front() &&
        std::max(NumBits, Divisor.knownBits().countMaxActiveBits()) <= Width / 2)
      return Dividend.zext(Half).apply(Opc, Divisor.zext(Half)).zext(Dividend.type());
    return divideUnsigned(Dividend, Divisor, NumBits, WantsQuotient);
  }
  const IntValue Magnitude = Dividend.apply(ISD::ABS);
  const IntValue Result = divideUnsigned(Magnitude, Divisor.apply(ISD::ABS),
                                         Width - Dividend.numSignBits() + 1, WantsQuotient);
  const IntValue Sign = (WantsQuotient ? Dividend ^ Divisor : Dividend).sign();
  return (Result ^ Sign) - Sign;
}

} // namespace tessel
