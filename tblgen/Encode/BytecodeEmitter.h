// Encodes decision trees as bytecode.
#pragma once

#include "DecisionTree.h"
#include "InstrEncoder.h"

namespace tessel::tblgen {

class BytecodeEmitter {
public:
  BytecodeEmitter(const RuleSet &Rules, const InstrModel &Instrs) : Rules(Rules), Instrs(Instrs) {}

  // Matchers go in order, and ahead of the rules.
  Label addPredicate(const Expr *Condition);
  void addMatcher(const Decisions &Tree);
  Label addRoot(const Decisions &Tree);

  CodeLayout Layout;
  unsigned NumSlots = bytecode::FirstFreeSlot;
  unsigned NumLocals = 0;

private:
  struct CompiledMatcher {
    Label Start;
    unsigned FrameSize;
  };
  struct Case {
    int64_t Value;
    Label To;
  };

  template <typename First> InstrEncoder startTest(First Kind, Label Fail) const {
    InstrEncoder Made(Slots);
    Made.putByte(Kind);
    Made.putJump(Fail);
    return Made;
  }

  static void putCases(Piece &Made, llvm::ArrayRef<Case> Cases);

  // Each gives the start of its code, which goes on at Fail if it finds no rule.
  Label emitDecisions(const Decisions &List, Label Fail);
  Label emitDecision(const Decision &Step, Label Fail);
  Label emitBinding(const Decision &Step, const Expr *Slot, Label Fail);
  Label emitTypeCheck(const Decision &Step, Label Fail);
  std::vector<Case> emitBranches(const Decision &Step, Label Fail);
  Label emitCheck(const Expr *Subject, Label IfTrue, Label IfFalse);
  Label emitRangeCheck(const Expr *Subject, Label IfTrue, Label IfFalse);
  Label emitSwitch(const Expr *Subject, llvm::ArrayRef<Case> Cases, Label Otherwise);
  Label emitMatch(const Rule &Matched);
  Label emitOffer(const Rule &Matched, Label Fail);

  const RuleSet &Rules;
  const InstrModel &Instrs;
  std::vector<CompiledMatcher> Matchers;
  /// Slots are handed out like a stack along the path from the tree's root.
  SlotMap Slots;
  unsigned NextSlot = 0;
  unsigned FrameSize = 0;
  bool InMatcher = false;
};

} // namespace tessel::tblgen
