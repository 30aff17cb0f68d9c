// Keeps from LLVM's IRTranslator the functions that it, or the passes after it, would get wrong.
#pragma once

#include "Compilation.h"

#include "llvm/Pass.h"
#include "llvm/Support/CodeGen.h"

namespace tessel::host {

/// It has the ID of LLVM's pass.
llvm::Pass *createGuardedTranslator(std::shared_ptr<Compilation> Shared,
                                    llvm::CodeGenOptLevel Level);

} // namespace tessel::host
