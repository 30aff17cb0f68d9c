// What must be shown for one match of a rule.
#pragma once

#include "Terms.h"

namespace tessel::prove {

/// The name of the variables that are immediates. Guards often leave them few values.
inline constexpr llvm::StringLiteral ImmediateName = "immediate";
/// Of a variable that says which case of a matcher is taken.
inline constexpr llvm::StringLiteral CaseName = "case";

/// Actual must be one of the values that Expected allows. A condition expects true.
struct Goal {
  /// What is wrong if it fails.
  std::string Fault;
  Term Expected;
  Term Actual;
  /// The bits that count, or None for all.
  Term Demanded = Term::None;
  bool IsCondition = false;
  unsigned NumElements = 1;
};

/// A guard that tells the rule more than the prover understands. Only a counterexample in which
/// Avoided holds is sure to be real.
struct Doubt {
  Term Avoided;
  std::string Reason;
};

struct Obligation {
  /// What the guards and the input's definedness say, one bit each.
  llvm::SmallVector<Term, 16> Premises;
  std::vector<Goal> Goals;
  /// What the output loads, in terms of what the input loads.
  llvm::DenseMap<Term, Term> SharedInputs;
  std::vector<Doubt> Doubts;
  /// What makes a counterexample easier to read.
  llvm::SmallVector<Term, 4> Preferences;
};

} // namespace tessel::prove
