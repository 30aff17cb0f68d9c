// How Tessel gets into the pipelines that clang, llc and a linker build.
#pragma once

#include "tessel/Select/Target.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace tessel::host {

/// From now on, each code generator of the process selects with Tessel if it has the target. Only
/// the first call counts, and its targets must last.
void joinCodeGenerator(llvm::ArrayRef<TargetDefinition> Targets);

/// Makes the modules that Builder prepares for link-time optimization ask for the plugin.
void joinOptimizer(llvm::PassBuilder &Builder, llvm::ArrayRef<TargetDefinition> Targets);

} // namespace tessel::host
