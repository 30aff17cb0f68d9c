// Loads the constants that would take many instructions to build.
#pragma once

#include "Builder.h"
#include "TargetFacts.h"

namespace tessel::legalize {

/// Defines Result by a load. Its size must be a power of two.
void loadConstant(Builder &B, VReg Result, const llvm::APInt &Bits);

/// The function must be legal, and stays so.
void poolConstants(MachineFunction &MF, const TargetFacts &Facts, llvm::ArrayRef<VReg> Candidates);

} // namespace tessel::legalize
