// Which loops the blocks of a function lie in.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

class LoopNest {
public:
  LoopNest(const MachineFunction &MF, llvm::ArrayRef<BlockId> PostOrder);

  bool hasLoops() const { return !Headers.empty(); }
  /// False only if To is sure to lie in each loop that From does.
  bool mayLeaveLoop(BlockId From, BlockId To) const;

private:
  static constexpr BlockId None = MachineInstr::NoBlock;

  /// By block: the header of the innermost loop that it lies in, or for a header, that its own loop
  /// lies in. Empty without loops.
  std::vector<BlockId> Headers;
  std::vector<bool> IsHeader;
  /// Some cycle has two ways in, and so no header.
  bool IsIrreducible = false;
};

} // namespace tessel
