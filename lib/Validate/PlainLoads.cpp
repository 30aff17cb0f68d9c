#include "PlainLoads.h"

using namespace llvm;

namespace tessel::semantics {

const MachineMemOperand *getAccess(const MachineFunction &MF, const Event &Each) {
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(*Each.MI);
  return Accesses.empty() ? nullptr : &Accesses.front();
}

bool isPlainLoad(const MachineFunction &MF, const Event &Each) {
  const MachineMemOperand *Access = getAccess(MF, Each);
  return Each.Observed.isLoad() && Access && Access->isUnordered();
}

std::optional<VReg> getResult(const MachineInstr &MI) {
  if (MI.getNumDefs() == 0 || !MI.getOperand(0).isVirtualReg())
    return std::nullopt;
  return MI.getReg(0);
}

bool isUnused(const MachineFunction &MF, const MachineInstr &MI) {
  const std::optional<VReg> Reg = getResult(MI);
  return Reg && MF.getInfo(*Reg).NumUses == 0;
}

DenseMap<uint32_t, const Event *> listPoolLoads(const Trace &Generic) {
  DenseMap<uint32_t, const Event *> Loads;
  if (Generic.Blocks.empty())
    return Loads;
  for (const Event &Each : Generic.Blocks.front().Events) {
    if (Each.MI->getOpcode() != TargetOpcode::G_LOAD || !isPlainLoad(Generic.MF, Each))
      continue;
    const MachineInstr *Address = Generic.MF.getVRegDef(Each.MI->getReg(1));
    if (Address && Address->getOpcode() == TargetOpcode::G_CONSTANT_POOL)
      Loads[indexOf(Each.MI->getReg(0))] = &Each;
  }
  return Loads;
}

void PlainLoads::add(const MachineFunction &MF, const Event &Load, size_t Epoch) {
  Entry &Added = All.emplace_back(Entry{&Load, Epoch});
  if (const std::optional<VReg> Reg = getResult(*Load.MI))
    ByResult[indexOf(*Reg)] = &Added;
  for (const StringRef Text : {getAccess(MF, Load)->Text, StringRef()})
    Queues[{Text, isUnused(MF, *Load.MI)}].push_back(&Added);
}

const PlainLoads::Entry *PlainLoads::take(const MachineFunction &MF, const Event &Load,
                                          const Counterparts &Originals) {
  std::optional<VReg> Reg = getResult(*Load.MI);
  Reg = Reg ? Originals.find(*Reg) : std::nullopt;
  Entry *Found = Reg ? ByResult.lookup(indexOf(*Reg)) : nullptr;
  const MachineMemOperand *Access = getAccess(MF, Load);
  const bool IsDead = isUnused(MF, *Load.MI);
  for (const StringRef Text : {Access ? Access->Text : StringRef(), StringRef()})
    for (const bool Unused : {IsDead, !IsDead})
      for (auto &Queue = Queues[{Text, Unused}]; (!Found || Found->IsTaken) && !Queue.empty();
           Queue.pop_front())
        Found = Queue.front();
  return Found && !std::exchange(Found->IsTaken, true) ? Found : nullptr;
}

} // namespace tessel::semantics
