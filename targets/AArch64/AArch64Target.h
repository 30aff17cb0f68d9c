// The AArch64 target: Armv8.0 to Armv9 on ELF systems, with NEON.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel {

TargetDefinition getAArch64Target();

} // namespace tessel
