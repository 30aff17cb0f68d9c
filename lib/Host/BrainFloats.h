// LLVM's translator takes no arithmetic on bfloat, so that becomes arithmetic on floats and bits.
#pragma once

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace tessel::host {

/// What is left means the same, so any selector may go on from it.
void expandBrainFloats(llvm::Function &F);

/// Whether it has to know that a value of 16 bits is a bfloat.
bool computesBrainFloat(const llvm::Instruction &I);

} // namespace tessel::host
