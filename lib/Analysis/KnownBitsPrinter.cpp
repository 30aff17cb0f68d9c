#include "tessel/Analysis/KnownBitsPrinter.h"

#include "tessel/MIR/MIRPrinter.h"

using namespace llvm;

namespace tessel {

static StringRef getClassOrBank(const MachineFunction &MF, VReg Reg) {
  const TargetDescription &Target = MF.getTarget();
  const VRegInfo &Info = MF.getInfo(Reg);
  if (Info.Class)
    return Target.str(Target.Classes[Info.Class].Name);
  if (Info.Bank)
    return Target.str(Target.Banks[Info.Bank].Name);
  const StringRef Undescribed = MF.getDetails(Reg).UndescribedClass;
  return Undescribed.empty() ? "_" : Undescribed;
}

/// A word follows the bits only for a fact that they do not show.
static void printFacts(raw_ostream &OS, const ValueFacts &Facts) {
  const ValueFacts FromBits(Facts.Bits);
  OS << " KnownBits:" << Facts.Bits << " SignBits:" << Facts.SignBits;
  if (Facts.NeverZero && !FromBits.NeverZero)
    OS << " NeverZero";
  if (Facts.isNeverNaN() && !FromBits.isNeverNaN())
    OS << " NeverNaN";
  else if (Facts.isNeverSNaN() && !FromBits.isNeverSNaN())
    OS << " NeverSNaN";
}

void printKnownBits(raw_ostream &OS, const MachineFunction &MF, GISelKnownBits &KB) {
  OS << "name: @" << MF.Name << '\n';
  for (const MachineBasicBlock &MBB : MF.blocks()) {
    for (const MachineInstr &MI : MBB) {
      for (const MachineOperand &Result : MI.defs()) {
        if (!Result.isVirtualReg() || !MF.getType(Result.getReg()).isValid())
          continue;
        OS << "  " << describeReg(MF, Result.getReg()) << ':'
           << getClassOrBank(MF, Result.getReg());
        printFacts(OS, KB.getFacts(Result.getReg()));
        OS << '\n';
      }
    }
  }
}

} // namespace tessel
