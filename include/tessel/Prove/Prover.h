// Proves that the output of a rule refines its input. See docs/proving.md.
#pragma once

#include "tessel/Prove/Subtargets.h"

#include <chrono>
#include <memory>

namespace tessel::prove {

/// From best to worst: a rule gets the worst of what its matches get.
enum class Verdict : uint8_t { NeverApplicable, Proved, Unmodelled, TimedOut, Refuted };

struct ProofLimits {
  /// For one query, in Z3's units of work, which do not depend on the machine.
  unsigned Effort = 10'000'000;
  /// For one rule.
  std::chrono::duration<double> Time = std::chrono::seconds(60);
};

struct Finding {
  Verdict Outcome = Verdict::NeverApplicable;
  /// Empty for a proof.
  std::string Reason;
  /// For a refutation: the counterexample, a line each.
  std::vector<std::string> Details;
};

class AnswerCache;

/// Threads may share one. It remembers answers, since many rules ask the same questions.
class Prover {
public:
  /// The subtargets must outlive it.
  Prover(llvm::ArrayRef<NamedSubtarget> Subtargets, ProofLimits Limits);
  ~Prover();

  Finding prove(form::Rule Rule) const;

private:
  class Workspaces;

  llvm::ArrayRef<NamedSubtarget> Subtargets;
  ProofLimits Limits;
  std::unique_ptr<AnswerCache> Answers;
  std::unique_ptr<Workspaces> Idle;
};

} // namespace tessel::prove
