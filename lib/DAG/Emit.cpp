// Turns scheduled nodes into instructions.
#include "ExtraKeywords.h"
#include "NodeChecks.h"
#include "Spelling.h"

#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {
namespace {

class InstrEmitter {
public:
  InstrEmitter(SelectionDAG &DAG, BlockId Block)
      : DAG(DAG), MF(DAG.getMachineFunction()), Block(Block), FirstResult(DAG.size()) {}

  void run(ArrayRef<SDNode *> Schedule);

private:
  std::optional<VReg> &regOf(SDValue Value) {
    return Regs[FirstResult[Value->getNodeId()] + Value.getResNo()];
  }
  bool holds(VReg Reg, EVT VT) const;
  VReg defineResult(SDValue Value);
  MachineInstr &add(Opcode Opc, ArrayRef<MachineOperand> Operands, const SDLoc &Where,
                    uint32_t Flags = 0, const NodeExtraInfo *Info = nullptr);
  void emitCopy(SDNode &N);
  void emitNode(SDNode &N);
  void emitDebugValues(uint64_t BeforeOrder, bool IsLastChance);

  SelectionDAG &DAG;
  MachineFunction &MF;
  const BlockId Block;
  /// By node id: where its results start in Regs.
  std::vector<uint32_t> FirstResult;
  std::vector<std::optional<VReg>> Regs;
  /// The latest first.
  std::vector<const SDDbgValue *> DebugValues;
  bool IsTerminated = false;
};

} // namespace

bool InstrEmitter::holds(VReg Reg, EVT VT) const {
  const VRegInfo &Info = MF.getInfo(Reg);
  return MF.getType(Reg) == VT.getLLT() && Info.Bank == VT.getBank() &&
         Info.Class == VT.getRegClass();
}

/// Saves a copy by defining the register that the value goes to, or else keeps its old number.
VReg InstrEmitter::defineResult(SDValue Value) {
  const EVT VT = Value.getValueType();
  std::optional<VReg> Own;
  if (const MachineInstr *Origin = Value->getOrigin();
      Origin && Value.getResNo() < Origin->getNumDefs())
    if (const MachineOperand &Def = Origin->getOperand(Value.getResNo()); Def.isVirtualReg())
      Own = Def.getReg();
  std::optional<VReg> &Chosen = regOf(Value);
  for (const SDUse &Use : Value->uses()) {
    const SDNode *User = Use.getUser();
    if (Use.get() != Value || User->getOpcode() != ISD::CopyToReg)
      continue;
    const MachineOperand &Wanted = User->getOperand(1)->getLiteral();
    if (Wanted.isVirtualReg() && holds(Wanted.getReg(), VT) && !MF.getVRegDef(Wanted.getReg()) &&
        (!Chosen || Wanted.getReg() == Own))
      Chosen = Wanted.getReg();
  }
  if (!Chosen && Own && holds(*Own, VT) && !MF.getVRegDef(*Own) && !MF.getInfo(*Own).NumUses)
    Chosen = Own;
  if (!Chosen) {
    Chosen = MF.createVReg(VT.getRegClass());
    MF.setRegBank(*Chosen, VT.getBank());
    if (VT.getLLT().isValid() && !MF.setType(*Chosen, VT.getLLT()))
      DAG.fail(Value.getNode(), "the function has too many types");
  }
  return *Chosen;
}

MachineInstr &InstrEmitter::add(Opcode Opc, ArrayRef<MachineOperand> Operands, const SDLoc &Where,
                                uint32_t Flags, const NodeExtraInfo *Info) {
  MachineInstr &MI =
      MF.createInstr(Opc, Operands, Flags | (Info && Info->NoMerge ? MachineInstr::NoMerge : 0U));
  MI.SourceOffset = Where.SourceOffset;
  if (Info)
    MF.editExtras(MI) = Info->Extras;
  if (Where.DebugLoc)
    MF.editExtras(MI).Values[DebugLocExtra] = Where.DebugLoc;
  MF.insert(MI, Block, nullptr);
  return MI;
}

