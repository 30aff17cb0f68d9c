// The plugin's entry point, which gives the host library the built-in targets.
#include "AArch64Target.h"
#include "AMDGPUTarget.h"
#include "Host/Pipeline.h"
#include "RISCVTarget.h"

#include "llvm/Plugins/PassPlugin.h"

using namespace tessel;

static llvm::ArrayRef<TargetDefinition> getTargets() {
  static const std::array Targets = {getAArch64Target(), getAMDGPUTarget(), getRISCVTarget()};
  return Targets;
}

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  host::joinCodeGenerator(getTargets());
  return {LLVM_PLUGIN_API_VERSION, "Tessel", TESSEL_VERSION,
          [](llvm::PassBuilder &Builder) { host::joinOptimizer(Builder, getTargets()); }};
}
