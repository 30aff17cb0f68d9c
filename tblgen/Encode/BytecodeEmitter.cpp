#include "BytecodeEmitter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

Label BytecodeEmitter::addPredicate(const Expr *Condition) {
  InstrEncoder Made(Slots);
  // In front of the expression, so that it is not shared with an instruction of the same bytes.
  Made.putByte(Code::Reject);
  Made.putExpr(Condition);
  return Layout.add(Made) - 1;
}

Label BytecodeEmitter::addRoot(const Decisions &Tree) {
  NextSlot = FrameSize = FirstFreeSlot;
  const Label Start = emitDecisions(Tree, CodeLayout::Reject);
  NumSlots = std::max(NumSlots, FrameSize);
  return Start;
}

void BytecodeEmitter::addMatcher(const Decisions &Tree) {
  const SaveAndRestore Mode(InMatcher, true);
  Piece Head;
  Head.Next = addRoot(Tree);
  Head.putByte(Code::Matcher);
  Head.putNumber(FrameSize - 1);
  Head.putNumber(Rules.Matchers[Matchers.size()].Results.size());
  Matchers.push_back({Layout.add(Head), FrameSize});
}

Label BytecodeEmitter::emitDecisions(const Decisions &List, Label Fail) {
  for (const Decision &Step : reverse(List))
    Fail = emitDecision(Step, Fail);
  return Fail;
}

Label BytecodeEmitter::emitDecision(const Decision &Step, Label Fail) {
  if (Step.Matched)
    return Step.Matched->Combines ? emitOffer(*Step.Matched, Fail) : emitMatch(*Step.Matched);
  if (const Label Fused = emitTypeCheck(Step, Fail))
    return Fused;
  if (const Expr *Slot = getBindingOf(Step.Subject))
    return emitBinding(Step, Slot, Fail);
  if (Step.Branches.front().Values.empty())
    return emitCheck(Step.Subject, emitDecisions(Step.Branches.front().Next, Fail), Fail);
  return emitSwitch(Step.Subject, emitBranches(Step, Fail), Fail);
}

std::vector<BytecodeEmitter::Case> BytecodeEmitter::emitBranches(const Decision &Step, Label Fail) {
  std::vector<Case> Cases;
  for (const Decision::Branch &Branch : reverse(Step.Branches)) {
    const Label Start = emitDecisions(Branch.Next, Fail);
    for (const int64_t Value : Branch.Values)
      Cases.push_back({Value, Start});
  }
  std::ranges::sort(Cases, {}, &Case::Value);
  return Cases;
}

Label BytecodeEmitter::emitBinding(const Decision &Step, const Expr *Slot, Label Fail) {
  const unsigned Filled = NextSlot;
  const SaveAndRestore Released(NextSlot);
  NextSlot += Slot->K == Expr::Matcher       ? Matchers[Slot->Value].FrameSize
              : Slot->K == Expr::MatcherHook ? FirstFreeSlot
                                             : 1;
  FrameSize = std::max(FrameSize, NextSlot);
  if (FrameSize > MaxSlots)
    fail("a rule needs more than " + Twine(MaxSlots) + " slots for its instructions and matchers");
  const scope_exit Unbind([&, Outer = Slots.lookup(Slot)] { Slots[Slot] = Outer; });
  Slots[Slot] = Filled;

  const bool TestsOpcode = Slot != Step.Subject;
  const bool Follows = Slot->K == Expr::DefThroughCopies;
  const Code Kind = TestsOpcode ? (Follows ? Code::SwitchDefThroughCopies : Code::SwitchDef)
                    : Follows   ? Code::GetDefThroughCopies
                    : Slot->K == Expr::Def      ? Code::GetDef
                    : Slot->K == Expr::Constant ? Code::GetConstant
                    : Slot->K == Expr::Source   ? Code::GetSource
                    : Slot->K == Expr::Matcher  ? Code::CallMatcher
                                                : Code::CallMatcherHook;
  InstrEncoder Made(Slots);
  Made.putByte(Kind);
  if (Kind != Code::GetSource)
    Made.putJump(Fail);
  Made.putSlot(Slot);
  Made.putOperand(Slot->Args.front());
  if (Kind == Code::CallMatcher)
    Made.putJump(Matchers[Slot->Value].Start);
  else if (Kind == Code::CallMatcherHook)
    Made.putNumber(Slot->Value);
  if (TestsOpcode)
    putCases(Made, emitBranches(Step, Fail));
  else
    Made.Next = emitDecisions(Step.Branches.front().Next, Fail);
  return Layout.add(Made);
}

