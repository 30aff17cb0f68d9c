// Lays a target and its rules out as a table.
#pragma once

#include "Model/TargetModel.h"
#include "Rule/Rule.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// Small for a large description, unless that asks for speed.
table::Style chooseStyle(const TargetModel &Target, const RuleSet &Rules);

/// With its bytecode.
TableSections compileTable(TargetModel &Target, const RuleSet &Rules, table::Style Bytecode,
                           Reporter &Report);

/// What a `.tsl` file holds, which is no bytecode.
std::string toStoredForm(TableSections Table);

} // namespace tessel::tblgen
