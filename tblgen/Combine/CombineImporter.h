// Compiles the rules that a description's GICombiners list.
#pragma once

#include "Model/TargetModel.h"
#include "Rule/Rule.h"

namespace tessel::tblgen {

/// Appends them to Rules in the order listed. Each imports whole or is reported.
void importCombineRules(TargetModel &Target, Reporter &Report, RuleSet &Rules);

} // namespace tessel::tblgen
