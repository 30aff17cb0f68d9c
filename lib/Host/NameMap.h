// Pairs LLVM's numbers for a target's opcodes, registers and the like with a table's, by name.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

#include <map>

namespace tessel::host {

/// Each name is paired on first use: LLVM has tens of thousands for a GPU, and pairing all would
/// take longer than selecting a kernel. What the other side lacks maps to zero.
class NameMap {
public:
  NameMap(const TargetDescription &Target, const llvm::TargetSubtargetInfo &STI);

  // From LLVM's to the table's.

  /// Undescribed or UndescribedGeneric if the table lacks it.
  Opcode importOpcode(unsigned Opc) {
    return Opc < TargetOpcode::Undescribed ? Opc : importTargetOpcode(Opc);
  }
  PhysReg importRegister(llvm::MCRegister Reg) {
    PhysReg &Known = OurRegisters[Reg];
    return Known ? Known : Known = pairRegister(Reg);
  }
  RegClassId importClass(const llvm::TargetRegisterClass &Class) {
    RegClassId &Known = OurClasses[Class.getID()];
    return Known ? Known
                 : Known = findInLowerCase(table::NameKind::Class, TRI.getRegClassName(&Class));
  }
  BankId importBank(const llvm::RegisterBank &Bank) const { return OurBanks[Bank.getID()]; }
  SubRegId importSubReg(unsigned Index);
  /// As MIR spells them. The text lasts as long as the map.
  llvm::StringRef spellTargetFlags(unsigned Flags);

  // From the table's to LLVM's.

  /// Also null if the two disagree on the instruction's operands.
  const llvm::MCInstrDesc *exportOpcode(Opcode Opc) {
    if (!InstrPlaces[Opc]) [[unlikely]]
      pairInstr(Opc);
    return TheirInstrs[InstrPlaces[Opc] - 1];
  }
  llvm::MCRegister exportRegister(PhysReg Reg) {
    llvm::MCRegister &Known = TheirRegisters[Reg];
    return Known || !Reg ? Known : Known = findRegister(Reg);
  }
  const llvm::TargetRegisterClass *exportClass(RegClassId Class) {
    const llvm::TargetRegisterClass *&Known = TheirClasses[Class];
    return Known ? Known : Known = findClass(Class);
  }
  unsigned exportSubReg(SubRegId Index) {
    if (!Index)
      return 0;
    unsigned &Known = TheirSubRegs[Index];
    return Known ? Known : Known = findSubReg(Index);
  }
  /// Null if LLVM has no register mask of that name.
  const uint32_t *findMask(llvm::StringRef Name);
  unsigned parseTargetFlags(llvm::StringRef Spelling) const;

  /// Why exportOpcode gives null.
  std::string describeMismatch(Opcode Opc);

  const llvm::TargetInstrInfo &TII;
  const llvm::TargetRegisterInfo &TRI;

private:
  Opcode importTargetOpcode(unsigned Opc);
  [[gnu::noinline]] PhysReg pairRegister(llvm::MCRegister Reg);
  const llvm::MCInstrDesc *findInstr(llvm::StringRef Name) const;
  const llvm::MCInstrDesc *findAgreeingInstr(Opcode Opc);
  [[gnu::noinline]] void pairInstr(Opcode Opc);
  [[gnu::noinline]] llvm::MCRegister findRegister(PhysReg Reg) const;
  [[gnu::noinline]] const llvm::TargetRegisterClass *findClass(RegClassId Class) const;
  [[gnu::noinline]] unsigned findSubReg(SubRegId Index) const;
  /// MIR spells registers, classes and banks in lower case.
  unsigned findInLowerCase(table::NameKind Kind, llvm::StringRef Name) const;

  const TargetDescription &Target;
  /// LLVM's first opcode past the target's pseudo-instructions.
  unsigned FirstReal = 0;
  llvm::DenseMap<unsigned, Opcode> OurOpcodes;
  llvm::DenseMap<unsigned, PhysReg> OurRegisters;
  std::vector<RegClassId> OurClasses;
  std::vector<BankId> OurBanks;
  std::map<unsigned, std::string> FlagSpellings;
  /// By opcode: one more than its place in TheirInstrs. A pointer for each would fill many pages.
  std::vector<uint16_t> InstrPlaces;
  std::vector<const llvm::MCInstrDesc *> TheirInstrs;
  llvm::DenseMap<unsigned, llvm::MCRegister> TheirRegisters;
  std::vector<const llvm::TargetRegisterClass *> TheirClasses;
  std::vector<unsigned> TheirSubRegs;
  std::pair<std::string, const uint32_t *> LastMask;
};

} // namespace tessel::host