void BytecodeEmitter::putCases(Piece &Made, ArrayRef<Case> Cases) {
  Made.putNumber(Cases.size());
  for (const Case &Each : Cases) {
    Made.putSigned(Each.Value);
    Made.putJump(Each.To);
  }
}

/// The one byte that a decision on a shape or a bank accepts, if it does nothing with others.
static std::optional<uint8_t> getOnlyByte(const Decision &Step) {
  if (Step.Matched || !(Step.Subject->isAsk(Query::Shape) || Step.Subject->isAsk(Query::Bank)) ||
      Step.Branches.size() != 1)
    return std::nullopt;
  const ArrayRef<int64_t> Values = Step.Branches.front().Values;
  return Values.size() == 1 && Values.front() > 0 && isUInt<8>(Values.front())
             ? std::optional<uint8_t>(Values.front())
             : std::nullopt;
}

/// Zero unless Step and the decision after it test the shape and the bank of one operand.
Label BytecodeEmitter::emitTypeCheck(const Decision &Step, Label Fail) {
  const std::optional<uint8_t> First = getOnlyByte(Step);
  if (!First || Step.Branches.front().Next.size() != 1)
    return 0;
  const Decision &After = Step.Branches.front().Next.front();
  const std::optional<uint8_t> Second = getOnlyByte(After);
  if (!Second || After.Subject == Step.Subject || After.Subject->Args != Step.Subject->Args)
    return 0;
  InstrEncoder Made = startTest(Code::CheckType, Fail);
  Made.putOperand(Step.Subject->Args.front());
  const bool IsShapeFirst = Step.Subject->isAsk(Query::Shape);
  Made.putNumber(IsShapeFirst ? *First : *Second);
  Made.putNumber(IsShapeFirst ? *Second : *First);
  Made.Next = emitDecisions(After.Branches.front().Next, Fail);
  return Layout.add(Made);
}

/// Zero unless Subject asks whether an immediate fits a width.
Label BytecodeEmitter::emitRangeCheck(const Expr *Subject, Label IfTrue, Label IfFalse) {
  const bool IsSigned = Subject->isOperator(ExprOp::FitsSigned);
  if (!IsSigned && !Subject->isOperator(ExprOp::FitsUnsigned))
    return 0;
  const Expr *Width = Subject->Args.back();
  if (!Subject->Args.front()->isAsk(Query::Value) || Width->K != Expr::Int || Width->Value < 1 ||
      Width->Value > 63)
    return 0;
  InstrEncoder Made = startTest(IsSigned ? Code::CheckSigned : Code::CheckUnsigned, IfFalse);
  Made.putOperand(Subject->Args.front()->Args.front());
  Made.putNumber(Width->Value);
  Made.Next = IfTrue;
  return Layout.add(Made);
}

