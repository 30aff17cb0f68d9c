// The host builds its own pipeline, and so keeps its outputs, its options, and where it starts and
// stops. Tessel turns GlobalISel on in it, and swaps or adds a few passes as they go by.
#include "Pipeline.h"

#include "DivergentValues.h"
#include "EarlyExpansion.h"
#include "LinkMarker.h"
#include "LoweringPass.h"
#include "SelectPass.h"
#include "Translation.h"

#include "tessel/Analysis/LaneFacts.h"
#include "tessel/Legalize/Legalizer.h"

#include "llvm/CodeGen/GlobalISel/IRTranslator.h"
#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Legalizer.h"
#include "llvm/CodeGen/GlobalISel/RegBankSelect.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Regex.h"
#include "llvm/Target/CGPassBuilderOption.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace tessel::host {

// Targets add their selector as an object, which TargetPassConfig::substitutePass does not affect.
// So the config has to be pointed at another manager. That member is private, but an explicit
// instantiation may name it; with an LLVM that lacks it, this fails to compile.
PassManagerBase *&getPassManager(TargetPassConfig &Config);
template <PassManagerBase *TargetPassConfig::*Member> struct PassManagerAccess {
  friend PassManagerBase *&getPassManager(TargetPassConfig &Config) { return Config.*Member; }
};
template struct PassManagerAccess<&TargetPassConfig::PM>;

/// Whoever stops there wants LLVM's generic MIR, which Tessel's lowering never makes.
static bool stopsWithinGlobalISel() {
  static const Regex Early("^(irtranslator|.*legalizer.*|.*regbank.*|.*divergence-lowering|"
                           "localizer|loadstore-opt)(,|$)");
  const auto Get = [](StringRef Name) {
    return static_cast<cl::opt<std::string> *>(cl::getRegisteredOptions().lookup(Name))->getValue();
  };
  return TargetPassConfig::hasLimitedCodeGenPipeline() &&
         (Early.match(Get("stop-after")) || Early.match(Get("stop-before")) ||
          StringRef(Get("stop-before")).starts_with("instruction-select"));
}

namespace {

/// Stands between the config and the host's manager. It is a pass so that the manager owns it.
class PassSwapper : public ImmutablePass, public PassManagerBase {
public:
  static inline char ID = 0;

  PassSwapper(PassManagerBase &Host, TargetMachine &TM, std::shared_ptr<Compilation> Shared)
      : ImmutablePass(ID), Host(Host), TM(TM), Shared(std::move(Shared)) {}

  StringRef getPassName() const override { return "Tessel plugin"; }

  void add(Pass *Added) override {
    if (Added->getPassID() == &IRTranslator::ID && Shared->hasTarget() && ownsLowering())
      startLowering();
    // Tessel's lowering itself empties a function that it leaves.
    // It also leaves nothing for a pass that tidies up after LLVM's selector.
    if (Lowers && (Added->getPassName() == "ResetMachineFunction" ||
                   Added->getPassName().contains("Post Select")))
      return delete Added;
    if (Shared->ChoosesBanks && !Selects && Added->getPassID() != &llvm::InstructionSelect::ID)
      return delete Added;
    if (!IsLowering)
      return Host.add(Shared->hasTarget() ? swap(Added) : Added);
    IsLowering = Added->getPassID() != &llvm::InstructionSelect::ID;
    delete Added;
  }

  bool doInitialization(Module &M) override {
    const bool HasChanged = removeLinkMarkers(M);
    if (!Selects && !(Shared->hasTarget() && TargetPassConfig::hasLimitedCodeGenPipeline()))
      Shared->leaveModule(M);
    return HasChanged;
  }

private:
  const TargetDescription &getDescription() const {
    return Shared->getAsked().TheTarget.Contents->getDescription();
  }
  bool mayGoItsOwnWay() const { return !Shared->getAsked().IsPartial && !stopsWithinGlobalISel(); }
  bool ownsLowering() const { return Legalizer::isDescribed(getDescription()) && mayGoItsOwnWay(); }

  void startLowering() {
    TM.setGlobalISelAbort(GlobalISelAbortMode::Disable);
    Host.add(createLoweringPass(Shared, TM.getOptLevel()));
    Lowers = IsLowering = Selects = Shared->StartsFromIR = true;
  }

