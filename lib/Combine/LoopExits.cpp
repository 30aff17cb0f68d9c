#include "LoopExits.h"

#include "Legality.h"

#include "tessel/MIR/GenericOperands.h"

using namespace llvm;

namespace tessel::combine {

/// Each cycle through a block has an edge that leads back over it, in any order of the blocks.
bool LoopExits::mayBeInLoop(BlockId Block) {
  if (MayRepeat.empty()) {
    MayRepeat.resize(MF->blocks().size());
    std::vector<size_t> Places(MF->blocks().size());
    for (const auto &[Place, Each] : enumerate(Order))
      Places[Each] = Place;
    size_t Unreached = 0;
    for (const auto &[Place, Each] : enumerate(Order)) {
      for (const MachineBasicBlock::Successor &Edge : MF->getBlock(Each).Successors)
        Unreached = std::max(Unreached, Places[Edge.Block] + 1);
      MayRepeat[Each] = Place < Unreached;
    }
  }
  return MayRepeat[Block];
}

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
        Def && Def->getBlock() == Block && Def->getOpcode() != TargetOpcode::G_PHI &&
        Def->getOpcode() != TargetOpcode::PHI)
      AddUses(*Def);
  }
  return false;
}

bool LoopExits::canRead(VReg Reg, const MachineInstr &Root, BlockId Block) {
  const MachineInstr *Def = MF->getVRegDef(Reg);
  if (!Def || Def->getBlock() == Block ||
      !(MF->getTarget().Banks[getBank(*MF, Reg)].OperandBanks & SharedByLanes))
    return true;
  return Def->getOpcode() == TargetOpcode::G_CONSTANT ||
         Def->getOpcode() == TargetOpcode::G_FCONSTANT || !mayBeInLoop(Def->getBlock()) ||
         isReadNear(Reg, Root, Block);
}

} // namespace tessel::combine
