// The meaning of a rule set, with no tree and no bytecode: try each rule's tests in turn.
#pragma once

#include "Rule.h"

#include "tessel/Analysis/GISelKnownBits.h"

#include <map>

namespace tessel::test {

class NaiveMatcher {
public:
  NaiveMatcher(const tblgen::RuleSet &Rules, const MachineFunction &MF, GISelKnownBits &KB)
      : Rules(Rules), MF(MF), KB(KB) {}

  /// The index of the first rule that matches.
  std::optional<unsigned> match(const MachineInstr &MI);

private:
  struct Slot {
    const MachineInstr *MI;
    std::vector<MachineOperand> Operands;
  };
  using Frame = std::map<const tblgen::Expr *, Slot>;

  bool passes(const tblgen::Rule &Tried, const Slot &Subject, Frame &Slots);
  std::optional<Slot> bind(const tblgen::Expr &Binding, const Frame &Slots);
  std::optional<Slot> callMatcher(const tblgen::Matcher &Called, const Slot &Subject);
  int64_t evaluate(const tblgen::Expr &Value, const Frame &Slots);

  const tblgen::RuleSet &Rules;
  const MachineFunction &MF;
  GISelKnownBits &KB;
  const MachineInstr *Root = nullptr;
};

} // namespace tessel::test
