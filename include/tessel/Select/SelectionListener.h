// How a tool watches selection.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"

namespace tessel {

/// Each call sees the function as the table saw it, and must not edit it.
class SelectionListener {
public:
  virtual ~SelectionListener() = default;

  /// Comes ahead of the calls for its instructions. Predicates has the value of each of the
  /// table's.
  virtual void startFunction(MachineFunction &MF, GISelKnownBits &KB,
                             llvm::ArrayRef<uint8_t> Predicates) = 0;
  /// MI is about to be erased: it is dead, or was folded into its users.
  virtual void erasing(const MachineInstr &) {}
  /// The table has run on MI. Without a rule, MI is kept or left to the built-in selections.
  virtual void matched(const MachineInstr &, std::optional<unsigned> /*Rule*/) {}
};

} // namespace tessel
