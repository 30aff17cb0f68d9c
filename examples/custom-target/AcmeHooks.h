// The C++ that Acme.td names.
#pragma once

#include "tessel/MatchTable/Hook.h"

/// Multiplies a register by a constant, with one shift for each bit that is set.
bool selectShiftsAndAdds(tessel::HookCall &Call);
