// What is sure of a processor from its hardware mode alone. Each mode gets bytecode of its own,
// which then need not test it.
#pragma once

#include "tessel/Table/RuleForm.h"

#include <vector>

namespace tessel::encode {

class ModeFacts {
public:
  ModeFacts(const TargetDescription &Target, unsigned Mode);
  /// For code that serves all modes.
  explicit ModeFacts(const TargetDescription &Target)
      : Target(Target), Features(Target.Features.size()), Predicates(Target.Predicates.size()) {}

  const TargetDescription &target() const { return Target; }
  RegClassId resolveClass(RegClassId Class) const {
    return Mode ? Target.resolveClass(Class, *Mode) : Class;
  }
  /// The value that an integer always has in this mode.
  std::optional<int64_t> fold(form::Expr Value) const;

private:
  const TargetDescription &Target;
  std::optional<unsigned> Mode;
  /// For each: bit 0 if it can be false, and bit 1 if it can be true.
  std::vector<uint8_t> Features, Predicates;
};

} // namespace tessel::encode
