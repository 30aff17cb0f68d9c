// Steps round two faults of LLVM 22's legalizer. It expands a 64-bit byte swap with a wrong mask,
// which by the time of selection looks like any other. On AMDGPU it gives up on a function that has
// a three-way comparison, which then never reaches selection.
#pragma once

#include "llvm/Pass.h"

namespace tessel::host {

/// Goes ahead of the legalizer, and expands what that would get wrong or give up on.
llvm::Pass *createEarlyExpansion();

} // namespace tessel::host
