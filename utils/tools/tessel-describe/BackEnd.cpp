#include "BackEnd.h"

#include "tessel/Table/TableFormat.h"

#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace tessel {

Expected<std::unique_ptr<BackEnd>> BackEnd::create(StringRef TripleName, StringRef Processor,
                                                   StringRef Features) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  const Triple Parsed(Triple::normalize(TripleName));
  std::string Lack;
  const llvm::Target *Found = TargetRegistry::lookupTarget(Parsed, Lack);
  if (!Found)
    return createStringError("LLVM has no back end for the triple '" + TripleName + "'");
  if (const std::unique_ptr<MCSubtargetInfo> Any(Found->createMCSubtargetInfo(Parsed, "", ""));
      !Processor.empty() && !Any->isCPUStringValid(Processor))
    return createStringError("LLVM has no processor '" + Processor + "' for that triple");
  auto Made = std::make_unique<BackEnd>();
  Made->TM.reset(Found->createTargetMachine(Parsed, Processor, Features, {}, std::nullopt));
  // A subtarget can be had only for a function.
  const Function *Model = Function::Create(FunctionType::get(Type::getVoidTy(Made->Context), false),
                                           GlobalValue::ExternalLinkage, "", Made->Holder);
  Made->STI = Made->TM ? Made->TM->getSubtargetImpl(*Model) : nullptr;
  if (!Made->STI || !Made->STI->getInstrInfo() || !Made->STI->getRegisterInfo())
    return createStringError("LLVM's back end for '" + TripleName + "' has no instructions");
  return Made;
}

const TargetRegisterClass *BackEnd::getClass(const MCOperandInfo &Operand) const {
  const int Id = instrs().getOpRegClassID(Operand);
  return Id < 0 ? nullptr : registers().getRegClass(Id);
}

FeatureBitset BackEnd::getFeaturesOf(StringRef Processor) const {
  const std::unique_ptr<MCSubtargetInfo> Made(
      TM->getTarget().createMCSubtargetInfo(TM->getTargetTriple(), Processor, ""));
  return Made->getFeatureBits();
}

SmallVector<InstrTrait> getTraits(const MCInstrDesc &Desc) {
  return {{"isPreISelOpcode", table::IsGeneric, Desc.isPreISelOpcode()},
          {"mayLoad", table::MayLoad, Desc.mayLoad()},
          {"mayStore", table::MayStore, Desc.mayStore()},
          {"hasSideEffects", table::HasSideEffects, Desc.hasUnmodeledSideEffects()},
          {"mayRaiseFPException", table::MayRaiseFPException, Desc.mayRaiseFPException()},
          {"isConvergent", table::IsConvergent, Desc.isConvergent()},
          {"isTerminator", table::IsTerminator, Desc.isTerminator()},
          {"isBarrier", table::IsBarrier, Desc.isBarrier()},
          {"isCall", table::IsCall, Desc.isCall()},
          {"isReturn", table::IsReturn, Desc.isReturn()}};
}

} // namespace tessel
