// Reads a table from a file, and verifies it, so that none of its users needs bounds checks.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tessel {

/// Table must be aligned to table::SectionAlignment, and may hold any bytes at all. The error says
/// what it is instead of a sound table of this version. Target::create checks its hooks.
llvm::Error verifyTable(llvm::StringRef Table);

/// The verified contents of a `.tsl` file, or of standard input for `-`. Errors name the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> loadTable(llvm::StringRef Path);

} // namespace tessel
