#include "JumpTableState.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/CodeGen/SelectionDAG.h"
#include "llvm/CodeGen/TargetLowering.h"

using namespace llvm;

namespace tessel::host {

/// The only public way there is to let the target lower a jump, in a graph that is thrown away.
void noteJumpTable(llvm::MachineFunction &MF, MachineModuleInfo &Modules, unsigned Number) {
  OptimizationRemarkEmitter Remarks(&MF.getFunction(), nullptr);
  SelectionDAG Graph(MF.getTarget(), CodeGenOptLevel::None);
  Graph.init(MF, Remarks, nullptr, nullptr, nullptr, nullptr, nullptr, Modules, nullptr);
  const TargetLowering &Lowering = Graph.getTargetLoweringInfo();
  const MVT Pointer = Lowering.getPointerTy(MF.getDataLayout());
  const SDValue Jump =
      Graph.getNode(ISD::BR_JT, SDLoc(), MVT::Other, Graph.getEntryNode(),
                    Graph.getJumpTable(static_cast<int>(Number), Pointer), Graph.getUNDEF(Pointer));
  Lowering.LowerOperation(Jump, Graph);
}

} // namespace tessel::host
