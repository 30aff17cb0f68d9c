// The plugin's entry point. It swaps one pass in the pipeline that the host builds, and leaves the
// rest to the host: its outputs, its options, and where it starts and stops.
#include "EarlyExpansion.h"
#include "Environment.h"
#include "SelectPass.h"

#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace tessel::plugin {

// Targets add their selector as an object, which TargetPassConfig::substitutePass does not affect.
// So the config has to be pointed at another manager. That member is private, but an explicit
// instantiation may name it; with an LLVM that lacks it, this fails to compile.
PassManagerBase *&getPassManager(TargetPassConfig &Config);
template <PassManagerBase *TargetPassConfig::*Member> struct PassManagerAccess {
  friend PassManagerBase *&getPassManager(TargetPassConfig &Config) { return Config.*Member; }
};
template struct PassManagerAccess<&TargetPassConfig::PM>;

namespace {

/// Stands between the config and the host's manager. It is a pass so that the manager owns it.
class PassSwapper : public ImmutablePass, public PassManagerBase {
public:
  static inline char ID = 0;

  PassSwapper(PassManagerBase &Host, CodeGenOptLevel Level)
      : ImmutablePass(ID), Host(Host), Level(Level) {}

  StringRef getPassName() const override { return "Tessel plugin"; }

  void add(Pass *Added) override {
    if (Added->getPassID() == &Legalizer::ID)
      Host.add(createEarlyExpansion());
    if (Added->getPassID() != &llvm::InstructionSelect::ID)
      return Host.add(Added);
    delete Added;
    Host.add(createSelectPass(Level));
    HasSwapped = true;
  }

  bool doInitialization(Module &M) override {
    if (!HasSwapped && !TargetPassConfig::hasLimitedCodeGenPipeline())
      reportNoGlobalISel(M);
    return false;
  }

private:
  PassManagerBase &Host;
  CodeGenOptLevel Level;
  bool HasSwapped = false;
};

struct Registration {
  Registration() {
    // `llc -run-pass` makes its passes from the registry, and has no pipeline.
    PassRegistry &Registry = *PassRegistry::getPassRegistry();
    initializeInstructionSelectPass(Registry);
    const_cast<PassInfo *>(Registry.getPassInfo(&llvm::InstructionSelect::ID))->setNormalCtor([] {
      return createSelectPass(CodeGenOptLevel::Default);
    });
  }

  static void swapSelector(TargetMachine &TM, PassManagerBase &Host, TargetPassConfig *Config) {
    if (isLeftAlone(TM.getTargetTriple().str()))
      return;
    auto *Swapper = new PassSwapper(*getPassManager(*Config), Config->getOptLevel());
    getPassManager(*Config) = Swapper;
    Host.add(Swapper);
  }

  RegisterTargetPassConfigCallback Callback{swapSelector};
};

} // namespace
} // namespace tessel::plugin

extern "C" [[gnu::visibility("default")]] PassPluginLibraryInfo llvmGetPassPluginInfo() {
  // A linker asks again for each module, from many threads.
  static const tessel::plugin::Registration Once;
  return {LLVM_PLUGIN_API_VERSION, "Tessel", TESSEL_VERSION, [](PassBuilder &) {}};
}
