// The whole of an llc-like tool, given its targets.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel {

/// Returns the exit code.
int runLlc(int Argc, char **Argv, llvm::ArrayRef<TargetDefinition> Targets);

} // namespace tessel
