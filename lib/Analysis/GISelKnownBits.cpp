#include "tessel/Analysis/GISelKnownBits.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

void GISelKnownBits::startFunction(MachineFunction &Function) {
  MF = &Function;
  Cache.clear();
}

bool GISelKnownBits::isKnownNeverNaN(VReg Reg) {
  const MachineInstr *Def = MF->getVRegDef(Reg);
  return Def && Def->getFlag(MachineInstr::FmNoNans);
}

KnownBits GISelKnownBits::getKnownBits(VReg Reg) {
  // Each register is visited twice: to queue its operands, then to compute it. Meanwhile it is
  // cached as unknown, which ends cycles.
  SmallVector<std::pair<VReg, bool>, 16> Work = {{Reg, false}};
  while (!Work.empty()) {
    const auto [Next, OperandsAreDone] = Work.pop_back_val();
    const MachineInstr *Def = MF->getVRegDef(Next);
    if (OperandsAreDone) {
      KnownBits Known = transfer(*Def, Next);
      Cache[indexOf(Next)] = std::move(Known);
      continue;
    }
    const unsigned Bits = MF->getType(Next).getScalarSizeInBits();
    if (!Cache.try_emplace(indexOf(Next), std::max(Bits, 1U)).second || !Def || !Bits)
      continue;
    Work.emplace_back(Next, true);
    for (const MachineOperand &Operand : Def->explicitUses())
      if (Operand.isVirtualReg())
        Work.emplace_back(Operand.getReg(), false);
  }
  return Cache[indexOf(Reg)];
}

KnownBits GISelKnownBits::transfer(const MachineInstr &MI, VReg Reg) {
  const unsigned Bits = MF->getType(Reg).getScalarSizeInBits();
  const auto Of = [&](unsigned Index) { return Cache[indexOf(MI.getReg(Index))]; };
  switch (MI.getOpcode()) {
  case G_CONSTANT:
    if (MI.getOperand(1).Kind != OperandKind::CImm)
      break;
    return KnownBits::makeConstant(APInt(64, MI.getOperand(1).Value).sextOrTrunc(Bits));
  case COPY:
    if (!MI.getOperand(1).isVirtualReg() || MF->getType(MI.getReg(1)) != MF->getType(Reg))
      break;
    return Of(1);
  case G_AND:
    return Of(1) & Of(2);
  case G_OR:
    return Of(1) | Of(2);
  case G_XOR:
    return Of(1) ^ Of(2);
  case G_ADD:
  case G_PTR_ADD:
    return KnownBits::add(Of(1), Of(2).sextOrTrunc(Bits));
  case G_SHL:
    return KnownBits::shl(Of(1), Of(2));
  case G_LSHR:
    return KnownBits::lshr(Of(1), Of(2));
  case G_ZEXT:
  case G_TRUNC:
  case G_INTTOPTR:
  case G_PTRTOINT:
    return Of(1).zextOrTrunc(Bits);
  case G_ASSERT_ZEXT:
    return Of(1).trunc(MI.getOperand(2).Value).zext(Bits);
  default:
    if (TargetHook)
      return TargetHook->compute(*MF, MI, Reg, *this);
  }
  return {Bits};
}

} // namespace tessel
