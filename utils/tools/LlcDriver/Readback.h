// llc cannot read back all that it prints.
#pragma once

#include "tessel/MIR/ModuleInfo.h"
#include "tessel/Select/Target.h"

namespace tessel {

/// Changes a selected function so that llc makes a right program of its text. Where no text will
/// do, it marks the function `failedISel`, and gives a warning that says why.
llvm::Error prepareForReadback(const Target &TheTarget, const ModuleInfo &Module,
                               MachineFunction &MF);

} // namespace tessel
