// Which register of the generic function each one of the selected function was.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::semantics {

/// Selection keeps registers' numbers and names, but reading a file numbers them anew.
class Counterparts {
public:
  Counterparts(const MachineFunction &Generic, const MachineFunction &Selected);

  std::optional<VReg> find(VReg Selected) const { return Originals[indexOf(Selected)]; }

private:
  std::vector<std::optional<VReg>> Originals;
};

} // namespace tessel::semantics
