// The equivalences that a pattern written for SelectionDAG may lack, and what to write for each.
#pragma once

#include "Model/TargetModel.h"
#include "Pattern/PatternTree.h"

namespace tessel::tblgen {

/// Throws the Fault for a node, complex pattern, transform or fragment that has only C++.
[[noreturn]] void refuseForLack(const Record &Culprit);

/// Whether any other record of the pattern than Known lacks an equivalence.
bool hasOtherLack(TargetModel &Target, const PatternNode &Pattern, const Record &Known);

} // namespace tessel::tblgen
