// A rule is hidden if its tests imply all those of an earlier one. The earlier rules are kept in a
// trie of their tests, and a rule follows only the edges that it implies, so no pairs are compared.
#include "RuleChecks.h"

#include "RuleFacts.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

// These bound the work for one rule. Beyond them a hidden rule may go unreported.
constexpr size_t MaxCombinations = 64;
constexpr size_t MaxGuardsWeighed = 64;
constexpr size_t MaxImplied = 64;
constexpr size_t MaxSteps = 4096;

class RuleIndex {
public:
  void add(const Rule &Added, ArrayRef<Test> Tests);
  /// The earliest rule that is sure to match where the facts hold, or null.
  const Rule *findImplied(const RuleFacts &Facts) const;

private:
  struct Node {
    /// On the edge that leads here.
    Test Asks;
    const Rule *Complete = nullptr;
    /// The children that arithmetic may reach although no fact names their subject.
    SmallVector<unsigned, 0> Guards = {};
  };
  /// A node, a subject, whether the test is for a value rather than for "not zero", and the value.
  using EdgeKey = std::tuple<unsigned, const Expr *, unsigned, int64_t>;

  static EdgeKey getKey(unsigned From, const Expr *Subject, std::optional<int64_t> Value) {
    return {From, Subject, Value.has_value(), Value.value_or(0)};
  }
  unsigned getChild(unsigned From, const Test &Asks);

  std::vector<Node> Nodes = {{}};
  DenseMap<EdgeKey, SmallVector<unsigned, 1>> Edges;
};

class HiddenRuleFinder {
public:
  HiddenRuleFinder(const TargetModel &Target, const RuleSet &Set) : Target(Target), Set(Set) {}

  /// Calls Warn with the first rule of each hidden record, and the rule that hides it.
  void check(ArrayRef<Rule> Rules, function_ref<void(const Rule &, const Rule &)> Warn);

private:
  void addConjuncts(const Expr *Condition, SmallVectorImpl<Test> &Tests) const;
  SmallVector<Test, 16> getDemands(const Rule &Each) const;
  void addImpliedFeatures(int64_t Feature, RuleFacts &Facts) const;
  const Rule *findWinner(const RuleIndex &Earlier, ArrayRef<Test> Tests) const;

  const TargetModel &Target;
  const RuleSet &Set;
  /// Those that some rule so far has asked for.
  DenseMap<int64_t, const Expr *> FeatureExprs;
};

} // namespace

unsigned RuleIndex::getChild(unsigned From, const Test &Asks) {
  SmallVector<std::optional<int64_t>, 2> Keys(Asks.Values.begin(), Asks.Values.end());
  if (Keys.empty())
    Keys.emplace_back();
  for (const unsigned Child : Edges[getKey(From, Asks.Subject, Keys.front())])
    if (Nodes[Child].Asks == Asks)
      return Child;
  for (const std::optional<int64_t> Key : Keys)
    Edges[getKey(From, Asks.Subject, Key)].push_back(Nodes.size());
  if (Asks.Subject->K == Expr::Operator && Nodes[From].Guards.size() < MaxGuardsWeighed)
    Nodes[From].Guards.push_back(Nodes.size());
  Nodes.push_back({Asks});
  return Nodes.size() - 1;
}

void RuleIndex::add(const Rule &Added, ArrayRef<Test> Tests) {
  unsigned At = 0;
  for (const Test &Each : Tests)
    At = getChild(At, Each);
  if (!Nodes[At].Complete)
    Nodes[At].Complete = &Added;
}

const Rule *RuleIndex::findImplied(const RuleFacts &Facts) const {
  const Rule *Earliest = nullptr;
  SmallSetVector<unsigned, 32> Reached;
  Reached.insert(0);
  for (size_t Step = 0; Step != std::min(Reached.size(), MaxSteps); ++Step) {
    const unsigned At = Reached[Step];
    if (const Rule *Found = Nodes[At].Complete; Found && (!Earliest || Found < Earliest))
      Earliest = Found;
    const auto Follow = [&](const EdgeKey &Key) {
      if (const auto Found = Edges.find(Key); Found != Edges.end())
        Reached.insert_range(Found->second);
    };
    for (const auto &[Subject, Value] : Facts.all()) {
      Follow(getKey(At, Subject, Value));
      if (Value.value_or(0) != 0)
        Follow(getKey(At, Subject, std::nullopt));
    }
    for (const unsigned Child : Nodes[At].Guards)
      if (Facts.implies(Nodes[Child].Asks))
        Reached.insert(Child);
  }
  return Earliest;
}

void HiddenRuleFinder::addConjuncts(const Expr *Condition, SmallVectorImpl<Test> &Tests) const {
  if (Condition->isOperator(ExprOp::AndThen)) {
    for (const Expr *Part : Condition->Args)
      addConjuncts(Part, Tests);
  } else if (Condition->isOperator(ExprOp::Ne) && Condition->Args[1]->K == Expr::Int &&
             Condition->Args[1]->Value == 0) {
    addConjuncts(Condition->Args[0], Tests);
  } else if (Condition->K != Expr::Int || Condition->Value == 0) {
    Tests.push_back({Condition, {}});
  }
}

/// The rule's tests, with predicates spelled out and without the matchers that always succeed.
SmallVector<Test, 16> HiddenRuleFinder::getDemands(const Rule &Each) const {
  SmallVector<Test, 16> Demands;
  for (const Test &Own : Each.Tests) {
    const Expr &Subject = *Own.Subject;
    if (Subject.K == Expr::Predicate)
      addConjuncts(Target.Predicates[Subject.Value].Condition, Demands);
    else if (Subject.K != Expr::Matcher ||
             none_of(Set.Matchers[Subject.Value].Cases,
                     [](const Rule &Case) { return Case.Tests.empty(); }))
      Demands.push_back(Own);
  }
  return Demands;
}

