#include "tessel/Select/InstructionSelect.h"

#include "DefaultSteps.h"
#include "LoopFences.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/Support/Diagnostic.h"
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
      Executor(Description, TheTarget.getHooks(), KB, Out, GIMatchTableExecutor::Rules::Selection,
               &DefaultSteps::find) {
  Out.Owner = this;
}

/// Users come before definitions, so that a rule finds the operands that it folds still generic.
static std::vector<BlockId> getSelectionOrder(const MachineFunction &MF, std::vector<BlockId> Order) {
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
    if (Executor.holds(Refusal.Predicate))
      return makeError(MF->Source ? MF->Source->find("name")->Text.data() : nullptr,
                       "cannot select '" + MF->Name + "': " + Description.str(Refusal.Message));
  const std::vector<BlockId> Order = getSelectionOrder(Function, std::move(PostOrder));
  for (size_t Index = 0; Index != Order.size(); ++Index) {
    // The executor fetches ahead only within a block.
    const MachineInstr *Coming =
        Function.getBlock(Order[std::min(Index + 1, Order.size() - 1)]).Last;
    for (ptrdiff_t Line = 1; Line != -11; --Line)
      prefetch(Coming, Line * CacheLine);
    if (MachineInstr *Last = Function.getBlock(Order[Index]).Last;
        Last && !(Listener ? selectWatchedUpFrom(*Last) : Executor.selectUpFrom(*Last)))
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
  FunctionStats.ByRules += Executor.getNumGeneric() - FunctionStats.ByHooks -
                           FunctionStats.BuiltIn - FunctionStats.Erased;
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

bool InstructionSelect::selectWatchedUpFrom(MachineInstr &Last) {
  for (MachineInstr *Next = &Last; Next;) {
    MachineInstr &MI = *std::exchange(Next, Next->getPrev());
    const table::Instr &Desc = MF->getDesc(MI);
    // The others are counted off at the end.
    FunctionStats.ByRules += Desc.is(table::IsGeneric);
    if (const VRegInfo *First = Executor.findFirstInfo(MI);
        First && First->NumUses == 0 && DefaultSteps::eraseIfDead(*this, MI))
      continue;
    Out.begin(MI);
    const GIMatchTableExecutor::Match Matched = Executor.match(MI);
    Listener->matched(MI, Matched ? std::optional(Matched.getRule()) : std::nullopt);
    Out.checkWatchers();
    trace::Step Default = {DefaultSteps::findIfUnmatched(MI.getOpcode(), Desc)};
    if (Matched)
      Executor.apply(Matched);
    else if (!Default.Run(Out, &Default, InstrWriter::getInfos(*MF)))
      return false;
    if (Out.hasRefused())
      return false;
  }
  return true;
}

} // namespace tessel
