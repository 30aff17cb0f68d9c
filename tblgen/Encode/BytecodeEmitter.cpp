#include "BytecodeEmitter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

static constexpr unsigned MaxFrameSize = 256;

Label BytecodeEmitter::addPredicate(const Expr *Condition) {
  InstrEncoder Made(Slots);
  // In front of the expression, so that it is not shared with an instruction of the same bytes.
  Made.put(Code::Reject);
  Made.putExpr(Condition);
  return Layout.add(std::move(Made)) - 1;
}

Label BytecodeEmitter::addRoot(const Decisions &Tree) {
  NextSlot = FrameSize = FirstFreeSlot;
  const Label Start = emitDecisions(Tree, Layout.getReject());
  NumSlots = std::max(NumSlots, FrameSize);
  return Start;
}

void BytecodeEmitter::addMatcher(const Decisions &Tree) {
  const SaveAndRestore Mode(InMatcher, true);
  Piece Head;
  Head.Next = addRoot(Tree);
  Head.put(Code::Matcher);
  Head.put(static_cast<uint8_t>(FrameSize - 1));
  Head.put(static_cast<uint8_t>(Rules.Matchers[Matchers.size()].Results.size()));
  Matchers.push_back({Layout.add(std::move(Head)), FrameSize});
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
  if (FrameSize > MaxFrameSize)
    fail("a rule needs more than " + Twine(MaxFrameSize) +
         " slots for its instructions and matchers");
  const scope_exit Unbind([&, Outer = Slots.lookup(Slot)] { Slots[Slot] = Outer; });
  Slots[Slot] = Filled;

  const bool TestsOpcode = Slot != Step.Subject;
  const bool Follows = Slot->K == Expr::DefThroughCopies;
  const std::vector<Case> Cases = TestsOpcode ? emitBranches(Step, Fail) : std::vector<Case>();
  const bool Switches = TestsOpcode && Cases.size() <= CodeLayout::MaxJumps;
  const Code Kind = Switches  ? (Follows ? Code::SwitchDefThroughCopies : Code::SwitchDef)
                    : Follows ? Code::GetDefThroughCopies
                    : Slot->K == Expr::Def      ? Code::GetDef
                    : Slot->K == Expr::Constant ? Code::GetConstant
                    : Slot->K == Expr::Source   ? Code::GetSource
                    : Slot->K == Expr::Matcher  ? Code::CallMatcher
                                                : Code::CallMatcherHook;
  InstrEncoder Made(Slots);
  Made.put(Kind);
  if (Kind != Code::GetSource)
    Made.putNear(Fail);
  Made.putSlot(Slot);
  Made.putOperand(Slot->Args.front());
  if (Kind == Code::CallMatcher)
    Made.putFar(Matchers[Slot->Value].Start);
  else if (Kind == Code::CallMatcherHook)
    Made.put(static_cast<uint16_t>(Slot->Value));
  if (Switches) {
    Made.put(static_cast<uint16_t>(Cases.size()));
    for (const Case &Each : Cases) {
      Made.put(static_cast<Opcode>(Each.Value));
      Made.putNear(Each.To);
    }
  } else {
    Made.Next = TestsOpcode ? emitSwitch(Step.Subject, Cases, Fail)
                            : emitDecisions(Step.Branches.front().Next, Fail);
  }
  return Layout.add(std::move(Made));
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
  Made.put(Step.Subject->isAsk(Query::Shape) ? std::array{*First, *Second}
                                             : std::array{*Second, *First});
  Made.Next = emitDecisions(After.Branches.front().Next, Fail);
  return Layout.add(std::move(Made));
}

static bool isIntWithin(const Expr *Value, int64_t Least, int64_t Most) {
  return Value->K == Expr::Int && Value->Value >= Least && Value->Value <= Most;
}

Label BytecodeEmitter::emitQueryCheck(Code Family, const Expr *Asked, int64_t Value, Label IfTrue,
                                      Label IfFalse) {
  InstrEncoder Made = startTest(encode(Family, static_cast<Query>(Asked->Value)), IfFalse);
  Made.putOperand(Asked->Args.front());
  Made.put(static_cast<int32_t>(Value));
  Made.Next = IfTrue;
  return Layout.add(std::move(Made));
}

/// Zero unless the operator takes a query and a constant, and has an instruction for that.
Label BytecodeEmitter::emitComparison(const Expr *Subject, Label IfTrue, Label IfFalse) {
  constexpr int64_t Largest = std::numeric_limits<int32_t>::max() - 1;
  const Expr *Left = Subject->Args.front();
  const Expr *Right = Subject->Args.back();
  const bool OrEqual = Subject->isOperator(ExprOp::SLe);
  const bool Orders = OrEqual || Subject->isOperator(ExprOp::SLt);
  if (Orders && Right->K == Expr::Ask && isIntWithin(Left, -Largest, Largest))
    return emitQueryCheck(Code::IsBelow, Right, Left->Value + !OrEqual, IfFalse, IfTrue);
  if (Left->K != Expr::Ask || !isIntWithin(Right, -Largest, Largest))
    return 0;
  if (Orders)
    return emitQueryCheck(Code::IsBelow, Left, Right->Value + OrEqual, IfTrue, IfFalse);
  if (Subject->isOperator(ExprOp::And))
    return emitQueryCheck(Code::HasAnyOf, Left, Right->Value, IfTrue, IfFalse);
  if (Subject->isOperator(ExprOp::ZeroExtend) && isIntWithin(Right, 1, 31))
    return emitQueryCheck(Code::HasAnyOf, Left, maskTrailingOnes<uint32_t>(Right->Value), IfTrue,
                          IfFalse);
  const bool IsSigned = Subject->isOperator(ExprOp::FitsSigned);
  if (!(IsSigned || Subject->isOperator(ExprOp::FitsUnsigned)) || !Left->isAsk(Query::Value) ||
      !isIntWithin(Right, 1, 63))
    return 0;
  InstrEncoder Made = startTest(IsSigned ? Code::CheckSigned : Code::CheckUnsigned, IfFalse);
  Made.putOperand(Left->Args.front());
  Made.put(static_cast<uint8_t>(Right->Value));
  Made.Next = IfTrue;
  return Layout.add(std::move(Made));
}

