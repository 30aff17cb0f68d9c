// Reads one instruction of a function body.
#pragma once

#include "FunctionNames.h"

#include "tessel/MIR/MIRFile.h"

#include "llvm/ADT/StringExtras.h"

namespace tessel {

class InstrReader {
public:
  InstrReader(const MIRFile &File, MachineFunction &MF, FunctionNames &Names, Scanner &In)
      : File(File), MF(MF), Names(Names), In(In) {}

  /// Reads up to the end of the statement, or to the brace of a bundle. The result is in no block.
  MachineInstr &read();

private:
  bool atEndOfOperands() const;
  void readDefs();
  Opcode readFlagsAndOpcode(uint32_t &Flags);
  void readOperand();
  void readOtherOperand();
  bool readExtra();
  unsigned readRegisterFlags() { return llvm::isLower(In.peek()) ? readSomeRegisterFlags() : 0; }
  unsigned readSomeRegisterFlags();
  MachineOperand readRegister(unsigned Flags);
  MachineOperand readRegisterSuffixes(MachineOperand Reg);
  void readSubRegIndex(MachineOperand &Reg);
  void readTypeOf(const MachineOperand &Reg);
  void readTie(MachineOperand &Reg);
  void checkTies(const char *Start) const;
  MachineOperand readShuffleMask();
  void readListedId(const char *Start, const llvm::DenseSet<uint64_t> &Ids);
  MachineOperand readPercentOperand();
  MachineOperand readWordOperand();
  MachineOperand readImmediate();
  MachineOperand readGlobal();
  MachineOperand readTypedInteger(llvm::StringRef Type);
  MachineOperand readFloat(llvm::StringRef Type);
  MachineOperand readTargetFlags();
  /// An operand spelled by the text from Start to the cursor, followed by an optional offset.
  MachineOperand finishSymbol(OperandKind Kind, const char *Start);
  MachineOperand makeText(OperandKind Kind, llvm::StringRef Text, int64_t Value = 0);

  const MIRFile &File;
  MachineFunction &MF;
  FunctionNames &Names;
  Scanner &In;
  llvm::SmallVector<MachineOperand, 16> Operands;
  std::optional<InstrExtras> Extras;
  bool HasTies = false;
  NameCache<Opcode, 7> Opcodes;
};

/// Reads the memory operands that follow `::`.
void readMemOperands(Scanner &In, const ModuleInfo &Module, MachineFunction &MF, MachineInstr &MI);

} // namespace tessel
