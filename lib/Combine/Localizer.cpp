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

namespace {

class Localizer {
public:
  explicit Localizer(MachineFunction &MF) : MF(MF), IsMovable(MF.getNumVRegs() + 1) {}

  void run();

private:
  /// Without a branch, since nearly no operand is one and their kinds cannot be predicted.
  bool isMovable(const MachineOperand &Use) const {
    return IsMovable[(Use.Id + 1) * static_cast<uint32_t>(Use.isVirtualReg())];
  }
  void moveAhead(VReg Reg, BlockId Block, MachineInstr *Before);
  void moveToUser(const MachineOperand &Use, MachineInstr &User);

  MachineFunction &MF;
  /// By one more than a register's index: whether it is a constant of the entry block with one use.
  SmallVector<uint8_t, 0> IsMovable;
};

} // namespace

/// Terminators must stay together, so nothing goes after the first.
void Localizer::moveAhead(VReg Reg, BlockId Block, MachineInstr *Before) {
  for (MachineInstr *Prev = Before ? Before->getPrev() : MF.getBlock(Block).Last;
       Prev && MF.getDesc(*Prev).is(table::IsTerminator); Prev = Prev->getPrev())
    Before = Prev;
  MachineInstr &MI = *MF.getVRegDef(Reg);
  MF.erase(MI);
  MF.insert(MI, Block, Before);
  for (const MachineOperand &Use : MI.explicitUses())
    if (isMovable(Use))
      moveAhead(Use.getReg(), Block, &MI);
}

void Localizer::moveToUser(const MachineOperand &Use, MachineInstr &User) {
  if (MF.getDesc(User).is(table::IsDebug) || Use.isDef() || MF.getVRegDef(Use.getReg())->getBlock())
    return;
  if (User.getOpcode() == G_PHI || User.getOpcode() == PHI)
    moveAhead(Use.getReg(), (&Use + 1)->Id, nullptr);
  else
    moveAhead(Use.getReg(), User.getBlock(), &User);
}

void Localizer::run() {
  bool HasAny = false;
  for (const MachineInstr &MI : MF.getBlock(0))
    if (isConstant(MF, MI) && MF.getInfo(MI.getReg(0)).NumUses == 1)
      IsMovable[indexOf(MI.getReg(0)) + 1] = HasAny = true;
  if (!HasAny)
    return;
  for (const MachineBasicBlock &Block : MF.blocks())
    for (MachineInstr &MI : Block)
      for (const MachineOperand &Use : MI.explicitUses())
        if (isMovable(Use)) [[unlikely]]
          moveToUser(Use, MI);
}

bool isLocalizerListed(const TargetDescription &Target) {
  return any_of(Target.CombineNames, [&](const table::CombineName &Each) {
    return Target.str(Each.Name) == LocalizerName;
  });
}

void localizeConstants(MachineFunction &MF) {
  if (!MF.blocks().empty())
    Localizer(MF).run();
}

} // namespace tessel::combine
