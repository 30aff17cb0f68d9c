#include "SelectPass.h"

#include "FunctionSelector.h"

#include "llvm/CodeGen/GlobalISel/InstructionSelect.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"

using namespace llvm;

namespace tessel::host {

using InstrSet = DenseSet<const llvm::MachineInstr *>;

static void forEachInstr(llvm::MachineFunction &MF,
                         function_ref<void(llvm::MachineInstr &)> Visit) {
  for (llvm::MachineBasicBlock &MBB : MF)
    for_each(MBB, Visit);
}

static InstrSet findCopies(llvm::MachineFunction &MF) {
  InstrSet Copies;
  forEachInstr(MF, [&](const llvm::MachineInstr &MI) {
    if (MI.isCopy())
      Copies.insert(&MI);
  });
  return Copies;
}

namespace {

/// LLVM's own selection, which it inherits, serves only for a triple that Tessel lacks, and for
/// what partial selection leaves.
class SelectPass : public llvm::InstructionSelect {
public:
  SelectPass(std::shared_ptr<Compilation> Shared, CodeGenOptLevel Level)
      : InstructionSelect(Level), Shared(std::move(Shared)) {}

  StringRef getPassName() const override { return "Tessel InstructionSelect"; }

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    if (!Shared->hasTarget() || Shared->getAsked().IsPartial)
      return InstructionSelect::getAnalysisUsage(Usage);
    getSelectionDAGFallbackAnalysisUsage(Usage);
    MachineFunctionPass::getAnalysisUsage(Usage); // NOLINT(bugprone-parent-virtual-call)
  }

  MachineFunctionProperties getRequiredProperties() const override {
    MachineFunctionProperties Required = InstructionSelect::getRequiredProperties();
    return Shared->ChoosesBanks ? Required.resetRegBankSelected() : Required;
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
    const InstrSet OldCopies = Shared->getAsked().IsPartial ? findCopies(MF) : InstrSet();
    if (const std::optional<Obstacle> Found = select(MF)) {
      // The next pass empties such a function, and SelectionDAG then starts again from its IR.
      MF.getProperties().setFailedISel();
      Shared->leaveFunction(MF.getFunction(), *Found);
      return false;
    }
    if (Shared->getAsked().IsPartial)
      selectRest(MF, OldCopies);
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
    Selector->ChoosesBanks = Shared->ChoosesBanks;
    if (Error Fault = Selector->run(MF))
      return Obstacle{toString(std::move(Fault)), Selector->getFaultLocation()};
    return std::nullopt;
  }

  void selectRest(llvm::MachineFunction &MF, const InstrSet &OldCopies) {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    SmallVector<StringRef, 0> Left;
    forEachInstr(MF, [&](llvm::MachineInstr &MI) {
      if (MI.isPreISelOpcode())
        Left.push_back(TII.getName(MI.getOpcode()));
      // LLVM would select a rule's copy again. It passes over a KILL, of which there is none yet.
      if (MI.isCopy() && !OldCopies.contains(&MI))
        MI.setDesc(TII.get(llvm::TargetOpcode::KILL));
    });
    InstructionSelect::runOnMachineFunction(MF);
    forEachInstr(MF, [&](llvm::MachineInstr &MI) {
      if (MI.isKill())
        MI.setDesc(TII.get(llvm::TargetOpcode::COPY));
    });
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
