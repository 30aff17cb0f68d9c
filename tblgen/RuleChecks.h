// Finds rules that repeat, contradict or hide each other.
#pragma once

#include "DecisionTree.h"

#include "llvm/ADT/DenseSet.h"

namespace tessel::tblgen {

void warnOfHiddenRules(llvm::ArrayRef<Rule> Rules, const llvm::DenseSet<const Rule *> &Reached,
                       const HiddenRules &Hidden, Reporter &Report);

} // namespace tessel::tblgen
