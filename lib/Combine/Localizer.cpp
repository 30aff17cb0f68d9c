#include "Localizer.h"

using namespace llvm;

namespace tessel::combine {

using namespace TargetOpcode;

static bool isLeafConstant(const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case G_CONSTANT:
  case G_FCONSTANT:
  case G_CONSTANT_POOL:
  case G_FRAME_INDEX:
    return true;
  case G_GLOBAL_VALUE:
    // Such an address may take a call, which must not land among the arguments of another.
    return !(MI.getOperand(1).Flags & GlobalTrait::ThreadLocal);
  default:
    return false;
  }
}

static const MachineInstr *getDefOf(const MachineFunction &MF, const MachineOperand &Use) {
  return Use.isVirtualReg() ? MF.getVRegDef(Use.getReg()) : nullptr;
}

static bool isConstant(const MachineFunction &MF, const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case G_LOAD: {
    const MachineInstr *Address = getDefOf(MF, MI.getOperand(1));
    return Address && Address->getOpcode() == G_CONSTANT_POOL && MI.Memory.Count == 1 &&
           MF.getMemOperands(MI).front().isUnordered();
  }
  case G_PTR_ADD:
  case G_TRUNC:
  case G_ANYEXT:
  case G_INTTOPTR:
    return all_of(MI.explicitUses(), [&](const MachineOperand &Use) {
      const MachineInstr *Def = getDefOf(MF, Use);
      return Def && isLeafConstant(*Def);
    });
  case G_CONSTANT:
    // The register allocator makes one that takes a single instruction anew where it is needed.
    return !isInt<12>(MI.getOperand(1).Value);
  default:
    return isLeafConstant(MI);
  }
}

/// A rule may have changed its definition or its uses since it was marked.
bool Localizer::isMovable(const MachineOperand &Use) const {
  if (!getMark(Use) || Use.isDef())
    return false;
  const VRegInfo &Info = MF->getInfo(Use.getReg());
  return Info.NumUses == 1 && Info.Def && Info.Def->getBlock() == 0 && isConstant(*MF, *Info.Def);
}

/// Terminators must stay together, so nothing goes after the first.
void Localizer::moveAhead(VReg Reg, BlockId Block, MachineInstr *Before) {
  for (MachineInstr *Prev = Before ? Before->getPrev() : MF->getBlock(Block).Last;
       Prev && MF->getDesc(*Prev).is(table::IsTerminator); Prev = Prev->getPrev())
    Before = Prev;
  MachineInstr &MI = *MF->getVRegDef(Reg);
  MF->erase(MI);
  MF->insert(MI, Block, Before);
  for (const MachineOperand &Use : MI.explicitUses())
    if (isMovable(Use))
      moveAhead(Use.getReg(), Block, &MI);
}

void Localizer::fetchOperands(MachineInstr &User) {
  for (const MachineOperand &Use : User.explicitUses()) {
    if (!isMovable(Use) || MF->getDesc(User).is(table::IsDebug))
      continue;
    if (!User.isPhi())
      moveAhead(Use.getReg(), User.getBlock(), &User);
    else if (!MF->getBlock(User.getBlock()).IsEnteredEarly)
      moveAhead(Use.getReg(), (&Use + 1)->Id, nullptr);
  }
}

bool Localizer::startFunction(MachineFunction &Function) {
  MF = &Function;
  if (Function.blocks().empty())
    return false;
  Marks.assign(Function.getNumVRegs() + 1, 0);
  bool HasAny = false;
  for (const MachineInstr &MI : Function.getBlock(0))
    if (isConstant(Function, MI) && Function.getInfo(MI.getReg(0)).NumUses == 1)
      Marks[indexOf(MI.getReg(0))] = HasAny = true;
  return HasAny;
}

} // namespace tessel::combine
