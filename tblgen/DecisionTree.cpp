// The first rule that is left picks a test. Later rules that test the same subject join it, if
// they can be tried ahead of every rule that they would pass: that is, if no input matches both.
// No rule is copied into a branch that does not concern it, so the tree grows linearly.
#include "DecisionTree.h"

#include "llvm/ADT/STLExtras.h"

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

} // namespace

/// Bounds the search for rules that can join, which keeps building linear.
static constexpr size_t MaxPassed = 24;
static constexpr unsigned Unrestricted = 5;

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
  return all_of(Wanted.Subject->Reads, [&](const Expr *Slot) {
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

/// The places of the rules that can share the first one's test.
static std::vector<size_t> findGroup(ArrayRef<Candidate> Rules, const Test &Shared) {
  std::vector<size_t> Group;
  SmallVector<const Candidate *, MaxPassed> Passed;
  for (size_t Place = 0; Place != Rules.size() && Passed.size() != MaxPassed; ++Place) {
    const Candidate &Rule = Rules[Place];
    const Test *Own = Rule.find(Shared.Subject);
    if (Own && Own->Values.empty() == Shared.Values.empty() && isReady(Rule, *Own) &&
        all_of(Passed, [&](const Candidate *Earlier) { return areDisjoint(Rule, *Earlier); }))
      Group.push_back(Place);
    else
      Passed.push_back(&Rule);
  }
  return Group;
}

static Decisions build(std::vector<Candidate> &&Rules, bool Optimize, HiddenRules &Hidden);

/// Splits a group by the values that its rules accept.
static Decision branch(const Expr *Subject, std::vector<Candidate> Group, bool Optimize,
                       HiddenRules &Hidden) {
  std::map<int64_t, std::vector<size_t>> ByValue;
  for (const auto &[Place, Rule] : enumerate(Group)) {
    const Test *Own = Rule.find(Subject);
    for (const int64_t Value : Own->Values)
      ByValue[Value].push_back(Place);
    erase(Rule.Left, Own);
  }
  Decision Made = {.Subject = Subject};
  if (ByValue.empty()) {
    Made.Branches.push_back({{}, build(std::move(Group), Optimize, Hidden)});
    return Made;
  }
  // Values that lead to the same rules share a branch.
  std::map<std::vector<size_t>, size_t> BranchOf;
  for (const auto &[Value, Places] : ByValue) {
    const auto [Entry, IsNew] = BranchOf.try_emplace(Places, Made.Branches.size());
    if (IsNew) {
      std::vector<Candidate> Accepting;
      for (const size_t Place : Places)
        Accepting.push_back(Group[Place]);
      Made.Branches.push_back({{}, build(std::move(Accepting), Optimize, Hidden)});
    }
    Made.Branches[Entry->second].Values.push_back(Value);
  }
  return Made;
}

static Decisions build(std::vector<Candidate> &&Rules, bool Optimize, HiddenRules &Hidden) {
  Decisions Made;
  for (MutableArrayRef<Candidate> Rest = Rules; !Rest.empty();) {
    const Candidate &First = Rest.front();
    if (First.Left.empty()) {
      Made.push_back({First.Source});
      for (const Candidate &Later : Rest.drop_front())
        Hidden.try_emplace(Later.Source, First.Source);
      break;
    }
    // Of the first rule's cheapest tests, the one that most rules share.
    const Expr *Subject = nullptr;
    std::vector<size_t> Places;
    for (const Test *Each : First.Left) {
      if (Subject &&
          (!Optimize || Each->Subject->Price > Subject->Price || Places.size() == Rest.size()))
        break;
      if (!isReady(First, *Each))
        continue;
      if (std::vector<size_t> Found = findGroup(Optimize ? Rest : Rest.take_front(), *Each);
          Found.size() > Places.size()) {
        Subject = Each->Subject;
        Places = std::move(Found);
      }
    }
    std::vector<Candidate> Group;
    Group.reserve(Places.size());
    for (const size_t Place : Places)
      Group.push_back(std::exchange(Rest[Place], {}));
    // The rules that were passed close ranks with those that were not looked at.
    const auto Seen = reverse(Rest.take_front(Places.back() + 1));
    std::ignore = std::remove_if(Seen.begin(), Seen.end(),
                                 [](const Candidate &Each) { return !Each.Source; });
    Rest = Rest.drop_front(Places.size());
    Made.push_back(branch(Subject, std::move(Group), Optimize, Hidden));
  }
  return Made;
}

Decisions buildDecisionTree(ArrayRef<const Rule *> Rules, const Expr *Known, bool Optimize,
                            HiddenRules &Hidden) {
  std::vector<Candidate> Candidates;
  for (const Rule *Each : Rules) {
    Candidate &Added = Candidates.emplace_back();
    Added.Source = Each;
    for (const Test &Own : Each->Tests)
      if (Own.Subject != Known)
        Added.Left.push_back(&Own);
  }
  return build(std::move(Candidates), Optimize, Hidden);
}

} // namespace tessel::tblgen
