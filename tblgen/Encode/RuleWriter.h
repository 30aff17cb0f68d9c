// Writes the sections that describe a table's rules.
#pragma once

#include "Model/TargetModel.h"
#include "Rule/Rule.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// Call it once all predicates are numbered.
void writeRules(const TargetModel &Target, const RuleSet &Set, TableSections &Table);

} // namespace tessel::tblgen
