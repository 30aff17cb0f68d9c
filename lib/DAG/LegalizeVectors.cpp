// Splits and unrolls the vector operations that have no rule.
//
// The parts are joined into a vector again, which its users split and so fold away. The joins and
// splits that remain feed operations that do have rules, and are dealt with last.
#include "Expansions.h"

#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

static Replacement getElements(SelectionDAG &DAG, SDValue Vector) {
  return DAG.getParts(Vector, Vector.getValueType().getScalarType());
}

static EVT getBitsType(EVT VT) { return EVT::getIntegerVT(VT.getSizeInBits()); }

/// Whether each element fills registers of its own.
static bool hasWholeElements(const TargetLowering &TLI, EVT VT) {
  return TLI.isTypeLegal(getBitsType(VT.getScalarType()));
}

static bool keepsVectors(TargetLowering &TLI, const SDNode &N) {
  const auto CanHold = [&](EVT VT) {
    return !VT.isVector() || hasWholeElements(TLI, VT) ||
           (VT.getScalarSizeInBits() > 1 && TLI.isTypeLegal(getBitsType(VT)));
  };
  return all_of(N.values(), CanHold) &&
         all_of(N.ops(), [&](SDValue Op) { return CanHold(Op.getValueType()); }) &&
         TLI.isLegal(N, N.getValueType(0).isFloatingPoint() || !N.memoperands().empty()
                            ? TargetLowering::Unit::Any
                            : TargetLowering::Unit::Own);
}

/// Halves, which may have rules of their own, or else elements.
static unsigned getPartSize(unsigned Count) { return Count % 2 == 0 ? Count / 2 : 1; }

static Replacement splitElementwise(SelectionDAG &DAG, SDNode &N) {
  const unsigned Count = N.getValueType(0).getVectorNumElements();
  const unsigned Size = getPartSize(Count);
  SmallVector<EVT, 2> Types;
  for (const EVT VT : N.values())
    Types.push_back(VT.changeElementCount(Size));
  SmallVector<Replacement, 3> Operands;
  for (const SDValue Op : N.ops())
    Operands.push_back(Op.getValueType().isVector()
                           ? DAG.getParts(Op, Op.getValueType().changeElementCount(Size))
                           : Replacement(Count / Size, Op));
  SmallVector<Replacement, 2> Parts(Types.size());
  for (unsigned Index = 0; Index != Count / Size; ++Index) {
    const auto Ops =
        to_vector<3>(map_range(Operands, [&](const Replacement &Each) { return Each[Index]; }));
    const SDValue Made = DAG.getNode(N.getOpcode(), DAG.getVTList(Types), Ops, N.getFlags());
    for (unsigned Result = 0; Result != Types.size(); ++Result)
      Parts[Result].push_back(Result ? Made.getValue(Result) : Made);
  }
  Replacement Results;
  for (const auto &[VT, OfResult] : zip(N.values(), Parts))
    Results.push_back(DAG.getJoined(VT, OfResult));
  return Results;
}

