// What is known about the results of RISC-V's own operations.
#pragma once

#include "tessel/Analysis/TargetKnownBits.h"

namespace tessel {

const TargetKnownBits &getRISCVKnownBits();

} // namespace tessel
