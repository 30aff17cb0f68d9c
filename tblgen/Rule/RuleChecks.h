// Finds rules that repeat, contradict or hide each other.
#pragma once

#include "Model/TargetModel.h"
#include "Rule.h"

namespace tessel::tblgen {

/// Warns of each record whose rules, or cases, all lose to earlier ones wherever they match.
void warnOfHiddenRules(const TargetModel &Target, const RuleSet &Rules, Reporter &Report);

} // namespace tessel::tblgen
