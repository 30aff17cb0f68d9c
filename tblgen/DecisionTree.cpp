// The first rule that is left picks a test. Later rules that test the same subject join it for
// nothing if they can be tried ahead of every rule that they would pass: that is, if no input
// matches both. Otherwise they can join only if the rules in between are copied into each branch.
// Copies come out of a budget in proportion to the rules, so the tree grows linearly.
#include "DecisionTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallSet.h"

#include <map>

using namespace llvm;

namespace tessel::tblgen {
namespace {

/// A rule, and the tests that the path so far has not run.
struct Candidate {
  const Test *find(const Expr *Subject) const {
    const auto *Found = find_if(Left, [&](const Test *Each) { return Each->Subject == Subject; });
    return Found == Left.end() ? nullptr : *Found;
  }

  const Rule *Source;
  SmallVector<const Test *, 8> Left;
};

/// The rules that one test takes out of a list.
struct Group {
  const Test *Shared = nullptr;
  /// In order, with those that are copied into each branch.
  std::vector<size_t> Places;
  size_t NumSharing = 0;
  size_t NumCopies = 0;
};

class TreeBuilder {
public:
  explicit TreeBuilder(bool Optimize) : Optimize(Optimize) {}

  /// Budget is how many copies of rules may still be made.
  Decisions build(std::vector<Candidate> Rules, size_t Budget);

private:
  Group chooseGroup(ArrayRef<Candidate> Rules, size_t Budget) const;
  Decision branch(const Test &Shared, std::vector<Candidate> Members, size_t Budget);

