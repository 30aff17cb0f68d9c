// Orders and relations between a function's blocks.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// The reachable blocks, each after its successors except along back edges.
std::vector<BlockId> getPostOrder(const MachineFunction &MF);

/// The blocks that cannot be reached, from last to first, and then PostOrder.
std::vector<BlockId> addUnreachable(const MachineFunction &MF, std::vector<BlockId> PostOrder);

/// The blocks that its branches name, then the next one if it can fall through.
llvm::SmallVector<BlockId, 4> guessSuccessors(const MachineFunction &MF, BlockId Block);

/// Null if the block has only debug instructions.
const MachineInstr *getLastRealInstr(const MachineFunction &MF, BlockId Block);

class DominatorTree {
public:
  explicit DominatorTree(const MachineFunction &MF);

  /// Every block dominates itself, and those that cannot be reached.
  bool dominates(BlockId A, BlockId B) const;
  /// The nearest other block that dominates it. The entry is its own, and that of the unreachable.
  BlockId getParent(BlockId Block) const { return Parents[Block]; }

private:
  /// A block's subtree is the interval from Enter to Enter + Size. Size is zero if unreachable.
  std::vector<uint32_t> Enter, Size;
  std::vector<BlockId> Parents;
};

} // namespace tessel
