#include "RuleWriter.h"

namespace tessel::tblgen {

void writeRules(const TargetModel &, const RuleSet &Set, TableSections &Table) {
  for (const Rule &Each : Set.Rules) {
    const SourceLine Where = getSourceLine(*Each.Source);
    Table.Rules.push_back(
        {Table.addString(Where.File), Table.addString(Each.Summary), Where.Line, Each.UsesHook});
  }
}

} // namespace tessel::tblgen
