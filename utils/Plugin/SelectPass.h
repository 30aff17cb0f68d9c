// The pass that takes the place of LLVM's InstructionSelect, and what it tells the user.
#pragma once

#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace tessel::plugin {

/// It has the ID of LLVM's pass, so options that name `instruction-select` apply to it.
llvm::Pass *createSelectPass(llvm::CodeGenOptLevel Level);

/// Says that the module is compiled by a pipeline that has no such pass.
void reportNoGlobalISel(llvm::Module &M);

} // namespace tessel::plugin
