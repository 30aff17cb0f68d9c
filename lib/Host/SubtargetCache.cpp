#include "SubtargetCache.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

Expected<const Subtarget &> SubtargetCache::get(const llvm::MachineFunction &Function) {
  if (const auto Found = Subtargets.find(&Function.getSubtarget()); Found != Subtargets.end())
    return Found->second;
  const TargetMachine &TM = Function.getTarget();
  const auto AttributeOr = [&](StringRef Name, StringRef Default) {
    const Attribute Found = Function.getFunction().getFnAttribute(Name);
    return Found.isValid() ? Found.getValueAsString() : Default;
  };
  Expected<Subtarget> Made = createSubtarget(
      Description, TM.getTargetTriple().str(), AttributeOr("target-cpu", TM.getTargetCPU()),
      AttributeOr("target-features", TM.getTargetFeatureString()));
  if (!Made)
    return Made.takeError();
  return Subtargets[&Function.getSubtarget()] = std::move(*Made);
}

} // namespace tessel::host
