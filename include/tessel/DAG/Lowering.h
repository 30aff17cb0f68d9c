// The way down, from a SelectionDAG to generic MIR that is ready to be selected.
#pragma once

#include "tessel/DAG/SelectionDAG.h"
#include "tessel/DAG/TargetLowering.h"

namespace tessel {

/// Runs the steps below, and adds the instructions to the end of Block. The graph is spent: clear
/// it before building the next. After an error, discard the function.
llvm::Error lowerDAG(SelectionDAG &DAG, BlockId Block);

// The steps, in order. One that cannot do its work fails the graph.

/// Simplifies. A placed value is only ever replaced by one that is there, or by a constant.
void combineDAG(SelectionDAG &DAG);
/// Splits and unrolls vector operations that have no rule, and scalarizes gathers and scatters.
void legalizeVectors(SelectionDAG &DAG);
/// Promotes and expands integers until they all have legal widths.
void legalizeTypes(SelectionDAG &DAG);
/// Expands the operations and accesses that have no rule, and legalizes the types that that needs.
void legalizeOperations(SelectionDAG &DAG);
/// Places every value, by its type and divergence, and copies between banks.
void assignBanks(SelectionDAG &DAG);
/// The live nodes in an order that keeps to operands, glue and locations, with terminators last.
std::vector<SDNode *> scheduleDAG(SelectionDAG &DAG);
void emitSchedule(SelectionDAG &DAG, llvm::ArrayRef<SDNode *> Schedule, BlockId Block);

} // namespace tessel
