// Shows a SelectionDAG as text or as a picture.
#pragma once

#include "tessel/DAG/SelectionDAG.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

/// Such as `t5: i32 = add nuw t3, t4`. Literals are spelled in place.
std::string describeNode(const SelectionDAG &DAG, const SDNode *N);

/// A line for each node and each debug value.
void printDAG(llvm::raw_ostream &OS, const SelectionDAG &DAG);

/// One graph in Graphviz's language. Chains are dashed, glue is bold, and divergent nodes are
/// shaded.
void writeGraph(llvm::raw_ostream &OS, const SelectionDAG &DAG, llvm::StringRef Title);

} // namespace tessel
