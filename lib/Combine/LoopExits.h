// Lanes may leave a loop at different times. A register that they share then holds only what the
// last of them left in it, so a rule must not move a read of it out of the loop.
#pragma once

#include "tessel/Analysis/LoopNest.h"

namespace tessel::combine {

class LoopExits {
public:
  /// PostOrder must last while the function is combined.
  void startFunction(const MachineFunction &Function, llvm::ArrayRef<BlockId> PostOrder) {
    MF = &Function;
    Order = PostOrder;
    Loops.reset();
  }

  /// Whether the instruction that takes the place of Root, in Block, is sure to find the value that
  /// Root depended on in Reg.
  bool canRead(VReg Reg, const MachineInstr &Root, BlockId Block);

private:
  bool isReadNear(VReg Reg, const MachineInstr &Root, BlockId Block) const;

  const MachineFunction *MF = nullptr;
  llvm::ArrayRef<BlockId> Order;
  /// Made when it is first needed.
  std::optional<LoopNest> Loops;
};

} // namespace tessel::combine
