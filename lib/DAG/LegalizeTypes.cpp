// Makes each integer one of the target's widths.
//
// A node that is too narrow becomes the truncation of a wide one, and one that is too wide becomes
// its halves, joined. Its users then extend or split that value again, which getNode folds away.
#include "Expansions.h"

#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

/// The next legal width, or past them all the next power of two, which can be halved.
static EVT getPromotedType(const TargetLowering &TLI, EVT VT) {
  const unsigned Bits = VT.getSizeInBits();
  const auto *Next = lower_bound(TLI.getLegalWidths(), Bits);
  return EVT::getIntegerVT(Next != TLI.getLegalWidths().end() ? *Next : PowerOf2Ceil(Bits));
}

static bool isTooWide(const TargetLowering &TLI, EVT VT) {
  return !TLI.isTypeLegal(VT) && getPromotedType(TLI, VT) == VT;
}

static bool isOddlyNarrow(const TargetLowering &TLI, EVT VT) {
  return !TLI.isTypeLegal(VT) && !isTooWide(TLI, VT);
}

static Replacement withOperand(SelectionDAG &DAG, SDNode &N, unsigned Index, SDValue New) {
  SmallVector<SDValue, 4> Ops = N.getOperandValues();
  if (std::exchange(Ops[Index], New) == New)
    return {};
  return DAG.getNodeLike(&N, N.getVTList(), Ops)->getResults();
}

Replacement promoteInteger(SelectionDAG &DAG, SDNode &N, EVT Wide) {
  const unsigned Opc = N.getOpcode();
  const auto Op = [&](unsigned Index) { return IntValue(DAG, N.getOperand(Index)); };
  const auto Narrowed = [&](SDValue Value) {
    return Replacement{DAG.getZExtOrTrunc(Value, N.getValueType(0))};
  };
  const int64_t Added = Wide.getSizeInBits() - Op(0).width();
  // No flag is kept: what it says of the narrow operation is not true of the wide one.
  // clang-format off
  switch (Opc) {
  case ISD::ADD: case ISD::SUB: case ISD::MUL: case ISD::AND: case ISD::OR: case ISD::XOR:
    return Narrowed(Op(0).anyext(Wide).apply(Opc, Op(1).anyext(Wide)));
  case ISD::UDIV: case ISD::UREM: case ISD::UMIN: case ISD::UMAX:
    return Narrowed(Op(0).zext(Wide).apply(Opc, Op(1).zext(Wide)));
  case ISD::SDIV: case ISD::SREM: case ISD::SMIN: case ISD::SMAX:
    return Narrowed(Op(0).sext(Wide).apply(Opc, Op(1).sext(Wide)));
  case ISD::MULHU: case ISD::MULHS: {
    const IntValue L = Op(0).extend(Wide, Opc == ISD::MULHS);
    const IntValue R = Op(1).extend(Wide, Opc == ISD::MULHS);
    return Narrowed(Added >= Op(0).width() ? L * R >> Op(0).width() : (L << Added).apply(Opc, R));
  }
  case ISD::SHL: return Narrowed(Op(0).anyext(Wide) << Op(1).zext(Wide));
  case ISD::SRL: return Narrowed(Op(0).zext(Wide) >> Op(1).zext(Wide));
  case ISD::SRA: return Narrowed(Op(0).sext(Wide).apply(Opc, Op(1).zext(Wide)));
  case ISD::ABS: return Narrowed(Op(0).sext(Wide).apply(Opc));
  case ISD::FREEZE: return Narrowed(Op(0).anyext(Wide).apply(Opc));
  case ISD::SIGN_EXTEND_INREG: return Narrowed(Op(0).anyext(Wide).apply(Opc, N.getOperand(1)));
  case ISD::BSWAP: case ISD::BITREVERSE: return Narrowed(Op(0).anyext(Wide).apply(Opc) >> Added);
  case ISD::CTPOP: return Narrowed(Op(0).zext(Wide).apply(Opc));
  case ISD::CTLZ: case ISD::CTLZ_ZERO_UNDEF: return Narrowed(Op(0).zext(Wide).apply(Opc) - Added);
  case ISD::CTTZ: case ISD::CTTZ_ZERO_UNDEF: {
    const IntValue X = Op(0).anyext(Wide);
    return Narrowed((X | X.like(APInt::getOneBitSet(X.width(), Op(0).width())))
                        .apply(ISD::CTTZ_ZERO_UNDEF));
  }
  case ISD::SELECT: return Narrowed(Op(0).pick(Op(1).anyext(Wide), Op(2).anyext(Wide)));
  case ISD::FP_TO_SINT: case ISD::FP_TO_UINT: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND:
    return Narrowed(DAG.getNode(Opc, Wide, N.getOperand(0)));
  default: return {};
  }
  // clang-format on
}

