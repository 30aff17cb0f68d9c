// Shows what the known-bits analysis finds.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

/// Prints a line for each typed register that MF defines. KB must have been started on MF.
void printKnownBits(llvm::raw_ostream &OS, const MachineFunction &MF, GISelKnownBits &KB);

} // namespace tessel
