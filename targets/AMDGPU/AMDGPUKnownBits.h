// What is known about the results of AMDGPU's own operations.
#pragma once

#include "tessel/Analysis/TargetKnownBits.h"

namespace tessel {

const TargetKnownBits &getAMDGPUKnownBits();

} // namespace tessel
