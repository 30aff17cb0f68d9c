// Which loops the blocks of a function lie in.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

class LoopNest {
public:
  LoopNest(const MachineFunction &MF, llvm::ArrayRef<BlockId> PostOrder);

  bool hasLoops() const { return !Headers.empty(); }
  /// How many blocks at the start of the post order may come after a loop that they are not in.
  size_t countBlocksBehindLoops() const { return NumBehind; }
  /// False only if To is sure to lie in each loop that From does.
  bool mayLeaveLoop(BlockId From, BlockId To) const;

private:
  static constexpr BlockId None = MachineInstr::NoBlock;

  /// By block: the header of the innermost loop that it lies in, or for a header, that its own loop
  /// lies in. Empty without loops.
  std::vector<BlockId> Headers;
  std::vector<bool> IsHeader;
  size_t NumBehind = 0;
  /// Some cycle has two ways in, and so no header.
  bool IsIrreducible = false;
};

} // namespace tessel
