// Rebuilds a legal graph with placed values.
//
// Each node goes where TargetLowering finds a rule for it, and each of its operands is moved there.
// A lane mask is held as `select mask, 1, 0`, which a user that wants the mask looks through.
#include "Sweep.h"

#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {
namespace {

class BankAssigner {
public:
  explicit BankAssigner(SelectionDAG &DAG)
      : DAG(DAG), TLI(DAG.getTargetLoweringInfo()), MaskVT(in(MVT::i1, TLI.getMaskBank())) {}

  void run();

private:
  static EVT in(EVT VT, BankId Bank) { return EVT::getPlacedVT(VT.getLLT(), Bank); }

  SDValue getNew(SDValue Old) const { return Placed[Old->getNodeId()][Old.getResNo()]; }
  SDValue moveTo(SDValue Value, BankId Bank);
  SDValue readUniformly(SDValue Value);
  SDValue fromMask(SDValue Mask, EVT VT);
  SDValue findMask(SDValue Value);
  SDValue toMask(SDValue Value);
  SDValue placeAsMask(SDNode &N);
  std::optional<Placement> placeCopy(SDNode &N);
  std::optional<Placement> choosePlacement(SDNode &N);
  Replacement place(SDNode &N);

  SelectionDAG &DAG;
  TargetLowering &TLI;
  const EVT MaskVT;
  const SDNode *Current = nullptr;
  /// By the id of an old node.
  std::vector<SmallVector<SDValue, 2>> Placed;
};

} // namespace

SDValue BankAssigner::fromMask(SDValue Mask, EVT VT) {
  const EVT Word = in(TLI.getWordType(), TLI.getDivergentBank());
  const SDValue One = DAG.getConstant(1, Word);
  const SDValue Value = DAG.getSelect(Mask, One, DAG.getConstant(0, Word));
  return DAG.getAnyExtOrTrunc(Value, in(VT, TLI.getDivergentBank()));
}

/// The mask that a value of 0 or 1 was made from, or none.
SDValue BankAssigner::findMask(SDValue Value) {
  if (Value.getValueType() == MaskVT)
    return Value;
  if (isOneOrOneSplat(Value) || isNullOrNullSplat(Value))
    return DAG.getConstant(isOneOrOneSplat(Value), MaskVT);
  const bool IsWidened =
      Value.getOpcode() == ISD::SELECT && Value.getOperand(0).getValueType() == MaskVT &&
      isOneOrOneSplat(Value.getOperand(1)) && isNullOrNullSplat(Value.getOperand(2));
  return IsWidened ? Value.getOperand(0) : SDValue();
}

SDValue BankAssigner::toMask(SDValue Value) {
  const bool IsOneBit = Value.getValueSizeInBits() == 1;
  if (IsOneBit && Value.getOpcode() == ISD::TRUNCATE && findMask(Value.getOperand(0)))
    Value = Value.getOperand(0);
  if (const SDValue Mask = findMask(Value))
    return Mask;
  const EVT Word = in(TLI.getWordType(), TLI.getDivergentBank());
  Value = DAG.getAnyExtOrTrunc(moveTo(Value, Word.getBank()), Word);
  if (IsOneBit)
    Value = DAG.getNode(ISD::AND, Word, Value, DAG.getConstant(1, Word));
  return DAG.getSetCC(MaskVT, Value, DAG.getConstant(0, Word), ISD::SETNE);
}

