// Prints instructions and the names in them.
#pragma once

#include "TextWriter.h"

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

class InstrPrinter {
public:
  /// A Remark shows the bank or class at every mention of a register, as llc's messages do. A
  /// Message also shows the type there, and numbers blocks as the input did.
  enum class Purpose : uint8_t { File, Remark, Message };

  InstrPrinter(TextWriter &OS, const MachineFunction &MF, Purpose For = Purpose::File)
      : OS(OS), MF(MF), Target(MF.getTarget()), For(For) {}

  void printInstr(const MachineInstr &MI);
  [[gnu::always_inline]] void printRegName(const MachineOperand &Reg) {
    if (Reg.isPhysicalReg())
      OS << '$' << Target.str(Target.Registers[Reg.Id]);
    else if (MF.getInfo(Reg.getReg()).Details && !MF.getDetails(Reg.getReg()).Name.empty())
      OS << '%' << MF.getDetails(Reg.getReg()).Name;
    else
      OS << '%' << Reg.Id;
  }
  llvm::StringRef getClassOrBank(VReg Reg) const {
    const VRegInfo &Info = MF.getInfo(Reg);
    if (Info.Class)
      return Target.str(Target.Classes[Info.Class].Name);
    if (Info.Bank)
      return Target.str(Target.Banks[Info.Bank].Name);
    const llvm::StringRef Undescribed = MF.getDetails(Reg).UndescribedClass;
    return Undescribed.empty() ? "_" : Undescribed;
  }

private:
  void printOperand(const MachineOperand &Operand);
  void printRegister(const MachineInstr &MI, unsigned Index);
  bool shouldPrintType(const MachineInstr &MI, unsigned Index);
  void printTypeOf(VReg Reg);
  void spellTypeOf(VReg Reg);
  void printExtras(const MachineInstr &MI, bool NeedsComma);
  void printMemOperand(const MachineMemOperand &Access);

  TextWriter &OS;
  const MachineFunction &MF;
  const TargetDescription &Target;
  Purpose For;
  /// A bit for each type index of the current instruction that has been shown.
  uint32_t PrintedTypes = 0;
  /// By type id; empty until first printed.
  llvm::SmallVector<std::string, 16> TypeSpellings;
};

} // namespace tessel
