// Moves constants and the addresses of symbols from the entry block to where they are used.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::combine {

/// The empty group by which a target's GICombiner asks for this step.
constexpr llvm::StringLiteral LocalizerName = "localize_constants";
bool isLocalizerListed(const TargetDescription &Target);

/// LLVM's translator defines every constant at the top of the function, where each holds a register
/// or a stack slot from then on. This moves each that has one use to just ahead of that use. Later
/// passes hoist it out of a loop again if there are registers to spare.
void localizeConstants(MachineFunction &MF);

} // namespace tessel::combine
