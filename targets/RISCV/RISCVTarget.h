// The RISC-V target: RV32 and RV64, with the scalar extensions.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel {

TargetDefinition getRISCVTarget();

} // namespace tessel
