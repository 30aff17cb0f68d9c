#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

static bool hasUnplacedValues(const SelectionDAG &DAG) {
  return any_of(DAG.allnodes(), [](const SDNode &N) {
    return any_of(N.values(), [](EVT VT) { return VT.isData() && !VT.isPlaced(); });
  });
}

Error lowerDAG(SelectionDAG &DAG, BlockId Block) {
  if (Block >= DAG.getMachineFunction().blocks().size())
    DAG.fail("the function has no block " + Twine(Block));
  const bool NeedsLegalizing = !DAG.hasFailed() && hasUnplacedValues(DAG);
  if (NeedsLegalizing)
    if (Error Refusal = DAG.getTargetLoweringInfo().checkFunction())
      return Refusal;
  combineDAG(DAG);
  if (NeedsLegalizing) {
    legalizeVectors(DAG);
    legalizeTypes(DAG);
    combineDAG(DAG);
    legalizeOperations(DAG);
    // This cleans up after the expansions, and may make what needs another.
    combineDAG(DAG);
    legalizeOperations(DAG);
    assignBanks(DAG);
  }
  emitSchedule(DAG, scheduleDAG(DAG), Block);
  return DAG.takeError();
}

} // namespace tessel
