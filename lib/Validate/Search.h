// Looks for values on which a check fails.
#pragma once

#include "Checks.h"
#include "Sampler.h"

namespace tessel::semantics {

class Search {
public:
  /// The registers are only watched.
  Search(const Unknowns &Shared, std::vector<const Check *> Observed,
         std::vector<const Check *> Registers, uint64_t Seed);

  /// Stops at a check that fails and is not excused; getValues then has the values that show it.
  const Check *run(unsigned Rounds, llvm::function_ref<bool(const Check &)> IsExcused);

  bool fails(const Check &Tried) const;
  const Evaluator &getValues() const { return Values; }
  /// The watched registers that differed in some round.
  std::vector<const Check *> getSuspects() const;
  /// The checks whose expected value was poison, or whose premise was false, in every round, and
  /// whose two sides did not agree regardless.
  std::vector<const Check *> getUntested() const;
  /// A watched register that differs and is compared, where the comparison came out the same way in
  /// every round, as when a hash is looked for. Null if there is none.
  const Check *findSuspectBehindComparison() const;

private:
  /// A comparison within the function, and the ways in which its operands have stood so far.
  struct Goal {
    Term Compared;
    uint8_t Seen = 0;
    bool WasTrue = false;
    bool WasFalse = false;
  };
  struct History {
    bool WasTested = false;
    bool Differed = false;
  };

  void findGoals();
  void noteGoals();
  void steer(bool TowardsNew);
  void steerIntoDefined(const Check &Untested);
  bool isTested(const Check &Tried) const;

  const TermPool &Terms;
  std::vector<const Check *> Observed, Registers;
  std::vector<History> Histories;
  std::vector<bool> IsSuspect;
  std::vector<Goal> Goals;
  Evaluator Values;
  Sampler Inputs;
};

} // namespace tessel::semantics
