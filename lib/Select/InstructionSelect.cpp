#include "tessel/Select/InstructionSelect.h"

#include "BuiltInSelections.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/Diagnostic.h"
#include "tessel/MIR/MIRFile.h"
#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

SelectionStats &SelectionStats::operator+=(const SelectionStats &Other) {
  ByRules += Other.ByRules;
  ByHooks += Other.ByHooks;
  BuiltIn += Other.BuiltIn;
  Erased += Other.Erased;
  return *this;
}

InstructionSelect::InstructionSelect(const Target &TheTarget)
    : Description(TheTarget.getDescription()), KB(TheTarget.getKnownBits()),
      Executor(Description, TheTarget.getHooks(), KB, Out) {}

/// Users come before definitions, so that a rule finds the operands that it folds still generic.
static std::vector<BlockId> getSelectionOrder(const MachineFunction &MF) {
  std::vector<BlockId> Order = getPostOrder(MF);
  if (Order.size() == MF.blocks().size())
    return Order;
  std::vector<bool> IsReachable(MF.blocks().size());
  for (const BlockId Block : Order)
    IsReachable[Block] = true;
  std::vector<BlockId> All;
  for (BlockId Block = MF.blocks().size(); Block-- != 0;)
    if (!IsReachable[Block])
      All.push_back(Block);
  append_range(All, Order);
  return All;
}

Error InstructionSelect::run(MachineFunction &Function) {
  MF = &Function;
  FunctionStats = {};
  KB.startFunction(Function);
  Out.startFunction(Function);
  Executor.startFunction(Function);
  Unmatched = nullptr;
  if (Listener)
    Listener->startFunction(Function, KB, getPredicates());
  for (const table::Refusal &Refusal : Description.Refusals)
    if (Executor.holds(Refusal.Predicate))
      return makeError(MF->Source ? MF->Source->find("name")->Text.data() : nullptr,
                       "cannot select '" + MF->Name + "': " + Description.str(Refusal.Message));
  for (const BlockId Block : getSelectionOrder(Function))
    if (const MachineInstr *Stuck = selectBlock(Block))
      return cannotSelect(*Stuck, Out.getRefusal());
  if (Error Fault = assignDefaultClasses())
    return Fault;
  removeRedundantCopies();
  finishInstrs();
  MF->IsSelected = true;
  Stats += FunctionStats;
  return Error::success();
}

Error InstructionSelect::cannotSelect(const MachineInstr &MI, const Twine &Reason) const {
  std::string Message =
      "cannot select: " + describeInstr(*MF, MI) + " (in function: " + MF->Name.str() + ")";
  if (const std::string Because = Reason.str(); !Because.empty())
    Message += ": " + Because;
  return makeError(MF->getLocation(MI), Message);
}

const MachineInstr *InstructionSelect::selectBlock(BlockId Block) {
  for (MachineInstr *MI = MF->getBlock(Block).Last; MI;) {
    // What replaces MI goes between the two, and is not visited.
    MachineInstr *Prev = MI->getPrev();
    if (!select(*MI))
      return MI;
    MI = Prev;
  }
  return nullptr;
}

bool InstructionSelect::isDead(const MachineInstr &MI) const {
  const auto IsNeeded = [&](const MachineOperand &Operand) {
    return Operand.isDef() && (!Operand.isVirtualReg() || MF->getInfo(Operand.getReg()).NumUses);
  };
  if (MI.getNumDefs() == 0 || IsNeeded(MI.getOperand(0)) || any_of(MI.operands(), IsNeeded))
    return false;
  if (MI.getFlag(MachineInstr::Folded))
    return true;
  const table::Instr &Desc = MF->getDesc(MI);
  if (Desc.is(table::MayStore | table::HasSideEffects | table::IsCall | table::IsTerminator) ||
      (Desc.is(table::MayRaiseFPException) && !MI.getFlag(MachineInstr::NoFPExcept)))
    return false;
  const ArrayRef<MachineMemOperand> Accesses = MF->getMemOperands(MI);
  return !Desc.is(table::MayLoad) ||
         (!Accesses.empty() && all_of(Accesses, std::mem_fn(&MachineMemOperand::isUnordered)));
}

bool InstructionSelect::select(MachineInstr &MI) {
  const bool IsGeneric = MF->getDesc(MI).is(table::IsGeneric);
  if (isDead(MI)) {
    if (Listener)
      Listener->erasing(MI);
    FunctionStats.Erased += IsGeneric;
    MF->erase(MI);
    return true;
  }
  const GIMatchTableExecutor::Match Matched = Executor.match(MI);
  if (Listener)
    Listener->matched(MI, Matched ? std::optional(Matched.getRule()) : std::nullopt);
  if (Matched) {
    (Description.Rules[Matched.getRule()].UsesHook ? FunctionStats.ByHooks
                                                   : FunctionStats.ByRules) += IsGeneric;
    return Executor.apply(Matched);
  }
  if (!IsGeneric) {
    keep(MI);
    return true;
  }
  ++FunctionStats.BuiltIn;
  Out.begin(MI);
  if (selectBuiltIn(MI, Out))
    return Out.finish();
  Unmatched = &MI;
  return false;
}

