// The AMDGPU target: OpenCL compute kernels for GCN and RDNA processors.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel {

TargetDefinition getAMDGPUTarget();

} // namespace tessel
