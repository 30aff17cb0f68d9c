// Writes the sections that describe a table's rules.
#pragma once

#include "Rule/Rule.h"
#include "Table/TableSections.h"
#include "Model/TargetModel.h"

namespace tessel::tblgen {

/// Call it once all predicates are numbered.
void writeRules(const TargetModel &Target, const RuleSet &Set, TableSections &Table);

} // namespace tessel::tblgen
