#include "WideByteSwaps.h"

#include "llvm/CodeGen/GlobalISel/CSEInfo.h"
#include "llvm/CodeGen/GlobalISel/LegalizerInfo.h"
#include "llvm/CodeGen/GlobalISel/MachineIRBuilder.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

using namespace llvm;

namespace tessel::plugin {
namespace {

class ByteSwapExpansion : public MachineFunctionPass {
public:
  static inline char ID = 0;

  ByteSwapExpansion() : MachineFunctionPass(ID) {}

  StringRef getPassName() const override { return "Tessel byte swap expansion"; }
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

bool ByteSwapExpansion::runOnMachineFunction(llvm::MachineFunction &MF) {
  using llvm::TargetOpcode::G_BITREVERSE;
  using llvm::TargetOpcode::G_BSWAP;
  if (MF.getProperties().hasFailedISel() ||
      MF.getSubtarget().getLegalizerInfo()->getAction({G_BSWAP, {llvm::LLT::scalar(64)}}).Action !=
          LegalizeActions::Lower)
    return false;
  bool HasChanged = false;
  for (llvm::MachineBasicBlock &MBB : MF) {
    for (llvm::MachineInstr &MI : make_early_inc_range(MBB)) {
      if (MI.getOpcode() != G_BSWAP && MI.getOpcode() != G_BITREVERSE)
        continue;
      const llvm::LLT Type = MF.getRegInfo().getType(MI.getOperand(0).getReg());
      if (Type.isScalar() && Type.getScalarSizeInBits() > 32 && Type.isByteSized()) {
        expandReversal(MI, Type.getScalarSizeInBits());
        HasChanged = true;
      }
    }
  }
  // It then works out anew which instructions it knows.
  if (auto *Shared = getAnalysisIfAvailable<GISelCSEAnalysisWrapperPass>(); Shared && HasChanged)
    Shared->releaseMemory();
  return HasChanged;
}

Pass *createByteSwapExpansion() { return new ByteSwapExpansion; }

} // namespace tessel::plugin
