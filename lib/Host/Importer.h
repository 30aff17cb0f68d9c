// Makes our function from LLVM's, which it only reads.
#pragma once

#include "NameMap.h"
#include "Origins.h"

#include "llvm/Support/Allocator.h"

namespace tessel::host {

class Importer {
public:
  Importer(NameMap &Names, MachineFunction &MF, Origins &From);

  /// Our function must be empty. Fails if Source has something that the table cannot name.
  llvm::Error run(llvm::MachineFunction &Source);

private:
  void importBlocks();
  void importRegisters();
  void importClass(const llvm::TargetRegisterClass &Class, VReg Reg);
  void importInstrs(BlockId Block);
  void importInstr(llvm::MachineInstr &MI, MachineInstr &Before);
  void importOperands(const llvm::MachineInstr &Old, MachineInstr &New);
  void importMemory(const llvm::MachineInstr &Old, MachineInstr &New);
  LLT importType(llvm::LLT Type);
  SubRegId importSubReg(unsigned Index);
  MachineOperand importRegister(const llvm::MachineOperand &Operand, bool IsCarried);
  MachineOperand importValue(const llvm::MachineOperand &Operand);
  MachineOperand importOperand(const llvm::MachineOperand &Operand, bool IsCarried);
  MachineOperand importSymbolic(const llvm::MachineOperand &Operand);
  MachineOperand describeSymbolic(const llvm::MachineOperand &Operand);
  uint8_t importTargetFlags(unsigned Flags);
  /// The first reason is kept.
  void refuse(const llvm::Twine &Reason);

  NameMap &Names;
  MachineFunction &MF;
  Origins &From;
  llvm::MachineFunction *Theirs = nullptr;
  llvm::MachineMemOperand::Flags UnclobberedFlag = llvm::MachineMemOperand::MONone;
  std::string Refusal;

  std::vector<BlockId> BlocksByNumber;
  /// By LLVM's kind and what it names, so that equal operands get one id.
  llvm::DenseMap<std::pair<unsigned, uintptr_t>, MachineOperand> Symbolic;
  /// By LLVM's target flags.
  llvm::SmallDenseMap<unsigned, uint8_t, 8> Tags;
  llvm::BumpPtrAllocator Ranges;
};

} // namespace tessel::host
