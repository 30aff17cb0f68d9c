// Makes a table's bytecode from the normal form of its rules.
#pragma once

#include "Table/TableSections.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Fills Roots and Bytecode. The rules must be sound, as verifyRuleForms has it. The
/// error names a limit that they pass.
llvm::Error encodeRules(TableSections &Table);

} // namespace tessel
