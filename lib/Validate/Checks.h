// Pairs what the two forms of a function do, and lists what must be equal.
#pragma once

#include "Trace.h"

namespace tessel::semantics {

struct Check : Comparison {
  const MachineInstr *Generic = nullptr;
  const MachineInstr *Selected = nullptr;
  /// Nothing is compared unless this is defined and true.
  Term Premise = Term::None;
  /// The bits to compare, if not all.
  std::optional<llvm::APInt> Demanded = {};
  enum : uint8_t {
    Observable,
    Requirement, ///< Actual is a condition, and What states it.
    Assumption,  ///< Something that the other checks rely on, and that selection cannot change.
  } Kind = Observable;
};

struct Checks {
  std::vector<Check> Observed;
  /// Registers that both functions define. They may differ, but point to where the trouble starts.
  std::vector<Check> Registers;
  /// Terms that one function has and the other cannot, so that a difference proves nothing.
  llvm::DenseMap<Term, Verdict> Unmatched;
};

/// Runs both traces. Throws an EarlyVerdict if they cannot be paired.
Checks listChecks(Trace &Generic, Trace &Selected, Unknowns &Shared);

} // namespace tessel::semantics