/// Logic becomes jumps, and what it joins the shortest instruction that can test it.
Label BytecodeEmitter::emitCheck(const Expr *Subject, Label IfTrue, Label IfFalse) {
  const ArrayRef<const Expr *> Args = Subject->Args;
  if (Subject->K == Expr::Int)
    return Subject->Value ? IfTrue : IfFalse;
  if (Subject->isOperator(ExprOp::AndThen))
    return emitCheck(Args[0], emitCheck(Args[1], IfTrue, IfFalse), IfFalse);
  if (Subject->isOperator(ExprOp::OrElse))
    return emitCheck(Args[0], IfTrue, emitCheck(Args[1], IfTrue, IfFalse));
  if (Subject->isOperator(ExprOp::IfElse)) {
    const Label Else = emitCheck(Args[2], IfTrue, IfFalse);
    return emitCheck(Args[0], emitCheck(Args[1], IfTrue, IfFalse), Else);
  }
  if (const bool IsEq = Subject->isOperator(ExprOp::Eq);
      (IsEq || Subject->isOperator(ExprOp::Ne)) && Args[1]->K == Expr::Int)
    return emitSwitch(Args[0], Case{Args[1]->Value, IsEq ? IfTrue : IfFalse},
                      IsEq ? IfFalse : IfTrue);
  if (const Label Start = emitRangeCheck(Subject, IfTrue, IfFalse))
    return Start;
  const bool IsPredicate = Subject->K == Expr::Predicate;
  InstrEncoder Made = startTest(IsPredicate ? Code::CheckPredicate : Code::Check, IfFalse);
  IsPredicate ? Made.putNumber(Subject->Value) : Made.putExpr(Subject);
  Made.Next = IfTrue;
  return Layout.add(Made);
}

Label BytecodeEmitter::emitSwitch(const Expr *Subject, ArrayRef<Case> Cases, Label Otherwise) {
  const bool Asks = Subject->K == Expr::Ask;
  if (!Asks && Cases.size() == 1 && Cases.front().Value == 0)
    return emitCheck(Subject, Otherwise, Cases.front().To);
  const Code Family = Cases.size() == 1 ? Code::Is : Code::Find;
  InstrEncoder Made = startTest(Asks ? encode(Family, static_cast<Query>(Subject->Value))
                                     : to_underlying(Code::Switch),
                                Otherwise);
  Asks ? Made.putOperand(Subject->Args.front()) : Made.putExpr(Subject);
  if (Asks && Family == Code::Is) {
    Made.putSigned(Cases.front().Value);
    Made.Next = Cases.front().To;
  } else {
    putCases(Made, Cases);
  }
  return Layout.add(Made);
}

/// Only the actions that fill locals are encoded. The combiner must try the others out before it
/// commits to them, and reads them from the normal form.
Label BytecodeEmitter::emitOffer(const Rule &Matched, Label Fail) {
  const ArrayRef<Action> Inputs = ArrayRef(Matched.Actions).take_while([](const Action &Each) {
    return Each.Kind < Op::NewValue;
  });
  NumLocals = std::max<unsigned>(NumLocals, Inputs.size());
  InstrEncoder Offered = startTest(Code::Offer, Fail);
  Offered.putNumber(&Matched - Rules.Rules.data());
  Offered.putNumber(Inputs.size());
  InstrEncoder Made(Slots);
  Made.putActions(Inputs, Instrs);
  Made.Next = Layout.add(Offered);
  return Inputs.empty() ? Made.Next : Layout.add(Made);
}

Label BytecodeEmitter::emitMatch(const Rule &Matched) {
  NumLocals = std::max(NumLocals, Matched.NumLocals);
  InstrEncoder Made(Slots);
  if (!InMatcher) {
    Piece Commit;
    Commit.putByte(Code::Commit);
    Commit.putNumber(&Matched - Rules.Rules.data());
    Commit.putNumber(Made.putRewrite(Matched.Actions, Instrs));
    Commit.putJump(Layout.add(Made));
    return Layout.add(Commit);
  }
  Made.putActions(Matched.Actions, Instrs);
  Made.putByte(Matched.Deferred.empty() ? Code::Accept : Code::AcceptAndDefer);
  if (!Matched.Deferred.empty()) {
    Made.putActions(Matched.Deferred, Instrs);
    Made.putByte(Code::Return);
  }
  return Layout.add(Made);
}

} // namespace tessel::tblgen
