// Keeps the cache of known bits right while definitions are replaced.
//
// To forget all that was derived from each replaced register would solve a loop's facts anew after
// each rewrite in it. But a replacement mostly has the same facts, and then what was derived holds.
// Better facts can wait for the end of the round. Only worse ones, as after a dropped `exact`, are
// passed on at once.
#pragma once

#include "Surroundings.h"

#include "tessel/Analysis/GISelKnownBits.h"

namespace tessel::combine {

class FactKeeper {
public:
  FactKeeper(GISelKnownBits &KB, Surroundings &Changes) : KB(KB), Changes(Changes) {}

  void startFunction(MachineFunction &Function);
  /// Leaves the cache fit for another pass.
  void finishFunction();

  /// Old's definition has been replaced, and its users are about to read New, which may be Old.
  void update(VReg Old, VReg New);
  /// Reg's definition was replaced for a trial, during which it may have been asked about.
  void restore(VReg Reg);
  /// Passes on the better facts, and touches the registers whose facts may have changed.
  void finishRound();

  /// False once there has been too much to forget; no rule may then rely on known bits.
  bool isReliable() const { return IsReliable; }

private:
  void forgetDerived(VReg Reg, bool Touches);

  GISelKnownBits &KB;
  Surroundings &Changes;
  MachineFunction *MF = nullptr;
  llvm::SmallVector<VReg, 0> Improved, Pending;
  /// Users visited to forget their facts, and how many keep the pass linear.
  size_t Work = 0;
  size_t Budget = 0;
  bool IsReliable = true;
};

} // namespace tessel::combine
