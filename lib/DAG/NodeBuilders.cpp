// The functions that clients make nodes with.
#include "NodeChecks.h"
#include "Storage.h"

#include "tessel/DAG/ConstantMatch.h"

using namespace llvm;

namespace tessel {

EVT SelectionDAG::getPointerTy(unsigned AddressSpace) const {
  return EVT(EVT::Integer,
             LLT::pointer(AddressSpace, MF.getSubtarget().getPointerSize(AddressSpace)));
}

static bool isConstantOrVectorOfThem(SDValue Value) {
  return isConstOrConstSplatFP(Value) ||
         ISD::matchUnaryPredicate(Value, [](ConstantSDNode *) { return true; });
}

SDNode *SelectionDAG::getDetailedNode(unsigned Opc, SDVTList VTs, ArrayRef<SDValue> Ops,
                                      InstrDetails Details, SDNodeFlags Flags) {
  Details.IsUnique |= hasInstrFlag(MF, Opc, table::HasSideEffects | table::IsCall);
  SDNode *N = getOrCreate({Opc, VTs, intern(Details)}, Ops, Flags);
  if (Details.Layout.empty())
    if (const char *Reason = checkNode(MF, Opc, VTs.types(), Ops, Details.Accesses))
      fail(N, Reason);
  return N;
}

SDValue SelectionDAG::getNode(unsigned Opc, EVT VT, ArrayRef<SDValue> Ops, SDNodeFlags Flags) {
  return getNode(Opc, getVTList(VT), Ops, Flags);
}

SDValue SelectionDAG::getNode(unsigned Opc, SDVTList VTs, ArrayRef<SDValue> Ops,
                              SDNodeFlags Flags) {
  const bool IsLeaf = Opc == ISD::Constant || Opc == ISD::ConstantFP;
  const char *Reason =
      IsLeaf ? "constants come from getConstant" : checkNode(MF, Opc, VTs.types(), Ops, {});
  if (!Reason && !hasFailed() && VTs.NumVTs == 1 && !touchesPlacedValue(VTs.types(), Ops)) {
    if (ISD::isCommutative(Opc) && isConstantOrVectorOfThem(Ops[0]) &&
        !isConstantOrVectorOfThem(Ops[1]))
      return getNode(Opc, VTs, {Ops[1], Ops[0]}, Flags);
    if (const SDValue Folded = foldNode(Opc, VTs.VTs[0], Ops))
      return Folded;
  }
  SDNode *N = getOrCreate({IsLeaf ? ISD::UNDEF : Opc, VTs}, Ops, Flags);
  if (Reason)
    fail(N, Reason);
  return {N, 0};
}

SDNode *SelectionDAG::getNodeLike(const SDNode *N, SDVTList VTs, ArrayRef<SDValue> Ops) {
  return getOrCreate({N->Opc, VTs, N->Payload, N->Literal}, Ops, N->Flags);
}

SDValue SelectionDAG::getSetCC(EVT VT, SDValue L, SDValue R, ISD::CondCode Condition,
                               SDNodeFlags Flags) {
  if (Condition == ISD::SETFALSE || Condition == ISD::SETTRUE)
    return getConstant(Condition == ISD::SETTRUE, VT);
  // An integer with a condition for floats makes a node that is reported.
  return getSetCC(VT, L, R,
                  ISD::getPredicate(Condition, !L.getValueType().isFloatingPoint())
                      .value_or(static_cast<CmpPredicate>(Condition)),
                  Flags);
}

SDValue SelectionDAG::getSetCC(EVT VT, SDValue L, SDValue R, CmpPredicate Pred, SDNodeFlags Flags) {
  return getNode(ISD::SETCC, VT, {L, R, getLiteral(MachineOperand::predicate(Pred))}, Flags);
}

SDValue SelectionDAG::getNOT(SDValue Value) {
  return getNode(ISD::XOR, Value.getValueType(), Value, getConstant(-1, Value.getValueType()));
}

SDValue SelectionDAG::getExtOrTrunc(unsigned ExtOpc, SDValue Value, EVT VT) {
  if (VT == Value.getValueType())
    return Value;
  return getNode(VT.getSizeInBits() > Value.getValueSizeInBits() ? ExtOpc : ISD::TRUNCATE, VT,
                 Value);
}

SDValue SelectionDAG::getZeroExtendInReg(SDValue Value, unsigned FromBits) {
  const EVT VT = Value.getValueType();
  const unsigned Width = VT.getScalarSizeInBits();
  return getNode(ISD::AND, VT, Value,
                 getConstant(APInt::getLowBitsSet(Width, std::min(FromBits, Width)), VT));
}

SDValue SelectionDAG::getSignExtendInReg(SDValue Value, unsigned FromBits) {
  return getNode(ISD::SIGN_EXTEND_INREG, Value.getValueType(), Value, getTargetConstant(FromBits));
}

SDValue SelectionDAG::getBitcast(EVT VT, SDValue Value) {
  const auto AsIntegers = [](EVT Pointers) {
    return Pointers.changeElementType(EVT::getIntegerVT(Pointers.getScalarSizeInBits()));
  };
  if (VT == Value.getValueType())
    return Value;
  if (Value.getValueType().hasPointers())
    Value = getNode(ISD::PTRTOINT, AsIntegers(Value.getValueType()), Value);
  if (VT.hasPointers())
    return getNode(ISD::INTTOPTR, VT, getBitcast(AsIntegers(VT), Value));
  return getNode(ISD::BITCAST, VT, Value);
}

SDValue SelectionDAG::getMemBasePlusOffset(SDValue Base, int64_t Offset, SDNodeFlags Flags) {
  return getNode(ISD::PTRADD, Base.getValueType(), Base,
                 getConstant(Offset, EVT::getIntegerVT(Base.getValueSizeInBits())), Flags);
}

SDValue SelectionDAG::getJoined(EVT VT, ArrayRef<SDValue> Parts) {
  if (Parts.size() == 1 && Parts[0].getValueType() == VT)
    return Parts[0];
  const bool HasVectors = !Parts.empty() && Parts[0].getValueType().isVector();
  return getNode(!VT.isVector() ? ISD::MERGE_PARTS
                 : HasVectors   ? ISD::CONCAT_VECTORS
                                : ISD::BUILD_VECTOR,
                 VT, Parts);
}

SmallVector<SDValue, 4> SelectionDAG::getParts(SDValue Whole, EVT PartVT) {
  const unsigned Size = PartVT.getSizeInBits();
  const unsigned Count = Whole.getValueSizeInBits() / Size;
  if (Whole.getValueType() == PartVT)
    return {Whole};
  if (Whole.getOpcode() == ISD::UNDEF)
    return SmallVector<SDValue, 4>(Count, getUNDEF(PartVT));
  SmallVector<SDValue, 4> Parts;
  if (const auto *Known = dyn_cast<ConstantSDNode>(Whole)) {
    for (unsigned Index = 0; Index != Count; ++Index)
      Parts.push_back(getConstant(Known->getAPIntValue().extractBits(Size, Index * Size), PartVT));
    return Parts;
  }
  if (ISD::isJoin(Whole.getOpcode()) && !hasFailed()) {
    const SmallVector<SDValue, 4> Pieces = Whole->getOperandValues();
    if (Count % Pieces.size() == 0) {
      for (const SDValue Piece : Pieces)
        Parts.append(getParts(Piece, PartVT));
      return Parts;
    }
    if (Pieces.size() % Count == 0) {
      for (ArrayRef<SDValue> Left = Pieces; !Left.empty();
           Left = Left.drop_front(Pieces.size() / Count))
        Parts.push_back(getJoined(PartVT, Left.take_front(Pieces.size() / Count)));
      return Parts;
    }
  }
  const SDValue Split =
      getNode(ISD::SPLIT_PARTS, getVTList(SmallVector<EVT, 4>(Count, PartVT)), Whole);
  for (unsigned Index = 0; Index != Count; ++Index)
    Parts.push_back(Split.getValue(Index));
  return Parts;
}

SDValue SelectionDAG::getSplat(EVT VT, SDValue Element) {
  return getJoined(VT, SmallVector<SDValue, 8>(VT.getVectorNumElements(), Element));
}

SDValue SelectionDAG::getVectorShuffle(SDValue Low, SDValue High, ArrayRef<int> Mask) {
  SmallVector<SDValue, 18> Ops = {Low, High};
  for (const int Index : Mask)
    Ops.push_back(getTargetConstant(std::max(Index, -1)));
  return getNode(ISD::VECTOR_SHUFFLE, Low.getValueType().changeElementCount(Mask.size()), Ops);
}

SDValue SelectionDAG::getConstant(const APInt &Value, EVT VT) {
  if (VT.isVector())
    return getSplat(VT, getConstant(Value, VT.getScalarType()));
  if (VT.getKind() != EVT::Integer || Value.getBitWidth() != VT.getSizeInBits()) {
    fail("an integer of " + Twine(Value.getBitWidth()) + " bits is no " + VT.getEVTString());
    return getUNDEF(VT);
  }
  const APInt *&Interned = Pools->Integers[Value];
  if (!Interned)
    Interned = &Pools->IntegerValues.emplace_back(Value);
  return {getOrCreate({ISD::Constant, getVTList(VT), Interned}, {}), 0};
}

SDValue SelectionDAG::getConstant(int64_t Value, EVT VT) {
  return getConstant(APInt(64, Value).sextOrTrunc(std::max(VT.getScalarSizeInBits(), 1U)), VT);
}

SDValue SelectionDAG::getConstantFP(const APFloat &Value, EVT VT) {
  if (VT.isVector())
    return getSplat(VT, getConstantFP(Value, VT.getScalarType()));
  const APInt Bits = Value.bitcastToAPInt();
  if (Bits.getBitWidth() != VT.getSizeInBits() || Bits.getBitWidth() > 64 ||
      !(VT.isPlaced() || VT.isFloatingPoint())) {
    fail("a float of " + Twine(Bits.getBitWidth()) + " bits is no " + VT.getEVTString());
    return getUNDEF(VT);
  }
  const std::array<uint64_t, 2> Key = {Bits.getZExtValue(),
                                       reinterpret_cast<uintptr_t>(&Value.getSemantics())};
  const StringRef Bytes(reinterpret_cast<const char *>(Key.data()), sizeof(Key));
  const APFloat &Interned = Pools->FloatValues.try_emplace(Bytes, Value).first->second;
  return {getOrCreate({ISD::ConstantFP, getVTList(VT), &Interned}, {}), 0};
}

SDValue SelectionDAG::getConstantFP(double Value, EVT VT) {
  APFloat Rounded(Value);
  bool LosesInfo = false;
  Rounded.convert(VT.getFloatSemantics(), RoundingMode::NearestTiesToEven, &LosesInfo);
  return getConstantFP(Rounded, VT);
}

SDValue SelectionDAG::getFrameIndex(MachineOperand Object, EVT VT) {
  return {getOrCreate({ISD::FrameIndex, getVTList(VT), nullptr, Object}, {}), 0};
}

SDValue SelectionDAG::getGlobalAddress(MachineOperand Global, EVT VT) {
  return {getOrCreate({ISD::GlobalAddress, getVTList(VT), nullptr, Global}, {}), 0};
}

SDValue SelectionDAG::getLiteral(MachineOperand Operand) {
  const unsigned Opc = Operand.isReg()                          ? ISD::Register
                       : Operand.isImm()                        ? ISD::TargetConstant
                       : Operand.Kind == OperandKind::Block     ? ISD::BasicBlock
                       : Operand.Kind == OperandKind::Predicate ? ISD::CONDCODE
                                                                : ISD::TargetOperand;
  return {getOrCreate({Opc, getVTList(MVT::Literal), nullptr, Operand}, {}), 0};
}

SDValue SelectionDAG::getRegister(StringRef Name) {
  const std::optional<unsigned> Reg = MF.getTarget().find(table::NameKind::Register, Name);
  if (!Reg)
    fail("the target has no register '" + Name + "'");
  return getRegister(static_cast<PhysReg>(Reg.value_or(0)));
}

SDValue SelectionDAG::getIntrinsicID(StringRef Name) {
  const std::optional<unsigned> Index = MF.getTarget().find(table::NameKind::Intrinsic, Name);
  if (!Index)
    fail("the target has no intrinsic '" + Name + "'");
  return getLiteral(MachineOperand::make(OperandKind::Intrinsic, 0, Index.value_or(0)));
}

SDValue SelectionDAG::getTokenFactor(ArrayRef<SDValue> Chains) {
  return getNode(ISD::TokenFactor, MVT::Other, Chains);
}

SDValue SelectionDAG::getCopyToReg(SDValue Chain, SDValue Reg, SDValue Value, SDValue Glue) {
  const std::array Ops = {Chain, Reg, Value, Glue};
  return getNode(ISD::CopyToReg, getVTList({MVT::Other, MVT::Glue}),
                 ArrayRef(Ops).drop_back(!Glue));
}

SDValue SelectionDAG::getCopyFromReg(SDValue Chain, SDValue Reg, EVT VT, SDValue Glue) {
  const std::array Ops = {Chain, Reg, Glue};
  const std::array Types = {VT, MVT::Other, MVT::Glue};
  return getNode(ISD::CopyFromReg, getVTList(ArrayRef(Types).drop_back(!Glue)),
                 ArrayRef(Ops).drop_back(!Glue));
}

SDValue SelectionDAG::getMemoryNode(unsigned Opc, ArrayRef<EVT> Types, ArrayRef<SDValue> Ops,
                                    MachineMemOperand Access, unsigned Direction, EVT ValueVT,
                                    SDValue Pointer) {
  Access.Flags |= Direction;
  Access.AddressSpace = Pointer.getValueType().getLLT().getAddressSpace();
  if (!Access.MemoryType.isValid())
    Access.MemoryType = ValueVT.getLLT();
  return {getDetailedNode(Opc, getVTList(Types), Ops, {Access}), 0};
}

SDValue SelectionDAG::getExtLoad(unsigned Opc, EVT VT, SDValue Chain, SDValue Pointer,
                                 MachineMemOperand Access) {
  if (Access.MemoryType.getSizeInBits() == VT.getSizeInBits())
    Opc = ISD::LOAD;
  return getMemoryNode(Opc, {VT, MVT::Other}, {Chain, Pointer}, Access, MachineMemOperand::Load, VT,
                       Pointer);
}

SDValue SelectionDAG::getStore(SDValue Chain, SDValue Value, SDValue Pointer,
                               MachineMemOperand Access) {
  return getMemoryNode(ISD::STORE, MVT::Other, {Chain, Value, Pointer}, Access,
                       MachineMemOperand::Store, Value.getValueType(), Pointer);
}

SDValue SelectionDAG::getAtomic(unsigned Opc, SDValue Chain, SDValue Pointer,
                                ArrayRef<SDValue> Values, MachineMemOperand Access) {
  SmallVector<SDValue, 4> Ops = {Chain, Pointer};
  append_range(Ops, Values);
  if (!isStrongerThanUnordered(Access.Ordering))
    fail("an atomic update must be at least monotonic");
  const EVT VT = Ops.back().getValueType();
  return getMemoryNode(Opc, {VT, MVT::Other}, Ops, Access,
                       MachineMemOperand::Load | MachineMemOperand::Store, VT, Pointer);
}

SDValue SelectionDAG::getMaskedGather(SDValue Chain, SDValue PassThru, SDValue Mask,
                                      VectorAddress Address, MachineMemOperand Access) {
  const std::array Ops = {Chain,        PassThru,      Mask,
                          Address.Base, Address.Index, getTargetConstant(Address.Scale),
                          Address.Spare};
  const EVT VT = PassThru.getValueType();
  return getMemoryNode(ISD::MGATHER, {VT, MVT::Other}, ArrayRef(Ops).drop_back(!Address.Spare),
                       Access, MachineMemOperand::Load, VT.getScalarType(), Address.Base);
}

SDValue SelectionDAG::getMaskedScatter(SDValue Chain, SDValue Value, SDValue Mask,
                                       VectorAddress Address, MachineMemOperand Access) {
  const std::array Ops = {Chain,        Value,         Mask,
                          Address.Base, Address.Index, getTargetConstant(Address.Scale),
                          Address.Spare};
  return getMemoryNode(ISD::MSCATTER, MVT::Other, ArrayRef(Ops).drop_back(!Address.Spare), Access,
                       MachineMemOperand::Store, Value.getValueType().getScalarType(),
                       Address.Base);
}

SDNode *SelectionDAG::getMachineNode(Opcode Opc, SDVTList VTs, ArrayRef<SDValue> Ops,
                                     ArrayRef<MachineMemOperand> Accesses) {
  const unsigned NodeOpc = ISD::FirstMachineOpcode + Opc;
  return getDetailedNode(NodeOpc, VTs, Ops,
                         {Accesses, {}, hasInstrFlag(MF, NodeOpc, table::MayStore)});
}

SDNode *SelectionDAG::getMachineNode(StringRef Name, SDVTList VTs, ArrayRef<SDValue> Ops,
                                     ArrayRef<MachineMemOperand> Accesses) {
  const std::optional<unsigned> Opc = MF.getTarget().find(table::NameKind::Instr, Name);
  if (!Opc)
    fail("the target has no instruction '" + Name + "'");
  return getMachineNode(Opc.value_or(TargetOpcode::KILL), VTs, Ops, Accesses);
}

} // namespace tessel
