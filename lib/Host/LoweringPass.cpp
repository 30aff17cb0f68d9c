#include "LoweringPass.h"

#include "FunctionLowering.h"

#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LazyBlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/AssignmentTrackingAnalysis.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {
namespace {

class LoweringPass : public MachineFunctionPass {
public:
  static inline char ID = 0;

  LoweringPass(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level)
      : MachineFunctionPass(ID), Shared(std::move(Shared)),
        Optimizes(Level != CodeGenOptLevel::None) {}

  StringRef getPassName() const override { return "Tessel lowering"; }

  /// SelectionDAG's pass, which follows, needs the same.
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<StackProtector>().addPreserved<StackProtector>();
    Usage.addRequired<AssignmentTrackingAnalysis>().addPreserved<AssignmentTrackingAnalysis>();
    Usage.addRequired<TargetLibraryInfoWrapperPass>();
    if (Optimizes) {
      Usage.addRequired<BranchProbabilityInfoWrapperPass>();
      Usage.addRequired<ProfileSummaryInfoWrapperPass>();
      LazyBlockFrequencyInfoPass::getLazyBFIAnalysisUsage(Usage);
    }
    // The IR stays as it is, and no analysis of machine code has run yet.
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction &MF) override {
    const Function &F = MF.getFunction();
    const auto GetLibrary = [&]() -> const TargetLibraryInfo & {
      return getAnalysis<TargetLibraryInfoWrapperPass>().getTLI(F);
    };
    Analyses Known = {.Optimizes = Optimizes && !skipFunction(F), .GetLibrary = GetLibrary};
    Known.Modules = &getAnalysis<MachineModuleInfoWrapperPass>().getMMI();
    if (F.hasStackProtectorFnAttr())
      Known.Protector = &getAnalysis<StackProtector>();
    if (F.getSubprogram() && isAssignmentTrackingEnabled(*F.getParent()))
      Known.Assignments = getAnalysis<AssignmentTrackingAnalysis>().getResults();
    if (Known.Optimizes) {
      Known.Probabilities = &getAnalysis<BranchProbabilityInfoWrapperPass>().getBPI();
      Known.Profile = &getAnalysis<ProfileSummaryInfoWrapperPass>().getPSI();
      if (Known.Profile->hasProfileSummary())
        Known.Frequencies = &getAnalysis<LazyBlockFrequencyInfoPass>().getBFI();
    }

    if (!Lowering)
      Lowering = std::make_unique<FunctionLowering>(Shared->getAsked(), MF.getSubtarget());
    if (const std::optional<Obstacle> Found = Lowering->run(MF, Known)) {
      MF.reset();
      MF.initTargetMachineFunctionInfo(MF.getSubtarget());
      MF.getTarget().registerMachineRegisterInfoCallback(MF);
      Shared->leaveFunction(F, *Found);
      return true;
    }
    MF.getProperties().setLegalized().setRegBankSelected().setSelected();
    Shared->countSelected();
    return true;
  }

  bool doFinalization(Module & /*M*/) override {
    Lowering.reset();
    Shared->finishModule();
    return false;
  }

private:
  std::shared_ptr<Compilation> Shared;
  bool Optimizes;
  std::unique_ptr<FunctionLowering> Lowering;
};

} // namespace

Pass *createLoweringPass(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level) {
  return new LoweringPass(std::move(Shared), Level);
}

} // namespace tessel::host
