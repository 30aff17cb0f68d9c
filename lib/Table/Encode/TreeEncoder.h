// Encodes decision trees as bytecode, for one hardware mode.
#pragma once

#include "DecisionTree.h"
#include "ValueEncoder.h"

#include <map>

namespace tessel::encode {

class TreeEncoder {
public:
  TreeEncoder(CodeLayout &Layout, const ModeFacts &Mode, SharedCode *Shared)
      : Layout(Layout), Values(Layout, Mode, Shared) {}

  /// Matchers go in order, and ahead of the rules.
  void addMatcher(const Decisions &Tree);
  Label addRoot(const Decisions &Tree);

private:
  struct Matcher {
    Label Start;
    unsigned FrameSize;
  };
  /// Where each value leads.
  using Cases = std::map<int64_t, Label>;
  /// Emits the first instruction of a decision, given where that goes if it fails.
  using Head = std::function<Label(Label)>;

  // Each goes on at Fail if it finds no rule.
  Label emitDecisions(const Decisions &List, Label Fail);
  Head emitBelow(const Decision &Step, Label Fail);
  Head emitBelowBinding(const Decision &Step, form::Expr Slot, Label Fail);
  Head emitBelowPair(const Decision &Step, Label Fail);
  Cases emitBranches(const Decision &Step, Label Fail);

  // For small bytecode; in SmallTrees.cpp.
  Label emitSmall(const Decisions &List, Label Fail);
  Label emitRun(form::Expr Subject, const Decision::Branch &Taken, Label Fail);
  Label shareRun(form::Expr Subject, const Decision::Branch &Taken, Label Fail,
                 llvm::SmallVectorImpl<Label> &Tests);

  /// Gives a binding the next free slots, and returns the first that it had before.
  unsigned allocate(form::Expr Slot);
  Label emitGet(form::Expr Slot, unsigned Filled, Label Next, Label Else);
  Label emitCheck(form::Expr Subject, Label IfTrue, Label IfFalse);
  Label emitSwitch(form::Expr Subject, const Cases &Outcomes, Label Else);
  /// Zero if the values do not suit an Is or a Find.
  template <bool Fills>
  Label emitProbe(unsigned Asked, bytecode::Asking<Fills> Fields, const Cases &Outcomes,
                  Label Else);

  CodeLayout &Layout;
  ValueEncoder Values;
  std::vector<Matcher> Matchers;
  /// What emitBranches has given for the decisions of this tree.
  llvm::DenseMap<const Decision *, Cases> LatestCases;
  /// Slots are handed out like a stack along the path from the tree's root.
  unsigned NextSlot = 0;
  unsigned FrameSize = 0;
};

} // namespace tessel::encode
