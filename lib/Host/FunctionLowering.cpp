#include "FunctionLowering.h"

#include "AccessIndexer.h"
#include "FunctionSettings.h"

#include "Combine/Localizer.h"

#include "tessel/MIR/ControlFlow.h"

#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

namespace tessel::host {

FunctionLowering::FunctionLowering(const Environment &Asked, const TargetSubtargetInfo &STI)
    : Asked(Asked), TheTarget(*Asked.TheTarget.Contents), Names(TheTarget.getDescription(), STI),
      Subtargets(TheTarget.getDescription()), Selector(TheTarget), Legalize(TheTarget),
      Banks(TheTarget) {
  Legalize.PoolsConstants = true;
  Legalize.VerifiesOutputs = Asked.TheTarget.Table != nullptr;
}

Error FunctionLowering::prepare(const llvm::MachineFunction &Function) {
  Expected<const Subtarget &> STI = Subtargets.get(Function);
  if (!STI)
    return STI.takeError();
  if (Work)
    Work->MF.reset(*STI);
  else
    Work.emplace(TheTarget, Names, *STI);
  const AttributeSet Attributes = Function.getFunction().getAttributes().getFnAttrs();
  if (const auto Known = Settings.find(Attributes); Known != Settings.end()) {
    Work->MF.setSettings(Known->second);
    return Error::success();
  }
  if (Error Fault = importSettings(Function, Work->MF))
    return Fault;
  Settings[Attributes] = Work->MF.getSettings();
  return Error::success();
}

Obstacle FunctionLowering::blame(Error Fault, uint32_t SourceOffset) const {
  const Instruction *Source = SourceOffset ? Work->From.Instrs[SourceOffset] : nullptr;
  return {toString(std::move(Fault)), Source ? Source->getDebugLoc() : DebugLoc()};
}

static bool haveDisjointTypes(const Function &F, const Analyses &Known,
                              const llvm::MachineMemOperand *One,
                              const llvm::MachineMemOperand *Other) {
  if (!One || !Other)
    return false;
  AAResults NoOthers(Known.GetLibrary());
  SimpleAAQueryInfo Query(NoOthers);
  const auto Locate = [](const llvm::MachineMemOperand *Access) {
    return MemoryLocation::getBeforeOrAfter(Access->getValue(), Access->getAAInfo());
  };
  return TypeBasedAAResult(F.hasFnAttribute(Attribute::SanitizeType))
             .alias(Locate(One), Locate(Other), Query, nullptr) == AliasResult::NoAlias;
}

std::optional<Obstacle> FunctionLowering::run(llvm::MachineFunction &Function,
                                              const Analyses &Known) {
  if (Error Fault = prepare(Function))
    return blame(std::move(Fault));
  MachineFunction &MF = Work->MF;
  if (std::optional<Obstacle> Found = Work->In.run(Function, Known))
    return Found;
  MF.FinalPostOrder = getPostOrder(MF);

  if (Asked.Combines.value_or(Known.Optimizes)) {
    // The translator has put constants where they are used.
    if (!Combine) {
      Combine.emplace(TheTarget, Selector.getKnownBits()).sweepOnce();
      consumeError(Combine->setEnabled(combine::LocalizerName, false));
    }
    if (Error Fault = Combine->run(MF))
      return blame(std::move(Fault));
  }
  Legalize.Optimizes = Known.Optimizes;
  if (Error Fault = Legalize.run(MF))
    return blame(std::move(Fault), Legalize.getFaultOffset());
  if (Error Fault = Banks.run(MF))
    return blame(std::move(Fault));
  if (const unsigned Bits = Work->In.getFacts().IndexedOffsetBits; Bits && Known.Optimizes)
    indexAccesses(MF, Bits, [&](const MachineMemOperand &One, const MachineMemOperand &Other) {
      return haveDisjointTypes(Function.getFunction(), Known, Origins::get(One),
                               Origins::get(Other));
    });
  if (Error Fault = Selector.run(MF))
    return blame(std::move(Fault),
                 Selector.getUnmatched() ? Selector.getUnmatched()->SourceOffset : 0);
  if (Error Fault = Work->Out.run(Function, Work->In.getFacts().RoundingMode))
    return blame(std::move(Fault));
  return std::nullopt;
}

} // namespace tessel::host
