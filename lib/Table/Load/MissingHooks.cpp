#include "MissingHooks.h"

#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel {
namespace {

using form::ExprKind;
using Need = std::optional<unsigned>;

/// Finds the first missing hook that a part of a table needs.
class NeedFinder {
public:
  NeedFinder(const TargetDescription &Target, const BitVector &IsMissing)
      : Target(Target), IsMissing(IsMissing) {}

  Need find(form::Expr Value);
  Need find(form::Rule Rule);

private:
  Need findUncached(form::Expr Value);

  const TargetDescription &Target;
  const BitVector &IsMissing;
  DenseMap<table::ExprId, Need> OfExprs;
  DenseMap<int64_t, Need> OfMatchers;
};

} // namespace

Need NeedFinder::findUncached(form::Expr Value) {
  if ((Value.is(ExprKind::Hook) || Value.is(ExprKind::MatcherHook)) && IsMissing[Value.value()])
    return Value.value();
  for (const form::Expr Arg : Value.args())
    if (const Need Found = find(Arg))
      return Found;
  if (Value.is(ExprKind::Predicate))
    return find(form::getCondition(Target, Value.value()));
  if (!Value.is(ExprKind::Matcher))
    return std::nullopt;
  // Without one case a later one would match in its place, so the whole matcher is lost.
  if (!OfMatchers.contains(Value.value())) {
    Need Found;
    for (const form::Rule Case : form::getCases(Target, Value.value()))
      Found = Found ? Found : find(Case);
    OfMatchers[Value.value()] = Found;
  }
  return OfMatchers[Value.value()];
}

Need NeedFinder::find(form::Expr Value) {
  if (!OfExprs.contains(Value.id())) {
    const Need Found = findUncached(Value);
    OfExprs[Value.id()] = Found;
  }
  return OfExprs[Value.id()];
}

Need NeedFinder::find(form::Rule Rule) {
  for (const form::Test Each : Rule.tests())
    if (const Need Found = find(Each.Subject))
      return Found;
  for (const auto &Actions : {Rule.actions(), Rule.deferred()}) {
    for (const form::Action Each : Actions) {
      for (const auto &[Field, Letter] :
           enumerate(form::getFieldLetters(Each.kind()).value_or(""))) {
        if (Letter == 'H' && IsMissing[Each.number(Field)])
          return Each.number(Field);
        if (const Need Found = Letter == 'e' ? find(Each.expr(Field)) : std::nullopt)
          return Found;
      }
    }
  }
  return std::nullopt;
}

static bool refuses(form::Rule Rule) {
  return any_of(Rule.actions(),
                [](form::Action Each) { return Each.kind() == bytecode::Op::Refuse; });
}

static table::ExprId addExpr(TableSections &Table, ExprKind Kind, size_t Value) {
  Table.FormExprs.push_back({static_cast<int64_t>(Value), 0, 0, to_underlying(Kind)});
  return Table.FormExprs.size() - 1;
}

Expected<std::vector<unsigned>> disableRules(TableSections &Table, const BitVector &IsMissing) {
  const TableSections Before = Table;
  const TargetDescription Old = Before.describe();
  const auto Refuse = [&](unsigned Hook) {
    return createStringError("a refusal of the table needs the C++ hook '" +
                             Old.str(Old.Hooks[Hook]) + "', which is not linked in");
  };
  NeedFinder Needs(Old, IsMissing);
  for (const table::Refusal &Each : Old.Refusals)
    if (const Need Hook = Needs.find(form::getCondition(Old, Each.Predicate)))
      return Refuse(*Hook);
  std::vector<unsigned> NumLost(Old.Hooks.size());
  std::vector<table::ExprId> IsLinked(Old.Hooks.size());
  for (const form::Rule Rule : form::getRules(Old)) {
    const Need Hook = Needs.find(Rule);
    if (!Hook)
      continue;
    if (refuses(Rule))
      return Refuse(*Hook);
    if (NumLost[*Hook]++ == 0) {
      IsLinked[*Hook] = addExpr(Table, ExprKind::Predicate, Table.Predicates.size());
      Table.FormConditions.push_back(addExpr(Table, ExprKind::Int, 0));
      Table.Predicates.push_back(
          {Table.addString(("isLinkedIn(" + Old.str(Old.Hooks[*Hook]) + ")").str()), false});
    }
    table::Slice &Tests = Table.Forms[Rule.index()].Tests;
    Table.FormTests.push_back({IsLinked[*Hook], {}});
    const table::Slice Copied =
        TableSections::append(Table.FormTests, Old.FormTests.slice(Tests.Begin, Tests.Size));
    Tests = {Copied.Begin - 1, Copied.Size + 1};
  }
  if (!isUInt<16>(Table.Predicates.size()))
    return createStringError("the table lacks too many hooks");
  return NumLost;
}

} // namespace tessel
