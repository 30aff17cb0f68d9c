// Writes the sections that describe a table's rules.
#pragma once

#include "Rule.h"
#include "TableSections.h"
#include "TargetModel.h"

namespace tessel::tblgen {

void writeRules(const TargetModel &Target, const RuleSet &Set, TableSections &Table);

} // namespace tessel::tblgen
