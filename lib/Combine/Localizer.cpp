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
  default:
    return isLeafConstant(MI);
  }
}

/// The definition, if it is a constant in the entry block and this is its only use.
static MachineInstr *getMovable(const MachineFunction &MF, const MachineOperand &Use) {
  if (!Use.isVirtualUse())
    return nullptr;
  const VRegInfo &Info = MF.getInfo(Use.getReg());
  return Info.NumUses == 1 && Info.Def && Info.Def->getBlock() == 0 && isConstant(MF, *Info.Def)
             ? Info.Def
             : nullptr;
}

/// Terminators must stay together, so nothing goes after the first.
static void moveAhead(MachineFunction &MF, MachineInstr &MI, BlockId Block, MachineInstr *Before) {
  for (MachineInstr *Prev = Before ? Before->getPrev() : MF.getBlock(Block).Last;
       Prev && MF.getDesc(*Prev).is(table::IsTerminator); Prev = Prev->getPrev())
    Before = Prev;
  MF.erase(MI);
  MF.insert(MI, Block, Before);
  for (const MachineOperand &Use : MI.explicitUses())
    if (MachineInstr *Operand = getMovable(MF, Use))
      moveAhead(MF, *Operand, Block, &MI);
}

static void localizeOperands(MachineFunction &MF, MachineInstr &User) {
  const ArrayRef<MachineOperand> Uses = User.explicitUses();
  for (const MachineOperand &Use : Uses) {
    MachineInstr *Constant = getMovable(MF, Use);
    if (!Constant || MF.getDesc(User).is(table::IsDebug))
      continue;
    if (User.getOpcode() == G_PHI || User.getOpcode() == PHI)
      moveAhead(MF, *Constant, (&Use + 1)->Id, nullptr);
    else
      moveAhead(MF, *Constant, User.getBlock(), &User);
  }
}

bool isLocalizerListed(const TargetDescription &Target) {
  return any_of(Target.CombineNames, [&](const table::CombineName &Each) {
    return Target.str(Each.Name) == LocalizerName;
  });
}

void localizeConstants(MachineFunction &MF) {
  for (const MachineBasicBlock &Block : MF.blocks())
    for (MachineInstr &MI : Block)
      localizeOperands(MF, MI);
}

} // namespace tessel::combine
