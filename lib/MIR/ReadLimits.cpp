#include "ReadLimits.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace tessel {

static unsigned getCount(const MachineFunction &MF, const table::ReadLimit &Limit) {
  return MF.getSubtarget().Predicates[Limit.RaisedWhen] ? Limit.RaisedCount : Limit.Count;
}

static bool counts(const MachineFunction &MF, const table::ReadLimit &Limit,
                   const MachineOperand &Operand) {
  const TargetDescription &Target = MF.getTarget();
  const auto IsOfBank = [&](size_t Class) { return Target.Classes[Class].Banks >> Limit.Bank & 1; };
  if (!Operand.isReg() || Operand.isDef())
    return false;
  if (Operand.isVirtualReg()) {
    const VRegInfo &Info = MF.getInfo(Operand.getReg());
    return !Operand.isImplicit() && (Info.Class ? IsOfBank(Info.Class) : Info.Bank == Limit.Bank);
  }
  return !is_contained(Target.ids(Limit.Exempt), Operand.Id) &&
         any_of(Target.DefaultClasses, [&](const table::DefaultClass &Each) {
           return Each.Bank == Limit.Bank &&
                  Target.contains(MF.getSubtarget().ResolvedClasses[Each.Class], Operand.Id);
         });
}

static RegClassId findOtherClass(const MachineFunction &MF, const table::ReadLimit &Limit,
                                 const MachineInstr &MI, unsigned Index) {
  const TargetDescription &Target = MF.getTarget();
  const ArrayRef<RegClassId> Resolved = MF.getSubtarget().ResolvedClasses;
  const ArrayRef<table::Operand> Described = Target.getOperands(MF.getDesc(MI));
  if (Index >= std::min<size_t>(Described.size(), MI.getNumExplicitOperands()))
    return 0;
  for (const table::DefaultClass &Each : Target.DefaultClasses)
    if (const RegClassId Class =
            Target.getCommonSubClass(Resolved[Each.Class], Resolved[Described[Index].Class]);
        Class && !(Target.Classes[Class].Banks >> Limit.Bank & 1) &&
        !(Target.Banks[Each.Bank].CannotCopyFrom >> Limit.Bank & 1))
      return Class;
  return 0;
}

std::optional<ExcessRead> findExcessRead(const MachineFunction &MF, const MachineInstr &MI) {
  const table::ReadLimit *Limit = MF.getTarget().findReadLimit(MI.getOpcode());
  if (!Limit)
    return std::nullopt;
  SmallVector<unsigned, 4> Reads;
  unsigned NumDistinct = 0;
  for (const auto &[Index, Operand] : enumerate(MI.operands())) {
    if (!counts(MF, *Limit, Operand))
      continue;
    NumDistinct +=
        none_of(Reads, [&](unsigned Other) { return MI.getOperand(Other).isIdenticalTo(Operand); });
    Reads.push_back(Index);
  }
  if (NumDistinct <= getCount(MF, *Limit))
    return std::nullopt;
  for (const unsigned Index : reverse(Reads))
    if (const RegClassId Class = findOtherClass(MF, *Limit, MI, Index))
      return {{Index, Class}};
  return {{Reads.back(), 0}};
}

std::string describeReadLimit(const MachineFunction &MF, const MachineInstr &MI) {
  const table::ReadLimit &Limit = *MF.getTarget().findReadLimit(MI.getOpcode());
  return (MF.getOpcodeName(MI) + " can read only " + Twine(getCount(MF, Limit)) +
          " of the registers in the bank " +
          MF.getTarget().getName(table::NameKind::Bank, Limit.Bank))
      .str();
}

} // namespace tessel
