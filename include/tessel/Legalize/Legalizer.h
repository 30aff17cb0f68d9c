// The pass that rewrites generic code until all of it can be selected. See docs/lowering.md.
#pragma once

#include "tessel/Combine/CombineListener.h"
#include "tessel/MIR/MachineFunction.h"
#include "tessel/Select/Target.h"

#include "llvm/Support/Error.h"

#include <memory>

namespace tessel {

namespace legalize {
class Driver;
} // namespace legalize

/// Legalizes one function at a time, and reuses its storage. Each thread needs its own.
class Legalizer {
public:
  explicit Legalizer(const Target &TheTarget);
  ~Legalizer();

  /// Whether the description has a GILegalizer. Without one, nothing can be run.
  static bool isDescribed(const TargetDescription &Target);

  /// Null for none.
  void setListener(CombineListener *Listener);

  /// MF must pass verifyGenericInstrs, and still does. After an error it is half done: discard it.
  llvm::Error run(MachineFunction &MF);

  /// After an error: the SourceOffset of the instruction at fault.
  uint32_t getFaultOffset() const;

  /// It then shares constants within a block, and drops the extensions that nothing needs.
  bool Optimizes = true;
  /// It may then put costly constants in MachineFunction::PooledConstants.
  bool PoolsConstants = false;
  /// Leave this on unless the rules are known to build only valid instructions.
  bool VerifiesOutputs = true;

private:
  std::unique_ptr<legalize::Driver> Impl;
};

} // namespace tessel
