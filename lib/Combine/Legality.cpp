#include "Legality.h"

#include "Select/BuiltInSelections.h"

#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel::combine {

BankId getBank(const MachineFunction &MF, VReg Reg) {
  const VRegInfo &Info = MF.getInfo(Reg);
  return Info.Bank || !Info.Class
             ? Info.Bank
             : MF.getTarget().getBankOfClass(Info.Class, MF.getType(Reg).getSizeInBits());
}

bool canCopyTo(const MachineFunction &MF, VReg Reg, BankId To) {
  const table::Bank &Bank = MF.getTarget().Banks[To];
  return !(Bank.CannotCopyFrom >> getBank(MF, Reg) & 1) &&
         (!Bank.OnlySize || Bank.OnlySize == MF.getType(Reg).getSizeInBits());
}

bool Legality::isBuiltIn(const MachineInstr &MI) {
  const auto CanHoldInputs = [&](const MachineOperand &Result) {
    return Unused.getClassOrDefault(Result.getReg()) &&
           none_of(MI.explicitUses(), [&](const MachineOperand &Use) {
             return Use.isVirtualReg() &&
                    !canCopyTo(*MF, Use.getReg(), getBank(*MF, Result.getReg()));
           });
  };
  return hasBuiltInSelection(MI, Unused) && all_of(MI.defs(), CanHoldInputs);
}

bool Legality::isSelectable(MachineInstr &MI) {
  if (!std::exchange(HasStarted, true))
    Selector.startFunction(*MF);
  const GIMatchTableExecutor::Match Found = Selector.match(MI);
  if (!Found)
    return isBuiltIn(MI);
  const auto Actions = form::Rule(MF->getTarget(), Found.getRule()).actions();
  return Actions.empty() || (*Actions.begin()).kind() != bytecode::Op::Refuse;
}

} // namespace tessel::combine
