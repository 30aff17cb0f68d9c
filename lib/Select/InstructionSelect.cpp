#include "tessel/Select/InstructionSelect.h"

#include "BuiltInSelections.h"
#include "LoopFences.h"
#include "MatchTable/Machine.h"
#include "Support/ProcessorHints.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/MIRFile.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Support/Diagnostic.h"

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
[[gnu::noinline]] static void keepRegisters(MachineInstr &MI, Rewriter &Out) {
  MachineFunction &MF = Out.getFunction();
  const ArrayRef<table::Operand> Wanted = MF.getTarget().getOperands(MF.getDesc(MI));
  for (unsigned Index = 0; Index != MI.getNumOperands(); ++Index) {
    MachineOperand Reg = MI.getOperand(Index);
    if (!Reg.isVirtualReg())
      continue;
    if (MI.getOpcode() >= TargetOpcode::FirstTargetOpcode && Index < Wanted.size() &&
        Wanted[Index].Class && !Reg.getSubReg() && !MF.getInfo(Reg.getReg()).Class)
      Out.tryConstrain(Reg.getReg(), Wanted[Index].Class);
    // Folding may move a use past the one that was last.
    if (Reg.Flags & RegState::Kill) {
      Reg.Flags &= ~RegState::Kill;
      MF.setOperand(MI, Index, Reg);
    }
  }
}

[[gnu::always_inline]] inline void InstructionSelect::keep(MachineInstr &MI) {
  if (MI.getOpcode() == TargetOpcode::COPY) {
    Out.noteIfCopy(MI);
    if (Out.noteUses(MI)) [[unlikely]]
      keepRegisters(MI, Out);
    return;
  }
  const table::Instr &Desc = MF->getDesc(MI);
  if (Desc.is(table::IsDebug))
    return DebugInstrs.push_back(&MI);
  // An undescribed call shows itself by its register mask.
  if (!MF->HasCalls)
    MF->HasCalls =
        MI.getOpcode() == TargetOpcode::Undescribed
            ? any_of(MI.operands(),
                     [](const MachineOperand &Each) { return Each.Kind == OperandKind::RegMask; })
            : Desc.is(table::IsCall) && !Desc.is(table::IsReturn);
  // Calls and the like mostly name physical registers only.
#pragma GCC unroll 1
  for (const MachineOperand &Operand : MI.operands()) {
    if (Operand.isVirtualReg()) {
      Out.noteUses(MI);
      return keepRegisters(MI, Out);
    }
  }
}

bool InstructionSelect::selectWithoutRule(MachineInstr &MI) {
  ++FunctionStats.BuiltIn;
  if (selectBuiltIn(MI, Out))
    return true;
  Unmatched = &MI;
  return false;
}

bool InstructionSelect::selectBlock(const MachineBasicBlock &Block) {
  MachineFunction &Function = *MF;
  const table::Instr *Instrs = Description.Instrs.data();
  // What replaces an instruction goes between it and the one before, and is not visited.
  for (MachineInstr *Next = Block.Last; Next;) {
    MachineInstr &MI = *std::exchange(Next, Next->getPrev());
    // Instructions mostly lie in their order, and have left the nearest cache.
    constexpr ptrdiff_t FewInstrs = 1024;
    prefetch(&MI, -FewInstrs);
    prefetch(&MI, -FewInstrs - CacheLine);
    const table::Instr &Desc = Instrs[MI.getOpcode()];
    const bool IsGeneric = Desc.is(table::IsGeneric);
    if (VRegInfo *Regs = InstrWriter::getInfos(Function); hasUnusedResult(Regs, MI)) {
      // Half of all instructions end here, folded into their users.
      if (isPureValue(MI, Desc) && !InstrWriter::isWatched(Function) && !Listener) [[likely]] {
        FunctionStats.Erased += IsGeneric;
        InstrWriter::destroyValue(Function, MI, Regs);
        continue;
      }
      if (eraseIfDead(MI))
        continue;
    }
    const auto Matched = GIMatchTableExecutor::Machine::start(Executor, MI, /*Applies=*/!Listener);
    if (Listener) [[unlikely]] {
      Listener->matched(MI, Matched ? std::optional(Matched.getRule()) : std::nullopt);
      if (Matched)
        Executor.apply(Matched);
    }
    if (Matched)
      FunctionStats.ByRules += IsGeneric;
    else if (!IsGeneric)
      keep(MI);
    else if (!selectWithoutRule(MI))
      return false;
    if (Out.hasRefused())
      return false;
  }
  return true;
}

Error InstructionSelect::run(MachineFunction &Function, bool KeepsKnownBits) {
  MF = &Function;
  FunctionStats = {};
  std::vector<BlockId> PostOrder = getPostOrder(Function);
  fenceLoopExits(Function, PostOrder);
  if (!KeepsKnownBits)
    KB.startFunction(Function);
  Executor.startFunction(Function);
  Unmatched = nullptr;
  DebugInstrs.clear();
  if (Listener)
    Listener->startFunction(Function, KB, getPredicates());
  for (const table::Refusal &Refusal : Description.Refusals)
    if (getPredicates()[Refusal.Predicate])
      return makeError(MF->Source ? MF->Source->find("name")->Text.data() : nullptr,
                       "cannot select '" + MF->Name + "': " + Description.str(Refusal.Message));
  // Users come before definitions, so that a rule finds the operands that it folds still generic.
  const std::vector<BlockId> Order = addUnreachable(Function, std::move(PostOrder));
  for (size_t Index = 0; Index != Order.size(); ++Index) {
    // selectBlock fetches ahead only within its own.
    const MachineInstr *Coming =
        Function.getBlock(Order[std::min(Index + 1, Order.size() - 1)]).Last;
    for (ptrdiff_t Line = 1; Line != -11; --Line)
      prefetch(Coming, Line * CacheLine);
    if (!selectBlock(Function.getBlock(Order[Index])))
      return cannotSelect(Out.getRoot(), Out.getRefusal());
  }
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

} // namespace tessel
