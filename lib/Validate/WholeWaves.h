// Runs both forms of a function on whole waves, which shows what no single lane or block can.
#pragma once

#include "tessel/Semantics/Definitions.h"
#include "tessel/Semantics/Validator.h"

namespace tessel::semantics {

/// Whether the target has lanes, and they part in the function or see each other.
bool needsWholeWaves(const MachineFunction &Generic);

/// It is unmodelled if, on all the values tried, the generic form did not end or was undefined.
Verdict compareWholeWaves(Definitions &Defs, const MachineFunction &Generic,
                          const MachineFunction &Selected, const ValidationOptions &Options);

} // namespace tessel::semantics
