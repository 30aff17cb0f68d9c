// Draws a decision tree for Graphviz.
#pragma once

#include "Rule/Rule.h"

#include "tessel/Table/TargetDescription.h"

#include "llvm/Support/Error.h"

namespace tessel::tblgen {

/// Name is that of an opcode or a matcher. Table is what Rules were compiled to.
llvm::Error printTreeView(llvm::raw_ostream &OS, const RuleSet &Rules,
                          const TargetDescription &Table, llvm::StringRef Name, bool Optimize);

} // namespace tessel::tblgen
