// The way up, from generic MIR to a SelectionDAG.
#pragma once

#include "tessel/DAG/SelectionDAG.h"

namespace tessel {

/// Moves all of a block but its leading phis into an empty graph, whose values are then placed.
/// The registers that are used anywhere else keep their numbers when the graph is lowered.
void liftBlock(SelectionDAG &DAG, BlockId Block);

} // namespace tessel
