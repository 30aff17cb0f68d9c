// Steps round a fault in LLVM 22's legalizer, which expands a 64-bit byte swap with a wrong mask.
// By the time of selection the wrong code looks like any other.
#pragma once

#include "llvm/Pass.h"

namespace tessel::plugin {

/// Goes ahead of the legalizer, and expands the swaps and bit reversals that it would get wrong.
llvm::Pass *createByteSwapExpansion();

} // namespace tessel::plugin