void HiddenRuleFinder::addImpliedFeatures(int64_t Feature, RuleFacts &Facts) const {
  for (const unsigned Implied : Target.Features.listImplied(Feature, MaxImplied))
    if (const Expr *Subject = FeatureExprs.lookup(Implied))
      Facts.setTrue(Subject);
}

/// A test may accept several values, and a different rule may win for each.
const Rule *HiddenRuleFinder::findWinner(const RuleIndex &Earlier, ArrayRef<Test> Tests) const {
  RuleFacts Common;
  SmallVector<const Test *> Choices;
  size_t NumCombinations = 1;
  for (const Test &Each : Tests) {
    if (Each.Values.empty()) {
      Common.setTrue(Each.Subject);
      if (Each.Subject->K == Expr::Feature)
        addImpliedFeatures(Each.Subject->Value, Common);
    } else if (NumCombinations * Each.Values.size() <= MaxCombinations) {
      NumCombinations *= Each.Values.size();
      Choices.push_back(&Each);
    }
  }
  const Rule *First = nullptr;
  for (size_t Combination = 0; Combination != NumCombinations; ++Combination) {
    RuleFacts Facts = Common;
    for (size_t Digits = Combination; const Test *Choice : Choices) {
      Facts.setValue(Choice->Subject, Choice->Values[Digits % Choice->Values.size()]);
      Digits /= Choice->Values.size();
    }
    const Rule *Winner = Earlier.findImplied(Facts);
    if (!Winner)
      return nullptr;
    First = First ? First : Winner;
  }
  return First;
}

void HiddenRuleFinder::check(ArrayRef<Rule> Rules,
                             function_ref<void(const Rule &, const Rule &)> Warn) {
  RuleIndex Earlier;
  DenseSet<const Record *> Live;
  MapVector<const Record *, std::pair<const Rule *, const Rule *>> Hidden;
  for (const Rule &Each : Rules) {
    const SmallVector<Test, 16> Demands = getDemands(Each);
    if (!Live.contains(Each.Source)) {
      SmallVector<Test, 16> Holds = Demands;
      append_range(Holds, Each.Presumed);
      if (const Rule *Winner = findWinner(Earlier, Holds);
          Winner && !(Each.Of == table::Stage::Combine && Each.Source->isSubClassOf("IfDeclined")))
        Hidden.try_emplace(Each.Source, &Each, Winner);
      else
        Live.insert(Each.Source);
    }
    Earlier.add(Each, Demands);
    for (const Test &Own : Demands)
      if (Own.Subject->K == Expr::Feature)
        FeatureExprs[Own.Subject->Value] = Own.Subject;
  }
  for (const auto &[Source, Pair] : Hidden)
    if (!Live.contains(Source) && !isCommonRule(*Source))
      Warn(*Pair.first, *Pair.second);
}

static Cause warnOfHidden(const Rule &Loser, const Rule &Winner, StringRef Noun, Reporter &Report) {
  const bool TestsSame = std::ranges::is_permutation(Loser.Tests, Winner.Tests);
  const bool Repeats =
      TestsSame && Loser.Actions == Winner.Actions && Loser.Deferred == Winner.Deferred;
  const bool Conflicts = TestsSame && !Repeats && Loser.Rank == Winner.Rank;
  std::string Message = Repeats ? " repeats another" : " can never fire";
  if (Conflicts)
    Message += ": it conflicts with another of the same input and priority";
  if (TestsSame && Loser.TypesKey != Winner.TypesKey)
    Message += ", since MIR does not tell their types apart";
  const Cause Why = Repeats ? Cause::Repeated : Conflicts ? Cause::Conflicting : Cause::Shadowed;
  Report.warn(Loser.Source, "this " + Noun + Message, Why);

  std::string Reason;
  if (Winner.Rank.Complexity != Loser.Rank.Complexity)
    Reason = "; its complexity is " + std::to_string(Winner.Rank.Complexity) + " against " +
             std::to_string(Loser.Rank.Complexity);
  else if (Winner.Rank.Cheapness != Loser.Rank.Cheapness)
    Reason = "; it emits fewer instructions";
  else if (Winner.Rank.Smallness != Loser.Rank.Smallness)
    Reason = "; its CodeSize is less";
  Report.note(Winner.Source, "this one is tried first, and matches wherever it does" + Reason);
  return Why;
}

void warnOfHiddenRules(const TargetModel &Target, const RuleSet &Rules, Reporter &Report) {
  for (const Matcher &Each : Rules.Matchers)
    HiddenRuleFinder(Target, Rules).check(Each.Cases, [&](const Rule &Loser, const Rule &Winner) {
      warnOfHidden(Loser, Winner, "case", Report);
    });
  ArrayRef<Rule> Left = Rules.Rules;
  for (const table::Stage Of : table::AllStages) {
    const ArrayRef<Rule> Rivals = Left.take_while([&](const Rule &Each) { return Each.Of == Of; });
    Left = Left.drop_front(Rivals.size());
    HiddenRuleFinder(Target, Rules).check(Rivals, [&](const Rule &Loser, const Rule &Winner) {
      Report.Summary.addLoss(*Loser.Source, warnOfHidden(Loser, Winner, "rule", Report));
    });
  }
}

} // namespace tessel::tblgen
