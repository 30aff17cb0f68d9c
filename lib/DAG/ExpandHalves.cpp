// Computes a wide integer from the halves of its operands.
#include "Expansions.h"

#include "tessel/DAG/ConstantMatch.h"

using namespace llvm;

namespace tessel {
namespace {

struct Halves {
  IntValue Low, High;
};

} // namespace

static Halves getHalves(SelectionDAG &DAG, SDValue Value) {
  const SmallVector<SDValue, 4> Parts =
      DAG.getParts(Value, EVT::getIntegerVT(Value.getValueSizeInBits() / 2));
  return {{DAG, Parts[0]}, {DAG, Parts[1]}};
}

static Halves shiftHalves(unsigned Opc, Halves X, IntValue Amount) {
  const unsigned Width = X.Low.width();
  const bool IsLeft = Opc == ISD::SHL;
  // Bits leave the near half for the far one.
  const IntValue Near = IsLeft ? X.Low : X.High;
  const IntValue Far = IsLeft ? X.High : X.Low;
  const unsigned Onward = IsLeft ? ISD::SHL : ISD::SRL;
  const unsigned Back = IsLeft ? ISD::SRL : ISD::SHL;
  Amount = Amount.zext(X.Low.type());
  const IntValue Within = Amount & (Width - 1);
  const IntValue Moved = Near.apply(Opc, Within);
  // Two steps back, since one by the whole width would be poison.
  const IntValue Mixed =
      Far.apply(Onward, Within) | Near.apply(Back, 1).apply(Back, Within ^ (Width - 1));
  const IntValue IsShort = (Amount & Width).isZero();
  const IntValue NewFar = IsShort.pick(Mixed, Moved);
  const IntValue NewNear = IsShort.pick(Moved, Opc == ISD::SRA ? Near.sign() : Near.like(0));
  return IsLeft ? Halves{NewNear, NewFar} : Halves{NewFar, NewNear};
}

static SDValue compareHalves(CmpPredicate Pred, Halves L, Halves R) {
  if (ISD::isIntEqualitySetCC(Pred))
    return ((L.Low ^ R.Low) | (L.High ^ R.High)).is(Pred, L.Low.like(0));
  constexpr int SignedToUnsigned =
      static_cast<int>(CmpPredicate::ICMP_UGT) - static_cast<int>(CmpPredicate::ICMP_SGT);
  const auto Unsigned = static_cast<CmpPredicate>(
      static_cast<int>(Pred) + (ISD::isSignedIntSetCC(Pred) ? SignedToUnsigned : 0));
  const IntValue OfHigh = L.High.is(Pred, R.High);
  // The sign is all in the high half.
  if ((Pred == CmpPredicate::ICMP_SLT || Pred == CmpPredicate::ICMP_SGE) &&
      isNullOrNullSplat(R.Low))
    return OfHigh;
  const IntValue OfLow = L.Low.is(Unsigned, R.Low);
  return OfHigh ^ ((OfHigh ^ OfLow) & L.High.is(ISD::SETEQ, R.High));
}

static std::optional<Halves> computeHalves(SelectionDAG &DAG, SDNode &N) {
  const unsigned Opc = N.getOpcode();
  const unsigned Width = N.getValueType(0).getSizeInBits() / 2;
  const EVT Half = EVT::getIntegerVT(Width);
  const auto Op = [&](unsigned Index) { return getHalves(DAG, N.getOperand(Index)); };
  const IntValue First(DAG, N.getOperand(0));
  // clang-format off
  switch (Opc) {
  case ISD::AND: case ISD::OR: case ISD::XOR: case ISD::ADD: case ISD::SUB: case ISD::MUL: {
    const Halves L = Op(0), R = Op(1);
    const IntValue Low = L.Low.apply(Opc, R.Low);
    if (Opc == ISD::MUL)
      return Halves{Low, L.Low.apply(ISD::MULHU, R.Low) + L.Low * R.High + L.High * R.Low};
    const IntValue High = L.High.apply(Opc, R.High);
    if (ISD::isBitwiseLogicOp(Opc))
      return Halves{Low, High};
    const IntValue Carry = Opc == ISD::ADD ? Low.is(ISD::SETULT, L.Low) : L.Low.is(ISD::SETULT, R.Low);
    return Halves{Low, High.apply(Opc, Carry.zext(Half))};
  }
  case ISD::SHL: case ISD::SRL: case ISD::SRA:
    return shiftHalves(Opc, Op(0), {DAG, N.getOperand(1)});
  case ISD::SELECT: {
    const Halves T = Op(1), F = Op(2);
    return Halves{First.pick(T.Low, F.Low), First.pick(T.High, F.High)};
  }
  case ISD::ANY_EXTEND: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND: {
    if (First.width() > Width)
      return std::nullopt;
    const IntValue Low(DAG, DAG.getExtOrTrunc(Opc, First, Half));
    return Halves{Low, Opc == ISD::SIGN_EXTEND ? Low.sign() : Low.like(0)};
  }
  case ISD::SIGN_EXTEND_INREG: {
    const Halves X = Op(0);
    const unsigned Bits = N.getOperand(1)->getLiteral().Value;
    if (Bits > Width)
      return Halves{X.Low, {DAG, DAG.getSignExtendInReg(X.High, Bits - Width)}};
    const IntValue Low(DAG, DAG.getSignExtendInReg(X.Low, Bits));
    return Halves{Low, Low.sign()};
  }
  case ISD::FREEZE: return Halves{Op(0).Low.apply(Opc), Op(0).High.apply(Opc)};
  case ISD::BSWAP: case ISD::BITREVERSE: return Halves{Op(0).High.apply(Opc), Op(0).Low.apply(Opc)};
  case ISD::CTPOP: {
    const Halves X = Op(0);
    return Halves{X.Low.apply(Opc) + X.High.apply(Opc), X.Low.like(0)};
  }
  case ISD::CTLZ: case ISD::CTLZ_ZERO_UNDEF: case ISD::CTTZ: case ISD::CTTZ_ZERO_UNDEF: {
    const Halves X = Op(0);
    const bool IsLeading = Opc == ISD::CTLZ || Opc == ISD::CTLZ_ZERO_UNDEF;
    const IntValue Near = IsLeading ? X.High : X.Low;
    const IntValue Beyond = (IsLeading ? X.Low : X.High).apply(Opc) + Width;
    const IntValue Within = Near.apply(IsLeading ? ISD::CTLZ_ZERO_UNDEF : ISD::CTTZ_ZERO_UNDEF);
    return Halves{Near.isZero().pick(Beyond, Within), Near.like(0)};
  }
  default:
    return std::nullopt;
  }
  // clang-format on
}

Replacement expandIntoHalves(SelectionDAG &DAG, SDNode &N) {
  const EVT VT = N.getValueType(0);
  if (N.getOpcode() == ISD::SETCC) {
    const Halves L = getHalves(DAG, N.getOperand(0));
    return {DAG.getZExtOrTrunc(compareHalves(N.getOperand(2)->getLiteral().getPredicate(), L,
                                             getHalves(DAG, N.getOperand(1))),
                               VT)};
  }
  const std::optional<Halves> Result = computeHalves(DAG, N);
  return Result ? Replacement{DAG.getJoined(VT, {Result->Low, Result->High})} : Replacement();
}

} // namespace tessel
