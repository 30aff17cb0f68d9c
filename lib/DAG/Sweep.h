// The loop that the combiner and the legalizers share.
#pragma once

#include "tessel/DAG/SelectionDAG.h"

namespace tessel {

/// A value for each of a node's results, or nothing to leave the node as it is.
using Replacement = llvm::SmallVector<SDValue, 4>;

inline Replacement replaceBy(SDValue Value) { return Value ? Replacement{Value} : Replacement(); }

/// Offers each node to Rewrite, operands first, and starts again until nothing changes. A node that
/// getNode would now fold is folded instead. What Rewrite makes stands where its node did.
/// Gives whether anything changed.
bool sweepDAG(SelectionDAG &DAG, llvm::function_ref<Replacement(SDNode &)> Rewrite);

/// Whether the node has a placed value or operand, and so is no business of the legalizers.
bool isPlaced(const SDNode &N);

} // namespace tessel
