// What the text of a kernel must say of the registers that it starts with.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// Some gfx11 processors need sixteen scalar registers filled, so LLVM pads a kernel's inputs. llc
/// prints no word of that padding, and on reading would leave it out of the kernel's descriptor.
void declareInputPadding(MachineFunction &MF);

} // namespace tessel
