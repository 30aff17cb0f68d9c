#include "AMDGPUTarget.h"

#include "AMDGPUHooks.h"
#include "AMDGPUKernelInputs.h"
#include "AMDGPUKnownBits.h"

#include <array>

namespace tessel {

#include "AMDGPUGenTable.inc"

TargetDefinition getAMDGPUTarget() {
  return {GeneratedTable, GeneratedHooks, &getAMDGPUKnownBits(), declareInputPadding};
}

} // namespace tessel