void InstrEmitter::emitCopy(SDNode &N) {
  MachineOperand Reg = N.getOperand(1)->getLiteral();
  const NodeExtraInfo *Info = DAG.getExtraInfo(&N);
  if (N.getOpcode() == ISD::CopyToReg) {
    const VReg Source = *regOf(N.getOperand(2));
    Reg.Flags |= RegState::Define;
    if (!Reg.isVirtualReg() || Reg.getReg() != Source)
      add(TargetOpcode::COPY, {Reg, MachineOperand::use(Source)}, N.getLocation(), 0, Info);
    return;
  }
  if (Reg.isVirtualReg() && holds(Reg.getReg(), N.getValueType(0))) {
    regOf({&N, 0}) = Reg.getReg();
    return;
  }
  add(TargetOpcode::COPY, {MachineOperand::def(defineResult({&N, 0})), Reg}, N.getLocation(), 0,
      Info);
  auto &LiveIns = MF.getBlock(Block).LiveIns;
  if (Reg.isPhysicalReg() && !N.getOrigin() && N.getOperand(0) == DAG.getEntryNode() &&
      none_of(LiveIns, [&](const auto &Each) { return Each.Reg == Reg.getPhysReg(); }))
    LiveIns.push_back({Reg.getPhysReg(), {}});
}

void InstrEmitter::emitNode(SDNode &N) {
  const unsigned Opc = N.getOpcode();
  if (Opc == ISD::CopyToReg || Opc == ISD::CopyFromReg)
    return emitCopy(N);
  if (Opc > ISD::LastMIROpcode && !N.isMachineOpcode())
    return;
  const SpelledInstr Instr = spellNode(
      MF, N, [&](unsigned Index) { return defineResult({&N, Index}); },
      [&](unsigned Index) { return *regOf(N.getOperand(Index)); });
  MachineInstr &MI =
      add(Instr.Opc, Instr.Operands, N.getLocation(), N.getFlags().Bits, DAG.getExtraInfo(&N));
  if (!N.memoperands().empty())
    MI.Memory = MF.addMemOperands(N.memoperands());
}

/// They keep their order, so one whose value is late holds back those after it.
void InstrEmitter::emitDebugValues(uint64_t BeforeOrder, bool IsLastChance) {
  for (; !DebugValues.empty() && DebugValues.back()->Where.Order < BeforeOrder;
       DebugValues.pop_back()) {
    const SDDbgValue &Next = *DebugValues.back();
    SmallVector<MachineOperand, 4> Operands = Next.Operands;
    for (const auto &[Index, Value] : Next.Locations) {
      if (Value && !regOf(Value) && !IsLastChance)
        return;
      Operands[Index] = Value && regOf(Value)
                            ? MachineOperand::use(*regOf(Value), Operands[Index].getSubReg())
                            : MachineOperand::physical(0);
    }
    add(Next.Opc, Operands, Next.Where);
  }
}

void InstrEmitter::run(ArrayRef<SDNode *> Schedule) {
  for (const SDNode *N : Schedule) {
    FirstResult[N->getNodeId()] = Regs.size();
    Regs.resize(Regs.size() + N->getNumValues());
  }
  for (const SDDbgValue &Each : reverse(DAG.dbgValues()))
    DebugValues.push_back(&Each);
  constexpr uint64_t All = ~uint64_t{0};
  for (SDNode *N : Schedule) {
    const bool IsTerminator = hasInstrFlag(MF, N->getOpcode(), table::IsTerminator);
    const MachineInstr *Before = MF.getBlock(Block).Last;
    if (!N->getGluedNode() || IsTerminator)
      emitDebugValues(IsTerminator && !N->getOrigin() ? All : N->getLocation().Order, IsTerminator);
    emitNode(*N);
    if (IsTerminated && !IsTerminator && !N->getOrigin() && Before != MF.getBlock(Block).Last &&
        !MF.getDesc(*MF.getBlock(Block).Last).is(table::IsDebug))
      return DAG.fail(N, "it comes after a terminator");
    IsTerminated |= IsTerminator;
  }
  emitDebugValues(All, true);
}

void emitSchedule(SelectionDAG &DAG, ArrayRef<SDNode *> Schedule, BlockId Block) {
  if (!DAG.hasFailed())
    InstrEmitter(DAG, Block).run(Schedule);
}

} // namespace tessel
