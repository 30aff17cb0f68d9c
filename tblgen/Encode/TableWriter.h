// Lays a target and its rules out as a table.
#pragma once

#include "Model/TargetModel.h"
#include "Rule/Rule.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// With its bytecode. Without Optimize, that tries the rules one by one.
TableSections compileTable(TargetModel &Target, const RuleSet &Rules, bool Optimize,
                           Reporter &Report);

/// What a `.tsl` file holds, which is no bytecode.
std::string toStoredForm(TableSections Table);

} // namespace tessel::tblgen
