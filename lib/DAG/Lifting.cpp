#include "tessel/DAG/Lifting.h"

#include "ExtraKeywords.h"
#include "NodeChecks.h"

using namespace llvm;

namespace tessel {
namespace {

class BlockLifter {
public:
  explicit BlockLifter(SelectionDAG &DAG)
      : DAG(DAG), MF(DAG.getMachineFunction()), Chain(DAG.getEntryNode()) {}

  void run(BlockId Block);

private:
  EVT getType(VReg Reg) const {
    return EVT::getPlacedVT(MF.getType(Reg), MF.getInfo(Reg).Bank, MF.getInfo(Reg).Class);
  }
  SDValue getValue(VReg Reg);
  SDValue joinLoads();
  bool isOrdinary(const MachineInstr &MI) const;
  bool endsRegion(const MachineInstr &MI) const;
  void liftDebugInstr(const MachineInstr &MI, SDLoc Where);
  SDNode *liftLeafOrCopy(const MachineInstr &MI);
  SDNode *liftOrdinary(const MachineInstr &MI);
  SDNode *liftVerbatim(const MachineInstr &MI);

  SelectionDAG &DAG;
  MachineFunction &MF;
  DenseMap<uint32_t, SDValue> Values;
  /// The last effect, and the loads since then, which may pass each other.
  SDValue Chain;
  SmallVector<SDValue> Loads;
};

} // namespace

/// What selection never reads, such as a symbol, makes an instruction one of a kind.
static bool hasExtrasBesidesLocation(const MachineFunction &MF, const MachineInstr &MI) {
  InstrExtras Extras = MF.getExtras(MI);
  Extras.Values[DebugLocExtra] = 0;
  return Extras.CallSite || Extras.UndescribedName || any_of(Extras.Values, std::identity());
}

SDValue BlockLifter::getValue(VReg Reg) {
  SDValue &Value = Values[indexOf(Reg)];
  if (!Value)
    Value = DAG.getCopyFromReg(DAG.getEntryNode(), DAG.getRegister(Reg), getType(Reg));
  return Value;
}

SDValue BlockLifter::joinLoads() {
  if (!Loads.empty()) {
    Loads.push_back(Chain);
    Chain = DAG.getTokenFactor(std::exchange(Loads, {}));
  }
  return Chain;
}

/// Whether a node's opcode, values and literals say all that there is to say of MI.
bool BlockLifter::isOrdinary(const MachineInstr &MI) const {
  constexpr uint32_t OwnFlags = MachineInstr::FrameSetup | MachineInstr::FrameDestroy |
                                MachineInstr::NoMerge | ~MachineInstr::SpelledFlags;
  const bool IsCopy = MI.getOpcode() == TargetOpcode::COPY;
  if (!(IsCopy || MF.getDesc(MI).is(table::IsGeneric)) || MI.getOpcode() == TargetOpcode::G_PHI ||
      MI.getFlag(OwnFlags) || hasExtrasBesidesLocation(MF, MI) ||
      (MI.getPrev() && MI.getPrev()->getFlag(MachineInstr::BundledWithNext)))
    return false;
  return all_of(MI.operands(), [&](const MachineOperand &Operand) {
    if (!Operand.isReg())
      return Operand.Kind != OperandKind::WideImm;
    if ((Operand.Flags & ~(RegState::Define | RegState::Kill)) || Operand.getSubReg())
      return false;
    if (Operand.isPhysicalReg())
      return IsCopy && Operand.Id &&
             any_of(MI.operands(), std::mem_fn(&MachineOperand::isVirtualReg));
    const VRegDetails &Details = MF.getDetails(Operand.getReg());
    return Details.UndescribedClass.empty() && Details.Flags.trim("[ ]").empty() &&
           !Details.Preferred;
  });
}

/// Whether MI may change the active lanes or a mode, on which other instructions depend unspoken.
bool BlockLifter::endsRegion(const MachineInstr &MI) const {
  return MF.getDesc(MI).is(table::HasSideEffects | table::IsCall) ||
         MF.getExtras(MI).UndescribedName || any_of(MI.operands(), [](const MachineOperand &Each) {
           return Each.isPhysicalReg() && Each.isDef();
         });
}

void BlockLifter::liftDebugInstr(const MachineInstr &MI, SDLoc Where) {
  SDDbgValue Debug = {MI.getOpcode(), to_vector<4>(MI.operands()), {}, Where};
  for (const auto &[Index, Operand] : enumerate(MI.operands())) {
    const SDValue Value = Operand.isVirtualReg() ? Values.lookup(Operand.Id) : SDValue();
    if (Value && (Value.getOpcode() != ISD::CopyFromReg || Value->getOrigin()))
      Debug.Locations.push_back({static_cast<unsigned>(Index), Value});
  }
  DAG.addDbgValue(std::move(Debug));
}

/// Null for any other instruction.
SDNode *BlockLifter::liftLeafOrCopy(const MachineInstr &MI) {
  if (MI.getNumOperands() != 2 || MI.getNumDefs() != 1)
    return nullptr;
  const MachineOperand &Source = MI.getOperand(1);
  if (const MachineOperand &Result = MI.getOperand(0); Result.isPhysicalReg()) {
    const SDValue Value = getValue(Source.getReg());
    Chain = DAG.getCopyToReg(joinLoads(), DAG.getRegister(Result.getPhysReg()), Value);
    return Chain.getNode();
  }
  const EVT VT = getType(MI.getReg(0));
  switch (MI.getOpcode()) {
  case ISD::Constant:
    return DAG.getConstant(toAPInt(Source), VT).getNode();
  case ISD::ConstantFP:
    return DAG.getConstantFP(toAPFloat(MF, Source), VT).getNode();
  case ISD::FrameIndex:
    return DAG.getFrameIndex(Source, VT).getNode();
  case ISD::GlobalAddress:
    return DAG.getGlobalAddress(Source, VT).getNode();
  default:
    if (!Source.isPhysicalReg())
      return nullptr;
    Chain = DAG.getCopyFromReg(joinLoads(), DAG.getRegister(Source.getPhysReg()), VT).getValue(1);
    return Chain.getNode();
  }
}

SDNode *BlockLifter::liftOrdinary(const MachineInstr &MI) {
  if (SDNode *Special = liftLeafOrCopy(MI))
    return Special;
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  const bool IsChained =
      MF.getDesc(MI).is(ChainedInstrFlags | table::MayRaiseFPException) || !Accesses.empty();
  const bool IsPlainLoad = ISD::isLoad(MI.getOpcode()) && Accesses.front().isUnordered();
  SmallVector<EVT, 4> Types;
  for (const MachineOperand &Def : MI.defs())
    Types.push_back(getType(Def.getReg()));
  SmallVector<SDValue, 8> Ops;
  if (IsChained) {
    Types.push_back(MVT::Other);
    Ops.push_back(IsPlainLoad ? Chain : joinLoads());
  }
  for (const MachineOperand &Use : MI.explicitUses())
    Ops.push_back(Use.isVirtualReg() ? getValue(Use.getReg()) : DAG.getLiteral(Use));
  unsigned Opc = MI.getOpcode();
  if (Opc == TargetOpcode::G_ICMP || Opc == TargetOpcode::G_FCMP) {
    Opc = ISD::SETCC;
    std::rotate(Ops.begin(), Ops.begin() + 1, Ops.end());
  }
  SDNode *N = DAG.getDetailedNode(Opc, DAG.getVTList(Types), Ops, {Accesses}, MI.getFlags());
  if (IsPlainLoad)
    Loads.push_back(N->getOutChain());
  else if (IsChained)
    Chain = N->getOutChain();
  return N;
}

SDNode *BlockLifter::liftVerbatim(const MachineInstr &MI) {
  SmallVector<MachineOperand, 8> Layout(MI.operands());
  SmallVector<EVT, 4> Types;
  SmallVector<SDValue, 8> Ops = {joinLoads()};
  for (MachineOperand &Operand : Layout) {
    if (!Operand.isVirtualReg())
      continue;
    // A use that was the last may no longer be, once values merge.
    Operand.Flags &= ~(RegState::Kill | RegState::Dead);
    Operand.Value = Operand.getSubReg();
    if (Operand.isDef())
      Types.push_back(getType(Operand.getReg()));
    else
      Ops.push_back(getValue(Operand.getReg()));
  }
  Types.push_back(MVT::Other);
  SDNode *N = DAG.getDetailedNode(ISD::FirstMachineOpcode + MI.getOpcode(), DAG.getVTList(Types),
                                  Ops, {MF.getMemOperands(MI), Layout, true}, MI.getFlags());
  if (hasExtrasBesidesLocation(MF, MI))
    DAG.editExtraInfo(N).Extras = MF.getExtras(MI);
  Chain = N->getOutChain();
  return N;
}

void BlockLifter::run(BlockId Block) {
  SmallVector<MachineInstr *> Lifted;
  SmallVector<std::pair<VReg, SDLoc>> Defined;
  SDLoc Where;
  for (MachineInstr &MI : MF.getBlock(Block)) {
    if (Lifted.empty() &&
        (MI.getOpcode() == TargetOpcode::PHI || MI.getOpcode() == TargetOpcode::G_PHI))
      continue;
    Lifted.push_back(&MI);
    Where = {Where.Order + 1, Where.Region, MF.getExtras(MI).Values[DebugLocExtra],
             MI.SourceOffset};
    if (MF.getDesc(MI).is(table::IsDebug)) {
      liftDebugInstr(MI, Where);
      continue;
    }
    const SelectionDAG::LocationScope Here(DAG, Where);
    SDNode *N = isOrdinary(MI) ? liftOrdinary(MI) : liftVerbatim(MI);
    if (!N->getOrigin())
      SelectionDAG::setOrigin(N, &MI);
    unsigned NextResult = 0;
    for (const MachineOperand &Operand : MI.operands()) {
      if (Operand.isVirtualReg() && Operand.isDef()) {
        Values[Operand.Id] = {N, NextResult++};
        Defined.emplace_back(Operand.getReg(), Where);
      }
    }
    Where.Region += endsRegion(MI);
  }
  const SelectionDAG::LocationScope AtEnd(DAG, Where);
  SmallVector<SDValue> Roots = {joinLoads()};
  // The uses that are left are in other blocks, or in phis.
  for (MachineInstr *MI : Lifted)
    MF.erase(*MI);
  for (const auto &[Reg, AtDef] : Defined) {
    const VRegDetails &Details = MF.getDetails(Reg);
    const SelectionDAG::LocationScope Here(DAG, AtDef);
    if (MF.getInfo(Reg).NumUses || !Details.UndescribedClass.empty())
      Roots.push_back(DAG.getCopyToReg(DAG.getEntryNode(), DAG.getRegister(Reg), getValue(Reg)));
  }
  DAG.setRoot(DAG.getTokenFactor(Roots));
}

void liftBlock(SelectionDAG &DAG, BlockId Block) { BlockLifter(DAG).run(Block); }

} // namespace tessel
