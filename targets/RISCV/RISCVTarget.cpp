#include "RISCVTarget.h"

#include "RISCVHooks.h"
#include "RISCVKnownBits.h"

#include <array>

namespace tessel {

#include "RISCVGenTable.inc"

TargetDefinition getRISCVTarget() { return {GeneratedTable, GeneratedHooks, &getRISCVKnownBits()}; }

} // namespace tessel
