// Prints embedded functions for llc or tessel-llc to take further. See Embed.h.
#pragma once

#include "tessel/Embed/Function.h"

namespace tessel::embed {

/// Prints a whole MIR file, with a module that declares the globals that the functions name. The
/// functions must be verified or selected, and agree on the triple and on their globals; otherwise
/// nothing is printed.
llvm::Error printMIR(llvm::raw_ostream &OS, llvm::ArrayRef<const Function *> Functions);

} // namespace tessel::embed
