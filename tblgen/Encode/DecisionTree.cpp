// The first rule that is left picks a test, and later rules that test the same subject join it, if
// they pass only rules that no input matches along with them. If the branch finds nothing, matching
// goes on with the rules that did not join. So the tree grows linearly, at the price of tests that
// it repeats, which the executor leaves out of its traces.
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

/// The rules that share one test.
struct Group {
  const Test *Shared = nullptr;
  std::vector<size_t> Places;
  /// By value, the places of the rules that accept it.
  std::map<int64_t, std::vector<size_t>> ByValue;
};

class TreeBuilder {
public:
  explicit TreeBuilder(bool Optimize) : Optimize(Optimize) {}

  /// Uses up Rules.
  Decisions build(MutableArrayRef<Candidate> Rules);

private:
  Group chooseGroup(ArrayRef<Candidate> Rules) const;
  Decision branch(const Group &Chosen, ArrayRef<Candidate> Rules);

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

/// The rules that can share the first one's test.
static Group findGroup(ArrayRef<Candidate> Rules, const Test &Shared) {
  static constexpr int64_t Holds = 1;
  Group Found = {&Shared};
  SmallVector<size_t, MaxPassed> Passed;
  for (size_t Place = 0; Place != Rules.size() && Passed.size() != MaxPassed; ++Place) {
    const Test *Own = findShared(Rules[Place], Shared);
    if (!Own ||
        !all_of(Passed, [&](size_t Other) { return areDisjoint(Rules[Other], Rules[Place]); })) {
      Passed.push_back(Place);
      continue;
    }
    Found.Places.push_back(Place);
    for (const int64_t Value : Own->Values.empty() ? ArrayRef(Holds) : ArrayRef(Own->Values))
      Found.ByValue[Value].push_back(Place);
  }
  return Found;
}

/// Of the first rule's cheapest tests, the one that most rules share.
Group TreeBuilder::chooseGroup(ArrayRef<Candidate> Rules) const {
  Group Best;
  for (const Test *Each : Rules.front().Left) {
    if (Best.Shared && (!Optimize || Each->Subject->Price > Best.Shared->Subject->Price ||
                        Best.Places.size() == Rules.size()))
      break;
    if (!isReady(Rules.front(), *Each))
      continue;
    if (Group Found = findGroup(Optimize ? Rules : Rules.take_front(), *Each);
        Found.Places.size() > Best.Places.size())
      Best = std::move(Found);
  }
  return Best;
}

Decision TreeBuilder::branch(const Group &Chosen, ArrayRef<Candidate> Rules) {
  // Values that lead to the same rules share a branch.
  Decision Made = {.Subject = Chosen.Shared->Subject};
  std::map<std::vector<size_t>, size_t> BranchOf;
  for (const auto &[Value, Places] : Chosen.ByValue) {
    const auto [Entry, IsNew] = BranchOf.try_emplace(Places, Made.Branches.size());
    if (IsNew)
      Made.Branches.emplace_back();
    if (!Chosen.Shared->Values.empty())
      Made.Branches[Entry->second].Values.push_back(Value);
  }
  for (const auto &[Places, Index] : BranchOf) {
    std::vector<Candidate> Accepting;
    for (const size_t Place : Places) {
      Candidate &Added = Accepting.emplace_back(Rules[Place]);
      erase(Added.Left, Added.find(Made.Subject));
    }
    Made.Branches[Index].Next = build(Accepting);
  }
  return Made;
}

Decisions TreeBuilder::build(MutableArrayRef<Candidate> Rules) {
  Decisions Made;
  for (MutableArrayRef<Candidate> Rest = Rules; !Rest.empty();) {
    if (Rest.front().Left.empty()) {
      Made.push_back({Rest.front().Source});
      if (!Rest.consume_front().Source->Combines)
        break;
      continue;
    }
    const Group Chosen = chooseGroup(Rest);
    Made.push_back(branch(Chosen, Rest));
    // The rules that were passed close ranks with those that were not looked at.
    for (const size_t Place : Chosen.Places)
      Rest[Place].Source = nullptr;
    const auto Seen = reverse(Rest.take_front(Chosen.Places.back() + 1));
    std::ignore = std::remove_if(Seen.begin(), Seen.end(),
                                 [](const Candidate &Each) { return !Each.Source; });
    Rest = Rest.drop_front(Chosen.Places.size());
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
  return TreeBuilder(Optimize).build(Candidates);
}

} // namespace tessel::tblgen
