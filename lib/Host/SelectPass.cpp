#include "SelectPass.h"

#include "FunctionSelector.h"

#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;

namespace tessel::host {
namespace {

/// LLVM's own selection, which it inherits, serves only for a triple that Tessel lacks, and for
/// what partial selection leaves.
class SelectPass : public llvm::InstructionSelect {
public:
  SelectPass(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level)
      : InstructionSelect(Level), Shared(std::move(Shared)) {}

  StringRef getPassName() const override { return "Tessel InstructionSelect"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    // Under -run-pass this is asked before the environment has been read.
    if (!Shared->hasTarget() || Shared->getAsked().IsPartial)
      return InstructionSelect::getAnalysisUsage(Usage);
    getSelectionDAGFallbackAnalysisUsage(Usage);
    MachineFunctionPass::getAnalysisUsage(Usage); // NOLINT(bugprone-parent-virtual-call)
  }

  bool doInitialization(Module &M) override {
    Shared->prepare(M.getTargetTriple());
    if (!Shared->hasTarget())
      Shared->leaveModule(M);
    return InstructionSelect::doInitialization(M);
  }

  bool runOnMachineFunction(llvm::MachineFunction &MF) override {
    if (!Shared->hasTarget())
      return InstructionSelect::runOnMachineFunction(MF);
    if (const std::optional<Obstacle> Found = select(MF)) {
      // The next pass empties such a function, and SelectionDAG then starts again from its IR.
      MF.getProperties().setFailedISel();
      Shared->leaveFunction(MF.getFunction(), *Found);
      return false;
    }
    if (Shared->getAsked().IsPartial)
      selectRest(MF);
    else
      Shared->countSelected();
    return true;
  }

  bool doFinalization(Module & /*M*/) override {
    Selector.reset();
    if (Shared->hasTarget())
      Shared->finishModule();
    return false;
  }

private:
  std::optional<Obstacle> select(llvm::MachineFunction &MF) {
    if (MF.getProperties().hasFailedISel())
      return Shared->Obstacles.lookup_or(
          &MF.getFunction(), Obstacle{"a pass of LLVM's GlobalISel gave it up ahead of selection"});
    if (!Selector)
      Selector = std::make_unique<FunctionSelector>(Shared->getAsked(), MF.getSubtarget());
    if (Error Fault = Selector->run(MF))
      return Obstacle{toString(std::move(Fault)), Selector->getFaultLocation()};
    return std::nullopt;
  }

  void selectRest(llvm::MachineFunction &MF) {
    SmallVector<StringRef, 0> Left;
    for (const llvm::MachineBasicBlock &MBB : MF)
      for (const llvm::MachineInstr &MI : MBB)
        if (MI.isPreISelOpcode())
          Left.push_back(MF.getSubtarget().getInstrInfo()->getName(MI.getOpcode()));
    InstructionSelect::runOnMachineFunction(MF);
    if (MF.getProperties().hasFailedISel())
      Shared->leaveFunction(MF.getFunction(), {"LLVM's selector gave up what the rules had left"});
    else
      Shared->countShared(Selector->getNumByRules(), Left);
  }

  std::shared_ptr<Compilation> Shared;
  std::unique_ptr<FunctionSelector> Selector;
};

} // namespace

Pass *createSelectPass(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level) {
  return new SelectPass(std::move(Shared), Level);
}

} // namespace tessel::host
