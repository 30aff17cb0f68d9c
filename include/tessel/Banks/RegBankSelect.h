// The pass that puts each generic register in a bank. See docs/lowering.md and docs/lanes.md.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/Select/Target.h"

#include <memory>

namespace tessel {

namespace lanes {
class Driver;
} // namespace lanes

/// Serves one function at a time, and reuses its storage. Each thread needs its own.
class RegBankSelect {
public:
  explicit RegBankSelect(const Target &TheTarget);
  ~RegBankSelect();

  /// Whether the description has a GILegalizer, or lanes. Without either, nothing can be run.
  static bool isDescribed(const TargetDescription &Target);

  /// MF must pass verifyGenericInstrs, and still does. What is not legal gets some bank, and is
  /// left for selection to refuse. Only a target with lanes can fail; then discard the function.
  llvm::Error run(MachineFunction &MF);

private:
  class Driver;
  std::unique_ptr<Driver> ByKind;
  std::unique_ptr<lanes::Driver> ByLanes;
};

} // namespace tessel