static Replacement splitVectorAccess(SelectionDAG &DAG, MemSDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const auto *Store = dyn_cast<StoreSDNode>(&N);
  const EVT VT = Store ? Store->getValue().getValueType() : N.getValueType(0);
  const SDValue Base = N.getOperand(Store ? 2 : 1);
  const MachineMemOperand &Access = N.getMemOperand();
  const bool IsOneInteger = N.isAtomic() || VT.getScalarSizeInBits() % 8 != 0 ||
                            (!hasWholeElements(TLI, VT) && TLI.isAligned(Access) &&
                             VT.getSizeInBits() <= TLI.getLegalWidths().back());
  const EVT PartVT = IsOneInteger ? getBitsType(VT)
                                  : VT.changeElementCount(getPartSize(VT.getVectorNumElements()));
  Replacement Parts;
  if (Store)
    Parts = IsOneInteger ? Replacement{DAG.getBitcast(PartVT, Store->getValue())}
                         : DAG.getParts(Store->getValue(), PartVT);
  SmallVector<SDValue, 4> Chains;
  for (unsigned Index = 0; Index != VT.getSizeInBits() / PartVT.getSizeInBits(); ++Index) {
    const unsigned Offset = Index * PartVT.getSizeInBits() / 8;
    const SDValue Chain = N.isVolatile() && Index ? Chains.back() : N.getChain();
    const SDValue Address = DAG.getMemBasePlusOffset(Base, Offset);
    const MachineMemOperand Part = getPartOfAccess(Access, Offset, PartVT.getLLT());
    Chains.push_back(
        Store ? DAG.getStore(Chain, Parts[Index], Address, Part)
              : Parts.emplace_back(DAG.getLoad(PartVT, Chain, Address, Part)).getValue(1));
  }
  if (Store)
    return {DAG.getTokenFactor(Chains)};
  return {IsOneInteger ? DAG.getBitcast(VT, Parts[0]) : DAG.getJoined(VT, Parts),
          DAG.getTokenFactor(Chains)};
}

/// A block has no branches, so an element that is masked off accesses the spare address.
static Replacement scalarizeMasked(SelectionDAG &DAG, MaskedGatherScatterSDNode &N) {
  const bool IsGather = isa<MaskedGatherSDNode>(N);
  const MachineMemOperand &Access = N.getMemOperand();
  const EVT PointerVT = N.getBasePtr().getValueType();
  const bool MayAlwaysRead =
      IsGather && Access.is(MachineMemOperand::Dereferenceable) && N.isSimple();
  Replacement Values = getElements(DAG, N.getOperand(1));
  const Replacement Mask = getElements(DAG, N.getMask());
  const Replacement Indices = getElements(DAG, N.getIndex());
  SDValue Chain = N.getChain();
  for (const auto &[Value, IsOn, Index] : zip(Values, Mask, Indices)) {
    if (isNullOrNullSplat(IsOn))
      continue;
    SDValue Address = DAG.getNode(ISD::PTRADD, PointerVT, N.getBasePtr(),
                                  IntValue(DAG, Index).sext(getBitsType(PointerVT)) * N.getScale());
    if (!isOneOrOneSplat(IsOn) && !MayAlwaysRead) {
      if (!N.getSpare()) {
        DAG.fail(&N, "a mask that is not constant needs a spare address");
        return {};
      }
      Address = DAG.getSelect(IsOn, Address, N.getSpare());
    }
    if (IsGather) {
      const SDValue Loaded = DAG.getLoad(Value.getValueType(), Chain, Address, Access);
      Value = DAG.getSelect(IsOn, Loaded, Value);
      Chain = Loaded.getValue(1);
    } else {
      Chain = DAG.getStore(Chain, Value, Address, Access);
    }
  }
  return IsGather ? Replacement{DAG.getJoined(N.getValueType(0), Values), Chain}
                  : Replacement{Chain};
}

/// The operation that a reduction repeats, or zero.
static unsigned getReducedOpcode(unsigned Opc) {
  static constexpr std::array<std::pair<unsigned, unsigned>, 11> Steps = {{
      {ISD::VECREDUCE_ADD, ISD::ADD},
      {ISD::VECREDUCE_MUL, ISD::MUL},
      {ISD::VECREDUCE_AND, ISD::AND},
      {ISD::VECREDUCE_OR, ISD::OR},
      {ISD::VECREDUCE_XOR, ISD::XOR},
      {ISD::VECREDUCE_UMIN, ISD::UMIN},
      {ISD::VECREDUCE_UMAX, ISD::UMAX},
      {ISD::VECREDUCE_SMIN, ISD::SMIN},
      {ISD::VECREDUCE_SMAX, ISD::SMAX},
      {ISD::VECREDUCE_FADD, ISD::FADD},
      {ISD::VECREDUCE_FMUL, ISD::FMUL},
  }};
  const auto *Found = find_if(Steps, [&](const auto &Each) { return Each.first == Opc; });
  return Found == Steps.end() ? 0 : Found->second;
}

