#include "LoopFences.h"

#include "tessel/Analysis/LoopNest.h"
#include "tessel/Table/GenericOperands.h"

using namespace llvm;

namespace tessel {

static bool isShared(const table::Bank &Bank) { return Bank.OperandBanks & SharedByLanes; }

/// Whether a rule could fold Def, and so move a read.
static bool hasInputsToFold(const MachineFunction &MF, const MachineInstr &Def) {
  return !Def.isPhi() &&
         (Def.getOpcode() == TargetOpcode::COPY || MF.getDesc(Def).is(table::IsGeneric)) &&
         any_of(Def.explicitUses(), std::mem_fn(&MachineOperand::isVirtualReg));
}

static void fence(MachineFunction &MF, MachineInstr &User, unsigned Index) {
  MachineOperand Read = User.getOperand(Index);
  const VReg Hidden = MF.createVRegLike(Read.getReg());
  MachineInstr &Fence =
      MF.createInstr(TargetOpcode::G_CONSTANT_FOLD_BARRIER,
                     {MachineOperand::def(Hidden), MachineOperand::use(Read.getReg())},
                     MachineInstr::SharesExtras);
  Fence.Extras = User.Extras;
  Fence.SourceOffset = User.SourceOffset;
  MachineInstr *Before = &User;
  while (Before->getPrev() && MF.getDesc(*Before->getPrev()).is(table::IsTerminator))
    Before = Before->getPrev();
  MF.insert(Fence, User.getBlock(), Before);
  Read.Id = indexOf(Hidden);
  MF.setOperand(User, Index, Read);
}

void fenceLoopExits(MachineFunction &MF, ArrayRef<BlockId> PostOrder) {
  const ArrayRef<table::Bank> Banks = MF.getTarget().Banks;
  if (PostOrder.size() == 1 || none_of(Banks, isShared))
    return;
  const LoopNest Loops(MF, PostOrder);
  if (!Loops.hasLoops())
    return;
  for (const BlockId Block : PostOrder.take_front(Loops.countBlocksBehindLoops())) {
    for (MachineInstr &MI : MF.getBlock(Block)) {
      for (const MachineOperand &Operand : MI.explicitUses()) {
        if (!Operand.isVirtualUse())
          continue;
        const VRegInfo &Info = MF.getInfo(Operand.getReg());
        if (Info.Def && Info.Def->getBlock() != Block && Info.Type && !isShared(Banks[Info.Bank]) &&
            Loops.mayLeaveLoop(Info.Def->getBlock(), Block) && hasInputsToFold(MF, *Info.Def) &&
            !MI.isPhi() && !MF.getDesc(MI).is(table::IsDebug))
          fence(MF, MI, &Operand - MI.operands().data());
      }
    }
  }
}

} // namespace tessel
