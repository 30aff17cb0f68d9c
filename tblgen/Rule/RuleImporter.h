// Compiles every pattern of a description to rules, or says why not.
#pragma once

#include "Model/TargetModel.h"
#include "Rule.h"

namespace tessel::tblgen {

/// The rules come out in the order tried: by complexity, cost, code size, specificity and source.
RuleSet importRules(TargetModel &Target, Reporter &Report);

} // namespace tessel::tblgen
