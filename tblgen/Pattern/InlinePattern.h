// Gives the pattern that is written inside an instruction the output that it implies.
#pragma once

#include "Model/TargetModel.h"
#include "PatternTree.h"

namespace tessel::tblgen {

/// Input is `(set $d, (add $a, $b))` or `(store $v, $p)`. The outputs build Instr from the names
/// of its operands.
std::vector<PatternNode> makeInlineOutputs(const TargetModel &Target, const Instruction &Instr,
                                           PatternNode &Input);

} // namespace tessel::tblgen
