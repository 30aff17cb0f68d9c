// Writes the sections that describe a table's rules.
#pragma once

#include "Rule.h"
#include "TableSections.h"
#include "TargetModel.h"

namespace tessel::tblgen {

/// Call it once all predicates are numbered.
void writeRules(const TargetModel &Target, const RuleSet &Set, TableSections &Table);

} // namespace tessel::tblgen
