// Folds that need no new node, and so suit placed values too.
#pragma once

#include "tessel/DAG/SDNode.h"

namespace tessel {

/// An operand, or an operand's operand, that the operation only repeats; or none. If it is placed,
/// it may be in another bank than VT.
SDValue findRepeatedOperand(unsigned Opc, EVT VT, llvm::ArrayRef<SDValue> Ops);

} // namespace tessel