/// Logic becomes jumps, and what it joins the cheapest instruction that can test it.
Label BytecodeEmitter::emitCheck(const Expr *Subject, Label IfTrue, Label IfFalse) {
  const ArrayRef<const Expr *> Args = Subject->Args;
  if (Subject->K == Expr::Int)
    return Subject->Value ? IfTrue : IfFalse;
  if (Subject->K == Expr::Ask)
    return emitQuerySwitch(Subject, Case{0, IfFalse}, IfTrue);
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
  if (Subject->K == Expr::Operator)
    if (const Label Start = emitComparison(Subject, IfTrue, IfFalse))
      return Start;
  const Code Kind = Subject->K == Expr::Predicate ? Code::CheckPredicate
                    : Subject->K == Expr::Feature ? Code::CheckFeature
                                                  : Code::Check;
  InstrEncoder Made = startTest(Kind, IfFalse);
  Kind == Code::Check ? Made.putExpr(Subject) : Made.put(static_cast<uint16_t>(Subject->Value));
  Made.Next = IfTrue;
  return Layout.add(std::move(Made));
}

Label BytecodeEmitter::emitSwitch(const Expr *Subject, ArrayRef<Case> Cases, Label Otherwise) {
  for (; Cases.size() > CodeLayout::MaxJumps; Cases = Cases.drop_back(CodeLayout::MaxJumps))
    Otherwise = emitSwitch(Subject, Cases.take_back(CodeLayout::MaxJumps), Otherwise);
  if (Subject->K == Expr::Ask && isInt<32>(Cases.front().Value) && isInt<32>(Cases.back().Value))
    return emitQuerySwitch(Subject, Cases, Otherwise);
  if (Cases.size() == 1 && Cases.front().Value == 0)
    return emitCheck(Subject, Otherwise, Cases.front().To);
  InstrEncoder Made = startTest(Code::Switch, Otherwise);
  Made.putExpr(Subject);
  Made.put(static_cast<uint16_t>(Cases.size()));
  for (const Case &Each : Cases) {
    Made.put(Each.Value);
    Made.putNear(Each.To);
  }
  return Layout.add(std::move(Made));
}

Label BytecodeEmitter::emitQuerySwitch(const Expr *Asked, ArrayRef<Case> Cases, Label Otherwise) {
  const int64_t Low = Cases.front().Value;
  const size_t Range = Cases.back().Value - Low + 1;
  const bool IsDense =
      isInt<16>(Low) && Range <= std::min(4 * Cases.size() + 4, CodeLayout::MaxJumps);
  const Code Family = !IsDense ? Code::Find : Range == 1 ? Code::Is : Code::Index;
  InstrEncoder Made = startTest(encode(Family, static_cast<Query>(Asked->Value)), Otherwise);
  Made.putOperand(Asked->Args.front());
  if (IsDense)
    Made.put(static_cast<int16_t>(Low));
  if (Family == Code::Is) {
    Made.Next = Cases.front().To;
    return Layout.add(std::move(Made));
  }
  Made.put(static_cast<uint16_t>(IsDense ? Range : Cases.size()));
  int64_t Next = Low;
  for (const Case &Each : Cases) {
    if (!IsDense)
      Made.put(static_cast<int32_t>(Each.Value));
    while (IsDense && Next++ != Each.Value)
      Made.putNear(Otherwise);
    Made.putNear(Each.To);
  }
  return Layout.add(std::move(Made));
}

/// Only the actions that fill locals are encoded. The combiner must try the others out before it
/// commits to them, and reads them from the normal form.
Label BytecodeEmitter::emitOffer(const Rule &Matched, Label Fail) {
  const ArrayRef<Action> Inputs = ArrayRef(Matched.Actions).take_while([](const Action &Each) {
    return Each.Kind < Op::NewValue;
  });
  NumLocals = std::max<unsigned>(NumLocals, Inputs.size());
  InstrEncoder Offered = startTest(Code::Offer, Fail);
  Offered.put24(&Matched - Rules.Rules.data());
  Offered.put(static_cast<uint8_t>(Inputs.size()));
  InstrEncoder Made(Slots);
  Made.putActions(Inputs, Instrs);
  Made.Next = Layout.add(std::move(Offered));
  return Inputs.empty() ? Made.Next : Layout.add(std::move(Made));
}

Label BytecodeEmitter::emitMatch(const Rule &Matched) {
  NumLocals = std::max(NumLocals, Matched.NumLocals);
  InstrEncoder Made(Slots);
  if (!InMatcher) {
    Made.put(Code::Commit);
    Made.put24(&Matched - Rules.Rules.data());
    Made.putRewrite(Matched, Instrs);
    return Layout.add(std::move(Made));
  }
  Made.putActions(Matched.Actions, Instrs);
  Made.put(Matched.Deferred.empty() ? Code::Accept : Code::AcceptAndDefer);
  if (!Matched.Deferred.empty()) {
    Made.putActions(Matched.Deferred, Instrs);
    Made.put(Code::Return);
  }
  return Layout.add(std::move(Made));
}

} // namespace tessel::tblgen
