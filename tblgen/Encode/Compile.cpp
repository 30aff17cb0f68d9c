#include "Compile.h"

#include "TableWriter.h"

using namespace llvm;

namespace tessel::tblgen {

std::string compileTable(TargetModel &Target, const RuleSet &Rules, bool Optimize,
                         Reporter &Report) {
  BytecodeEmitter Bytecode(Rules, Target.Instrs);
  EntryPoints Entries;
  addTargetPredicates(Target);
  for (const PredicateInfo &Predicate : Target.Predicates)
    Entries.Predicates.push_back(Bytecode.addPredicate(Predicate.Condition));
  for (const Matcher &Each : Rules.Matchers)
    Bytecode.addMatcher(
        buildDecisionTree(to_vector(make_pointer_range(Each.Cases)), nullptr, Optimize));
  const Expr *RootOpcode = Target.Exprs.ask(Query::Opcode, Target.Exprs.get(Expr::Subject));
  for (const bool Combines : {false, true}) {
    std::vector<std::vector<const Rule *>> ByOpcode(Target.Instrs.Instrs.size());
    for (const Rule &Each : Rules.Rules)
      for (const Test &Own : Each.Tests)
        if (Own.Subject == RootOpcode && Each.Combines == Combines)
          ByOpcode[Own.Values.front()].push_back(&Each);
    std::vector<Label> &Starts = Combines ? Entries.CombineRoots : Entries.Roots;
    for (const std::vector<const Rule *> &Group : ByOpcode)
      Starts.push_back(
          Group.empty() ? 0 : Bytecode.addRoot(buildDecisionTree(Group, RootOpcode, Optimize)));
  }
  return writeTable(Target, Rules, Bytecode, Entries, Report);
}

} // namespace tessel::tblgen
