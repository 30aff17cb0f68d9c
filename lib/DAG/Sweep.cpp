#include "Sweep.h"

using namespace llvm;

namespace tessel {
namespace {

/// The nodes in order, with a gap for each that has been deleted since.
class Agenda final : public DAGUpdateListener {
public:
  explicit Agenda(SelectionDAG &DAG) : DAGUpdateListener(DAG) {
    Nodes.reserve(DAG.AssignTopologicalOrder());
    for (SDNode &N : DAG.allnodes())
      Nodes.push_back(&N);
  }

  void NodeDeleted(SDNode *N, SDNode *) override {
    if (N->getNodeId() >= 0 && !DAG.hasFailed())
      Nodes[N->getNodeId()] = nullptr;
  }

  std::vector<SDNode *> Nodes;
};

} // namespace

bool isPlaced(const SDNode &N) {
  return any_of(N.values(), std::mem_fn(&EVT::isPlaced)) || N.getOrigin() ||
         any_of(N.ops(), [](SDValue Op) { return Op.getValueType().isPlaced(); });
}

static Replacement refold(SelectionDAG &DAG, SDNode &N) {
  if (isPlaced(N) || N.getNumOperands() == 0)
    return {};
  if (N.getOpcode() == ISD::SPLIT_PARTS) {
    const Replacement Parts = DAG.getParts(N.getOperand(0), N.getValueType(0));
    return Parts.front().getNode() == &N ? Replacement() : Parts;
  }
  if (N.getNumValues() != 1 || N.getOpcode() > ISD::TokenFactor)
    return {};
  return replaceBy(DAG.foldNode(N.getOpcode(), N.getValueType(0), N.getOperandValues()));
}

bool sweepDAG(SelectionDAG &DAG, function_ref<Replacement(SDNode &)> Rewrite) {
  // Each round takes every node one step, and the widest integer needs some dozens.
  constexpr unsigned MaxRounds = 200;
  for (unsigned Round = 0; !DAG.hasFailed(); ++Round) {
    DAG.RemoveDeadNodes();
    const Agenda Todo(DAG);
    bool HasChanged = false;
    for (SDNode *N : Todo.Nodes) {
      if (!N || N->use_empty() || DAG.hasFailed())
        continue;
      const SelectionDAG::LocationScope Here(DAG, N->getLocation());
      Replacement New = refold(DAG, *N);
      if (New.empty())
        New = Rewrite(*N);
      if (New.empty() || New.front().getNode() == N)
        continue;
      if (Round == MaxRounds)
        DAG.fail(N, "rewriting it does not come to an end");
      HasChanged = true;
      DAG.ReplaceAllUsesWith(N, New);
      DAG.RemoveDeadNode(N);
    }
    if (!HasChanged) {
      DAG.RemoveDeadNodes();
      return Round != 0;
    }
  }
  return false;
}

} // namespace tessel
