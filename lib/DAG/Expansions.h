// The ways to compute a node by other nodes. Each gives nothing for a node that it does not know.
#pragma once

#include "IntValue.h"
#include "Sweep.h"

#include "tessel/DAG/TargetLowering.h"

namespace tessel {

/// Works in a wider integer type, and truncates.
Replacement promoteInteger(SelectionDAG &DAG, SDNode &N, EVT Wide);
/// Works on the halves of a wide integer, and joins them.
Replacement expandIntoHalves(SelectionDAG &DAG, SDNode &N);
/// Uses simpler operations on scalars of the same type.
Replacement expandOperation(SelectionDAG &DAG, SDNode &N);
/// A quotient or a remainder, without a call or a branch.
SDValue expandDivision(SelectionDAG &DAG, unsigned Opc, IntValue Dividend, IntValue Divisor);
/// A scalar load or store as plainer or narrower ones.
Replacement expandAccess(SelectionDAG &DAG, MemSDNode &N);
/// What describes the part of an access at an offset.
MachineMemOperand getPartOfAccess(MachineMemOperand Whole, uint64_t Offset, LLT Part);

/// One step towards legal integer types.
Replacement legalizeTypesOf(SelectionDAG &DAG, SDNode &N);

} // namespace tessel
