// Where the lanes of a wave part and meet. Control flow must be structured, as LLVM leaves it for
// such a processor: a branch turns some lanes off, and those wait at one block for the rest.
#pragma once

#include "tessel/Analysis/LaneFacts.h"
#include "tessel/MIR/ControlFlow.h"

#include "llvm/ADT/BitVector.h"

namespace tessel {

class DivergentFlow {
public:
  struct Branch {
    bool isLoop() const { return Header != MachineInstr::NoBlock; }

    const MachineInstr *MI;
    BlockId From;
    /// Where lanes wait.
    BlockId Join;
    BlockId Header = MachineInstr::NoBlock;
  };

  DivergentFlow(const LaneFacts &Facts, const MachineFunction &MF,
                llvm::ArrayRef<BlockId> PostOrder);

  /// A branch whose lanes cannot be followed, or null. If there is one, the rest is incomplete.
  const MachineInstr *getUnstructured() const { return Unstructured; }
  bool hasLoops() const { return HasLoops; }
  /// Null if no lanes wait there.
  const Branch *getBranchTo(BlockId Join) const { return find(ByJoin, Join); }
  /// The innermost loop that lanes leave, at different times, between a definition and its use.
  const Branch *findLoopLeft(BlockId Def, BlockId Use) const {
    const Branch *Loop = find(LoopsByBlock, Def);
    return Loop && Dominators->dominates(Loop->Join, Use) ? Loop : nullptr;
  }
  /// Only for a function in which lanes part.
  bool dominates(BlockId A, BlockId B) const { return Dominators->dominates(A, B); }

private:
  const Branch *find(const std::vector<uint32_t> &Numbers, BlockId Block) const {
    return Block < Numbers.size() && Numbers[Block] ? &Branches[Numbers[Block] - 1] : nullptr;
  }
  bool addLoop(const Branch &Loop, uint32_t Number);

  std::vector<Branch> Branches;
  /// By block: one more than an index of those. A loop has the blocks that each round passes.
  std::vector<uint32_t> ByJoin, LoopsByBlock;
  std::optional<DominatorTree> Dominators;
  const MachineInstr *Unstructured = nullptr;
  bool HasLoops = false;
};

/// The registers that hold a bit for each lane as one scalar, to steer the wave. They are the same
/// in all lanes, whichever way each came.
llvm::BitVector findWaveMasks(const LaneFacts &Facts, const MachineFunction &MF);

} // namespace tessel
