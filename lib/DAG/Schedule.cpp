// Puts a graph's nodes in the order of their locations, as far as operands and glue allow.
#include "NodeChecks.h"

#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {
namespace {

/// A run of glued nodes goes as one, and is known by its last.
class Scheduler {
public:
  explicit Scheduler(SelectionDAG &DAG) : DAG(DAG) {}

  std::vector<SDNode *> run();

private:
  enum class State : uint8_t { Waiting, Opened, Done };

  void findRuns();
  void schedule(SDNode *Start);
  SDNode *getLastOfRun(const SDNode *N) const { return LastOfRun[N->getNodeId()]; }

  SelectionDAG &DAG;
  /// These two go by node id.
  std::vector<SDNode *> LastOfRun;
  std::vector<State> States;
  std::vector<SDNode *> Order;
  SmallVector<SDNode *, 32> Stack;
};

} // namespace

void Scheduler::findRuns() {
  for (SDNode &N : DAG.allnodes())
    LastOfRun.push_back(&N);
  for (size_t Id = LastOfRun.size(); Id-- != 0;) {
    const SDNode *Glued = Order[Id]->getGluedNode();
    if (Glued && std::exchange(LastOfRun[Glued->getNodeId()], LastOfRun[Id]) != Glued)
      DAG.fail(Glued, "its glue has two users");
  }
}

void Scheduler::schedule(SDNode *Start) {
  for (Stack.push_back(Start); !Stack.empty();) {
    SDNode *Last = Stack.back();
    State &Progress = States[Last->getNodeId()];
    if (Progress != State::Waiting) {
      const size_t Before = Order.size();
      for (SDNode *N = Last; N && Progress != State::Done; N = N->getGluedNode())
        Order.push_back(N);
      std::reverse(Order.begin() + Before, Order.end());
      Progress = State::Done;
      Stack.pop_back();
      continue;
    }
    Progress = State::Opened;
    for (const SDNode *N = Last; N; N = N->getGluedNode()) {
      for (const SDUse &Use : reverse(N->ops())) {
        SDNode *Needed = getLastOfRun(Use.getNode());
        if (States[Needed->getNodeId()] == State::Waiting)
          Stack.push_back(Needed);
        else if (Needed != Last && States[Needed->getNodeId()] == State::Opened)
          DAG.fail(N, "another node must come between it and the one that it is glued to");
      }
    }
  }
}

std::vector<SDNode *> Scheduler::run() {
  DAG.RemoveDeadNodes();
  States.resize(DAG.AssignTopologicalOrder());
  if (DAG.hasFailed())
    return {};
  for (SDNode &N : DAG.allnodes())
    Order.push_back(&N);
  findRuns();
  std::vector<SDNode *> Runs = std::exchange(Order, {});
  erase_if(Runs, [&](const SDNode *N) { return getLastOfRun(N) != N; });
  // What is lifted has its order already, even where the description lacks its terminators.
  const auto Key = [&](const SDNode *N) {
    return std::pair(!N->getOrigin() && hasInstrFlag(DAG.getMachineFunction(), N->getOpcode(),
                                                     table::IsTerminator),
                     N->getLocation().Order);
  };
  stable_sort(Runs, [&](const SDNode *A, const SDNode *B) { return Key(A) < Key(B); });
  for (SDNode *Last : Runs)
    schedule(Last);
  return std::move(Order);
}

std::vector<SDNode *> scheduleDAG(SelectionDAG &DAG) { return Scheduler(DAG).run(); }

} // namespace tessel