static Replacement legalizeCast(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const unsigned Opc = N.getOpcode();
  const EVT VT = N.getValueType(0);
  const IntValue Source(DAG, N.getOperand(0));
  if (Opc == ISD::TRUNCATE) {
    if (!isTooWide(TLI, Source.type()) || VT.getSizeInBits() > Source.width() / 2)
      return {};
    return {
        DAG.getAnyExtOrTrunc(DAG.getParts(Source, EVT::getIntegerVT(Source.width() / 2))[0], VT)};
  }
  if (Opc != ISD::ANY_EXTEND && isOddlyNarrow(TLI, VT))
    return promoteInteger(DAG, N, getPromotedType(TLI, VT));
  if (Opc != ISD::ANY_EXTEND && isOddlyNarrow(TLI, Source.type())) {
    const SDValue Wide = Source.anyext(getPromotedType(TLI, Source.type()));
    return {DAG.getExtOrTrunc(Opc,
                              Opc == ISD::ZERO_EXTEND
                                  ? DAG.getZeroExtendInReg(Wide, Source.width())
                                  : DAG.getSignExtendInReg(Wide, Source.width()),
                              VT)};
  }
  return isTooWide(TLI, VT) ? expandIntoHalves(DAG, N) : Replacement();
}

static Replacement legalizeCompare(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const CmpPredicate Pred = N.getOperand(2)->getLiteral().getPredicate();
  const EVT Compared = N.getOperand(0).getValueType();
  if (isTooWide(TLI, Compared))
    return expandIntoHalves(DAG, N);
  if (TLI.isTypeLegal(Compared) && N.getValueType(0) == TLI.getWordType())
    return {};
  const auto Widened = [&](unsigned Index) -> SDValue {
    if (TLI.isTypeLegal(Compared))
      return N.getOperand(Index);
    return IntValue(DAG, N.getOperand(Index))
        .extend(getPromotedType(TLI, Compared), ISD::isSignedIntSetCC(Pred));
  };
  const SDValue L = Widened(0);
  return {
      DAG.getZExtOrTrunc(DAG.getSetCC(TLI.getWordType(), L, Widened(1), Pred,
                                      Compared.isFloatingPoint() ? N.getFlags() : SDNodeFlags()),
                         N.getValueType(0))};
}

/// A physical register holds a narrow value in its low bits.
static Replacement legalizeCopy(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const bool IsWrite = N.getOpcode() == ISD::CopyToReg;
  const EVT VT = IsWrite ? N.getOperand(2).getValueType() : N.getValueType(0);
  const MachineOperand &Reg = N.getOperand(1)->getLiteral();
  if (Reg.isVirtualReg() || !isOddlyNarrow(TLI, VT) ||
      TLI.getBankOf(Reg, VT.getSizeInBits()) == TLI.getMaskBank())
    return {};
  const EVT Wide = getPromotedType(TLI, VT);
  if (IsWrite)
    return withOperand(DAG, N, 2, DAG.getAnyExtOrTrunc(N.getOperand(2), Wide));
  SmallVector<EVT, 3> Types(N.values());
  Types[0] = Wide;
  SDNode *Made = DAG.getNodeLike(&N, DAG.getVTList(Types), N.getOperandValues());
  Replacement Results = Made->getResults();
  Results[0] = DAG.getAnyExtOrTrunc(Results[0], VT);
  return Results;
}

