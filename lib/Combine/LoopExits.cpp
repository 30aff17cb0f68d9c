#include "LoopExits.h"

#include "Legality.h"

#include "tessel/Table/GenericOperands.h"

using namespace llvm;

namespace tessel::combine {

/// Whether Root, or something that feeds it within its block, reads Reg already.
bool LoopExits::isReadNear(VReg Reg, const MachineInstr &Root, BlockId Block) const {
  constexpr size_t MaxOperands = 64;
  SmallVector<const MachineOperand *, MaxOperands> Seen;
  const auto AddUses = [&](const MachineInstr &MI) {
    append_range(Seen, make_pointer_range(MI.explicitUses().take_front(MaxOperands - Seen.size())));
  };
  AddUses(Root);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    if (!Seen[Next]->isVirtualReg())
      continue;
    if (Seen[Next]->getReg() == Reg)
      return true;
    if (const MachineInstr *Def = MF->getVRegDef(Seen[Next]->getReg());
        Def && Def->getBlock() == Block && !Def->isPhi())
      AddUses(*Def);
  }
  return false;
}

bool LoopExits::canRead(VReg Reg, const MachineInstr &Root, BlockId Block) {
  const MachineInstr *Def = MF->getVRegDef(Reg);
  if (!Def || Def->getBlock() == Block ||
      !(MF->getTarget().Banks[getBank(*MF, Reg)].OperandBanks & SharedByLanes))
    return true;
  if (!Loops)
    Loops.emplace(*MF, Order);
  return Def->getOpcode() == TargetOpcode::G_CONSTANT ||
         Def->getOpcode() == TargetOpcode::G_FCONSTANT ||
         !Loops->mayLeaveLoop(Def->getBlock(), Block) || isReadNear(Reg, Root, Block);
}

} // namespace tessel::combine
