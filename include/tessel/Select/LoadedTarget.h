// A target that a tool was given as a `.tsl` file.
#pragma once

#include "tessel/Select/Target.h"

#include "llvm/Support/MemoryBuffer.h"

namespace tessel {

/// Makes a table that this build can run from the contents of a `.tsl` file, which may be any bytes
/// at all. The error says what they are instead of a sound table.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
openTable(llvm::StringRef Stored, llvm::ArrayRef<TargetDefinition> BuiltIn = {});

/// Likewise from a file, or from standard input for `-`. Errors name the file.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
loadTable(llvm::StringRef Path, llvm::ArrayRef<TargetDefinition> BuiltIn = {});

struct LoadedTarget {
  /// Null for a built-in target.
  std::unique_ptr<llvm::MemoryBuffer> Table;
  std::unique_ptr<Target> Contents;
};

/// A table with the name of a built-in target gets that target's C++.
llvm::Expected<LoadedTarget> loadTarget(llvm::StringRef Path,
                                        llvm::ArrayRef<TargetDefinition> BuiltIn);

} // namespace tessel