/// Value is the same in all lanes, but is in the divergent bank.
SDValue BankAssigner::readUniformly(SDValue Value) {
  const EVT VT = Value.getValueType();
  const EVT Result = in(VT, TLI.getUniformBank());
  const EVT Word = in(TLI.getWordType(), VT.getBank());
  const unsigned Bits = VT.getSizeInBits();
  if (TLI.getUniformRead().empty() ||
      (Bits > Word.getSizeInBits() && Bits % Word.getSizeInBits())) {
    DAG.fail(Current, "the target has no way to move its operand to the uniform bank");
    return DAG.getUNDEF(Result);
  }
  if (Bits == Word.getSizeInBits())
    return DAG.getNode(ISD::INTRINSIC_CONVERGENT, DAG.getVTList({Result, MVT::Other}),
                       {DAG.getEntryNode(), DAG.getIntrinsicID(TLI.getUniformRead()), Value});
  const EVT Whole = in(EVT::getIntegerVT(Bits), TLI.getUniformBank());
  if (!VT.isScalarInteger()) {
    const SDValue AsBits =
        DAG.getNode(VT.isPointer() ? ISD::PTRTOINT : ISD::BITCAST, in(Whole, VT.getBank()), Value);
    return DAG.getNode(VT.isPointer() ? ISD::INTTOPTR : ISD::BITCAST, Result,
                       readUniformly(AsBits));
  }
  if (Bits < Word.getSizeInBits())
    return DAG.getAnyExtOrTrunc(readUniformly(DAG.getAnyExtOrTrunc(Value, Word)), Result);
  Replacement Parts = DAG.getParts(Value, Word);
  for (SDValue &Part : Parts)
    Part = moveTo(Part, TLI.getUniformBank());
  return DAG.getJoined(Result, Parts);
}

SDValue BankAssigner::moveTo(SDValue Value, BankId Bank) {
  const EVT VT = Value.getValueType();
  if (!Bank || VT.getBank() == Bank)
    return Value;
  if (Bank == TLI.getMaskBank())
    return toMask(Value);
  if (VT == MaskVT)
    return moveTo(fromMask(Value, VT), Bank);
  // Rules fold what they find behind a copy from the uniform bank, so that is where it comes from.
  if (Value.getOpcode() == ISD::COPY)
    return moveTo(Value.getOperand(0), Bank);
  if (const auto *Known = dyn_cast<ConstantSDNode>(Value); Known && TLI.getDivergentBank())
    return DAG.getConstant(Known->getAPIntValue(), in(VT, Bank));
  if (TLI.isDivergentBank(VT.getBank()) && Bank == TLI.getUniformBank())
    return readUniformly(Value);
  return DAG.getNode(ISD::COPY, in(VT, Bank), Value);
}

/// Logic on masks stays logic on masks. None if N is anything else.
SDValue BankAssigner::placeAsMask(SDNode &N) {
  const unsigned Opc = N.getOpcode();
  if (!TLI.getMaskBank() || N.getNumOperands() == 0)
    return {};
  const SDValue First = getNew(N.getOperand(0));
  if (Opc == ISD::ANY_EXTEND && First.getValueType() == MaskVT)
    return fromMask(First, N.getValueType(0));
  if (!ISD::isBitwiseLogicOp(Opc) || !N.isDivergent() || N.getValueType(0) != TLI.getWordType())
    return {};
  const SDValue L = findMask(First);
  const SDValue R = findMask(getNew(N.getOperand(1)));
  if (!L || !R)
    return {};
  return fromMask(Opc == ISD::AND && isOneOrOneSplat(R) ? L : DAG.getNode(Opc, MaskVT, L, R),
                  N.getValueType(0));
}

std::optional<Placement> BankAssigner::placeCopy(SDNode &N) {
  const bool IsWrite = N.getOpcode() == ISD::CopyToReg;
  const EVT VT = IsWrite ? N.getOperand(2).getValueType() : N.getValueType(0);
  const MachineOperand &Reg = N.getOperand(1)->getLiteral();
  const BankId Bank = TLI.getBankOf(Reg, VT.getSizeInBits());
  const LLT Held = Reg.isVirtualReg() ? DAG.getMachineFunction().getType(Reg.getReg()) : LLT();
  if (!Bank)
    DAG.fail(&N, "its register is in no bank");
  else if (Reg.isVirtualReg() ? Held.isValid() && Held != VT.getLLT()
                              : VT.getSizeInBits() > TLI.getSizeInBits(Reg.getPhysReg()))
    DAG.fail(&N, "its value does not fit its register");
  Placement Banks(N.getNumValues() + N.getNumOperands());
  Banks[IsWrite ? N.getNumValues() + 2 : 0] = Bank;
  return Banks;
}

