// Moves values from one bank to another, and turns conditions into words or masks.
#include "Driver.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

VReg Driver::toVector(LaneBuilder B, VReg Reg) {
  if (!isScalar(Reg) || !MF->getInfo(Reg).Type)
    return Reg;
  const LLT Type = MF->getType(Reg);
  if (isUndefined(*MF, Reg))
    return B.in(Facts.Vector).value(G_IMPLICIT_DEF, Type);
  const MachineInstr &Def = *MF->getVRegDef(Reg);
  if ((Def.getOpcode() == G_CONSTANT || Def.getOpcode() == G_FCONSTANT) &&
      is_contained({16U, 32U, 64U}, Type.getSizeInBits()))
    return B.in(Facts.Vector).value(Def.getOpcode(), Type, Def.getOperand(1));
  return B.in(Facts.Vector).value(COPY, Type, Reg);
}

VReg Driver::shareVector(MachineInstr &User, VReg Reg) {
  if (!isScalar(Reg) || indexOf(Reg) >= Copies.size())
    return toVector(ahead(User), Reg);
  Converted &Known = Copies[indexOf(Reg)];
  if (Known.Epoch != Epoch)
    Known = {toVector(ahead(User), Reg), Epoch};
  return Known.Reg;
}

VReg Driver::toScalar(MachineInstr &User, VReg Reg) {
  if (isScalar(Reg))
    return Reg;
  const bool IsPromised = findIntrinsic(User) && !Facts.mayLoop(User);
  const unsigned Bits = MF->getType(Reg).getSizeInBits();
  if (Values.isDivergent(Reg) && !IsPromised) {
    fail(User, "it needs one value for the wave, and has one for each lane");
    return Reg;
  }
  if (Bits == 0 || (Bits > 32 && Bits % 32 != 0)) {
    fail(User, "its operand cannot be moved to the scalar bank");
    return Reg;
  }
  Converted &Known = Copies[indexOf(Reg)];
  if (Known.Epoch == Epoch)
    return Known.Reg;
  LaneBuilder B = ahead(User, Facts.Scalar);
  Registers Words = B.in(getBank(Reg)).splitIntoWords(Reg);
  for (VReg &Each : Words)
    Each = B.call(Facts.ReadFirst, Word, Each);
  Known = {B.joinWords(MF->getType(Reg), Words), Epoch};
  return Known.Reg;
}

std::optional<bool> Driver::findTruth(VReg Condition) const {
  const MO *Constant = legalize::findConstant(*MF, Condition);
  return Constant ? std::optional((Constant->Value & 1) != 0) : std::nullopt;
}

/// The bits of a mask for a scalar condition. They are made where its flag is still set.
VReg Driver::getAllOrNone(VReg Condition) {
  const auto [Entry, IsNew] = AllOrNone.try_emplace(indexOf(Condition));
  if (!IsNew)
    return Entry->second;
  LaneBuilder B = after(*MF->getVRegDef(Condition), Facts.Scalar);
  const VReg All = B.constant(B.getWaveType(), -1);
  const VReg None = B.constant(B.getWaveType(), 0);
  return Entry->second = B.value(G_SELECT, B.getWaveType(), Condition, All, None);
}

VReg Driver::toMask(LaneBuilder B, VReg Condition) {
  if (!isScalar(Condition))
    return Condition;
  if (const std::optional<bool> Truth = MF->getVRegDef(Condition) ? findTruth(Condition) : false)
    return B.in(Facts.Mask).constant(Bool, *Truth);
  return B.in(Facts.Mask).call(Facts.FromBits, Bool, getAllOrNone(Condition));
}

/// To compare again is cheaper than to keep the flag in a register, if that keeps no more alive.
VReg Driver::bringNear(MachineInstr &User, VReg Condition) {
  const MachineInstr *Compare = legalize::findDef(*MF, Condition, G_ICMP);
  if (!Compare || Compare == User.getPrev() ||
      !is_contained<Opcode>({G_SELECT, G_BRCOND}, User.getOpcode()) ||
      (Compare->getBlock() != User.getBlock() && !legalize::findConstant(*MF, Compare->getReg(3))))
    return Condition;
  return ahead(User, Facts.Scalar)
      .compare(Compare->getOperand(1).getPredicate(), Word, Compare->getReg(2), Compare->getReg(3));
}

void Driver::truncateToCondition(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  LaneBuilder B = ahead(MI, isScalar(Result) ? Facts.Scalar : Facts.Vector);
  VReg Value = isScalar(Result) ? MI.getReg(1) : shareVector(MI, MI.getReg(1));
  if (const unsigned Bits = MF->getType(Value).getSizeInBits(); Bits != 32)
    Value = B.value(Bits < 32 ? G_ANYEXT : G_TRUNC, Word, Value);
  const VReg One = B.constant(Word, 1);
  if (isScalar(Result)) {
    B.value(G_AND, Result, Value, One);
    return;
  }
  const VReg Lowest = B.value(G_AND, Word, Value, One);
  B.compare(CmpPredicate::ICMP_NE, Result, Lowest, B.constant(Word, 0));
}

void Driver::extendCondition(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const bool IsSigned = MI.getOpcode() == G_SEXT;
  const unsigned Bits = MF->getType(Result).getSizeInBits();
  LaneBuilder B = ahead(MI, getBank(Result));
  if (isScalar(Result) && !IsSigned) {
    B.value(Bits == 32 ? COPY : Bits < 32 ? G_TRUNC : G_ZEXT, Result, MI.getReg(1));
    return;
  }
  const VReg True = B.constant(Word, IsSigned ? -1 : 1);
  const VReg False = B.constant(Word, 0);
  const VReg Condition = isScalar(Result) ? MI.getReg(1) : toMask(B, MI.getReg(1));
  const VReg Low =
      B.value(G_SELECT, Bits == 32 ? legalize::Output(Result) : Word, Condition, True, False);
  if (Bits < 32)
    B.value(G_TRUNC, Result, Low);
  else if (Bits > 32)
    B.value(MI.getOpcode(), Result, Low);
}

/// Gives whether it has built what stands for MI.
bool Driver::rewriteCondition(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_ANYEXT || Opc == G_SEXT || Opc == G_ZEXT) {
    if (isCondition(MI.getReg(1)))
      extendCondition(MI);
    return isCondition(MI.getReg(1));
  }
  if (MI.getNumDefs() != 1 || !MI.getOperand(0).isVirtualReg() || !isCondition(MI.getReg(0)))
    return false;
  const VReg Result = MI.getReg(0);
  if (Opc == G_TRUNC)
    truncateToCondition(MI);
  else if (Opc == G_CONSTANT && isScalar(Result))
    ahead(MI).constant(Result, MI.getOperand(1).Value & 1);
  else if (Opc == G_IMPLICIT_DEF && isScalar(Result))
    Unasked.set(indexOf(ahead(MI).constant(Result, 0)));
  else
    return false;
  return true;
}

} // namespace tessel::lanes
