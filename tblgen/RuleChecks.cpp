#include "RuleChecks.h"

using namespace llvm;

namespace tessel::tblgen {

/// A record counts as reached if any of its forms is.
void warnOfHiddenRules(ArrayRef<Rule> Rules, const DenseSet<const Rule *> &Reached,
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

} // namespace tessel::tblgen
