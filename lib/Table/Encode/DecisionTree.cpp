// The first rule that is left picks a test, and later rules that test the same subject join it, if
// they pass only rules that no input matches along with them. If the branch finds nothing, matching
// goes on with the rules that did not join. So the tree grows linearly, at the price of tests that
// it repeats.
#include "DecisionTree.h"

#include <map>

using namespace llvm;

namespace tessel::encode {

using bytecode::Query;
using form::Expr;
using form::ExprKind;

/// A rule, and the tests that the path so far has not run.
struct TreeBuilder::Candidate {
  const form::Test *find(Expr Subject) const {
    const auto *Found =
        find_if(Left, [&](const form::Test *Each) { return Each->Subject == Subject; });
    return Found == Left.end() ? nullptr : *Found;
  }
  bool excludes(const Candidate &Other) const;

  uint32_t Rule;
  bool HasJoined = false;
  SmallVector<const form::Test *, 8> Left;
};

/// The rules that share one test.
struct TreeBuilder::Group {
  const form::Test *Shared = nullptr;
  SmallVector<uint32_t> Places;
};

/// Bounds the search for rules that can join, which keeps building linear.
static constexpr size_t MaxPassed = 48;
static constexpr unsigned Unrestricted = 5;

Expr getBindingOf(Expr Subject) {
  if (Subject.isBinding())
    return Subject;
  return Subject.isAsk(Query::Opcode) &&
                 (Subject.arg(0).is(ExprKind::Def) || Subject.arg(0).is(ExprKind::DefThroughCopies))
             ? Subject.arg(0)
             : Expr();
}

const bytecode::Pair *findPair(Expr A, Expr B) {
  for (const bytecode::Pair *Each : {&bytecode::KindPair, &bytecode::AccessPair})
    if (A && B &&
        (A.isAsk(Each->Low) ? B.isAsk(Each->High) : A.isAsk(Each->High) && B.isAsk(Each->Low)) &&
        A.arg(0) == B.arg(0))
      return Each;
  return nullptr;
}

static bool asksRootOpcode(const form::Test &Each) {
  return Each.Subject.isAsk(Query::Opcode) && Each.Subject.arg(0).is(ExprKind::Subject);
}

ArrayRef<int64_t> getRootOpcodes(form::Rule Rule) {
  for (const form::Test Each : Rule.tests())
    if (asksRootOpcode(Each))
      return Each.Values;
  return {};
}

TreeBuilder::TreeBuilder(const TargetDescription &Target)
    : Target(Target), Facts(Target.FormExprs.size()) {
  for (table::ExprId Id = 1; Id != Facts.size(); ++Id) {
    const Expr Value(Target, Id);
    ExprFacts &Own = Facts[Id];
    Own.Price = form::getOwnCost(Value.kind(), Value.value());
    for (const Expr Arg : Value.args()) {
      const table::ExprId ArgId = Arg.id();
      Own.Price = std::max(Own.Price, Facts[ArgId].Price);
      for (const table::ExprId Slot : Arg.isSlot() ? ArrayRef(ArgId) : ArrayRef(Facts[ArgId].Reads))
        if (!is_contained(Own.Reads, Slot))
          Own.Reads.push_back(Slot);
    }
  }
}

/// How early among the tests of Slot this one must run: an instruction must be found, then
/// identified, then counted, before its operands can be read.
static unsigned getStage(const form::Test &Each, table::ExprId Slot) {
  const Expr Subject = Each.Subject;
  if (Subject.id() == Slot)
    return 0;
  if (!Subject.is(ExprKind::Ask) || Subject.arg(0).id() != Slot)
    return Unrestricted;
  return Subject.isAsk(Query::Opcode)        ? 1
         : Subject.isAsk(Query::Intrinsic)   ? 2
         : Subject.isAsk(Query::NumDefs)     ? 3
         : Subject.isAsk(Query::NumOperands) ? 4
                                             : Unrestricted;
}

bool TreeBuilder::isReady(const Candidate &Rule, const form::Test &Wanted) const {
  // A rule's own order is safe, and C++ may assume all that comes before it.
  if (Rule.Left.front() == &Wanted || Facts[Wanted.Subject.id()].Price == form::Cost::Hook)
    return Rule.Left.front() == &Wanted;
  const Expr Filled = getBindingOf(Wanted.Subject);
  return all_of(Facts[(Filled ? Filled : Wanted.Subject).id()].Reads, [&](table::ExprId Slot) {
    const unsigned Stage = getStage(Wanted, Slot);
    return none_of(Rule.Left,
                   [&](const form::Test *Other) { return getStage(*Other, Slot) < Stage; });
  });
}

bool TreeBuilder::Candidate::excludes(const Candidate &Other) const {
  return any_of(Left, [&](const form::Test *Own) {
    const form::Test *Theirs = Other.find(Own->Subject);
    if (!Theirs || (Own->Values.empty() && Theirs->Values.empty()))
      return false;
    if (Own->Values.empty() || Theirs->Values.empty())
      return equal(Own->Values.empty() ? Theirs->Values : Own->Values, std::array{0});
    return none_of(Own->Values, [&](int64_t Value) { return is_contained(Theirs->Values, Value); });
  });
}

/// The rules that can share the first one's test.
TreeBuilder::Group TreeBuilder::findGroup(ArrayRef<Candidate> Rules,
                                          const form::Test &Shared) const {
  Group Found = {&Shared, {0}};
  SmallVector<size_t, MaxPassed> Passed;
  for (size_t Place = 1; Place != Rules.size() && Passed.size() != MaxPassed; ++Place) {
    const form::Test *Own = Rules[Place].find(Shared.Subject);
    if (Own && Own->Values.empty() == Shared.Values.empty() && isReady(Rules[Place], *Own) &&
        all_of(Passed, [&](size_t Other) { return Rules[Other].excludes(Rules[Place]); }))
      Found.Places.push_back(Place);
    else
      Passed.push_back(Place);
  }
  return Found;
}

/// Of the first rule's cheapest tests, the one that most rules share. One that can be encoded
/// together with the last wins a tie.
TreeBuilder::Group TreeBuilder::chooseGroup(ArrayRef<Candidate> Rules, Expr Last) const {
  const Candidate &First = Rules.front();
  if (Target.Options.front().Bytecode == table::Style::Naive)
    return {First.Left.front(), {0}};
  const form::Cost Least = Facts[First.Left.front()->Subject.id()].Price;
  Group Best;
  for (const form::Test *Each : First.Left) {
    const bool Fuses = findPair(Last, Each->Subject) != nullptr;
    if (Facts[Each->Subject.id()].Price > Least || (!Fuses && Best.Places.size() == Rules.size()) ||
        First.find(Each->Subject) != Each || !isReady(First, *Each))
      continue;
    if (Group Found = findGroup(Rules, *Each); Found.Places.size() + Fuses > Best.Places.size())
      Best = std::move(Found);
  }
  return Best;
}

Decision TreeBuilder::branch(const Group &Chosen, ArrayRef<Candidate> Rules) {
  static constexpr int64_t Holds = 1;
  Decision Made = {Chosen.Shared->Subject};
  std::map<int64_t, SmallVector<uint32_t>> ByValue;
  for (const uint32_t Place : Chosen.Places) {
    const ArrayRef<int64_t> Values = Rules[Place].find(Made.Subject)->Values;
    StepsLeft -= std::ssize(Values);
    for (const int64_t Value : Values.empty() ? ArrayRef(Holds) : Values)
      ByValue[Value].push_back(Place);
  }
  // Values that lead to the same rules share a branch.
  std::map<SmallVector<uint32_t>, size_t> BranchOf;
  for (const auto &[Value, Places] : ByValue) {
    const auto [Entry, IsNew] = BranchOf.try_emplace(Places, Made.Branches.size());
    if (IsNew)
      Made.Branches.emplace_back();
    if (!Chosen.Shared->Values.empty())
      Made.Branches[Entry->second].Values.push_back(Value);
  }
  for (const auto &[Places, Index] : BranchOf) {
    std::vector<Candidate> Accepting;
    for (const uint32_t Place : Places) {
      Candidate &Added = Accepting.emplace_back(Rules[Place]);
      erase(Added.Left, Added.find(Made.Subject));
      constexpr int64_t StepsToDecide = 16;
      StepsLeft -= StepsToDecide + std::ssize(Added.Left);
    }
    Made.Branches[Index].Next = decide(Accepting, Made.Subject);
  }
  return Made;
}

Decisions TreeBuilder::decide(MutableArrayRef<Candidate> Rules, Expr Last) {
  Decisions Made;
  for (MutableArrayRef<Candidate> Rest = Rules; !Rest.empty() && !hasGivenUp();) {
    if (Rest.front().Left.empty()) {
      Made.push_back({.Matched = Rest.front().Rule});
      if (!form::Rule(Target, Rest.consume_front().Rule).rewrites())
        break;
      continue;
    }
    const Group Chosen = chooseGroup(Rest, Last);
    Made.push_back(branch(Chosen, Rest));
    // The rules that were passed close ranks with those that were not looked at.
    for (const uint32_t Place : Chosen.Places)
      Rest[Place].HasJoined = true;
    const auto Seen = reverse(Rest.take_front(Chosen.Places.back() + 1));
    std::ignore = std::remove_if(Seen.begin(), Seen.end(), std::mem_fn(&Candidate::HasJoined));
    Rest = Rest.drop_front(Chosen.Places.size());
  }
  return Made;
}

Decisions TreeBuilder::build(ArrayRef<uint32_t> Rules, const ModeFacts *Mode) {
  std::vector<std::vector<form::Test>> Tests;
  std::vector<Candidate> Candidates;
  for (const uint32_t Index : Rules) {
    const form::Rule Rule(Target, Index);
    const std::vector<form::Test> &Own =
        Tests.emplace_back(Rule.tests().begin(), Rule.tests().end());
    Candidate Added = {Index};
    bool CanMatch = true;
    bool IsAtRoot = !Rule.isCase();
    for (const form::Test &Each : Own) {
      // The table of roots has settled this one.
      if (asksRootOpcode(Each) && std::exchange(IsAtRoot, false))
        continue;
      if (const std::optional<int64_t> Value = Mode ? Mode->fold(Each.Subject) : std::nullopt) {
        CanMatch &= Each.accepts(*Value);
        continue;
      }
      const Expr Filled = getBindingOf(Each.Subject);
      const auto *Binding = find_if(Added.Left, [&](auto *Old) { return Old->Subject == Filled; });
      if (Binding == Added.Left.end())
        Added.Left.push_back(&Each);
      else
        Added.Left[Binding - Added.Left.begin()] = &Each;
    }
    if (CanMatch)
      Candidates.push_back(std::move(Added));
  }
  return decide(Candidates, {});
}

} // namespace tessel::encode
