// Puts questions about terms to Z3. Only this and IntegerForm know it.
#pragma once

#include "TermRewriting.h"

#include <chrono>
#include <memory>

namespace z3 {
class context; // NOLINT(readability-identifier-naming)
} // namespace z3

namespace tessel::prove {

enum class Answer : uint8_t { Unsatisfiable, Satisfiable, Unknown };

using Clock = std::chrono::steady_clock;

struct Budget {
  /// So little that no timer need watch it. A timer is a thread, which a busy machine is slow to
  /// run.
  static constexpr unsigned QuickEffort = 300'000;

  bool isSpent() const { return Clock::now() >= Deadline; }
  Budget quick() const { return {std::min(Effort, QuickEffort), Deadline}; }

  unsigned Effort;
  Clock::time_point Deadline;
};

/// Starting one takes longer than most questions do. Earlier questions may change the work that a
/// later one takes, and the model that it gets.
class Z3Session {
public:
  Z3Session();
  ~Z3Session();

  /// The conditions have been through Lowering, and have no functions or undefined bits. Values
  /// gets a constant for each Variable.
  Answer solve(TermPool &Terms, llvm::ArrayRef<Term> Conditions, Budget Limits, TermMap &Values);
  /// Whether arithmetic on whole numbers shows, with little effort, that they cannot hold.
  bool refuteAsIntegers(const TermPool &Terms, llvm::ArrayRef<Term> Conditions, Budget Limits);

private:
  std::unique_ptr<z3::context> Made;
};

} // namespace tessel::prove
