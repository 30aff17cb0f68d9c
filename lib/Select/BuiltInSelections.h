// Generic instructions that only move bits about, and so select alike on every target.
#pragma once

#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

/// Whether selectBuiltIn would take MI. It changes nothing.
bool hasBuiltInSelection(const MachineInstr &MI, Rewriter &Out);

/// Replaces MI, the rewriter's root, for which no rule matched. False, with nothing changed, if it
/// cannot.
bool selectBuiltIn(const MachineInstr &MI, Rewriter &Out);

} // namespace tessel
