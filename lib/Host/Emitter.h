// Builds LLVM's machine instructions for a function that Tessel has translated and selected.
#pragma once

#include "NameMap.h"
#include "Translate/Sources.h"

#include "tessel/MIR/MachineFunction.h"

namespace tessel::host {

class Emitter {
public:
  Emitter(NameMap &Names, const MachineFunction &MF, Sources &From)
      : Names(Names), MF(MF), From(From) {}

  /// Destination has the translator's blocks. After an error it is half built. RoundingMode is the
  /// register that strict operations on floats read, or zero.
  llvm::Error run(llvm::MachineFunction &Destination, PhysReg RoundingMode);

private:
  void emitFrame();
  void emitRegisters();
  void emitFunctionInfo();
  void emit(const MachineInstr &MI, llvm::MachineBasicBlock &MBB);
  void keepInOrder(llvm::MachineInstr &New) const;
  void emitDebug(const MachineInstr &MI, llvm::MachineBasicBlock &MBB);
  void markCall(const MachineInstr &MI, llvm::MachineInstr &New);
  llvm::MachineOperand exportOperand(const MachineOperand &Operand);
  llvm::MachineOperand exportValue(const MachineOperand &Operand);
  llvm::MachineMemOperand *exportMemory(const MachineMemOperand &Access);
  /// The first fault is kept.
  void lacks(const llvm::Twine &What);

  NameMap &Names;
  const MachineFunction &MF;
  Sources &From;
  llvm::MachineFunction *Theirs = nullptr;
  std::string Fault;
  bool IsStrict = false;
  llvm::MCRegister Rounding;
  /// By our register.
  std::vector<llvm::Register> Registers;
  /// By their spelling's address: the table's own spellings outlast a function.
  llvm::SmallDenseMap<const char *, unsigned, 8> TargetFlags;
};

} // namespace tessel::host