std::optional<Placement> BankAssigner::choosePlacement(SDNode &N) {
  const unsigned Opc = N.getOpcode();
  if (isPlaced(N) || Opc == ISD::EntryToken || Opc == ISD::TokenFactor ||
      N.getValueType(0) == MVT::Literal)
    return Placement(N.getNumValues() + N.getNumOperands());
  if (Opc == ISD::CopyToReg || Opc == ISD::CopyFromReg)
    return placeCopy(N);
  if (Opc == ISD::BRCOND && N.getOperand(1)->isDivergent())
    DAG.fail(&N, "a divergent branch must be built from the target's own control flow");
  if (isa<MemSDNode>(N) && cast<MemSDNode>(N).isAtomic() && !TLI.isAligned(N.memoperands().front()))
    DAG.fail(&N, "an atomic access must be aligned to its size");
  return TLI.findPlacement(N, TargetLowering::Unit::Any);
}

Replacement BankAssigner::place(SDNode &N) {
  const EVT VT = N.getValueType(0);
  if (!isPlaced(N)) {
    if (const SDValue Logic = placeAsMask(N))
      return {Logic};
    if (N.getOpcode() == ISD::BITCAST && VT.getLLT() == N.getOperand(0).getValueType().getLLT())
      return {getNew(N.getOperand(0))};
    if (const auto *Float = dyn_cast<ConstantFPSDNode>(&N);
        Float && TLI.getNaturalBank(VT, false) == TLI.getUniformBank())
      return {DAG.getConstant(Float->getValueAPF().bitcastToAPInt(), in(VT, TLI.getUniformBank()))};
  }
  const std::optional<Placement> Banks = choosePlacement(N);
  if (!Banks)
    DAG.fail(&N, "the target has no rule for it, and it cannot be expanded");
  if (DAG.hasFailed())
    return {};
  SmallVector<EVT, 2> Types;
  for (const auto &[Old, Bank] : zip(N.values(), *Banks))
    Types.push_back(!Bank ? Old : Bank == TLI.getMaskBank() ? MaskVT : in(Old, Bank));
  SmallVector<SDValue, 4> Ops;
  for (const auto &[Op, Bank] : zip(N.ops(), drop_begin(*Banks, N.getNumValues()))) {
    if (Bank && Bank == TLI.getUniformBank() && Op.getNode()->isDivergent())
      DAG.fail(&N, "it needs a uniform operand where it has a divergent one");
    Ops.push_back(moveTo(getNew(Op), Bank));
  }
  SDNode *Made = DAG.getNodeLike(&N, DAG.getVTList(Types), Ops);
  DAG.copyExtraInfo(&N, Made);
  Replacement Results = Made->getResults();
  if (N.getOpcode() != ISD::SETCC || isPlaced(N))
    return Results;
  if (Types[0] == MaskVT)
    return {fromMask(Results[0], VT)};
  if (TLI.getKnownBits().getBooleanContents(false) != BooleanContents::ZeroOrOne)
    return {DAG.getNode(ISD::AND, Types[0], Results[0], DAG.getConstant(1, Types[0]))};
  return Results;
}

void BankAssigner::run() {
  DAG.RemoveDeadNodes();
  Placed.resize(DAG.AssignTopologicalOrder());
  // New nodes go to the end of the list, and have no id.
  for (SDNode &N : DAG.allnodes()) {
    if (N.getNodeId() < 0 || DAG.hasFailed())
      break;
    Current = &N;
    const SelectionDAG::LocationScope Here(DAG, N.getLocation());
    Placed[N.getNodeId()] = place(N);
    for (const auto &[Index, New] : enumerate(Placed[N.getNodeId()]))
      DAG.transferDbgValues({&N, static_cast<unsigned>(Index)}, New);
  }
  if (DAG.hasFailed())
    return;
  DAG.setRoot(getNew(DAG.getRoot()));
  DAG.RemoveDeadNodes();
}

void assignBanks(SelectionDAG &DAG) { BankAssigner(DAG).run(); }

} // namespace tessel
