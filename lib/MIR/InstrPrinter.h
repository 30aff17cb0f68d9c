// Prints instructions and the names in them.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

class InstrPrinter {
public:
  /// Verbose shows the bank or class and the type at every mention of a register.
  InstrPrinter(llvm::raw_ostream &OS, const MachineFunction &MF, bool Verbose = false)
      : OS(OS), MF(MF), Target(MF.getTarget()), Verbose(Verbose) {}

  void printInstr(const MachineInstr &MI);
  void printRegName(const MachineOperand &Reg);
  void printClassOrBank(VReg Reg);
  void printNumber(int64_t Value);

private:
  void printOperand(const MachineInstr &MI, unsigned Index);
  void printRegister(const MachineInstr &MI, unsigned Index);
  bool shouldPrintType(const MachineInstr &MI, unsigned Index);
  void printType(LLT Type);
  void printExtras(const MachineInstr &MI, bool NeedsComma);
  void printMemOperand(const MachineMemOperand &Access);

  llvm::raw_ostream &OS;
  const MachineFunction &MF;
  const TargetDescription &Target;
  bool Verbose;
  /// A bit for each type index of the current instruction that has been shown.
  uint32_t PrintedTypes = 0;
};

} // namespace tessel
