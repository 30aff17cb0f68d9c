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
  for (const VReg Reg : Removed)
    Replacements[indexOf(Reg)] = Reg;
  MF->IsSelected = true;
  FunctionStats.ByHooks = Executor.getNumHookSelections();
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

/// Its first operand is known to be a virtual register without uses.
[[gnu::always_inline]] static inline bool isPlainlyDead(const MachineInstr &MI,
                                                        const table::Instr &Desc) {
  constexpr unsigned Effects = table::MayLoad | table::MayStore | table::HasSideEffects |
                               table::MayRaiseFPException | table::IsCall | table::IsTerminator;
  // A generic instruction has its definitions in front.
  return MI.getNumDefs() == 1 && MI.getNumExplicitOperands() == MI.getNumOperands() &&
         (Desc.Flags & (Effects | table::IsGeneric)) == table::IsGeneric;
}

bool InstructionSelect::eraseIfDead(MachineInstr &MI) {
  if (!isTriviallyDead(*MF, MI))
    return false;
  if (Listener)
    Listener->erasing(MI);
  FunctionStats.Erased += MF->getDesc(MI).is(table::IsGeneric);
  MF->destroy(MI);
  return true;
}

/// An instruction that came already selected may still have generic registers.
void InstructionSelect::keepRegisters(MachineInstr &MI) {
  const ArrayRef<table::Operand> Wanted = Description.getOperands(MF->getDesc(MI));
  for (unsigned Index = 0; Index != MI.getNumOperands(); ++Index) {
    MachineOperand Reg = MI.getOperand(Index);
    if (!Reg.isVirtualReg())
      continue;
    if (MI.getOpcode() >= TargetOpcode::FirstTargetOpcode && Index < Wanted.size() &&
        Wanted[Index].Class && !Reg.getSubReg() && !MF->getInfo(Reg.getReg()).Class)
      Out.tryConstrain(Reg.getReg(), Wanted[Index].Class);
    // Folding may move a use past the one that was last.
    if (Reg.Flags & RegState::Kill) {
      Reg.Flags &= ~RegState::Kill;
      MF->setOperand(MI, Index, Reg);
    }
  }
}

[[gnu::always_inline]] inline void InstructionSelect::keep(MachineInstr &MI,
                                                           const table::Instr &Desc) {
  if (Desc.is(table::IsDebug))
    return DebugInstrs.push_back(&MI);
  Out.note(MI, Desc);
  const size_t NumUses = Out.getUses().size();
  const bool HasKill = Out.noteUses(MI);
  if (HasKill || (MI.getOpcode() >= TargetOpcode::FirstTargetOpcode &&
                  (MI.getNumDefs() != 0 || Out.getUses().size() != NumUses))) [[unlikely]]
    keepRegisters(MI);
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

[[gnu::always_inline]] inline bool InstructionSelect::selectWithoutRule(MachineInstr &MI) {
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
  MachineFunction &Function = *MF;
  for (MachineInstr *Next = Function.getBlock(Block).Last; Next;) {
    MachineInstr &MI = *std::exchange(Next, Next->getPrev());
    // Instructions mostly lie in their order, and a large function has left the cache.
    constexpr uintptr_t FewInstrs = 1024;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(&MI) - FewInstrs));
    const table::Instr &Desc = Descs[MI.getOpcode()];
    const VRegInfo *First = Executor.findFirstInfo(MI);
    if (First && First->NumUses == 0) {
      if (!IsWatched && isPlainlyDead(MI, Desc) && !InstrWriter::isWatched(Function)) [[likely]] {
        ++FunctionStats.Erased;
        InstrWriter::destroyUnwatched(Function, MI);
        continue;
      }
      if (eraseIfDead(MI))
        continue;
    }
    if (IsWatched ? selectWatched(MI) : Executor.select(MI, First)) {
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
  VRegInfo *Infos = InstrWriter::getInfos(*MF);
  const RegClassId *Defaults = MF->getSubtarget().DefaultClasses.data();
  for (VRegInfo &Info : MutableArrayRef(Infos, MF->getNumVRegs())) {
    // Which registers are gone, and which have a class, cannot be predicted.
    const bool IsLive = (reinterpret_cast<uintptr_t>(Info.Def) | Info.NumUses) != 0;
    const bool LacksClass = IsLive & (Info.Class == 0);
    const unsigned Default = Defaults[Subtarget::getKind(Info.Shape, Info.Bank)];
    if (chooseWithoutBranch(LacksClass, Default, 1U) == 0) [[unlikely]] {
      const auto Reg = static_cast<VReg>(&Info - Infos);
      Info.Class = Out.getClassOrDefault(Reg);
      if (!Info.Class)
        return cannotSelect(Info.Def ? *Info.Def : *MF->uses(Reg).begin()->User,
                            describeReg(*MF, Reg) +
                                (Info.Bank ? " has a type that no class of its bank holds"
                                           : " has no register bank"));
    } else {
      Info.Class = chooseWithoutBranch<unsigned>(LacksClass, Default, Info.Class);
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
  if (const uint32_t Named = Replacements.size(); Named < MF->getNumVRegs()) {
    Replacements.resize_for_overwrite(MF->getNumVRegs());
    for (uint32_t Index = Named; Index != Replacements.size(); ++Index)
      Replacements[Index] = VReg{Index};
  }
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
    MF->renameUses(Replacements, Removed, Out.getUses());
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
