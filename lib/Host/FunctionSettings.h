// Gives the settings that a table reads their values from LLVM's function and options.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace tessel::host {

/// The keys and the texts are those that `tessel-llc` finds in a file and on its command line.
llvm::Error importSettings(const llvm::MachineFunction &Source, MachineFunction &MF);

} // namespace tessel::host
