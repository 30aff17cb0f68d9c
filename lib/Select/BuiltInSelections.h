// Generic instructions that only move bits about, and so select alike on every target.
#pragma once

#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

// Each replaces MI, the rewriter's root, for which no rule matched. False, with nothing changed, if
// it cannot.

bool selectPhi(const MachineInstr &MI, Rewriter &Out);
/// For an instruction whose result is its operand.
bool selectCopy(const MachineInstr &MI, Rewriter &Out);
bool selectMerge(const MachineInstr &MI, Rewriter &Out);
/// G_UNMERGE_VALUES, and G_EXTRACT with its one part.
bool selectSplit(const MachineInstr &MI, Rewriter &Out);
/// For any other generic instruction.
bool selectOther(const MachineInstr &MI, Rewriter &Out);

} // namespace tessel
