#include "OffsetSharer.h"

#include "tessel/Table/GenericOperands.h"

using namespace llvm;

namespace tessel::combine {

std::optional<VReg> OffsetSharer::findEarlier(const MachineFunction &MF, const MachineInstr &Add) {
  const VRegInfo &Result = MF.getInfo(Add.getReg(0));
  const MachineInstr *Constant = MF.getVRegDef(Add.getReg(2));
  if (!(MF.getTarget().Banks[Result.Bank].OperandBanks & SharedByLanes) || Result.Class ||
      !Constant || Constant->getOpcode() != TargetOpcode::G_CONSTANT ||
      Constant->getOperand(1).Kind != OperandKind::CImm)
    return std::nullopt;
  const int64_t Offset = Constant->getOperand(1).Value;
  for (const Sum &Each : ArrayRef(Seen).take_front(NumSeen)) {
    const MachineInstr &Earlier = *Each.Add;
    // A rule may have erased it. Its flags must not make it poison where Add is not.
    if (Each.Offset == Offset && Earlier.getReg(1) == Add.getReg(1) &&
        Earlier.getBlock() != MachineInstr::NoBlock && !(Earlier.getFlags() & ~Add.getFlags()) &&
        MF.getInfo(Earlier.getReg(0)).Bank == Result.Bank)
      return Earlier.getReg(0);
  }
  Seen[NumSeen++ % Seen.size()] = {&Add, Offset};
  return std::nullopt;
}

} // namespace tessel::combine
