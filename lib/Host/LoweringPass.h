// The one pass that stands for all of GlobalISel's.
#pragma once

#include "Compilation.h"

#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace tessel::host {

/// It leaves a function that it refuses empty, for SelectionDAG to take.
llvm::Pass *createLoweringPass(std::shared_ptr<Compilation> Shared, llvm::CodeGenOptLevel Level);

} // namespace tessel::host
