#include "Legality.h"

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

bool Legality::isBuiltIn(const MachineInstr &MI) const {
  using namespace TargetOpcode;
  const auto SizeOf = [&](const MachineOperand &Reg) {
    return MF->getType(Reg.getReg()).getSizeInBits();
  };
  const auto GetRoom = [&](const MachineOperand &Reg) {
    const RegClassId Class = Unused.getClassOrDefault(Reg.getReg());
    return Class ? MF->getTarget().Classes[Class].SizeInBits : 0;
  };
  const auto AreSubRegs = [&](ArrayRef<MachineOperand> Parts, int64_t Offset) {
    return all_of(Parts, [&](const MachineOperand &Part) {
      return GetRoom(Part) == SizeOf(Part) &&
             MF->getTarget().findSubRegIndex(std::exchange(Offset, Offset + SizeOf(Part)),
                                             SizeOf(Part));
    });
  };
  for (const MachineOperand &Result : MI.defs())
    if (GetRoom(Result) == 0 || any_of(MI.explicitUses(), [&](const MachineOperand &Use) {
          return Use.isVirtualReg() && !canCopyTo(*MF, Use.getReg(), getBank(*MF, Result.getReg()));
        }))
      return false;
  switch (MI.getOpcode()) {
  case G_IMPLICIT_DEF:
    return true;
  case COPY:
  case G_FREEZE:
  case G_ASSERT_SEXT:
  case G_ASSERT_ZEXT:
  case G_ASSERT_ALIGN:
  case G_CONSTANT_FOLD_BARRIER:
  case G_INTTOPTR:
  case G_PTRTOINT:
    return SizeOf(MI.getOperand(0)) == SizeOf(MI.getOperand(1));
  case G_MERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS:
    return AreSubRegs(MI.explicitUses(), 0);
  case G_UNMERGE_VALUES:
    return AreSubRegs(MI.defs(), 0);
  case G_EXTRACT:
    return AreSubRegs(MI.defs(), MI.getOperand(2).Value);
  case G_INSERT:
    return AreSubRegs(MI.getOperand(2), MI.getOperand(3).Value);
  default:
    return false;
  }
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
