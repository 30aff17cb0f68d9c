#include "SubtargetCache.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

static void takeHostFeatures(const MCSubtargetInfo &Host, Subtarget &STI) {
  StringMap<bool> IsOn;
  for (const SubtargetFeatureKV &Each : Host.getAllProcessorFeatures())
    IsOn[Each.Key] = Host.hasFeature(Each.Value);
  std::vector<uint8_t> Features = STI.Features;
  for (const auto &[Described, Value] : zip(STI.Target->Features, Features))
    if (const auto Found = IsOn.find(STI.Target->str(Described.Name)); Found != IsOn.end())
      Value = Found->second;
  setFeatures(STI, std::move(Features));
}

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
  if (Description.IgnoredFeatures.empty()) {
    // Such a table need not know all of LLVM's processors, or all that a feature implies.
    if (!Made) {
      consumeError(Made.takeError());
      Made = createBareSubtarget(Description, TM.getTargetTriple().str());
    }
    if (Made)
      takeHostFeatures(Function.getSubtarget(), *Made);
  }
  if (!Made)
    return Made.takeError();
  return Subtargets[&Function.getSubtarget()] = std::move(*Made);
}

} // namespace tessel::host
