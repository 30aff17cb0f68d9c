// From rules to a table: the stages after RuleImporter.
#pragma once

#include "Rule/Rule.h"
#include "Model/TargetModel.h"

namespace tessel::tblgen {

/// Builds the decision trees and encodes the table.
/// Without Optimize the table tries each rule in turn.
std::string compileTable(TargetModel &Target, const RuleSet &Rules, bool Optimize,
                         Reporter &Report);

} // namespace tessel::tblgen
