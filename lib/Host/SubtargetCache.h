// Our subtarget for each of LLVM's.
#pragma once

#include "tessel/Table/Subtarget.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/Support/Error.h"

#include <map>

namespace tessel::host {

class SubtargetCache {
public:
  explicit SubtargetCache(const TargetDescription &Description) : Description(Description) {}

  llvm::Expected<const Subtarget &> get(const llvm::MachineFunction &Function);

private:
  const TargetDescription &Description;
  std::map<const llvm::TargetSubtargetInfo *, Subtarget> Subtargets;
};

} // namespace tessel::host