  bool Optimize;
};

} // namespace

/// Bounds the search for rules that can join, which keeps building linear.
static constexpr size_t MaxPassed = 48;
static constexpr unsigned Unrestricted = 5;

const Expr *getBindingOf(const Expr *Subject) {
  if (Subject->isBinding())
    return Subject;
  const Expr *Slot = Subject->isAsk(Query::Opcode) ? Subject->Args.front() : nullptr;
  return Slot && (Slot->K == Expr::Def || Slot->K == Expr::DefThroughCopies) ? Slot : nullptr;
}

/// How early among the tests of Slot this one must run: an instruction must be found, then
/// identified, then counted, before its operands can be read.
static unsigned getStage(const Test &Each, const Expr *Slot) {
  const Expr &Subject = *Each.Subject;
  if (&Subject == Slot)
    return 0;
  if (Subject.K != Expr::Ask || Subject.Args.front() != Slot)
    return Unrestricted;
  return Subject.isAsk(Query::Opcode)        ? 1
         : Subject.isAsk(Query::Intrinsic)   ? 2
         : Subject.isAsk(Query::NumDefs)     ? 3
         : Subject.isAsk(Query::NumOperands) ? 4
                                             : Unrestricted;
}

static bool isReady(const Candidate &Rule, const Test &Wanted) {
  // C++ may assume all that comes before it.
  if (Wanted.Subject->Price == Cost::Hook)
    return Rule.Left.front() == &Wanted;
  const Expr *Filled = getBindingOf(Wanted.Subject);
  return all_of((Filled ? Filled : Wanted.Subject)->Reads, [&](const Expr *Slot) {
    const unsigned Stage = getStage(Wanted, Slot);
    return none_of(Rule.Left, [&](const Test *Other) { return getStage(*Other, Slot) < Stage; });
  });
}

static bool areDisjoint(const Candidate &A, const Candidate &B) {
  return any_of(A.Left, [&](const Test *Own) {
    const Test *Other = B.find(Own->Subject);
    if (!Other || (Own->Values.empty() && Other->Values.empty()))
      return false;
    if (Own->Values.empty() || Other->Values.empty())
      return equal(Own->Values.empty() ? Other->Values : Own->Values, std::array{0});
    return none_of(Own->Values, [&](int64_t Value) { return is_contained(Other->Values, Value); });
  });
}

/// Rule's own form of the test, if it can run now.
static const Test *findShared(const Candidate &Rule, const Test &Shared) {
  const Test *Own = Rule.find(Shared.Subject);
  return Own && Own->Values.empty() == Shared.Values.empty() && isReady(Rule, *Own) ? Own : nullptr;
}

/// The most rules that can share the first one's test within the budget.
static Group findGroup(ArrayRef<Candidate> Rules, const Test &Shared, size_t Budget) {
  Group Free = {&Shared};
  Group Copying = {&Shared};
  SmallVector<const Candidate *, MaxPassed> Passed;
  SmallSet<int64_t, 16> Values;
  size_t NumSharing = 0;
  size_t Length = 0;
  for (size_t Place = 0; Place != Rules.size() && Passed.size() != MaxPassed; ++Place) {
    const Candidate &Rule = Rules[Place];
    const Test *Own = findShared(Rule, Shared);
    if (Own &&
        all_of(Passed, [&](const Candidate *Earlier) { return areDisjoint(Rule, *Earlier); }))
      Free.Places.push_back(Place);
    else
      Passed.push_back(&Rule);
    if (!Own)
      continue;
    Values.insert_range(Own->Values);
    const size_t NumCopies = (Place + 1 - ++NumSharing) * std::max<size_t>(Values.size(), 1);
    if (NumCopies <= Budget) {
      Copying.NumSharing = NumSharing;
      Copying.NumCopies = NumCopies;
      Length = Place + 1;
    }
  }
  Free.NumSharing = Free.Places.size();
  if (Copying.NumSharing <= Free.NumSharing)
    return Free;
  append_range(Copying.Places, seq(Length));
  return Copying;
}

/// Of the first rule's cheapest tests, the one that most rules share.
Group TreeBuilder::chooseGroup(ArrayRef<Candidate> Rules, size_t Budget) const {
  Group Best;
  for (const Test *Each : Rules.front().Left) {
    if (Best.Shared && (!Optimize || Each->Subject->Price > Best.Shared->Subject->Price ||
                        Best.NumSharing == Rules.size()))
      break;
    if (!isReady(Rules.front(), *Each))
      continue;
    if (Group Found = findGroup(Optimize ? Rules : Rules.take_front(), *Each, Budget);
        Found.NumSharing > Best.NumSharing)
      Best = std::move(Found);
  }
  return Best;
}

/// Splits a group by the values that its rules accept.
Decision TreeBuilder::branch(const Test &Shared, std::vector<Candidate> Members, size_t Budget) {
  const Expr *Subject = Shared.Subject;
  const bool HasValues = !Shared.Values.empty();
  std::map<int64_t, std::vector<size_t>> ByValue;
  std::vector<size_t> Indifferent;
  for (const auto &[Place, Rule] : enumerate(Members)) {
    const Test *Own = findShared(Rule, Shared);
    if (!Own) {
      Indifferent.push_back(Place);
      continue;
    }
    for (const int64_t Value : Own->Values)
      ByValue[Value].push_back(Place);
    if (!HasValues)
      ByValue[1].push_back(Place);
    erase(Rule.Left, Own);
  }
  // Values that lead to the same rules share a branch.
  Decision Made = {.Subject = Subject};
  std::map<std::vector<size_t>, size_t> BranchOf;
  size_t Weight = 0;
  for (const auto &[Value, Places] : ByValue) {
    const auto [Entry, IsNew] = BranchOf.try_emplace(Places, Made.Branches.size());
    if (IsNew) {
      Made.Branches.emplace_back();
      Weight += Places.size() + Indifferent.size();
    }
    if (HasValues)
      Made.Branches[Entry->second].Values.push_back(Value);
  }
  // Most instructions have a type that some rule names, and operands that no rule folds.
  const size_t ForOthers = Indifferent.empty()     ? 0
                           : getBindingOf(Subject) ? Budget * 3 / 4
                           : Subject->isAsk(Query::Shape) || Subject->isAsk(Query::Bank)
                               ? 0
                               : Budget / 2;
  const auto Build = [&](ArrayRef<size_t> Own, size_t Share) {
    std::vector<size_t> Places;
    std::ranges::merge(Own, Indifferent, std::back_inserter(Places));
    std::vector<Candidate> Accepting;
    for (const size_t Place : Places)
      Accepting.push_back(Members[Place]);
    return build(std::move(Accepting), Share);
  };
  for (const auto &[Places, Index] : BranchOf)
    Made.Branches[Index].Next =
        Build(Places, (Budget - ForOthers) * (Places.size() + Indifferent.size()) / Weight);
  Made.Otherwise = Build({}, ForOthers);
  return Made;
}

static bool alwaysMatches(const Decisions &List) {
  if (List.empty())
    return false;
  const Decision &Last = List.back();
  return Last.Matched ||
         (alwaysMatches(Last.Otherwise) && all_of(Last.Branches, [](const Decision::Branch &Each) {
            return alwaysMatches(Each.Next);
          }));
}

Decisions TreeBuilder::build(std::vector<Candidate> Rules, size_t Budget) {
  Decisions Made;
  for (MutableArrayRef<Candidate> Rest = Rules; !Rest.empty() && !alwaysMatches(Made);) {
    if (Rest.front().Left.empty()) {
      Made.push_back({Rest.front().Source});
      Rest = Rest.drop_front();
    } else {
      const Group Chosen = chooseGroup(Rest, Budget);
      const size_t Share = (Budget - Chosen.NumCopies) * Chosen.Places.size() / Rest.size();
      Budget -= Chosen.NumCopies + Share;
      std::vector<Candidate> Members;
      Members.reserve(Chosen.Places.size());
      for (const size_t Place : Chosen.Places)
        Members.push_back(std::exchange(Rest[Place], {}));
      // The rules that were passed close ranks with those that were not looked at.
      const auto Seen = reverse(Rest.take_front(Chosen.Places.back() + 1));
      std::ignore = std::remove_if(Seen.begin(), Seen.end(),
                                   [](const Candidate &Each) { return !Each.Source; });
      Rest = Rest.drop_front(Members.size());
      Made.push_back(branch(*Chosen.Shared, std::move(Members), Share));
    }
  }
  return Made;
}

Decisions buildDecisionTree(ArrayRef<const Rule *> Rules, const Expr *Known, bool Optimize) {
  std::vector<Candidate> Candidates;
  for (const Rule *Each : Rules) {
    Candidate &Added = Candidates.emplace_back();
    Added.Source = Each;
    for (const Test &Own : Each->Tests)
      if (Own.Subject != Known && none_of(Each->Tests, [&](const Test &Other) {
            return &Other != &Own && getBindingOf(Other.Subject) == Own.Subject;
          }))
        Added.Left.push_back(&Own);
  }
  // A large tree gains the least from copies, and pays the most for them.
  constexpr size_t CopiesPerRule = 8;
  constexpr size_t MostCopies = 4096;
  const size_t Budget = std::min(CopiesPerRule * Rules.size(), MostCopies);
  return TreeBuilder(Optimize).build(std::move(Candidates), Budget);
}

} // namespace tessel::tblgen
