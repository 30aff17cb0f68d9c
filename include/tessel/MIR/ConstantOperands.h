// Makes the operands that hold a spelling as well as a value, spelled as llc would.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// A CImm, or a WideImm if the value needs more than 64 bits.
MachineOperand makeIntOperand(MachineFunction &MF, const llvm::APInt &Value);

/// An FPImm. None unless the value is a half, a bfloat, a float or a double.
std::optional<MachineOperand> makeFloatOperand(MachineFunction &MF, const llvm::APFloat &Value);

/// A negative element is undefined.
MachineOperand makeShuffleMask(MachineFunction &MF, llvm::ArrayRef<int> Elements);
/// The reverse. Empty if the operand is no mask.
llvm::SmallVector<int, 16> readShuffleMask(const MachineFunction &MF, const MachineOperand &Mask);

} // namespace tessel
