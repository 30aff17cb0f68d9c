// Simplifies a graph, with what is known of its bits.
#include "Identities.h"
#include "IntValue.h"
#include "Sweep.h"

#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

/// The operand of an operation that its known bits make needless, or none.
static SDValue findUnchangedOperand(const SelectionDAG &DAG, const SDNode &N) {
  const unsigned Opc = N.getOpcode();
  if (Opc == ISD::SIGN_EXTEND_INREG) {
    const bool Fits = DAG.computeFacts(N.getOperand(0)).getSignificantBits() <=
                      N.getOperand(1)->getLiteral().Value;
    return Fits ? N.getOperand(0) : SDValue();
  }
  const ConstantSDNode *Mask = Opc == ISD::AND ? isConstOrConstSplat(N.getOperand(1)) : nullptr;
  return Mask && DAG.MaskedValueIsZero(N.getOperand(0), ~Mask->getAPIntValue()) ? N.getOperand(0)
                                                                                : SDValue();
}

static Replacement removeUnusedLoad(const SelectionDAG &DAG, const SDNode &N) {
  const auto *Load = dyn_cast<LoadSDNode>(&N);
  if (!Load || N.hasAnyUseOfValue(0) || N.isUnique() || DAG.getExtraInfo(&N))
    return {};
  return {SDValue(), Load->getChain()};
}

/// A register with a class or a lane mask may mean more than its type says.
static bool isPlainBits(EVT VT) {
  return VT == MVT::Literal || (!VT.getRegClass() && VT.getScalarSizeInBits() > 1);
}

/// Makes nothing that the table might not select.
static Replacement combinePlaced(SelectionDAG &DAG, SDNode &N) {
  if (N.getNumValues() != 1 || N.getNumOperands() == 0 || N.getOpcode() > ISD::LastMIROpcode ||
      DAG.getExtraInfo(&N) || !isPlainBits(N.getValueType(0)) ||
      !all_of(N.ops(), [](SDValue Op) { return isPlainBits(Op.getValueType()); }))
    return {};
  const EVT VT = N.getValueType(0);
  const SmallVector<SDValue, 4> Ops = N.getOperandValues();
  SDValue Same = findRepeatedOperand(N.getOpcode(), VT, Ops);
  if (!Same)
    Same = findUnchangedOperand(DAG, N);
  if (Same && Same.getValueType() == VT)
    return {Same};
  const SDValue Folded =
      VT.isScalarInteger() ? DAG.FoldConstantArithmetic(N.getOpcode(), VT, Ops) : SDValue();
  return Folded && DAG.getTargetLoweringInfo().canSelect(*Folded.getNode()) ? Replacement{Folded}
                                                                            : Replacement();
}

/// `(x op a) op b` with constants. The flags of neither operation hold for the new one.
static SDValue joinConstants(SelectionDAG &DAG, const SDNode &N) {
  const unsigned Opc = N.getOpcode();
  const SDValue Inner = N.getOperand(0);
  if (Inner.getOpcode() != Opc)
    return {};
  const ConstantSDNode *A = isConstOrConstSplat(Inner.getOperand(1));
  const ConstantSDNode *B = isConstOrConstSplat(N.getOperand(1));
  const EVT VT = N.getValueType(0);
  const EVT AmountVT = N.getOperand(1).getValueType();
  if (!A || !B || Inner.getOperand(1).getValueType() != AmountVT)
    return {};
  if (ISD::isShift(Opc)) {
    const unsigned Width = VT.getScalarSizeInBits();
    const uint64_t Sum =
        A->getAPIntValue().getLimitedValue(Width) + B->getAPIntValue().getLimitedValue(Width);
    if (Sum >= Width && Opc != ISD::SRA)
      return DAG.getConstant(0, VT);
    const int64_t Amount = std::min<uint64_t>(Sum, Width - 1);
    if (!isUIntN(AmountVT.getScalarSizeInBits(), Amount))
      return {};
    return DAG.getNode(Opc, VT, Inner.getOperand(0), DAG.getConstant(Amount, AmountVT));
  }
  // A narrow offset is extended, so its sum must not wrap by itself.
  if (AmountVT.getSizeInBits() != VT.getSizeInBits())
    return {};
  return DAG.getNode(Opc, VT, Inner.getOperand(0),
                     DAG.getNode(Opc == ISD::PTRADD ? ISD::ADD : Opc, AmountVT, Inner.getOperand(1),
                                 N.getOperand(1)));
}

