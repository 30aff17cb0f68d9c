#include "TreeEncoder.h"

#include "ActionEncoder.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bitset>

using namespace llvm;

namespace tessel::encode {

using namespace bytecode;
using form::Expr;
using form::ExprKind;

/// The width that Subject asks an immediate to fit, or zero.
static unsigned getTestedWidth(Expr Subject) {
  const bool IsRange =
      (Subject.isOperator(ExprOp::FitsSigned) || Subject.isOperator(ExprOp::FitsUnsigned)) &&
      Subject.arg(0).isAsk(Query::Value) && Subject.arg(1).is(ExprKind::Int);
  return IsRange && isUInt<6>(Subject.arg(1).value()) ? Subject.arg(1).value() : 0;
}

/// The lowest value and the span, if Step finds a constant and goes on only for a range of them.
static std::optional<std::pair<int, int>> findTestedRange(const Decision &Step) {
  const Expr Slot = Step.Subject;
  const Decisions &List = Step.Branches.front().Next;
  if (!Slot.is(ExprKind::Constant) || List.size() != 1 || List.front().Branches.size() != 1)
    return std::nullopt;
  const Expr Subject = List.front().Subject;
  const ArrayRef<int64_t> Accepted = List.front().Branches.front().Values;
  const unsigned Width = Accepted.empty() ? getTestedWidth(Subject) : 0;
  const Expr Asked = Width ? Subject.arg(0) : Subject;
  if (!Asked.isAsk(Query::Value) || Asked.arg(0).arg(0) != Slot || Asked.arg(0).value() != 1)
    return std::nullopt;
  if (Width != 0 && Width <= 16)
    return {{Subject.isOperator(ExprOp::FitsSigned) ? minIntN(Width) : 0, maxUIntN(Width)}};
  if (Accepted.size() == 1 && isInt<16>(Accepted.front()))
    return {{Accepted.front(), 0}};
  return std::nullopt;
}

/// The probe that can stand for Step and the first decision on this branch, or null.
static const Pair *findPairOn(const Decision &Step, const Decision::Branch &Taken) {
  const auto AreSmall = [](const Decision::Branch &Each) {
    return !Each.Values.empty() && all_of(Each.Values, isUInt<16>);
  };
  return !Taken.Next.empty() && AreSmall(Taken) && all_of(Taken.Next.front().Branches, AreSmall)
             ? findPair(Step.Subject, Taken.Next.front().Subject)
             : nullptr;
}

static bool startsPair(const Decision &Step) {
  return any_of(Step.Branches,
                [&](const Decision::Branch &Each) { return findPairOn(Step, Each); });
}

/// Whether one probe settles Step and the decisions below it.
static bool isOnlyPair(const Decision &Step) {
  return all_of(Step.Branches, [&](const Decision::Branch &Each) {
    return Each.Next.size() == 1 && findPairOn(Step, Each);
  });
}

/// For each decision: whether it is sure to fail once all before it have failed their first tests.
static SmallVector<bool> findRuledOut(const Decisions &List) {
  static constexpr int64_t Holds = 1;
  SmallVector<bool> IsRuledOut;
  SmallDenseSet<std::pair<table::ExprId, int64_t>> Failed;
  for (const Decision &Step : List) {
    // A test that is fused with the next does not tell which of the two failed.
    const bool Tells = Step.Subject && !startsPair(Step) && !findTestedRange(Step);
    bool MayHold = !Step.Subject;
    for (const Decision::Branch &Each : Step.Branches) {
      for (const int64_t Value : Each.Values.empty() ? ArrayRef(Holds) : ArrayRef(Each.Values)) {
        const std::pair Outcome(2 * Step.Subject.id() + Each.Values.empty(), Value);
        MayHold |= Tells ? Failed.insert(Outcome).second : !Failed.contains(Outcome);
      }
    }
    IsRuledOut.push_back(!MayHold);
  }
  return IsRuledOut;
}

Label TreeEncoder::addRoot(const Decisions &Tree) {
  NextSlot = FrameSize = FirstFreeSlot;
  LatestCases.clear();
  return emitDecisions(Tree, CodeLayout::Reject);
}

void TreeEncoder::addMatcher(const Decisions &Tree) {
  const Label Start = addRoot(Tree);
  Matchers.push_back({Start, FrameSize});
}

/// Most instructions fail the first test of most decisions in a list. That way through it gets its
/// own copies of those tests, without the ones that are then sure to fail.
Label TreeEncoder::emitDecisions(const Decisions &List, Label Fail) {
  if (Values.Shared)
    return emitSmall(List, Fail);
  const bool IsNaive = Values.Mode.target().Options.front().Bytecode == table::Style::Naive;
  const SmallVector<bool> IsRuledOut = findRuledOut(List);
  Label AllFailed = Fail;
  for (size_t Index = List.size(); Index-- != 0;) {
    const Decision &Step = List[Index];
    if (!Step.Subject) {
      Fail = AllFailed = encodeMatch(Values, {Values.Mode.target(), Step.Matched}, Fail);
      continue;
    }
    const Head Emit = emitBelow(Step, Fail);
    if (IsNaive || !IsRuledOut[Index])
      AllFailed = Emit(AllFailed);
    if (Index != 0)
      Fail = Emit(Fail);
  }
  return AllFailed;
}

TreeEncoder::Cases TreeEncoder::emitBranches(const Decision &Step, Label Fail) {
  Cases Outcomes;
  for (const Decision::Branch &Branch : reverse(Step.Branches)) {
    const Label Start = emitDecisions(Branch.Next, Fail);
    for (const int64_t Value : Branch.Values)
      Outcomes[Value] = Start;
  }
  return LatestCases[&Step] = Outcomes;
}

TreeEncoder::Head TreeEncoder::emitBelow(const Decision &Step, Label Fail) {
  if (const Expr Slot = getBindingOf(Step.Subject))
    return emitBelowBinding(Step, Slot, Fail);
  if (Step.Branches.front().Values.empty())
    return [&, Next = emitDecisions(Step.Branches.front().Next, Fail)](Label Else) {
      return emitCheck(Step.Subject, Next, Else);
    };
  if (startsPair(Step) && (!Values.Shared || isOnlyPair(Step)))
    return emitBelowPair(Step, Fail);
  return [&, Outcomes = emitBranches(Step, Fail)](Label Else) {
    return emitSwitch(Step.Subject, Outcomes, Else);
  };
}

/// One probe takes the outcomes that two tests in a row would accept. The tests themselves follow
/// only for branches that have more to try.
TreeEncoder::Head TreeEncoder::emitBelowPair(const Decision &Step, Label Fail) {
  const Pair *Probe = nullptr;
  Cases Joint, Apart;
  // For the branches that the probe settles, in case it cannot be encoded.
  std::vector<std::pair<const Decision::Branch *, Cases>> Settled;
  for (const Decision::Branch &Each : reverse(Step.Branches)) {
    const Pair *Own = findPairOn(Step, Each);
    if (Own && Each.Next.size() == 1) {
      Settled.emplace_back(&Each, emitBranches(Each.Next.front(), Fail));
    } else {
      const Label Start = emitDecisions(Each.Next, Fail);
      for (const int64_t Value : Each.Values)
        Apart[Value] = Start;
    }
    if (!Own)
      continue;
    Probe = Own;
    for (const auto &[Second, To] : LatestCases[&Each.Next.front()])
      for (const int64_t First : Each.Values)
        if (const auto [Low, High] =
                Step.Subject.isAsk(Own->Low) ? std::pair(First, Second) : std::pair(Second, First);
            Low >> Own->LowBits == 0)
          Joint[Low | High << Own->LowBits] = To;
  }
  return [=, this, &Step](Label Else) {
    const Label Slow = Apart.empty() ? Else : emitSwitch(Step.Subject, Apart, Else);
    if (const Label Start =
            emitProbe<false>(Probe->Both, {{}, Values.getRef(Step.Subject.arg(0))}, Joint, Slow))
      return Start;
    Cases All = Apart;
    for (const auto &[Each, Outcomes] : Settled)
      for (const int64_t Value : Each->Values)
        All[Value] = emitSwitch(Each->Next.front().Subject, Outcomes, Else);
    return emitSwitch(Step.Subject, All, Else);
  };
}

unsigned TreeEncoder::allocate(Expr Slot) {
  const unsigned Outer = std::exchange(Values.Slots[Slot.id()], NextSlot);
  NextSlot += Slot.is(ExprKind::Matcher)       ? Matchers[Slot.value()].FrameSize
              : Slot.is(ExprKind::MatcherHook) ? FirstFreeSlot
                                               : 1;
  FrameSize = std::max(FrameSize, NextSlot);
  if (FrameSize > MaxSlots)
    Layout.Fault = "a rule needs more than 256 slots for its instructions and matchers";
  return Outer;
}

TreeEncoder::Head TreeEncoder::emitBelowBinding(const Decision &Step, Expr Slot, Label Fail) {
  const unsigned Filled = NextSlot;
  const SaveAndRestore Released(NextSlot);
  const Get Fields = {{{}, Values.getRef(Slot.arg(0))}, static_cast<uint8_t>(Filled)};
  const unsigned Outer = allocate(Slot);
  Head Emit;
  if (Slot != Step.Subject) {
    Emit = [=, this, &Step, Outcomes = emitBranches(Step, Fail)](Label Else) {
      if (const Label Start = emitProbe<true>(
              Slot.is(ExprKind::Def) ? DefProbe : DefThroughCopiesProbe, Fields, Outcomes, Else))
        return Start;
      Values.Slots[Slot.id()] = Filled;
      const Label Next = emitSwitch(Step.Subject, Outcomes, Else);
      Values.Slots[Slot.id()] = Outer;
      return emitGet(Slot, Filled, Next, Else);
    };
  } else if (const auto Range = findTestedRange(Step)) {
    const Decision &Below = Step.Branches.front().Next.front();
    Emit = [=, this, Next = emitDecisions(Below.Branches.front().Next, Fail)](Label Else) {
      Piece Made = {.Next = Next};
      Made.putTest(
          Code::GetConstantIn, Else,
          GetConstantIn{Fields, I16(static_cast<int16_t>(Range->first)), U16(Range->second)});
      return Layout.add(Made);
    };
  } else {
    Emit = [=, this, Next = emitDecisions(Step.Branches.front().Next, Fail)](Label Else) {
      return emitGet(Slot, Filled, Next, Else);
    };
  }
  Values.Slots[Slot.id()] = Outer;
  return Emit;
}

Label TreeEncoder::emitGet(Expr Slot, unsigned Filled, Label Next, Label Else) {
  const Get Fields = {{{}, Values.getRef(Slot.arg(0))}, static_cast<uint8_t>(Filled)};
  const uint8_t Owner = Values.getOwner(Slot.arg(0).arg(0));
  Piece Made = {.Next = Next};
  if (Slot.is(ExprKind::Matcher))
    Made.putTest(Code::CallMatcher, Else, Call{Fields, Owner, Matchers[Slot.value()].Start});
  else if (Slot.is(ExprKind::MatcherHook))
    Made.putTest(Code::CallMatcherHook, Else,
                 Call{Fields, Owner, static_cast<uint32_t>(Slot.value())});
  else
    Made.putTest(Code::GetDef + (to_underlying(Slot.kind()) - to_underlying(ExprKind::Def)), Else,
                 Fields);
  return Layout.add(Made);
}

/// Logic becomes jumps, and what it joins the quickest instruction that can test it.
Label TreeEncoder::emitCheck(Expr Subject, Label IfTrue, Label IfFalse) {
  if (const std::optional<int64_t> Constant = Values.Mode.fold(Subject))
    return *Constant ? IfTrue : IfFalse;
  if (Subject.isOperator(ExprOp::AndThen))
    return emitCheck(Subject.arg(0), emitCheck(Subject.arg(1), IfTrue, IfFalse), IfFalse);
  if (Subject.isOperator(ExprOp::OrElse))
    return emitCheck(Subject.arg(0), IfTrue, emitCheck(Subject.arg(1), IfTrue, IfFalse));
  if (Subject.isOperator(ExprOp::IfElse)) {
    const Label Else = emitCheck(Subject.arg(2), IfTrue, IfFalse);
    return emitCheck(Subject.arg(0), emitCheck(Subject.arg(1), IfTrue, IfFalse), Else);
  }
  if (const bool IsEq = Subject.isOperator(ExprOp::Eq);
      (IsEq || Subject.isOperator(ExprOp::Ne)) && Subject.arg(1).is(ExprKind::Int))
    return emitSwitch(Subject.arg(0), {{Subject.arg(1).value(), IsEq ? IfTrue : IfFalse}},
                      IsEq ? IfFalse : IfTrue);
  if (Subject.is(ExprKind::Ask) && isYesOrNo(Subject.query()))
    return emitSwitch(Subject, {{1, IfTrue}}, IfFalse);
  Piece Made = {.Next = IfTrue};
  if (const unsigned Width = getTestedWidth(Subject)) {
    Made.putTest(
        Subject.isOperator(ExprOp::FitsSigned) ? Code::CheckSigned : Code::CheckUnsigned, IfFalse,
        CheckWidth{{{}, Values.getRef(Subject.arg(0).arg(0))}, static_cast<uint8_t>(Width)});
  } else if (Subject.is(ExprKind::Predicate)) {
    Made.putTest(Code::CheckPredicate, IfFalse, CheckPredicate{{}, U16(Subject.value())});
  } else {
    Made.putTest(Code::Check, IfFalse, Test{});
    Values.putExpr(Made, Subject);
  }
  return Layout.add(Made);
}

/// The factor and the size with which no two values collide, if a short search finds them.
static std::optional<std::pair<unsigned, unsigned>> findPerfectHash(ArrayRef<int64_t> Values,
                                                                    unsigned MostSize) {
  constexpr unsigned NumTries = 48;
  constexpr unsigned Scatter = 40503;
  for (unsigned Size = Values.size(); Size <= MostSize && isUInt<8>(Size); Size += 1 + Size / 8) {
    // The first factor suits consecutive values.
    unsigned Factor = divideCeil(1U << 16, Size);
    for (unsigned Try = 0; Try != NumTries; ++Try, Factor = (Factor + Scatter) % (1U << 16)) {
      std::bitset<256> IsTaken;
      for (const int64_t Value : Values)
        IsTaken.set(hashCase(Value, Factor, Size));
      if (IsTaken.count() == Values.size())
        return {{Factor, Size}};
    }
  }
  return std::nullopt;
}

template <bool Fills>
Label TreeEncoder::emitProbe(unsigned Asked, Asking<Fills> Fields, const Cases &Outcomes,
                             Label Else) {
  const SmallVector<int64_t> Keys(make_first_range(Outcomes));
  if (Keys.empty() || !all_of(Keys, isInt<16>))
    return 0;
  Piece Made;
  if (Keys.size() == 1) {
    Made.putTest(Code::Is + Asked, Else,
                 Is<Fills>{Fields, I16(static_cast<int16_t>(Keys.front()))});
    Made.Next = Outcomes.begin()->second;
    return Layout.add(Made);
  }
  const auto Hash = findPerfectHash(Keys, Values.Shared ? Keys.size() + 2 : 4 * Keys.size());
  if (!Hash && !Values.Shared)
    return 0;
  if (!Hash) {
    const auto Middle = std::next(Outcomes.begin(), std::ssize(Keys) / 2);
    return emitProbe<Fills>(Asked, Fields, {Outcomes.begin(), Middle},
                            emitProbe<Fills>(Asked, Fields, {Middle, Outcomes.end()}, Else));
  }
  const auto [Factor, Size] = *Hash;
  Made.putTest(Code::Find + Asked, Else,
               Find<Fills>{Fields, U16(Factor), static_cast<uint8_t>(Size)});
  SmallVector<std::pair<int64_t, Label>> Table(Size, {0, Else});
  for (const auto &Case : Outcomes)
    Table[hashCase(Case.first, Factor, Size)] = Case;
  for (const auto &[Value, To] : Table) {
    Made.put(I16(static_cast<int16_t>(Value)));
    Made.putJump(To);
  }
  return Layout.add(Made);
}

Label TreeEncoder::emitSwitch(Expr Subject, const Cases &Outcomes, Label Else) {
  if (Subject.is(ExprKind::Ask))
    if (const Label Start =
            emitProbe<false>(Subject.value(), {{}, Values.getRef(Subject.arg(0))}, Outcomes, Else))
      return Start;
  if (Outcomes.size() == 1 && Outcomes.begin()->first == 0)
    return emitCheck(Subject, Else, Outcomes.begin()->second);
  Piece Made;
  Made.put(Switch{{Code::Switch}, Else, static_cast<uint32_t>(Outcomes.size())});
  Values.putExpr(Made, Subject);
  for (const auto &[Value, To] : Outcomes)
    Made.put(SwitchCase{I64(Value), To});
  return Layout.add(Made);
}

} // namespace tessel::encode
