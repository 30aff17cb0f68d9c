#include "AMDGPUTarget.h"

#include "AMDGPUHooks.h"

#include <array>

namespace tessel {

#include "AMDGPUGenTable.inc"

TargetDefinition getAMDGPUTarget() { return {GeneratedTable, GeneratedHooks}; }

} // namespace tessel
