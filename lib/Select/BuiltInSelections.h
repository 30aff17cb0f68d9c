// Generic instructions that only move bits about, and so select alike on every target.
#pragma once

#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

/// Emits what replaces MI, for which no rule matched. False, with nothing emitted, if it cannot.
bool selectBuiltIn(const MachineInstr &MI, Rewriter &Out);

} // namespace tessel
