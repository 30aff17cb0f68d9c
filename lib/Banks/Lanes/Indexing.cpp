// A register can pick an element of a vector only for all lanes at once. Otherwise, and where the
// vector is short, each element is chosen by a comparison.
#include "Driver.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;

void Driver::expandIndexed(MachineInstr &MI) {
  LaneBuilder B = ahead(MI);
  const bool Inserts = MI.getOpcode() == G_INSERT_VECTOR_ELT;
  const VReg Index = MI.getReg(Inserts ? 3 : 2);
  const LLT Element = MF->getType(MI.getReg(1)).getScalarType();
  Registers Elements = B.split(MI.getReg(1), Element);
  const auto IsAt = [&](size_t Place) {
    return B.compare(CmpPredicate::ICMP_EQ, Bool, Index,
                     B.constant(MF->getType(Index), static_cast<int64_t>(Place)));
  };
  if (Inserts) {
    for (const auto &[Place, Each] : enumerate(Elements))
      Each = B.value(G_SELECT, Element, IsAt(Place), MI.getReg(2), Each);
    B.valueOfList(G_BUILD_VECTOR, MI.getReg(0), Elements);
  } else {
    VReg Chosen = Elements.front();
    for (size_t Place = 1; Place != Elements.size(); ++Place)
      Chosen = B.value(G_SELECT, Element, IsAt(Place), Elements[Place], Chosen);
    B.value(COPY, MI.getReg(0), Chosen);
  }
  MF->destroy(MI);
}

bool Driver::expandIndexing() {
  constexpr unsigned ShortLength = 4;
  bool HasChanged = false;
  for (MachineInstr *MI : Indexed) {
    const LLT Type = MF->getType(MI->getReg(1));
    if (Values.isDivergent(MI->explicitUses().back().getReg()) ||
        Type.getNumElements() <= ShortLength || !Can.of(*MI).CanBeVector) {
      expandIndexed(*MI);
      HasChanged = true;
    }
  }
  return HasChanged;
}

} // namespace tessel::lanes
