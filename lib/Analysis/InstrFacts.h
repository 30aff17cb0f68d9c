// From a machine instruction to the facts of its result.
#pragma once

#include "tessel/Analysis/TargetKnownBits.h"

namespace tessel {

/// Takes any instruction.
ValueFacts computeFacts(FactQuery &Query, const TargetKnownBits &Target);

// Each of these takes one family of opcodes, and knows nothing of the others.

/// Values that come from no register: constants, addresses and loads.
ValueFacts computeSourceFacts(FactQuery &Query, const TargetKnownBits &Target);
/// Opcodes that only move bits or lanes about.
ValueFacts computeLayoutFacts(FactQuery &Query);
ValueFacts computeFloatFacts(FactQuery &Query);

/// Gathers the facts of a value that is one of several.
class Alternatives {
public:
  void add(const ValueFacts &Facts) { Common = Common ? Common->either(Facts) : Facts; }
  bool empty() const { return !Common; }
  ValueFacts get(const FactQuery &Query) const { return Common ? *Common : Query.unknown(); }

private:
  std::optional<ValueFacts> Common;
};

} // namespace tessel
