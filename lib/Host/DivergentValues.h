// LLVM's bank selection for AMDGPU goes by an instruction's operands alone. But a value made of
// uniform operands still differs between lanes if they reach it by different ways: through a phi
// after a divergent branch, or out of a loop that they leave at different times.
#pragma once

#include "llvm/Pass.h"

namespace tessel::host {

/// Puts such values in the vector bank, ahead of bank selection.
llvm::Pass *createDivergentValuePlacement();

} // namespace tessel::host
