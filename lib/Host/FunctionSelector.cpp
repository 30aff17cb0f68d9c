#include "FunctionSelector.h"

#include "FunctionSettings.h"

#include "tessel/MIR/Verifier.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace tessel::host {

FunctionSelector::FunctionSelector(const Environment &Asked, const TargetSubtargetInfo &STI)
    : Asked(Asked), Description(Asked.TheTarget.Contents->getDescription()),
      IsBuiltIn(!Asked.TheTarget.Table), Names(Description, STI),
      Selector(*Asked.TheTarget.Contents), Subtargets(Description) {
  if (Asked.IsPartial)
    Partial.emplace(*Asked.TheTarget.Contents);
}

/// What the passes after selection expect besides instructions.
static void finishFunction(llvm::MachineFunction &Function, bool Finalizes) {
  for (const llvm::MachineBasicBlock &MBB : Function) {
    for (const llvm::MachineInstr &MI : MBB.instrs()) {
      const bool IsCall = MI.getDesc().isCall() && !MI.getDesc().isReturn();
      if (IsCall || (MI.isInlineAsm() && MI.isStackAligningInlineAsm()))
        Function.getFrameInfo().setHasCalls(true);
      if (MI.isInlineAsm())
        Function.setHasInlineAsm(true);
    }
  }
  if (Finalizes)
    Function.getSubtarget().getTargetLowering()->finalizeLowering(Function);
  Function.getRegInfo().clearVirtRegTypes();
  Function.getProperties().setRegBankSelected();
}

Error FunctionSelector::selectPart(llvm::MachineFunction &Function) {
  // A table of another release may have instructions that this LLVM lacks.
  const auto CanBuild = [&](Opcode Opc) { return Names.exportOpcode(Opc) != nullptr; };
  if (Error Fault = Partial->run(Work->MF, CanBuild).moveInto(NumByRules))
    return Fault;
  return Work->Out.run(Function);
}

Error FunctionSelector::prepare(const llvm::MachineFunction &Function) {
  const Target &TheTarget = *Asked.TheTarget.Contents;
  const bool NeedsBanks = !Function.getProperties().hasRegBankSelected() && ChoosesBanks;
  if (NeedsBanks && !Banks)
    Banks.emplace(TheTarget);
  if (Error Fault = NeedsBanks ? Banks->run(Work->MF) : Error::success())
    return Fault;
  const bool Optimizes = Function.getTarget().getOptLevel() != CodeGenOptLevel::None &&
                         !Function.getFunction().hasOptNone();
  if (!Asked.Combines.value_or(NeedsBanks && Optimizes))
    return Error::success();
  if (!Combine)
    Combine.emplace(TheTarget, Selector.getKnownBits());
  if (NeedsBanks)
    Combine->sweepOnce();
  return Combine->run(Work->MF);
}

Error FunctionSelector::run(llvm::MachineFunction &Function) {
  FaultLocation = {};
  Expected<const Subtarget &> STI = Subtargets.get(Function);
  if (!STI)
    return STI.takeError();
  if (Work)
    Work->MF.reset(*STI);
  else
    Work.emplace(Names, *STI);
  if (Error Fault = importSettings(Function, Work->MF))
    return Fault;
  if (Error Fault = Work->In.run(Function))
    return Fault;
  // LLVM's function is well formed, but an author may describe a generic opcode otherwise.
  if (Error Fault = IsBuiltIn ? Error::success() : verifyGenericInstrs(Work->MF))
    return Fault;
  if (Partial)
    return selectPart(Function);
  if (Error Fault = prepare(Function))
    return Fault;
  if (Error Fault = Selector.run(Work->MF)) {
    if (const MachineInstr *Unmatched = Selector.getUnmatched())
      if (const llvm::MachineInstr *Origin = Work->From.Instrs[Unmatched->SourceOffset])
        FaultLocation = Origin->getDebugLoc();
    return Fault;
  }
  if (Error Fault = Work->Out.run(Function))
    return Fault;
  // FinalizeISel does it again, and with Tessel's banks no pass ahead of that needs it, unless
  // the verifier must know the stack pointer.
  finishFunction(Function, !ChoosesBanks || Function.getFrameInfo().hasVarSizedObjects() ||
                               TargetPassConfig::hasLimitedCodeGenPipeline());
  return Error::success();
}

} // namespace tessel::host
