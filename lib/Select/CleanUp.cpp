// What is left to do once each instruction has been selected.
#include "MIR/InstrWriter.h"
#include "Support/ProcessorHints.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/Select/InstructionSelect.h"

using namespace llvm;

namespace tessel {

/// Copies, phis and the like put no class on their registers. Types are dropped on the way.
Error InstructionSelect::assignDefaultClasses() {
  const MutableArrayRef Infos(InstrWriter::getInfos(*MF), MF->getNumVRegs());
  const RegClassId *Defaults = MF->getSubtarget().DefaultClasses.data();
  const auto IsLive = [](const VRegInfo &Info) {
    return (reinterpret_cast<uintptr_t>(Info.Def) | Info.NumUses) != 0;
  };
  for (VRegInfo *Info = Infos.begin(); Info != Infos.end(); ++Info) {
    // Which registers are gone, and which have a class, cannot be predicted.
    constexpr uint32_t NoneNeeded = 1U << 16;
    const auto Default =
        chooseWithoutBranch<uint32_t>(IsLive(*Info), Defaults[Info->getKind()], NoneNeeded);
    auto Class = chooseWithoutBranch<uint32_t>(Info->Class != 0, Info->Class, Default);
    if (Class == 0) [[unlikely]] {
      const auto Reg = static_cast<VReg>(Info - Infos.begin());
      Class = Out.getClassOrDefault(Reg);
      if (Class == 0)
        return cannotClassify(Reg);
    }
    Info->Class = Class;
    Info->Type = Info->Shape = 0;
  }
  return Error::success();
}

[[gnu::cold, gnu::noinline]] Error InstructionSelect::cannotClassify(VReg Reg) const {
  const VRegInfo &Info = MF->getInfo(Reg);
  return cannotSelect(Info.Def ? *Info.Def : *MF->uses(Reg).begin()->User,
                      describeReg(*MF, Reg) + (Info.Bank
                                                   ? " has a type that no class of its bank holds"
                                                   : " has no register bank"));
}

/// The register that stands for Reg. Shortens the path to it on the way.
static VReg resolve(MutableArrayRef<VReg> Replacements, VReg Reg) {
  while (Replacements[indexOf(Reg)] != Reg)
    Reg = Replacements[indexOf(Reg)] = Replacements[indexOf(Replacements[indexOf(Reg)])];
  return Reg;
}

/// Whether MI has a symbol or a marker that no other instruction has.
static bool hasOwnExtras(const MachineFunction &MF, const MachineInstr &MI) {
  if (!MI.Extras || MI.getFlag(MachineInstr::SharesExtras))
    return false;
  for (const auto &[Index, Value] : enumerate(MF.getExtras(MI).Values))
    if (Value && !InstrExtras::isShared(Index))
      return true;
  return false;
}

void InstructionSelect::removeRedundantCopies() {
  if (const uint32_t Named = Replacements.size(); Named < MF->getNumVRegs()) {
    Replacements.resize_for_overwrite(MF->getNumVRegs());
    for (uint32_t Index = Named; Index != Replacements.size(); ++Index)
      Replacements[Index] = VReg{Index};
  }
  Removed.clear();
  VRegInfo *Regs = InstrWriter::getInfos(*MF);
  for (MachineInstr *Copy : Out.getCopies()) {
    const MachineOperand &Result = Copy->getOperand(0);
    const MachineOperand &Source = Copy->getOperand(1);
    if (!isWholeReg(Result) || !isWholeReg(Source) ||
        Regs[Result.Id].Class != Regs[Source.Id].Class || (Source.Flags & RegState::Undef) != 0 ||
        InstrWriter::getCounts(*Copy) != InstrWriter::Counts{2, 1, 0} || hasOwnExtras(*MF, *Copy))
      continue;
    // Unreachable code may hold a cycle of copies, of which one has to stay.
    if (const VReg Original = resolve(Replacements, Source.getReg()); Original != Result.getReg()) {
      Replacements[Result.Id] = Original;
      Removed.push_back(Result.getReg());
      if (InstrWriter::isWatched(*MF))
        MF->erase(*Copy);
      else
        InstrWriter::destroyValue(*MF, *Copy, Regs);
    }
  }
  for (const VReg Reg : Removed)
    Replacements[indexOf(Reg)] = resolve(Replacements, Reg);
  if (!Removed.empty())
    MF->renameUses(Replacements, Removed, Out.getUses());
}

/// Follows removed copies, and drops the debug uses of erased values.
void InstructionSelect::updateDebugUses() {
  for (MachineInstr *MI : DebugInstrs) {
    for (unsigned Index = MI->getNumDefs(); Index != MI->getNumOperands(); ++Index) {
      MachineOperand Operand = MI->getOperand(Index);
      if (!Operand.isVirtualUse())
        continue;
      Operand.Id = indexOf(Replacements[Operand.Id]);
      Operand.Flags &= ~RegState::Kill;
      MF->setOperand(*MI, Index,
                     MF->getVRegDef(Operand.getReg()) ? Operand : MachineOperand::physical(0));
    }
  }
}

} // namespace tessel
