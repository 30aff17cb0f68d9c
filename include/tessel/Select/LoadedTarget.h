// A target that a tool was given as a `.tsl` file.
#pragma once

#include "tessel/Select/Target.h"

#include "llvm/Support/MemoryBuffer.h"

namespace tessel {

struct LoadedTarget {
  /// Null for a built-in target.
  std::unique_ptr<llvm::MemoryBuffer> Table;
  std::unique_ptr<Target> Contents;
};

/// A table with the name of a built-in target gets that target's C++.
llvm::Expected<LoadedTarget> loadTarget(llvm::StringRef Path,
                                        llvm::ArrayRef<TargetDefinition> BuiltIn);

} // namespace tessel
