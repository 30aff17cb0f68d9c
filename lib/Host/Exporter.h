// Writes our selected function over the one of LLVM's that it was made from.
#pragma once

#include "NameMap.h"
#include "Origins.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace tessel::host {

/// An instruction is edited in place to become the one that took its extras. So it keeps its
/// symbols and its call-site information, and the operands that did not change cost nothing.
class Exporter {
public:
  Exporter(NameMap &Names, const MachineFunction &MF, Origins &From)
      : Names(Names), MF(MF), From(From) {}

  /// Fails, with nothing changed, if our function has something that LLVM cannot name.
  llvm::Error run(llvm::MachineFunction &Destination);

private:
  llvm::Error check();
  llvm::Error checkOperand(const MachineOperand &Operand);
  void exportRegisters();
  void addBlocks();
  void exportBlock(BlockId Block);
  void eraseUnused();
  void prefetchBeyond(size_t Origin) const;
  llvm::MachineInstr &create(const MachineInstr &MI, const llvm::MachineInstr *Model);
  void overwrite(const MachineInstr &MI, llvm::MachineInstr &Old);
  void renameRegisters(const MachineInstr &MI, llvm::MachineInstr &Old);
  void fill(const MachineInstr &MI, llvm::MachineInstr &New);
  void splitTransfer(const MachineInstr &MI,
                     llvm::SmallVectorImpl<llvm::MachineMemOperand *> &Accesses) const;
  void fillMemory(const MachineInstr &MI, llvm::MachineInstr &New) const;
  bool changeOperand(const MachineOperand &Operand, llvm::MachineOperand &Old);
  void updateRegister(const MachineOperand &Operand, llvm::MachineOperand &Old);
  llvm::Register exportRegister(const MachineOperand &Operand);
  unsigned exportTargetFlags(uint8_t Tag);
  llvm::MachineOperand exportOperand(const MachineOperand &Operand);
  llvm::MachineOperand exportValue(const MachineOperand &Operand) const;
  llvm::MachineMemOperand *exportMemory(const MachineMemOperand &Access) const;

  NameMap &Names;
  const MachineFunction &MF;
  Origins &From;
  llvm::MachineFunction *Theirs = nullptr;
  /// By tag: LLVM's flags, once known.
  std::array<uint16_t, 256> TargetFlags = {};
  /// By origin.
  std::vector<uint8_t> IsReused;
};

} // namespace tessel::host
