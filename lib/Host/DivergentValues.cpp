#include "DivergentValues.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace tessel::host {
namespace {

class DivergentValuePlacement : public MachineFunctionPass {
public:
  static inline char ID = 0;

  DivergentValuePlacement() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Tessel divergent values"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(llvm::MachineFunction &MF) override;
};

} // namespace

static const RegisterBank &getVectorBank(const llvm::MachineFunction &MF) {
  const RegisterBankInfo &Banks = *MF.getSubtarget().getRegBankInfo();
  unsigned Bank = 0;
  while (StringRef(Banks.getRegBank(Bank).getName()) != "VGPR")
    ++Bank;
  return Banks.getRegBank(Bank);
}

bool DivergentValuePlacement::runOnMachineFunction(llvm::MachineFunction &MF) {
  if (MF.getProperties().hasFailedISel() || MF.size() == 1)
    return false;
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineCycleInfo Cycles;
  Cycles.compute(MF);
  const MachineDominatorTree Dominators(MF);
  const MachineUniformityInfo Uniformity =
      computeMachineUniformityInfo(MF, Cycles, Dominators, /*HasBranchDivergence=*/true);
  const RegisterBank &Vector = getVectorBank(MF);
  for (const llvm::MachineBasicBlock &MBB : MF) {
    for (const llvm::MachineInstr &MI : MBB) {
      // A value leaves a divergent loop through a copy that reads EXEC.
      const bool LeavesLoop = MI.isCopy() && MI.getNumOperands() > 2;
      if (!LeavesLoop && !MI.isPHI())
        continue;
      // Booleans have become lane masks by now.
      if (const Register Result = MI.getOperand(0).getReg();
          Result.isVirtual() && !MRI.getRegClassOrRegBank(Result) &&
          MRI.getType(Result).getSizeInBits() != 1 && (LeavesLoop || Uniformity.isDivergent(Result)))
        MRI.setRegBank(Result, Vector);
    }
  }
  return true;
}

Pass *createDivergentValuePlacement() { return new DivergentValuePlacement; }

} // namespace tessel::host
