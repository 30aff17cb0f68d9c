#include "tessel/Analysis/GISelKnownBits.h"

#include "FactCache.h"

using namespace llvm;

namespace tessel {

GISelKnownBits::GISelKnownBits(const TargetKnownBits *TargetHook) {
  static const TargetKnownBits KnowsNothing;
  Cache = std::make_unique<FactCache>(TargetHook ? *TargetHook : KnowsNothing);
}

GISelKnownBits::~GISelKnownBits() = default;

void GISelKnownBits::startFunction(MachineFunction &Function) { Cache->startFunction(Function); }

const ValueFacts &GISelKnownBits::getFacts(VReg Reg) {
  return Cache->get(Reg, FactQuery::AllLanes);
}

ValueFacts GISelKnownBits::getFacts(VReg Reg, const APInt &DemandedElts) {
  const LLT Type = Cache->getType(Reg);
  if (!hasTrackedLanes(Type) || DemandedElts.getBitWidth() != Type.getNumElements())
    return getFacts(Reg);
  std::optional<ValueFacts> Common;
  for (unsigned Lane = 0; Lane != Type.getNumElements(); ++Lane) {
    if (!DemandedElts[Lane])
      continue;
    const ValueFacts &OfLane = Cache->get(Reg, Lane);
    Common = Common ? Common->either(OfLane) : OfLane;
  }
  return Common ? *Common : getFacts(Reg);
}

bool GISelKnownBits::hidesSign(VReg Reg) const { return Cache->hidesSign(Reg); }

const ValueFacts *GISelKnownBits::findFacts(VReg Reg) { return Cache->findFacts(Reg); }

bool GISelKnownBits::forget(VReg Reg) { return Cache->forget(Reg); }

void GISelKnownBits::forgetResults(const MachineInstr &MI) { Cache->forgetResults(MI); }

} // namespace tessel
