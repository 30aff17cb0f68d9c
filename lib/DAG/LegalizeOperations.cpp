// Expands what the table has no rule for.
#include "Expansions.h"

#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

/// A candidate that turns out to be illegal is left without uses, and the sweep removes it.
static SDValue ifLegal(SelectionDAG &DAG, SDValue Candidate) {
  return DAG.getTargetLoweringInfo().isLegal(*Candidate.getNode(), TargetLowering::Unit::Own)
             ? Candidate
             : SDValue();
}

/// A neighbouring operation that the table does have.
static SDValue findNeighbour(SelectionDAG &DAG, SDNode &N) {
  const unsigned Opc = N.getOpcode();
  const EVT VT = N.getValueType(0);
  const IntValue A(DAG, N.getOperand(0));
  if (Opc == ISD::CTLZ || Opc == ISD::CTTZ) {
    const SDValue Count =
        ifLegal(DAG, A.apply(Opc == ISD::CTLZ ? ISD::CTLZ_ZERO_UNDEF : ISD::CTTZ_ZERO_UNDEF));
    return Count ? SDValue(A.isZero().pick(A.like(A.width()), Count)) : Count;
  }
  if (Opc == ISD::ROTL || Opc == ISD::ROTR) {
    const IntValue Amount = IntValue(DAG, N.getOperand(1)).zext(VT);
    return ifLegal(DAG, DAG.getNode(ISD::FSHR, VT, {A, A, Opc == ISD::ROTR ? Amount : -Amount}));
  }
  if (Opc != ISD::SETCC)
    return {};
  const CmpPredicate Pred = N.getOperand(2)->getLiteral().getPredicate();
  const SDValue B = N.getOperand(1);
  if (A.type().isPointer()) {
    const EVT Bits = EVT::getIntegerVT(A.width());
    const SDValue Left = DAG.getBitcast(Bits, A);
    return DAG.getSetCC(VT, Left, DAG.getBitcast(Bits, B), Pred);
  }
  // getSetCC would put a constant back on the right.
  const auto Compare = [&](SDValue L, SDValue R, CmpPredicate By) {
    const std::array Ops = {L, R, DAG.getLiteral(MachineOperand::predicate(By))};
    return isConstOrConstSplat(L) ? SDValue()
                                  : ifLegal(DAG, {DAG.getNodeLike(&N, N.getVTList(), Ops), 0});
  };
  if (const SDValue Swapped = Compare(B, A, ISD::getSetCCSwappedOperands(Pred)))
    return Swapped;
  const SDValue Inverse = Compare(A, B, ISD::getSetCCInverse(Pred));
  return Inverse ? SDValue(IntValue(DAG, Inverse) ^ 1) : Inverse;
}

static Replacement legalizeOperationOf(SelectionDAG &DAG, SDNode &N) {
  TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const unsigned Opc = N.getOpcode();
  if (isPlaced(N) || N.getNumOperands() == 0 || Opc > ISD::LastMIROpcode)
    return {};
  const EVT VT = Opc == ISD::STORE ? N.getOperand(1).getValueType() : N.getValueType(0);
  const EVT First = N.getOperand(0).getValueType();
  // What is left of illegal types folds away, or is for the table to take or refuse.
  if (VT.isVector() || First.isVector() || !TLI.isTypeLegal(VT) || !TLI.isTypeLegal(First) ||
      Opc == ISD::MERGE_PARTS || Opc == ISD::SPLIT_PARTS)
    return {};
  if (isa<LoadSDNode, StoreSDNode>(N))
    return TLI.isAligned(N.memoperands().front()) && TLI.isLegal(N)
               ? Replacement()
               : expandAccess(DAG, cast<MemSDNode>(N));
  // Uniform integers are worth more instructions to keep on the uniform unit.
  if (TLI.isLegal(N, VT.isFloatingPoint() || First.isFloatingPoint() ? TargetLowering::Unit::Any
                                                                     : TargetLowering::Unit::Own))
    return {};
  const EVT Computed = Opc == ISD::SETCC ? First : VT;
  if (Computed.isInteger() && TLI.isTypeLegal(EVT::getIntegerVT(Computed.getSizeInBits() / 2)))
    if (Replacement New = expandIntoHalves(DAG, N); !New.empty())
      return New;
  if (const SDValue Neighbour = findNeighbour(DAG, N))
    return {Neighbour};
  return expandOperation(DAG, N);
}

void legalizeOperations(SelectionDAG &DAG) {
  sweepDAG(DAG, [&](SDNode &N) {
    const Replacement New = legalizeTypesOf(DAG, N);
    return New.empty() || New.front().getNode() == &N ? legalizeOperationOf(DAG, N) : New;
  });
}

} // namespace tessel
