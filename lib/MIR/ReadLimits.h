// Holds a selected instruction to its ReadLimit, such as that of a GPU's constant bus.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

struct ExcessRead {
  unsigned Operand;
  /// A class of another bank that the operand could be in, or zero.
  RegClassId Instead;
};

/// An operand that takes MI past its limit. It is one that can be moved, if there is any.
std::optional<ExcessRead> findExcessRead(const MachineFunction &MF, const MachineInstr &MI);

/// Says that MI is past its limit.
std::string describeReadLimit(const MachineFunction &MF, const MachineInstr &MI);

} // namespace tessel
