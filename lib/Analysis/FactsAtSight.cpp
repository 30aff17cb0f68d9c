// Answers that a few definitions give away, with no walk.
#include "FactCache.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

/// Whether the instruction alone shows that nothing will be known of its result.
[[gnu::always_inline]] static inline bool isOpaque(const MachineFunction &MF,
                                                   const MachineInstr *Def) {
  if (!Def)
    return true;
  if (Def->getFlag(MachineInstr::FmNoNans))
    return false;
  if (Def->getOpcode() == COPY)
    return Def->getOperand(1).isPhysicalReg();
  if (Def->getOpcode() == G_LOAD)
    return Def->Memory.Count != 1 || MF.getMemOperands(*Def).front().Ranges.empty();
  return Def->getOpcode() >= FirstTargetOpcode && !MF.getDesc(*Def).is(table::IsGeneric);
}

/// Whether Holds for an operand of a sum or of a choice, which then is no better known than that.
template <typename Function>
[[gnu::always_inline]] inline bool FactCache::isSpoiled(const MachineInstr &Def, bool TakesChoices,
                                                        Function Holds) const {
  const Opcode Opc = Def.getOpcode();
  const bool IsPhi = Opc == G_PHI || Opc == PHI;
  if (!(Opc == G_ADD || Opc == G_SUB || Opc == G_XOR ||
        (TakesChoices && (IsPhi || Opc == G_SELECT))) ||
      Def.getFlag(HeededFlags))
    return false;
  for (unsigned Index = Opc == G_SELECT ? 2 : 1; Index < Def.getNumExplicitOperands();
       Index += IsPhi ? 2 : 1)
    if (isPlainUse(Def.getOperand(Index)) && Holds(Def.getReg(Index)))
      return true;
  return false;
}

/// One opaque operand makes a sum or a choice opaque too, which spares the walk behind the others.
/// That is most loops: selection goes from the end, so what they carry round is selected by now.
bool FactCache::settleIfOpaque(VReg Reg, unsigned Reach) {
  const MachineInstr *Def = MF->getVRegDef(Reg);
  if (!isOpaque(*MF, Def) && (Reach == 0 || !isSpoiled(*Def, false, [&](VReg Operand) {
                                return settleIfOpaque(Operand, Reach - 1);
                              })))
    return false;
  // An edit of this register must find that something was derived from it.
  Node &Opaque = getNode(Reg);
  if (!Opaque.WordWidth)
    return false;
  Opaque.Facts = ValueFacts(Opaque.WordWidth);
  Opaque.Progress = State::Settled;
  return true;
}

bool FactCache::hidesSign(VReg Reg, unsigned Reach) const {
  if (const Node *Known = findNode(Reg); Known && Known->Progress == State::Settled)
    return Known->WordWidth && Known->Facts.SignBits == 1 && Known->Facts.Bits.isSignUnknown();
  const MachineInstr *Def = MF->getVRegDef(Reg);
  return isOpaque(*MF, Def) || Def->getOpcode() == G_ANYEXT ||
         (Reach != 0 &&
          isSpoiled(*Def, true, [&](VReg Operand) { return hidesSign(Operand, Reach - 1); }));
}

bool FactCache::settleAtSight(Node &Asked) {
  if (!Asked.WordWidth || Asked.Lane != FactQuery::AllLanes || MF->IsSelected)
    return false;
  const MachineInstr *Def = MF->getVRegDef(Asked.Reg);
  if (!isOpaque(*MF, Def) &&
      !isSpoiled(*Def, true, [&](VReg Operand) { return settleIfOpaque(Operand, SightReach); }))
    return false;
  Asked.Facts = ValueFacts(Asked.WordWidth);
  Asked.Progress = State::Settled;
  return true;
}

} // namespace tessel