/// The operations that move or combine elements. None for any other.
static SDValue rearrangeElements(SelectionDAG &DAG, SDNode &N) {
  const EVT VT = N.getValueType(0);
  const SDValue Last = N.ops().back();
  const auto Elements = [&](unsigned Index) { return getElements(DAG, N.getOperand(Index)); };
  const auto IsAt = [&](size_t Index) {
    const IntValue Wanted(DAG, Last);
    return isUIntN(Wanted.width(), Index) ? Wanted.is(ISD::SETEQ, Wanted.like(Index))
                                          : Wanted.like(0).zext(MVT::i1);
  };
  Replacement Result;
  switch (N.getOpcode()) {
  case ISD::EXTRACT_VECTOR_ELT:
    Result = Elements(0);
    for (size_t Index = 1; Index != Result.size(); ++Index)
      Result[0] = IsAt(Index).pick(Result[Index], Result[0]);
    return Result[0];
  case ISD::INSERT_VECTOR_ELT:
    Result = Elements(0);
    for (size_t Index = 0; Index != Result.size(); ++Index)
      Result[Index] = IsAt(Index).pick(N.getOperand(1), Result[Index]);
    return DAG.getJoined(VT, Result);
  case ISD::EXTRACT_SUBVECTOR:
    Result = Elements(0);
    return DAG.getJoined(
        VT, ArrayRef(Result).slice(Last->getLiteral().Value, VT.getVectorNumElements()));
  case ISD::INSERT_SUBVECTOR:
    Result = Elements(0);
    copy(Elements(1), Result.begin() + Last->getLiteral().Value);
    return DAG.getJoined(VT, Result);
  case ISD::VECTOR_SHUFFLE: {
    Replacement Both = Elements(0);
    Both.append(Elements(1));
    for (const SDValue Index : N.ops().drop_front(2))
      Result.push_back(Index->getLiteral().Value < 0 ? DAG.getUNDEF(VT.getScalarType())
                                                     : Both[Index->getLiteral().Value]);
    return DAG.getJoined(VT, Result);
  }
  default:
    const unsigned Step = getReducedOpcode(N.getOpcode());
    if (!Step)
      return {};
    Result = Elements(0);
    for (const SDValue Element : drop_begin(Result))
      Result[0] = DAG.getNode(Step, Element.getValueType(), Result[0], Element,
                              N.getFlags().Bits & SDNodeFlags::FastMathFlags);
    return DAG.getAnyExtOrTrunc(Result[0], VT);
  }
}

static bool touchesVectors(const SDNode &N) {
  return !isPlaced(N) && N.getNumOperands() != 0 &&
         (N.getValueType(0).isVector() ||
          any_of(N.ops(), [](SDValue Op) { return Op.getValueType().isVector(); }));
}

static Replacement legalizeVectorOperation(SelectionDAG &DAG, SDNode &N) {
  TargetLowering &TLI = DAG.getTargetLoweringInfo();
  const unsigned Opc = N.getOpcode();
  if (auto *Masked = dyn_cast<MaskedGatherScatterSDNode>(&N))
    return scalarizeMasked(DAG, *Masked);
  if (isPlaced(N) || N.getNumOperands() == 0)
    return {};
  if (const SDValue Rearranged = rearrangeElements(DAG, N))
    return {Rearranged};
  if (!touchesVectors(N))
    return {};
  if (isa<LoadSDNode, StoreSDNode>(N))
    return TLI.isAligned(N.memoperands().front()) && keepsVectors(TLI, N)
               ? Replacement()
               : splitVectorAccess(DAG, cast<MemSDNode>(N));
  const unsigned Count = N.getValueType(0).getVectorNumElements();
  const bool IsElementwise =
      Opc < TargetOpcode::Undescribed && Opc != ISD::BITCAST && Opc != ISD::SPLIT_PARTS &&
      !ISD::isJoin(Opc) && !ISD::isIntrinsic(Opc) && !N.getOutChain() && Count > 1 &&
      all_of(N.ops(), [&](SDValue Op) {
        return !Op.getValueType().isVector() || Op.getValueType().getVectorNumElements() == Count;
      });
  // The scalar legalizers give conditions their type. A freeze is selected for any type, even for
  // one that nothing else can make or take apart.
  const bool IsAlwaysSplit = Opc == ISD::SETCC || Opc == ISD::SELECT || Opc == ISD::FREEZE;
  if (!IsElementwise || (!IsAlwaysSplit && keepsVectors(TLI, N)))
    return {};
  return splitElementwise(DAG, N);
}

