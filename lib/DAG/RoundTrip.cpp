#include "tessel/DAG/RoundTrip.h"

#include "tessel/DAG/DAGPrinter.h"
#include "tessel/DAG/Lifting.h"
#include "tessel/DAG/Lowering.h"

using namespace llvm;

namespace tessel {

RoundTripStats &RoundTripStats::operator+=(const RoundTripStats &Other) {
  Blocks += Other.Blocks;
  LiftedBlocks += Other.LiftedBlocks;
  InstrsBefore += Other.InstrsBefore;
  InstrsAfter += Other.InstrsAfter;
  return *this;
}

Error roundTripThroughDAG(const Target &TheTarget, MachineFunction &MF, RoundTripStats &Stats,
                          raw_ostream *Graphs) {
  TargetLowering TLI(TheTarget, MF);
  SelectionDAG DAG(TLI);
  Stats.Blocks += MF.blocks().size();
  for (BlockId Block = 0; Block != MF.blocks().size(); ++Block) {
    const auto CountInstrs = [&] {
      return std::distance(MF.getBlock(Block).begin(), MachineBasicBlock::end());
    };
    Stats.InstrsBefore += CountInstrs();
    DAG.clear();
    liftBlock(DAG, Block);
    combineDAG(DAG);
    if (Graphs)
      writeGraph(*Graphs, DAG, (MF.Name + ", bb." + Twine(Block)).str());
    emitSchedule(DAG, scheduleDAG(DAG), Block);
    if (Error Fault = DAG.takeError())
      return Fault;
    ++Stats.LiftedBlocks;
    Stats.InstrsAfter += CountInstrs();
  }
  return Error::success();
}

} // namespace tessel
