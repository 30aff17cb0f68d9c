// The identities that getNode applies.
#include "Identities.h"

#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/SelectionDAG.h"

using namespace llvm;

namespace tessel {

/// The value whose parts these are, all of them and in order; or none.
static SDValue findSplitSource(ArrayRef<SDValue> Parts) {
  const SDNode *Split = Parts[0].getNode();
  if (Split->getOpcode() != ISD::SPLIT_PARTS || Split->getNumValues() != Parts.size())
    return {};
  for (const auto &[Index, Part] : enumerate(Parts))
    if (Part != Parts[0].getValue(Index))
      return {};
  return Split->getOperand(0);
}

SDValue findRepeatedOperand(unsigned Opc, EVT VT, ArrayRef<SDValue> Ops) {
  const auto If = [](bool Holds, SDValue Value) { return Holds ? Value : SDValue(); };
  const auto IfAlike = [&](SDValue Value) {
    return If(Value && Value.getValueType().getLLT() == VT.getLLT() &&
                  Value.getValueType().getKind() == VT.getKind(),
              Value);
  };
  const auto Undoing = [&](unsigned Inner) {
    return Ops[0].getOpcode() == Inner ? IfAlike(Ops[0].getOperand(0)) : SDValue();
  };
  // clang-format off
  switch (Opc) {
  case ISD::ADD: case ISD::SUB: case ISD::XOR: case ISD::PTRADD: case ISD::SHL: case ISD::SRL:
  case ISD::SRA: case ISD::ROTL: case ISD::ROTR:
    return If(isNullOrNullSplat(Ops[1]), Ops[0]);
  case ISD::MUL:
    return isNullOrNullSplat(Ops[1]) ? Ops[1] : If(isOneOrOneSplat(Ops[1]), Ops[0]);
  case ISD::UDIV: case ISD::SDIV:
    return If(isOneOrOneSplat(Ops[1]), Ops[0]);
  case ISD::AND: case ISD::UMIN:
    return isNullOrNullSplat(Ops[1])
               ? Ops[1] : If(Ops[0] == Ops[1] || isAllOnesOrAllOnesSplat(Ops[1]), Ops[0]);
  case ISD::OR: case ISD::UMAX:
    return isAllOnesOrAllOnesSplat(Ops[1])
               ? Ops[1] : If(Ops[0] == Ops[1] || isNullOrNullSplat(Ops[1]), Ops[0]);
  case ISD::SMIN: case ISD::SMAX:
    return If(Ops[0] == Ops[1], Ops[0]);
  case ISD::SELECT:
    return isNullOrNullSplat(Ops[0]) ? Ops[2]
                                     : If(isOneOrOneSplat(Ops[0]) || Ops[1] == Ops[2], Ops[1]);
  case ISD::SIGN_EXTEND_INREG: case ISD::AssertSext: case ISD::AssertZext:
    return If(Ops[1]->getLiteral().Value == VT.getScalarSizeInBits(), Ops[0]);
  case ISD::TRUNCATE:
    return IfAlike(ISD::isExtOpcode(Ops[0].getOpcode()) && Ops[0].getValueType() != VT
                       ? Ops[0].getOperand(0) : Ops[0]);
  case ISD::ANY_EXTEND: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND: case ISD::BITCAST:
  case ISD::COPY:
    return IfAlike(Ops[0]);
  case ISD::BSWAP: case ISD::BITREVERSE: case ISD::FNEG:
    return Undoing(Opc);
  case ISD::PTRTOINT:
    return If(Ops[0].getValueSizeInBits() == VT.getSizeInBits(), Undoing(ISD::INTTOPTR));
  case ISD::INTTOPTR:
    return If(Ops[0].getValueSizeInBits() == VT.getSizeInBits(), Undoing(ISD::PTRTOINT));
  case ISD::MERGE_PARTS: case ISD::BUILD_VECTOR: case ISD::CONCAT_VECTORS:
    return IfAlike(findSplitSource(Ops));
  default:
    return {};
  }
  // clang-format on
}

/// Two changes of width or type as one.
static SDValue foldCasts(SelectionDAG &DAG, unsigned Opc, EVT VT, SDValue Source) {
  const unsigned Inner = Source.getOpcode();
  if (Inner == ISD::UNDEF)
    return Opc == ISD::ZERO_EXTEND || Opc == ISD::SIGN_EXTEND ? DAG.getConstant(0, VT)
                                                              : DAG.getUNDEF(VT);
  if (Opc == ISD::BITCAST)
    return Inner == Opc ? DAG.getNode(Opc, VT, Source.getOperand(0)) : SDValue();
  if (Inner == ISD::TRUNCATE && (Opc == ISD::TRUNCATE || Opc == ISD::ANY_EXTEND))
    return DAG.getAnyExtOrTrunc(Source.getOperand(0), VT);
  if (ISD::isExtOpcode(Inner) &&
      (Opc == Inner || Opc == ISD::TRUNCATE || Opc == ISD::ANY_EXTEND || Inner == ISD::ZERO_EXTEND))
    return DAG.getExtOrTrunc(Inner, Source.getOperand(0), VT);
  if (Opc == ISD::TRUNCATE && Inner == ISD::MERGE_PARTS &&
      VT.getSizeInBits() <= Source.getOperand(0).getValueSizeInBits())
    return DAG.getAnyExtOrTrunc(Source.getOperand(0), VT);
  return {};
}

static SDValue foldTokenFactor(SelectionDAG &DAG, ArrayRef<SDValue> Chains) {
  SmallPtrSet<const SDNode *, 8> Seen = {DAG.getEntryNode().getNode()};
  SmallVector<SDValue, 8> Kept;
  for (const SDValue Chain : Chains)
    if (Seen.insert(Chain.getNode()).second)
      Kept.push_back(Chain);
  if (Kept.size() < 2)
    return Kept.empty() ? DAG.getEntryNode() : Kept[0];
  return Kept.size() == Chains.size() ? SDValue() : DAG.getTokenFactor(Kept);
}

SDValue SelectionDAG::foldNode(unsigned Opc, EVT VT, ArrayRef<SDValue> Ops) {
  if (Opc == ISD::TokenFactor)
    return foldTokenFactor(*this, Ops);
  if (Opc == ISD::SETCC)
    return FoldSetCC(VT, Ops[0], Ops[1], Ops[2]->getLiteral().getPredicate());
  if (const SDValue Repeated = findRepeatedOperand(Opc, VT, Ops))
    return Repeated;
  if (const SDValue Result = FoldConstantArithmetic(Opc, VT, Ops))
    return Result;
  // clang-format off
  switch (Opc) {
  case ISD::SUB: case ISD::XOR:
    return Ops[0] == Ops[1] ? getConstant(0, VT) : SDValue();
  case ISD::MULHU: case ISD::MULHS:
    return isNullOrNullSplat(Ops[1]) ? Ops[1] : SDValue();
  case ISD::SHL: case ISD::SRL: case ISD::SRA:
    return isNullOrNullSplat(Ops[0]) ? Ops[0] : SDValue();
  case ISD::FREEZE:
    return Ops[0].getOpcode() == ISD::UNDEF && VT.isInteger() ? getConstant(0, VT) : SDValue();
  case ISD::TRUNCATE: case ISD::ANY_EXTEND: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND:
  case ISD::BITCAST:
    return foldCasts(*this, Opc, VT, Ops[0]);
  case ISD::EXTRACT_VECTOR_ELT:
    if (const ConstantSDNode *Index = isConstOrConstSplat(Ops[1]);
        Index && Ops[0].getOpcode() == ISD::BUILD_VECTOR &&
        Index->getAPIntValue().ult(Ops[0]->getNumOperands()))
      return Ops[0].getOperand(Index->getZExtValue());
    return getSplatValue(Ops[0]);
  default:
    return {};
  }
  // clang-format on
}

} // namespace tessel
