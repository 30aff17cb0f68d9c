#include "DivergentValues.h"

#include "llvm/CodeGen/GlobalISel/GenericMachineInstrs.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/MachineUniformityAnalysis.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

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

/// The masks that steer a wave's control flow hold a bit for each lane, and stay scalar.
static DenseSet<Register> findControlMasks(const llvm::MachineFunction &MF) {
  SmallVector<Register> Pending;
  for (const llvm::MachineBasicBlock &MBB : MF)
    for (const llvm::MachineInstr &MI : MBB)
      if (const auto *Call = dyn_cast<GIntrinsic>(&MI);
          Call && (Call->is(Intrinsic::amdgcn_end_cf) || Call->is(Intrinsic::amdgcn_if_break)))
        Pending.push_back(MI.getOperand(MI.getNumExplicitOperands() - 1).getReg());
      else if (MI.isTerminator() && MI.getOpcode() != llvm::TargetOpcode::G_BRCOND)
        for (const llvm::MachineOperand &Use : MI.all_uses())
          Pending.push_back(Use.getReg());
  DenseSet<Register> Masks;
  while (!Pending.empty()) {
    const Register Reg = Pending.pop_back_val();
    const llvm::MachineInstr *Def = Reg.isVirtual() ? MF.getRegInfo().getVRegDef(Reg) : nullptr;
    if (Def && (Def->isPHI() || Def->isCopy()) && Masks.insert(Reg).second)
      for (const llvm::MachineOperand &Use : Def->all_uses())
        Pending.push_back(Use.getReg());
  }
  return Masks;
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
  const DenseSet<Register> Masks = findControlMasks(MF);
  const RegisterBank &Vector = getVectorBank(MF);
  for (const llvm::MachineBasicBlock &MBB : MF) {
    for (const llvm::MachineInstr &MI : MBB) {
      // A value leaves a divergent loop through a copy that reads EXEC.
      const bool LeavesLoop = MI.isCopy() && MI.getNumOperands() > 2;
      if (!LeavesLoop && !MI.isPHI())
        continue;
      // Booleans have become lane masks by now.
      if (const Register Result = MI.getOperand(0).getReg();
          Result.isVirtual() && !Masks.contains(Result) && !MRI.getRegClassOrRegBank(Result) &&
          MRI.getType(Result).getSizeInBits() != 1 &&
          (LeavesLoop || Uniformity.isDivergent(Result)))
        MRI.setRegBank(Result, Vector);
    }
  }
  return true;
}

Pass *createDivergentValuePlacement() { return new DivergentValuePlacement; }

} // namespace tessel::host
