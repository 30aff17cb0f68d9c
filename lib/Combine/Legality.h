// Whether selection could take an instruction that a combine rule has built.
#pragma once

#include "tessel/MatchTable/GIMatchTableExecutor.h"
#include "tessel/Select/Target.h"

namespace tessel::combine {

/// A register that has a class may lack a bank of its own.
BankId getBank(const MachineFunction &MF, VReg Reg);

/// Whether a plain COPY can bring the register's value to the bank.
bool canCopyTo(const MachineFunction &MF, VReg Reg, BankId To);

class Legality {
public:
  Legality(const Target &TheTarget, GISelKnownBits &KB)
      : Selector(TheTarget.getDescription(), TheTarget.getHooks(), KB, Unused) {}

  void startFunction(MachineFunction &Function) {
    MF = &Function;
    HasStarted = false;
  }

  /// Whether a selection rule or a built-in selection takes MI as a root. It changes nothing.
  bool isSelectable(MachineInstr &MI);

private:
  bool isBuiltIn(const MachineInstr &MI);

  /// Hooks are given one, though those that match do not use it.
  Rewriter Unused;
  GIMatchTableExecutor Selector;
  MachineFunction *MF = nullptr;
  bool HasStarted = false;
};

} // namespace tessel::combine
