// Turns the bytes of a `.tsl` file, of this release or an earlier one, into a table that this build
// can run. It is verified on the way, so that none of its users needs bounds checks.
#pragma once

#include "Table/TableSections.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Stored may hold any bytes at all. The error says what it is instead of a table. What the
/// sections hold is not yet verified.
llvm::Expected<TableSections> readTable(llvm::StringRef Stored);

/// Standard describes this build's generic opcodes. The C++ of the one among BuiltIn that has the
/// table's name may count on look-ups that are newer than the table, which then borrows them.
llvm::Expected<std::string> prepareTable(llvm::StringRef Stored, const TargetDescription &Standard,
                                         llvm::ArrayRef<llvm::StringRef> BuiltIn);

} // namespace tessel
