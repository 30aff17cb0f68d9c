// The edges between the blocks of a function that has been built.
#include "FunctionState.h"

#include "tessel/MIR/ControlFlow.h"
#include "tessel/MIR/MIRPrinter.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace tessel::embed {

static Error finishSuccessors(MachineFunction &MF, BlockId Block) {
  MachineBasicBlock &MBB = MF.getBlock(Block);
  const MachineInstr *Last = getLastRealInstr(MF, Block);
  if (MBB.Successors.empty() && Last &&
      is_contained({TargetOpcode::G_BRINDIRECT, TargetOpcode::G_BRJT}, Last->getOpcode()))
    return createStringError("block " + Twine(Block) +
                             " ends in an indirect branch, so it needs addSuccessor");
  SmallMapVector<BlockId, uint64_t, 4> Weights;
  for (const MachineBasicBlock::Successor &Edge : MBB.Successors)
    Weights[Edge.Block] =
        std::min<uint64_t>(Weights.lookup(Edge.Block) + Edge.Probability, UINT32_MAX);
  for (const BlockId Successor : guessSuccessors(MF, Block))
    Weights.try_emplace(Successor, 1);
  const uint64_t Sum = sum_of(make_second_range(Weights));
  constexpr uint64_t Certain = MachineBasicBlock::Certain;
  MBB.Successors.clear();
  for (const auto &[Successor, Weight] : Weights)
    MBB.Successors.push_back(
        {Successor, static_cast<uint32_t>(Sum ? divideNearest(Weight * Certain, Sum)
                                              : divideNearest(Certain, Weights.size()))});
  return Error::success();
}

/// Predecessors is sorted.
static Error checkPhis(const MachineFunction &MF, BlockId Block, ArrayRef<BlockId> Predecessors) {
  for (const MachineInstr &MI : MF.getBlock(Block)) {
    if (MI.getOpcode() != TargetOpcode::G_PHI && MI.getOpcode() != TargetOpcode::PHI)
      break;
    SmallVector<BlockId> Sources;
    for (unsigned Index = 2; Index < MI.getNumExplicitOperands(); Index += 2)
      Sources.push_back(MI.getOperand(Index).Id);
    sort(Sources);
    if (Sources.empty() || !equal(Sources, Predecessors))
      return createStringError("a phi needs one value for each predecessor of its block: " +
                               describeInstr(MF, MI));
  }
  return Error::success();
}

Error finishEdges(MachineFunction &MF) {
  std::vector<SmallVector<BlockId, 2>> Predecessors(MF.blocks().size());
  for (BlockId Block = 0; Block != Predecessors.size(); ++Block) {
    if (Error Fault = finishSuccessors(MF, Block))
      return Fault;
    for (const MachineBasicBlock::Successor &Edge : MF.getBlock(Block).Successors)
      Predecessors[Edge.Block].push_back(Block);
  }
  if (!Predecessors.front().empty())
    return createStringError("block " + Twine(Predecessors.front().front()) +
                             " branches to the entry block");
  for (BlockId Block = 0; Block != Predecessors.size(); ++Block)
    if (Error Fault = checkPhis(MF, Block, Predecessors[Block]))
      return Fault;
  return Error::success();
}

} // namespace tessel::embed
