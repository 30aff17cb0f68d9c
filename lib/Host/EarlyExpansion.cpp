#include "EarlyExpansion.h"

#include "llvm/CodeGen/GlobalISel/CSEInfo.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;

namespace tessel::host {
namespace {

class EarlyExpansion : public MachineFunctionPass {
public:
  static inline char ID = 0;

  EarlyExpansion() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Tessel early expansion"; }
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }
  bool runOnMachineFunction(llvm::MachineFunction &MF) override;
};

} // namespace

/// The bits of Mask change places with those that lie Distance above them. All others become zero.
static Register exchangeBits(llvm::MachineIRBuilder &Builder, Register Value, const APInt &Mask,
                             unsigned Distance) {
  const llvm::LLT Type = llvm::LLT::scalar(Mask.getBitWidth());
  const auto Low = Builder.buildConstant(Type, Mask);
  const auto Amount = Builder.buildConstant(Type, Distance);
  const auto Up = Builder.buildShl(Type, Builder.buildAnd(Type, Value, Low), Amount);
  const auto Down = Builder.buildAnd(Type, Builder.buildLShr(Type, Value, Amount), Low);
  return Builder.buildOr(Type, Up, Down).getReg(0);
}

static void expandReversal(llvm::MachineInstr &MI, unsigned Width) {
  llvm::MachineIRBuilder Builder(MI);
  Register Result;
  for (unsigned Low = 0; 2 * Low < Width; Low += 8) {
    const Register Pair = exchangeBits(Builder, MI.getOperand(1).getReg(),
                                       APInt::getBitsSet(Width, Low, Low + 8), Width - 8 - 2 * Low);
    Result = Result ? Builder.buildOr(llvm::LLT::scalar(Width), Result, Pair).getReg(0) : Pair;
  }
  if (MI.getOpcode() == llvm::TargetOpcode::G_BITREVERSE)
    for (const unsigned Bits : {4, 2, 1})
      Result = exchangeBits(Builder, Result,
                            APInt::getSplat(Width, APInt::getLowBitsSet(2 * Bits, Bits)), Bits);
  Builder.buildCopy(MI.getOperand(0).getReg(), Result);
  MI.eraseFromParent();
}

static void expandThreeWayCompare(llvm::MachineInstr &MI) {
  llvm::MachineIRBuilder Builder(MI);
  const bool IsSigned = MI.getOpcode() == llvm::TargetOpcode::G_SCMP;
  const llvm::LLT Type = Builder.getMRI()->getType(MI.getOperand(0).getReg());
  const auto IsAbove = [&](unsigned Left, unsigned Right) {
    return Builder.buildZExt(Type,
                             Builder.buildICmp(IsSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT,
                                               Type.changeElementSize(1), MI.getOperand(Left),
                                               MI.getOperand(Right)));
  };
  const auto Greater = IsAbove(1, 2);
  Builder.buildSub(MI.getOperand(0).getReg(), Greater, IsAbove(2, 1));
  MI.eraseFromParent();
}

/// Whether it has expanded MI.
static bool expandIfNeeded(llvm::MachineInstr &MI, const LegalizerInfo &Legal) {
  using namespace llvm::TargetOpcode;
  using namespace LegalizeActions;
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  if (MI.getOpcode() == G_SCMP || MI.getOpcode() == G_UCMP) {
    if (!is_contained({Unsupported, NotFound}, Legal.getAction(MI, MRI).Action))
      return false;
    expandThreeWayCompare(MI);
    return true;
  }
  if (MI.getOpcode() != G_BSWAP && MI.getOpcode() != G_BITREVERSE)
    return false;
  const llvm::LLT Type = MRI.getType(MI.getOperand(0).getReg());
  if (!Type.isScalar() || Type.getScalarSizeInBits() <= 32 || !Type.isByteSized() ||
      Legal.getAction({G_BSWAP, {llvm::LLT::scalar(64)}}).Action != Lower)
    return false;
  expandReversal(MI, Type.getScalarSizeInBits());
  return true;
}

bool EarlyExpansion::runOnMachineFunction(llvm::MachineFunction &MF) {
  if (MF.getProperties().hasFailedISel())
    return false;
  bool HasChanged = false;
  for (llvm::MachineBasicBlock &MBB : MF)
    for (llvm::MachineInstr &MI : make_early_inc_range(MBB))
      HasChanged |= expandIfNeeded(MI, *MF.getSubtarget().getLegalizerInfo());
  // It then works out anew which instructions it knows.
  if (auto *Shared = getAnalysisIfAvailable<GISelCSEAnalysisWrapperPass>(); Shared && HasChanged)
    Shared->releaseMemory();
  return HasChanged;
}

Pass *createEarlyExpansion() { return new EarlyExpansion; }

} // namespace tessel::host
