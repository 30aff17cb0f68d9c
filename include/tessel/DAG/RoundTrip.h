// Takes a function of generic MIR up into graphs and down again.
#pragma once

#include "tessel/Select/Target.h"

namespace tessel {

struct RoundTripStats {
  uint64_t Blocks = 0;
  uint64_t LiftedBlocks = 0;
  uint64_t InstrsBefore = 0;
  uint64_t InstrsAfter = 0;

  RoundTripStats &operator+=(const RoundTripStats &Other);
};

/// Lifts each block of a function that is not yet selected, simplifies it and lowers it again.
/// Each simplified graph is drawn on Graphs, if that is given. After an error, discard MF.
llvm::Error roundTripThroughDAG(const Target &TheTarget, MachineFunction &MF, RoundTripStats &Stats,
                                llvm::raw_ostream *Graphs = nullptr);

} // namespace tessel
