// The pass that takes the place of LLVM's InstructionSelect.
#pragma once

#include "Compilation.h"

#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace tessel::host {

/// It has the ID of LLVM's pass, so options that name `instruction-select` apply to it.
llvm::Pass *createSelectPass(std::shared_ptr<Compilation> Shared, llvm::CodeGenOptLevel Level);

} // namespace tessel::host
