// Reads one function of a MIR file.
#pragma once

#include "tessel/MIR/MIRFile.h"
#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// Fills MF, which must be empty, from one of File's functions. As in llc, registers are numbered
/// in the order that they are first named, and blocks in the order that they stand.
llvm::Error readFunction(const MIRFile &File, const FunctionDocument &Document,
                         MachineFunction &MF);

} // namespace tessel
