// Sorts a graph, and searches it along operands.
#include "tessel/DAG/SelectionDAG.h"

using namespace llvm;

namespace tessel {

unsigned SelectionDAG::AssignTopologicalOrder() {
  // Until a node is placed, its id counts the operands that are not.
  std::vector<SDNode *> Sorted;
  Sorted.reserve(NumNodes);
  for (SDNode &N : allnodes()) {
    N.NodeId = N.NumOperands;
    if (N.NodeId == 0)
      Sorted.push_back(&N);
  }
  for (size_t Done = 0; Done != Sorted.size(); ++Done)
    for (SDNode *User : Sorted[Done]->users())
      if (User->Opc != ISD::HANDLENODE && --User->NodeId == 0)
        Sorted.push_back(User);
  IsSorted = Sorted.size() == NumNodes;
  if (!IsSorted) {
    fail(findCycle(), "it depends on itself");
    return NumNodes;
  }
  First = Last = nullptr;
  for (const auto &[Index, N] : enumerate(Sorted)) {
    N->NodeId = Index;
    append(N);
  }
  return NumNodes;
}

const SDNode *SelectionDAG::findCycle() const {
  enum State : uint8_t { Unseen, OnPath, Finished };
  std::vector<State> States(NextPersistentId, Unseen);
  std::vector<std::pair<const SDNode *, unsigned>> Path;
  const auto Enter = [&](const SDNode *N) {
    if (States[N->PersistentId] != Unseen)
      return;
    States[N->PersistentId] = OnPath;
    Path.emplace_back(N, 0);
  };
  for (const SDNode &Start : allnodes()) {
    for (Enter(&Start); !Path.empty();) {
      auto &[N, NextOperand] = Path.back();
      if (NextOperand == N->NumOperands) {
        States[N->PersistentId] = Finished;
        Path.pop_back();
        continue;
      }
      const SDNode *Operand = N->getOperand(NextOperand++).getNode();
      if (States[Operand->PersistentId] == OnPath)
        return Operand;
      Enter(Operand);
    }
  }
  return nullptr;
}

bool SelectionDAG::hasPredecessorHelper(const SDNode *N, SmallPtrSetImpl<const SDNode *> &Visited,
                                        SmallVectorImpl<const SDNode *> &Worklist,
                                        unsigned MaxSteps, bool TopologicalPrune) const {
  const auto IsOverLimit = [&] { return MaxSteps != 0 && Visited.size() >= MaxSteps; };
  // A node that is newer than the order comes after all that it holds.
  const auto PlaceOf = [](const SDNode *Each) { return static_cast<unsigned>(Each->NodeId); };
  SmallVector<const SDNode *, 8> PutOff;
  bool IsFound = Visited.contains(N);
  while (!IsFound && !Worklist.empty() && !IsOverLimit()) {
    const SDNode *Next = Worklist.pop_back_val();
    if (TopologicalPrune && IsSorted && PlaceOf(Next) < PlaceOf(N)) {
      PutOff.push_back(Next);
      continue;
    }
    for (const SDUse &Use : Next->ops()) {
      if (Visited.insert(Use.getNode()).second)
        Worklist.push_back(Use.getNode());
      IsFound |= Use.getNode() == N;
    }
  }
  const bool HasGivenUp = !Worklist.empty();
  Worklist.append(PutOff);
  return IsFound || HasGivenUp;
}

bool SelectionDAG::isPredecessorOf(const SDNode *N, const SDNode *User) const {
  SmallPtrSet<const SDNode *, 32> Visited;
  SmallVector<const SDNode *, 16> Worklist = {User};
  return hasPredecessorHelper(N, Visited, Worklist, 0, /*TopologicalPrune=*/true);
}

} // namespace tessel
