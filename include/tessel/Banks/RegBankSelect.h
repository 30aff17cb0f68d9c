// The pass that puts each generic register in a bank. See docs/lowering.md.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/Select/Target.h"

#include <memory>

namespace tessel {

/// Serves one function at a time, and reuses its storage. Each thread needs its own.
class RegBankSelect {
public:
  explicit RegBankSelect(const Target &TheTarget);
  ~RegBankSelect();

  /// MF must pass verifyGenericInstrs, and still does. A register that has a bank keeps it. What
  /// is not legal gets the bank of integers, and is left for selection to refuse.
  void run(MachineFunction &MF);

private:
  class Driver;
  std::unique_ptr<Driver> Impl;
};

} // namespace tessel
