// Decides whether conditions can hold together.
#pragma once

#include "TermRewriting.h"

#include "tessel/Prove/Prover.h"

#include <map>
#include <mutex>

namespace tessel::prove {

enum class Answer : uint8_t { Unsatisfiable, Satisfiable, Unknown };

using Clock = std::chrono::steady_clock;

struct Budget {
  bool isSpent() const { return Clock::now() >= Deadline; }

  unsigned Effort;
  Clock::time_point Deadline;
};

/// By the hash of a query, in which its variables are known only by their order.
class AnswerCache {
public:
  using Key = std::pair<uint64_t, uint64_t>;

  std::optional<Answer> find(Key Query);
  void add(Key Query, Answer Found);

private:
  std::mutex Lock;
  std::map<Key, Answer> Answers;
};

/// The conditions have one bit each, and have been through Lowering.
class Solver {
public:
  Solver(TermPool &Terms, AnswerCache &Cache, Budget Limits)
      : Terms(Terms), Cache(Cache), Limits(Limits) {}

  Answer check(llvm::ArrayRef<Term> Conditions);
  /// Gives a constant for each unknown, and for each function at the constants that it meets. The
  /// concrete evaluator has confirmed that they satisfy the conditions.
  Answer findModel(llvm::ArrayRef<Term> Conditions, TermMap &Model);

private:
  Answer solveInStages(llvm::ArrayRef<Term> Conditions, TermMap &Values);

  TermPool &Terms;
  AnswerCache &Cache;
  Budget Limits;
};

/// One run of Z3, on conditions without functions. Values gets a constant for each Variable.
Answer askZ3(TermPool &Terms, llvm::ArrayRef<Term> Conditions, Budget Limits, TermMap &Values);

} // namespace tessel::prove
