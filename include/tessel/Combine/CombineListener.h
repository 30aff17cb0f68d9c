// How a tool watches the combiner.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// Each call sees the function as the table saw it, and must not edit it.
class CombineListener {
public:
  virtual ~CombineListener() = default;

  virtual void startCombining(MachineFunction &MF) = 0;
  /// The legalizer's rules are of the same kind, and are told of by the same calls.
  virtual void startLegalizing(MachineFunction &MF) { startCombining(MF); }
  /// The rule has matched MI, and now replaces it unless `declined` follows.
  virtual void offered(const MachineInstr &MI, unsigned Rule) = 0;
  virtual void declined(const MachineInstr &MI, unsigned Rule, llvm::StringRef Reason) = 0;
  /// MI stays, for now. It is heard of again if something that it depends on changes.
  virtual void leftAlone(const MachineInstr &) {}
};

} // namespace tessel
