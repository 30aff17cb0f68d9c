// Merges rules into a tree that behaves as if they were tried one by one, in order.
#pragma once

#include "Rule/Rule.h"

namespace tessel::tblgen {

struct Decision;

/// Tried in order; a later one runs if the earlier ones find no rule.
using Decisions = std::vector<Decision>;

/// Either a rule that has matched, or a test with the decisions that follow each outcome.
struct Decision {
  struct Branch {
    /// As in a Test.
    llvm::SmallVector<int64_t, 2> Values;
    Decisions Next;
  };

  const Rule *Matched = nullptr;
  const Expr *Subject = nullptr;
  std::vector<Branch> Branches = {};
};

/// The slot that a decision on Subject fills, or null. Asking for the opcode of a definition finds
/// the definition too.
const Expr *getBindingOf(const Expr *Subject);

/// Rules are in the order tried. Known, if not null, is a subject that they have all passed.
/// Without Optimize, each rule runs all its own tests: the naive matcher.
Decisions buildDecisionTree(llvm::ArrayRef<const Rule *> Rules, const Expr *Known, bool Optimize);

} // namespace tessel::tblgen