/// An instruction that came already selected may still have generic registers.
void InstructionSelect::keep(MachineInstr &MI) {
  Out.note(MI);
  // An undescribed call shows itself by its register mask.
  if (MI.getOpcode() == TargetOpcode::Undescribed)
    MF->HasCalls |= any_of(MI.operands(), [](const MachineOperand &Each) {
      return Each.Kind == OperandKind::RegMask;
    });
  if (MI.getOpcode() < TargetOpcode::FirstTargetOpcode)
    return;
  for (const auto &[Operand, Wanted] : zip(MI.operands(), Description.getOperands(MF->getDesc(MI))))
    if (Wanted.Class && Operand.isVirtualReg() && !Operand.getSubReg() &&
        !MF->getInfo(Operand.getReg()).Class)
      Out.tryConstrain(Operand.getReg(), Wanted.Class);
}

/// Copies, phis and the like put no class on their registers.
Error InstructionSelect::assignDefaultClasses() {
  Replacements.resize(MF->getNumVRegs());
  for (uint32_t Index = 0; Index != MF->getNumVRegs(); ++Index) {
    const VReg Reg = Replacements[Index] = VReg{Index};
    const VRegInfo &Info = MF->getInfo(Reg);
    if (Info.Class || (!Info.Def && !Info.NumUses))
      continue;
    const RegClassId Class = Out.getClassOrDefault(Reg);
    if (!Class)
      return cannotSelect(Info.Def ? *Info.Def : *MF->uses(Reg).begin()->User,
                          describeReg(*MF, Reg) +
                              (Info.Bank ? " has a type that no class of its bank holds"
                                         : " has no register bank"));
    MF->setRegClass(Reg, Class);
  }
  for (const VReg Reg : Replacements)
    MF->clearType(Reg);
  return Error::success();
}

/// The register that stands for Reg. Shortens the path to it on the way.
static VReg resolve(std::vector<VReg> &Replacements, VReg Reg) {
  while (Replacements[indexOf(Reg)] != Reg)
    Reg = Replacements[indexOf(Reg)] = Replacements[indexOf(Replacements[indexOf(Reg)])];
  return Reg;
}

/// Whether MI has a symbol or a marker that no other instruction has.
static bool hasOwnExtras(const MachineFunction &MF, const MachineInstr &MI) {
  if (!MI.Extras || MI.getFlag(MachineInstr::SharesExtras))
    return false;
  for (const auto &[Index, Value] : enumerate(MF.getExtras(MI).Values))
    if (Value && !InstrExtras::isShared(Index))
      return true;
  return false;
}

void InstructionSelect::removeRedundantCopies() {
  for (MachineInstr *Copy : Out.getCopies()) {
    const MachineOperand &Result = Copy->getOperand(0);
    const MachineOperand &Source = Copy->getOperand(1);
    if (!Result.isVirtualReg() || !Source.isVirtualReg() ||
        MF->getInfo(Result.getReg()).Class != MF->getInfo(Source.getReg()).Class ||
        Copy->getNumOperands() != 2 || Source.getSubReg() || Result.getSubReg() ||
        Source.Flags & RegState::Undef || hasOwnExtras(*MF, *Copy))
      continue;
    // Unreachable code may hold a cycle of copies, of which one has to stay.
    if (const VReg Original = resolve(Replacements, Source.getReg()); Original != Result.getReg()) {
      Replacements[Result.Id] = Original;
      MF->erase(*Copy);
    }
  }
}

void InstructionSelect::updateUses(MachineInstr &MI) {
  const bool IsDebug = MF->getDesc(MI).is(table::IsDebug);
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
    MachineOperand Operand = MI.getOperand(Index);
    if (!Operand.isVirtualUse())
      continue;
    Operand.Id = indexOf(resolve(Replacements, Operand.getReg()));
    // Folding may have moved a use past the one that was last.
    Operand.Flags &= ~RegState::Kill;
    const bool IsLost = IsDebug && !MF->getVRegDef(Operand.getReg());
    MF->setOperand(MI, Index, IsLost ? MachineOperand::physical(0) : Operand);
  }
}

/// Few instructions need an update, so the search for them does not branch on each operand.
void InstructionSelect::finishInstrs() {
  if (Replacements.empty())
    return;
  for (const MachineBasicBlock &MBB : MF->blocks()) {
    for (MachineInstr &MI : MBB) {
      uint32_t IsStale = MF->getDesc(MI).Flags & table::IsDebug;
      for (const MachineOperand &Operand : MI.operands().drop_front(MI.getNumDefs())) {
        const uint32_t Mask = -uint32_t{Operand.isVirtualReg()};
        IsStale |= Mask & ((indexOf(Replacements[Operand.Id & Mask]) ^ Operand.Id) |
                           (Operand.Flags & RegState::Kill));
      }
      if (IsStale)
        updateUses(MI);
    }
  }
}

} // namespace tessel
