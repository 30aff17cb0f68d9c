// Lanes may leave a loop at different times. A register that they share then holds only what the
// last of them left in it. A rule that folded an instruction of the loop into one after it could
// read such a register too late.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// Hides from each instruction after a loop how the loop made the values that it reads. Does
/// nothing on a target without lanes.
void fenceLoopExits(MachineFunction &MF, llvm::ArrayRef<BlockId> PostOrder);

} // namespace tessel
