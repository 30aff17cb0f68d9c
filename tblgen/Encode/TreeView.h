// Draws a decision tree for Graphviz.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/Support/Error.h"

namespace tessel::tblgen {

/// Name is that of an opcode or a matcher. The tree is that of all hardware modes together.
llvm::Error printTreeView(llvm::raw_ostream &OS, const TargetDescription &Table,
                          llvm::StringRef Name);

} // namespace tessel::tblgen
