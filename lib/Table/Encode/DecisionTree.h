// Merges rules into a tree that behaves as if they were tried one by one, in order.
#pragma once

#include "ModeFacts.h"
#include "Table/Encoding.h"

namespace tessel::encode {

struct Decision;

/// Tried in order; a later one runs if the earlier ones find no rule.
using Decisions = std::vector<Decision>;

/// Either a rule that has matched, or a test with the decisions that follow each outcome.
struct Decision {
  struct Branch {
    /// As in a form::Test.
    llvm::SmallVector<int64_t, 2> Values;
    Decisions Next;
  };

  /// None if a rule has matched.
  form::Expr Subject;
  std::vector<Branch> Branches = {};
  uint32_t Matched = 0;
};

/// The slot that a decision on Subject fills, or none. Asking for the opcode of a definition finds
/// the definition too.
form::Expr getBindingOf(form::Expr Subject);
/// The probe that asks both, or null.
const bytecode::Pair *findPair(form::Expr A, form::Expr B);
/// The opcodes that the rule's root may have.
llvm::ArrayRef<int64_t> getRootOpcodes(form::Rule Rule);

class TreeBuilder {
public:
  explicit TreeBuilder(const TargetDescription &Target);

  /// Rules are the cases of a matcher, or rules for one opcode, in the order tried. Mode may be
  /// null. If the table is naive, each rule runs all its own tests.
  Decisions build(llvm::ArrayRef<uint32_t> Rules, const ModeFacts *Mode);
  /// Rules that accept overlapping sets of values are copied into each branch. If that has got out
  /// of hand, the trees are incomplete.
  bool hasGivenUp() const { return StepsLeft < 0; }

private:
  struct Candidate;
  struct Group;
  struct ExprFacts {
    form::Cost Price = form::Cost::Lookup;
    /// The slots that its arguments read directly.
    llvm::SmallVector<table::ExprId, 2> Reads;
  };

  bool isReady(const Candidate &Rule, const form::Test &Wanted) const;
  Group findGroup(llvm::ArrayRef<Candidate> Rules, const form::Test &Shared) const;
  Group chooseGroup(llvm::ArrayRef<Candidate> Rules, form::Expr Last) const;
  Decision branch(const Group &Chosen, llvm::ArrayRef<Candidate> Rules);
  /// Uses up Rules, which have just passed a test of Last.
  Decisions decide(llvm::MutableArrayRef<Candidate> Rules, form::Expr Last);

  const TargetDescription &Target;
  std::vector<ExprFacts> Facts;
  int64_t StepsLeft = int64_t{1} << 27;
};

} // namespace tessel::encode