static SDValue reduceStrength(SelectionDAG &DAG, const SDNode &N) {
  const ConstantSDNode *Known = isConstOrConstSplat(N.getOperand(1));
  if (!Known)
    return {};
  const APInt &Constant = Known->getAPIntValue();
  const IntValue X(DAG, N.getOperand(0));
  if (N.getOpcode() == ISD::SUB)
    return X + X.like(-Constant);
  if (!Constant.isPowerOf2())
    return {};
  return N.getOpcode() == ISD::MUL    ? X << Constant.logBase2()
         : N.getOpcode() == ISD::UDIV ? X >> Constant.logBase2()
                                      : X & X.like(Constant - 1);
}

/// Lets a load do the extension that its only user asks for.
static SDValue extendInLoad(SelectionDAG &DAG, const SDNode &N) {
  auto *Load = dyn_cast<LoadSDNode>(N.getOperand(0));
  if (!Load || !Load->isSimple() || !N.getOperand(0).hasOneUse() || N.getValueType(0).isVector() ||
      Load->getMemorySizeInBits() != N.getOperand(1)->getLiteral().Value)
    return {};
  const SelectionDAG::LocationScope AtLoad(DAG, Load->getLocation());
  const SDValue New = DAG.getExtLoad(ISD::SEXTLOAD, N.getValueType(0), Load->getChain(),
                                     Load->getBasePtr(), Load->getMemOperand());
  if (!DAG.getTargetLoweringInfo().isLegal(*New.getNode()))
    return {};
  DAG.ReplaceAllUsesOfValueWith({Load, 1}, New.getValue(1));
  return New;
}

static Replacement forwardStore(const SelectionDAG &DAG, const LoadSDNode &Load) {
  const auto *Store = dyn_cast<StoreSDNode>(Load.getChain());
  if (!Store || !Store->isSimple() || !Load.isSimple() || Load.isExtending() ||
      Store->isTruncatingStore() || Store->getBasePtr() != Load.getBasePtr() ||
      Store->getValue().getValueType() != Load.getValueType(0) || DAG.getExtraInfo(&Load) ||
      // Of the lanes that store to one address, only one is heard.
      Store->getValue()->isDivergent())
    return {};
  return {Store->getValue(), Load.getChain()};
}

static Replacement combineUnplaced(SelectionDAG &DAG, SDNode &N) {
  const unsigned Opc = N.getOpcode();
  if (const auto *Load = dyn_cast<LoadSDNode>(&N))
    return forwardStore(DAG, *Load);
  if (const SDValue Same = findUnchangedOperand(DAG, N))
    return {Same};
  if (Opc == ISD::SIGN_EXTEND_INREG)
    return replaceBy(extendInLoad(DAG, N));
  if (Opc == ISD::XOR && N.getOperand(0).getOpcode() == ISD::SETCC && N.getOperand(0).hasOneUse() &&
      isOneOrOneSplat(N.getOperand(1))) {
    const SDValue Compare = N.getOperand(0);
    return {DAG.getSetCC(N.getValueType(0), Compare.getOperand(0), Compare.getOperand(1),
                         ISD::getSetCCInverse(Compare.getOperand(2)->getLiteral().getPredicate()))};
  }
  if (ISD::isBitwiseLogicOp(Opc) || ISD::isShift(Opc) || Opc == ISD::ADD || Opc == ISD::MUL ||
      Opc == ISD::PTRADD) {
    if (const SDValue Joined = joinConstants(DAG, N))
      return {Joined};
    if (Opc == ISD::AND || Opc == ISD::SRL)
      if (const KnownBits Bits = DAG.computeKnownBits({&N, 0}); Bits.isConstant())
        return {DAG.getConstant(Bits.getConstant(), N.getValueType(0))};
  }
  if (Opc == ISD::SUB || Opc == ISD::MUL || Opc == ISD::UDIV || Opc == ISD::UREM)
    return replaceBy(reduceStrength(DAG, N));
  return {};
}

void combineDAG(SelectionDAG &DAG) {
  sweepDAG(DAG, [&](SDNode &N) {
    if (Replacement New = removeUnusedLoad(DAG, N); !New.empty())
      return New;
    return isPlaced(N) ? combinePlaced(DAG, N) : combineUnplaced(DAG, N);
  });
}

} // namespace tessel
