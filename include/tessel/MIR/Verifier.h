// Checks that a function is well formed.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Checks what selection and analysis rely on: the operand counts, kinds and types of generic
/// instructions, and one definition for each register. The reader runs it on every function.
llvm::Error verifyGenericInstrs(const MachineFunction &MF);

/// The same for one instruction of MF: what is wrong with it, or else nothing.
std::string checkGenericInstr(const MachineFunction &MF, const MachineInstr &MI);

/// Also checks that definitions dominate uses, that selected instructions have the operands and
/// classes of their descriptions, and that a selected function has nothing generic left.
llvm::Error verifyFunction(const MachineFunction &MF);

} // namespace tessel