  Pass *swap(Pass *Added) {
    const AnalysisID Kind = Added->getPassID();
    if (Kind == &llvm::Legalizer::ID) {
      Host.add(createEarlyExpansion());
      Shared->ChoosesBanks = LaneFacts::areDescribed(getDescription()) && mayGoItsOwnWay();
    }
    if (Kind == &llvm::RegBankSelect::ID && TM.getTargetTriple().isAMDGCN())
      Host.add(createDivergentValuePlacement());
    if (Kind != &IRTranslator::ID && Kind != &llvm::InstructionSelect::ID)
      return Added;
    delete Added;
    // The pipeline then ends in SelectionDAG. Tessel itself says if getting there is a fault.
    TM.setGlobalISelAbort(GlobalISelAbortMode::Disable);
    Selects |= Kind != &IRTranslator::ID;
    Shared->StartsFromIR |= Kind == &IRTranslator::ID;
    return Kind == &IRTranslator::ID ? createGuardedTranslator(Shared, TM.getOptLevel())
                                     : createSelectPass(Shared, TM.getOptLevel());
  }

  PassManagerBase &Host;
  TargetMachine &TM;
  std::shared_ptr<Compilation> Shared;
  bool Selects = false;
  bool Lowers = false;
  /// The passes that go by are those that Tessel's lowering stands for.
  bool IsLowering = false;
};

class Registration {
public:
  explicit Registration(ArrayRef<TargetDefinition> BuiltIn) {
    Targets = BuiltIn;
    // `llc -run-pass` makes its passes from the registry, and has no pipeline.
    PassRegistry &Registry = *PassRegistry::getPassRegistry();
    initializeInstructionSelectPass(Registry);
    const_cast<PassInfo *>(Registry.getPassInfo(&llvm::InstructionSelect::ID))->setNormalCtor([] {
      return createSelectPass(std::make_shared<Compilation>(Targets), CodeGenOptLevel::Default);
    });
  }

private:
  static void join(TargetMachine &TM, PassManagerBase &Host, TargetPassConfig *Config) {
    auto Shared = std::make_shared<Compilation>(Targets);
    Shared->prepare(TM.getTargetTriple());
    const CGPassBuilderOption Options = getCGPassBuilderOption();
    if (Shared->hasTarget() && Options.EnableGlobalISelOption != false &&
        Options.EnableFastISelOption != true) {
      TM.setGlobalISel(true);
      // The passes on IR then prepare for SelectionDAG too.
      if (Options.EnableGlobalISelAbort != GlobalISelAbortMode::Enable)
        TM.setGlobalISelAbort(GlobalISelAbortMode::Disable);
    }
    auto *Swapper = new PassSwapper(*getPassManager(*Config), TM, std::move(Shared));
    getPassManager(*Config) = Swapper;
    Host.add(Swapper);
  }

  static inline ArrayRef<TargetDefinition> Targets;
  RegisterTargetPassConfigCallback Callback{join};
};

struct LinkMarking : PassInfoMixin<LinkMarking> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*Analyses*/) const {
    Compilation Prepared(Targets);
    Prepared.prepare(M.getTargetTriple());
    if (!Prepared.hasTarget()) {
      Prepared.leaveModule(M);
      return PreservedAnalyses::all();
    }
    // Clang hands -global-isel on to the linker, whose own GlobalISel gives wrong code.
    addLinkMarker(M, Prepared.getAsked().IsStrict ||
                         getCGPassBuilderOption().EnableGlobalISelOption == true);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  ArrayRef<TargetDefinition> Targets;
};

} // namespace

void joinCodeGenerator(ArrayRef<TargetDefinition> Targets) {
  // A linker asks again for each module, from many threads.
  static const Registration Once(Targets);
}

void joinOptimizer(PassBuilder &Builder, ArrayRef<TargetDefinition> Targets) {
  Builder.registerOptimizerLastEPCallback([Targets](ModulePassManager &Passes, OptimizationLevel,
                                                    ThinOrFullLTOPhase Phase) {
    if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink || Phase == ThinOrFullLTOPhase::FullLTOPreLink)
      Passes.addPass(LinkMarking{.Targets = Targets});
  });
}

} // namespace tessel::host
