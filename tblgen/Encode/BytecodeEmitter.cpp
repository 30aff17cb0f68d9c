#include "BytecodeEmitter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

static constexpr unsigned MaxSlots = 256;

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
    return emitMatch(*Step.Matched);
  if (const Label Fused = emitTypeCheck(Step, Fail))
    return Fused;
  const Label Otherwise = emitDecisions(Step.Otherwise, Fail);
  if (const Expr *Slot = getBindingOf(Step.Subject))
    return emitBinding(Step, Slot, Fail, Otherwise);
  if (Step.Branches.front().Values.empty())
    return emitCheck(Step.Subject, emitDecisions(Step.Branches.front().Next, Fail), Otherwise);
  return emitSwitch(Step.Subject, emitBranches(Step, Fail), Otherwise);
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

Label BytecodeEmitter::emitBinding(const Decision &Step, const Expr *Slot, Label Fail,
                                   Label Otherwise) {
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
    Made.putNear(Otherwise);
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
    Made.Next = TestsOpcode ? emitSwitch(Step.Subject, Cases, Otherwise)
                            : emitDecisions(Step.Branches.front().Next, Fail);
  }
  return Layout.add(std::move(Made));
}

/// The one byte that a decision on a shape or a bank accepts, if it does nothing with others.
static std::optional<uint8_t> getOnlyByte(const Decision &Step) {
  if (Step.Matched || !(Step.Subject->isAsk(Query::Shape) || Step.Subject->isAsk(Query::Bank)) ||
      !Step.Otherwise.empty() || Step.Branches.size() != 1)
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

Label BytecodeEmitter::emitCheck(const Expr *Subject, Label IfTrue, Label IfFalse) {
  if (Subject->K == Expr::Ask)
    return emitQuerySwitch(Subject, Case{0, IfFalse}, IfTrue);
  if (Subject->isOperator(ExprOp::Eq) && isIntWithin(Subject->Args.back(), 0, 0))
    return emitCheck(Subject->Args.front(), IfFalse, IfTrue);
  const bool IsSigned = Subject->isOperator(ExprOp::FitsSigned);
  const bool IsRange = (IsSigned || Subject->isOperator(ExprOp::FitsUnsigned)) &&
                       Subject->Args.front()->isAsk(Query::Value) &&
                       isIntWithin(Subject->Args.back(), 1, 63);
  const bool IsPredicate = Subject->K == Expr::Predicate;
  InstrEncoder Made = startTest(IsPredicate ? Code::CheckPredicate
                                : !IsRange  ? Code::Check
                                : IsSigned  ? Code::CheckSigned
                                            : Code::CheckUnsigned,
                                IfFalse);
  if (IsPredicate) {
    Made.put(static_cast<uint16_t>(Subject->Value));
  } else if (IsRange) {
    Made.putOperand(Subject->Args.front()->Args.front());
    Made.put(static_cast<uint8_t>(Subject->Args.back()->Value));
  } else {
    Made.putExpr(Subject);
  }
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

Label BytecodeEmitter::emitMatch(const Rule &Matched) {
  Reached.insert(&Matched);
  NumLocals = std::max(NumLocals, Matched.NumLocals);
  InstrEncoder Made(Slots);
  if (!InMatcher) {
    Made.put(Code::Commit);
    Made.put24(&Matched - Rules.Rules.data());
  }
  Made.putActions(Matched.Actions, Instrs);
  Made.put(!InMatcher                 ? Code::Done
           : Matched.Deferred.empty() ? Code::Accept
                                      : Code::AcceptAndDefer);
  if (!Matched.Deferred.empty()) {
    Made.putActions(Matched.Deferred, Instrs);
    Made.put(Code::Return);
  }
  return Layout.add(std::move(Made));
}

} // namespace tessel::tblgen
