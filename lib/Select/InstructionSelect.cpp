#include "tessel/Select/InstructionSelect.h"

#include "BuiltInSelections.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/Diagnostic.h"
#include "tessel/MIR/InstrWriter.h"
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

Error InstructionSelect::run(MachineFunction &Function, bool KeepsKnownBits) {
  MF = &Function;
  FunctionStats = {};
  if (!KeepsKnownBits)
    KB.startFunction(Function);
  Out.startFunction(Function);
  Executor.startFunction(Function);
  Unmatched = nullptr;
  DebugInstrs.clear();
  if (Listener)
    Listener->startFunction(Function, KB, getPredicates());
  for (const table::Refusal &Refusal : Description.Refusals)
    if (Executor.holds(Refusal.Predicate))
      return makeError(MF->Source ? MF->Source->find("name")->Text.data() : nullptr,
                       "cannot select '" + MF->Name + "': " + Description.str(Refusal.Message));
  for (const BlockId Block : getSelectionOrder(Function))
    if (const MachineInstr *Stuck = Listener ? selectBlock<true>(Block) : selectBlock<false>(Block))
      return cannotSelect(*Stuck, Out.getRefusal());
  if (Error Fault = assignDefaultClasses())
    return Fault;
  removeRedundantCopies();
  updateDebugUses();
  MF->IsSelected = true;
  FunctionStats.ByHooks = std::min(Executor.getNumHookSelections(), FunctionStats.ByRules);
  FunctionStats.ByRules -= FunctionStats.ByHooks;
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

/// Its first result is known to be a virtual register without uses.
[[gnu::always_inline]] inline bool InstructionSelect::isDead(const MachineInstr &MI,
                                                             const table::Instr &Desc) const {
  for (const MachineOperand &Operand : MI.operands().drop_front())
    if (Operand.isDef() && (!Operand.isVirtualReg() || MF->getInfo(Operand.getReg()).NumUses))
      return false;
  constexpr unsigned Effects =
      table::MayStore | table::HasSideEffects | table::IsCall | table::IsTerminator;
  if (!Desc.is(Effects | table::MayLoad | table::MayRaiseFPException) ||
      MI.getFlag(MachineInstr::Folded))
    return true;
  if (Desc.is(Effects) ||
      (Desc.is(table::MayRaiseFPException) && !MI.getFlag(MachineInstr::NoFPExcept)))
    return false;
  const ArrayRef<MachineMemOperand> Accesses = MF->getMemOperands(MI);
  return !Desc.is(table::MayLoad) ||
         (!Accesses.empty() && all_of(Accesses, std::mem_fn(&MachineMemOperand::isUnordered)));
}

/// An instruction that came already selected may still have generic registers.
void InstructionSelect::keepRegister(MachineInstr &MI, unsigned Index) {
  MachineOperand Reg = MI.getOperand(Index);
  const ArrayRef<table::Operand> Wanted = Description.getOperands(MF->getDesc(MI));
  if (MI.getOpcode() >= TargetOpcode::FirstTargetOpcode && Index < Wanted.size() &&
      Wanted[Index].Class && !Reg.getSubReg() && !MF->getInfo(Reg.getReg()).Class)
    Out.tryConstrain(Reg.getReg(), Wanted[Index].Class);
  // Folding may move a use past the one that was last.
  if (Reg.Flags & RegState::Kill) {
    Reg.Flags &= ~RegState::Kill;
    MF->setOperand(MI, Index, Reg);
  }
}

[[gnu::always_inline]] inline void InstructionSelect::keep(MachineInstr &MI,
                                                           const table::Instr &Desc) {
  if (Desc.is(table::IsDebug))
    return DebugInstrs.push_back(&MI);
  Out.note(MI, Desc);
  const bool HasClasses = MI.getOpcode() >= TargetOpcode::FirstTargetOpcode;
  for (const MachineOperand &Operand : MI.operands()) {
    if (!Operand.isVirtualReg())
      continue;
    if (!(Operand.Flags & RegState::Define))
      Out.noteUse(Operand);
    if (HasClasses || Operand.Flags & RegState::Kill) [[unlikely]]
      keepRegister(MI, &Operand - MI.operands().data());
  }
  // An undescribed call shows itself by its register mask.
  if (MI.getOpcode() == TargetOpcode::Undescribed && !MF->HasCalls)
    MF->HasCalls = any_of(MI.operands(), [](const MachineOperand &Each) {
      return Each.Kind == OperandKind::RegMask;
    });
}

bool InstructionSelect::selectWatched(MachineInstr &MI) {
  const GIMatchTableExecutor::Match Matched = Executor.match(MI);
  Listener->matched(MI, Matched ? std::optional(Matched.getRule()) : std::nullopt);
  if (Matched)
    Executor.apply(Matched);
  return static_cast<bool>(Matched);
}

bool InstructionSelect::selectWithoutRule(MachineInstr &MI) {
  ++FunctionStats.BuiltIn;
  Out.begin(MI);
  if (!selectBuiltIn(MI, Out)) {
    Unmatched = &MI;
    return false;
  }
  return !Out.hasRefused();
}

template <bool IsWatched> const MachineInstr *InstructionSelect::selectBlock(BlockId Block) {
  // What replaces an instruction goes between it and the one before, and is not visited.
  const table::Instr *Descs = Description.Instrs.data();
  for (MachineInstr *Next = MF->getBlock(Block).Last; Next;) {
    MachineInstr &MI = *std::exchange(Next, Next->getPrev());
    const table::Instr &Desc = Descs[MI.getOpcode()];
    const VRegInfo *First = Executor.findFirstInfo(MI);
    if (First && First->NumUses == 0 && MI.getNumDefs() != 0 && isDead(MI, Desc)) {
      if (IsWatched)
        Listener->erasing(MI);
      FunctionStats.Erased += Desc.is(table::IsGeneric);
      MF->destroy(MI);
    } else if (IsWatched ? selectWatched(MI) : Executor.select(MI, First)) {
      FunctionStats.ByRules += Desc.is(table::IsGeneric);
      if (Out.hasRefused())
        return &MI;
    } else if (!Desc.is(table::IsGeneric)) {
      keep(MI, Desc);
    } else if (!selectWithoutRule(MI)) {
      return &MI;
    }
  }
  return nullptr;
}

/// Copies, phis and the like put no class on their registers. Types are dropped on the way.
Error InstructionSelect::assignDefaultClasses() {
  Replacements.resize_for_overwrite(MF->getNumVRegs());
  VReg *Replacement = Replacements.data();
  VRegInfo *Infos = InstrWriter::getInfos(*MF);
  for (uint32_t Index = 0, Count = MF->getNumVRegs(); Index != Count; ++Index) {
    const VReg Reg = Replacement[Index] = VReg{Index};
    VRegInfo &Info = Infos[Index];
    if (!Info.Class && (Info.Def || Info.NumUses)) [[unlikely]] {
      Info.Class = Out.getClassOrDefault(Reg);
      if (!Info.Class)
        return cannotSelect(Info.Def ? *Info.Def : *MF->uses(Reg).begin()->User,
                            describeReg(*MF, Reg) +
                                (Info.Bank ? " has a type that no class of its bank holds"
                                           : " has no register bank"));
    }
    Info.Type = Info.Shape = 0;
  }
  return Error::success();
}

/// The register that stands for Reg. Shortens the path to it on the way.
static VReg resolve(MutableArrayRef<VReg> Replacements, VReg Reg) {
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
  Removed.clear();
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
      Removed.push_back(Result.getReg());
      MF->erase(*Copy);
    }
  }
  for (const VReg Reg : Removed)
    Replacements[indexOf(Reg)] = resolve(Replacements, Reg);
  if (!Removed.empty())
    MF->renameUses(Replacements, Out.getUses());
}

/// Follows removed copies, and drops the debug uses of erased values.
void InstructionSelect::updateDebugUses() {
  for (MachineInstr *MI : DebugInstrs) {
    for (unsigned Index = MI->getNumDefs(); Index != MI->getNumOperands(); ++Index) {
      MachineOperand Operand = MI->getOperand(Index);
      if (!Operand.isVirtualUse())
        continue;
      Operand.Id = indexOf(Replacements[Operand.Id]);
      Operand.Flags &= ~RegState::Kill;
      MF->setOperand(*MI, Index,
                     MF->getVRegDef(Operand.getReg()) ? Operand : MachineOperand::physical(0));
    }
  }
}

} // namespace tessel