/// Gives an operand whose type is its own affair the type that the target wants.
static Replacement legalizeOperand(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const auto Resize = [&](unsigned Index, EVT VT, bool IsSigned = false) {
    return withOperand(DAG, N, Index, IntValue(DAG, N.getOperand(Index)).extend(VT, IsSigned));
  };
  const auto AsWideAs = [](EVT VT) { return EVT::getIntegerVT(VT.getSizeInBits()); };
  const EVT First = N.getOperand(0).getValueType();
  // clang-format off
  switch (N.getOpcode()) {
  case ISD::SHL: case ISD::SRL: case ISD::SRA: case ISD::ROTL: case ISD::ROTR:
    return Resize(1, TLI.getWordType());
  case ISD::FSHL: case ISD::FSHR: return Resize(2, First);
  case ISD::SELECT: return Resize(0, TLI.getWordType());
  case ISD::BRCOND: return Resize(1, TLI.getWordType());
  case ISD::PTRADD: return Resize(1, AsWideAs(First), true);
  case ISD::INTTOPTR: return Resize(0, AsWideAs(N.getValueType(0)));
  case ISD::SINT_TO_FP: case ISD::UINT_TO_FP:
    return Resize(0, getPromotedType(TLI, First), N.getOpcode() == ISD::SINT_TO_FP);
  default: return {};
  }
  // clang-format on
}

Replacement legalizeTypesOf(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const unsigned Opc = N.getOpcode();
  if (isPlaced(N) || N.getNumOperands() == 0 || N.getValueType(0).isVector())
    return {};
  const EVT VT = N.getValueType(0);
  const IntValue First(DAG, N.getOperand(0));
  // clang-format off
  switch (Opc) {
  case ISD::TRUNCATE: case ISD::ANY_EXTEND: case ISD::ZERO_EXTEND: case ISD::SIGN_EXTEND:
    return legalizeCast(DAG, N);
  case ISD::SETCC:
    return legalizeCompare(DAG, N);
  case ISD::CopyToReg: case ISD::CopyFromReg:
    return legalizeCopy(DAG, N);
  case ISD::LOAD: case ISD::ZEXTLOAD: case ISD::SEXTLOAD: case ISD::STORE:
    return TLI.isTypeLegal(Opc == ISD::STORE ? N.getOperand(1).getValueType() : VT)
               ? Replacement() : expandAccess(DAG, cast<MemSDNode>(N));
  case ISD::PTRTOINT:
    return {DAG.getZExtOrTrunc(DAG.getBitcast(EVT::getIntegerVT(First.width()), First), VT)};
  case ISD::CTPOP: case ISD::CTLZ: case ISD::CTTZ: case ISD::CTLZ_ZERO_UNDEF:
  case ISD::CTTZ_ZERO_UNDEF:
    if (VT != First.type())
      return {First.apply(Opc).zext(VT)};
    break;
  case ISD::MERGE_PARTS: case ISD::SPLIT_PARTS: {
    // Halves of legal or wider parts fold away, or are subregisters.
    const bool IsMerge = Opc == ISD::MERGE_PARTS;
    const EVT Part = IsMerge ? First.type() : VT;
    const size_t Count = IsMerge ? N.getNumOperands() : N.getNumValues();
    return First.type().isVector() || (Count == 2 && !isOddlyNarrow(TLI, Part))
               ? Replacement() : expandOperation(DAG, N);
  }
  default:
    break;
  }
  // clang-format on
  if (TLI.isTypeLegal(VT))
    return legalizeOperand(DAG, N);
  Replacement New = isTooWide(TLI, VT) ? expandIntoHalves(DAG, N)
                                       : promoteInteger(DAG, N, getPromotedType(TLI, VT));
  return New.empty() ? expandOperation(DAG, N) : New;
}

void legalizeTypes(SelectionDAG &DAG) {
  sweepDAG(DAG, [&](SDNode &N) { return legalizeTypesOf(DAG, N); });
}

} // namespace tessel