static SDValue packIntoInteger(SelectionDAG &DAG, ArrayRef<SDValue> Parts, EVT VT) {
  Replacement Bits;
  for (const SDValue Part : Parts)
    Bits.push_back(DAG.getBitcast(getBitsType(Part.getValueType()), Part));
  // Joining in pairs lets wide integers fold with their halves.
  while (Bits.size() > 2 && Bits.size() % 2 == 0) {
    const EVT Pair = EVT::getIntegerVT(2 * Bits[0].getValueSizeInBits());
    for (size_t Index = 0; Index != Bits.size() / 2; ++Index)
      Bits[Index] = DAG.getJoined(Pair, {Bits[2 * Index], Bits[2 * Index + 1]});
    Bits.truncate(Bits.size() / 2);
  }
  return DAG.getBitcast(VT, DAG.getJoined(getBitsType(VT), Bits));
}

static Replacement unpackInteger(SelectionDAG &DAG, SDValue Whole, EVT PartVT) {
  Replacement Parts =
      DAG.getParts(DAG.getBitcast(getBitsType(Whole.getValueType()), Whole), getBitsType(PartVT));
  for (SDValue &Part : Parts)
    Part = DAG.getBitcast(PartVT, Part);
  return Parts;
}

/// Elements that share a register are moved in and out of it as the bits of an integer.
static Replacement legalizeLayout(SelectionDAG &DAG, SDNode &N) {
  const TargetLowering &TLI = DAG.getTargetLoweringInfo();
  if (!touchesVectors(N))
    return {};
  const EVT VT = N.getValueType(0);
  const SDValue Source = N.getOperand(0);
  const EVT SourceVT = Source.getValueType();
  if (N.getOpcode() == ISD::SPLIT_PARTS &&
      (Source.getOpcode() == ISD::BITCAST || !hasWholeElements(TLI, SourceVT)))
    return unpackInteger(DAG, Source, VT);
  if (ISD::isJoin(N.getOpcode()) && !hasWholeElements(TLI, VT))
    return {packIntoInteger(DAG, N.getOperandValues(), VT)};
  if (N.getOpcode() != ISD::BITCAST)
    return {};
  if (ISD::isJoin(Source.getOpcode()) && SourceVT.isVector())
    return {packIntoInteger(DAG, Source->getOperandValues(), VT)};
  if (!TLI.isTypeLegal(VT) && hasWholeElements(TLI, SourceVT))
    return {packIntoInteger(DAG, getElements(DAG, Source), VT)};
  if (!TLI.isTypeLegal(SourceVT) && hasWholeElements(TLI, VT))
    return {DAG.getJoined(VT, unpackInteger(DAG, Source, VT.getScalarType()))};
  return {};
}

void legalizeVectors(SelectionDAG &DAG) {
  sweepDAG(DAG, [&](SDNode &N) { return legalizeVectorOperation(DAG, N); });
  sweepDAG(DAG, [&](SDNode &N) { return legalizeLayout(DAG, N); });
}

} // namespace tessel
