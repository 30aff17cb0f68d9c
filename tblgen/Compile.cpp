#include "Compile.h"

#include "TableWriter.h"

using namespace llvm;

namespace tessel::tblgen {

/// A record counts as reached if any of its forms is.
static void warnOfHiddenRules(ArrayRef<Rule> Rules, const DenseSet<const Rule *> &Reached,
                              const HiddenRules &Hidden, Reporter &Report) {
  DenseSet<const Record *> Settled;
  for (const Rule &Each : Rules)
    if (Reached.contains(&Each))
      Settled.insert(Each.Source);
  for (const Rule &Each : Rules) {
    if (!Settled.insert(Each.Source).second)
      continue;
    const Rule &Winner = *Hidden.at(&Each);
    const bool IsDuplicate = Each.Tests == Winner.Tests && Each.Actions == Winner.Actions;
    Report.warn(Each.Source,
                IsDuplicate ? "this rule repeats another" : "this rule can never fire");
    Report.note(Winner.Source, "this one is tried first, and matches wherever it does");
  }
}

std::string compileTable(TargetModel &Target, const RuleSet &Rules, bool Optimize,
                         Reporter &Report) {
  BytecodeEmitter Bytecode(Rules);
  EntryPoints Entries;
  HiddenRules Hidden;
  addTargetPredicates(Target);
  for (const PredicateInfo &Predicate : Target.Predicates)
    Entries.Predicates.push_back(Bytecode.addPredicate(Predicate.Condition));
  for (const Matcher &Each : Rules.Matchers) {
    Bytecode.addMatcher(
        buildDecisionTree(to_vector(make_pointer_range(Each.Cases)), nullptr, Optimize, Hidden));
    warnOfHiddenRules(Each.Cases, Bytecode.Reached, Hidden, Report);
  }
  const Expr *RootOpcode = Target.Exprs.ask(Query::Opcode, Target.Exprs.get(Expr::Subject));
  std::vector<std::vector<const Rule *>> ByOpcode(Target.Instrs.Instrs.size());
  for (const Rule &Each : Rules.Rules)
    for (const Test &Own : Each.Tests)
      if (Own.Subject == RootOpcode)
        ByOpcode[Own.Values.front()].push_back(&Each);
  for (const std::vector<const Rule *> &Group : ByOpcode)
    Entries.Roots.push_back(
        Group.empty() ? 0
                      : Bytecode.addRoot(buildDecisionTree(Group, RootOpcode, Optimize, Hidden)));
  warnOfHiddenRules(Rules.Rules, Bytecode.Reached, Hidden, Report);
  return writeTable(Target, Rules, Bytecode, Entries);
}

} // namespace tessel::tblgen
