// What RISC-V's rules leave to C++.
#pragma once

#include "tessel/MatchTable/Hook.h"

namespace tessel {

/// Emits instructions that compute its one operand, an integer, and yields their result.
bool renderConstant(HookCall &Call);

/// Loads the address of its one operand, a symbol, from the global offset table.
bool selectAddressFromGOT(HookCall &Call);

/// Whether the instruction's result may have any bits above the low Count without a user noticing.
bool usersReadOnlyLowBits(HookCall &Call, unsigned Count);

} // namespace tessel
