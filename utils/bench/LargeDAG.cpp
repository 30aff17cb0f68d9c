// Builds, replaces and sorts ever larger graphs, to show that the time per node stays level.
#include "AMDGPUTarget.h"

#include "tessel/DAG/SelectionDAG.h"
#include "tessel/DAG/TargetLowering.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/Support/Format.h"

#include <ctime>

using namespace llvm;
using namespace tessel;

static const ExitOnError Must("tessel-dag-benchmark: error: ");

/// Two equal chains on different inputs, as deep as can be. Replacing one input by the other makes
/// the whole of one chain uniform, and then merges it into the other, node by node.
static void measure(TargetLowering &TLI, size_t NumNodes) {
  SelectionDAG DAG(TLI);
  std::clock_t Start = std::clock();
  const auto Report = [&] {
    const double Seconds = static_cast<double>(std::clock() - Start) / CLOCKS_PER_SEC;
    outs() << format("%9.0f", Seconds * 1e9 / static_cast<double>(NumNodes));
    Start = std::clock();
  };
  const auto Read = [&](StringRef Name) {
    return DAG.getCopyFromReg(DAG.getEntryNode(), DAG.getRegister(Name), MVT::i32);
  };
  const auto BuildChain = [&](SDValue Top) {
    const SDValue Step = Read("sgpr1");
    for (size_t Index = 0; Index != NumNodes / 2; ++Index)
      Top = DAG.getNode(Index % 2 ? ISD::MUL : ISD::SUB, MVT::i32, Top, Step);
    return Top;
  };
  outs() << format("%9zu", NumNodes);
  {
    const HandleSDNode Uniform(BuildChain(Read("sgpr0")));
    const HandleSDNode Divergent(BuildChain(Read("vgpr0")));
    Report();
    DAG.AssignTopologicalOrder();
    Report();
    const bool IsSound = !DAG.findCycle() && DAG.isPredecessorOf(Read("vgpr0").getNode(),
                                                                 Divergent.getValue().getNode());
    Report();
    DAG.ReplaceAllUsesWith(Read("vgpr0"), Read("sgpr0"));
    Report();
    if (!IsSound || Divergent.getValue() != Uniform.getValue())
      Must(createStringError("the chains have not merged"));
  }
  DAG.RemoveDeadNodes();
  Report();
  outs() << '\n';
}

int main() {
  const std::unique_ptr<Target> AMDGPU = Must(Target::create(getAMDGPUTarget()));
  const Subtarget STI =
      Must(createSubtarget(AMDGPU->getDescription(), "amdgcn-amd-amdhsa", "gfx900", ""));
  MachineFunction MF(STI);
  TargetLowering TLI(*AMDGPU, MF);
  outs() << "Nanoseconds of processor time per node\n"
            "    nodes    build     sort   search  replace   remove\n";
  for (const size_t NumNodes : {125'000, 250'000, 500'000, 1'000'000, 2'000'000})
    measure(TLI, NumNodes);
}
