// Writes a table and its hooks as C++, for a target that is built in.
#pragma once

#include "Model/TargetModel.h"

namespace tessel::tblgen {

/// Defines `GeneratedTable` and `GeneratedHooks`. Whoever includes the result has first declared
/// the hooks that the description names, and what its own C++ code calls.
void emitCpp(llvm::raw_ostream &OS, const TargetModel &Target, llvm::StringRef Table);

} // namespace tessel::tblgen
