// Prints what tessel-prove has found.
#pragma once

#include "tessel/Prove/Prover.h"

namespace tessel {

struct CheckedRule {
  form::Rule Rule;
  prove::Finding Found;
  std::chrono::duration<double> Time = {};
};

/// As `file:line:col: error: refuted: ...`, with its counterexample.
void printFinding(llvm::raw_ostream &OS, const CheckedRule &Checked, bool ShowsTime);

/// A table by kind of rule, and a last line with the totals.
void printCounts(llvm::raw_ostream &OS, llvm::ArrayRef<CheckedRule> All);

} // namespace tessel
