#include "Surroundings.h"

using namespace llvm;

namespace tessel::combine {

void Surroundings::startFunction(MachineFunction &Function, ArrayRef<BlockId> Reachable) {
  MF = &Function;
  Edited.clear();
  Touched.clear();
  IsReachable.assign(Function.blocks().size(), false);
  for (const BlockId Block : Reachable)
    IsReachable[Block] = true;
}

/// Unreachable code may define a value by way of itself, so no rule is tried there.
void Surroundings::addAffected(MachineInstr &MI) {
  if (MF->getTarget().getRoots(table::Stage::Combine, MF->getSubtarget().Mode)[MI.getOpcode()] &&
      IsReachable[MI.getBlock()])
    Affected.insert(&MI);
}

void Surroundings::addUsers(VReg Reg, unsigned Levels) {
  if (Levels > Searched[indexOf(Reg)]) {
    Searched[indexOf(Reg)] = Levels;
    Pending.emplace_back(Reg, Levels);
  }
}

/// MI reads something that has changed, and which rules can see from this many levels above.
void Surroundings::addReader(MachineInstr &MI, unsigned Levels) {
  addAffected(MI);
  const bool IsCopy = MI.getOpcode() == TargetOpcode::COPY;
  if (Levels != 0 && (IsCopy || Traits.IsInner[MI.getOpcode()]) && MI.getNumDefs() != 0 &&
      MI.getOperand(0).isVirtualReg())
    addUsers(MI.getReg(0), Levels - !IsCopy);
}

ArrayRef<MachineInstr *> Surroundings::takeAffected() {
  Affected.clear();
  if (Touched.empty() && Edited.empty())
    return {};
  Searched.resize(std::max<size_t>(Searched.size(), MF->getNumVRegs()));
  for (const VReg Reg : Touched) {
    if (MachineInstr *Def = MF->getVRegDef(Reg); Def && Traits.Uses == RuleTraits::Counting::Any)
      addAffected(*Def);
    addUsers(Reg, Traits.Depth);
  }
  for (MachineInstr *MI : Edited)
    if (MI->getBlock() != MachineInstr::NoBlock)
      addReader(*MI, Traits.Depth);
  Touched.clear();
  Edited.clear();
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    const auto [Reg, Levels] = Pending[Next];
    for (const Use &Each : MF->uses(Reg))
      addReader(*Each.User, Levels);
  }
  for (const auto &[Reg, Levels] : Pending)
    Searched[indexOf(Reg)] = 0;
  Pending.clear();
  return Affected.getArrayRef();
}

} // namespace tessel::combine
