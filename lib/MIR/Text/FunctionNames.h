// From the names and numbers in a function's text to its registers, blocks and stack objects.
#pragma once

#include "NameCache.h"
#include "NumberMap.h"
#include "Scanner.h"

#include "tessel/MIR/MachineFunction.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace tessel {

class FunctionNames {
public:
  static constexpr uint64_t MaxNumber = std::numeric_limits<uint32_t>::max();

  FunctionNames(MachineFunction &MF, size_t TextSize)
      : MF(MF), OtherNumbers(TextSize), Blocks(TextSize) {}

  /// Makes the register when it is first named.
  [[gnu::always_inline]] VReg getNumberedReg(uint64_t Number) {
    if (Number < NumInOrder)
      return VReg{static_cast<uint32_t>(Number)};
    if (Number != NumInOrder || Number != MF.getNumVRegs())
      return getRenumberedReg(Number);
    ++NumInOrder;
    return MF.createVReg();
  }
  /// Reads what follows `%` or `$`.
  [[gnu::always_inline]] VReg readVirtualReg(Scanner &In) {
    return Scanner::isDigit(In.peek())
               ? getNumberedReg(In.takeNumber("a register number", MaxNumber))
               : readNamedReg(In);
  }
  PhysReg readPhysicalReg(Scanner &In) const;
  /// Gives Reg the class or bank of this name, or nothing for `_`.
  [[gnu::always_inline]] void assignClassOrBank(VReg Reg, llvm::StringRef Name,
                                                const char *Location) {
    const VRegInfo &Info = MF.getInfo(Reg);
    const ClassOrBank *Known = ClassesAndBanks.find(Name);
    if (Known && !Info.Class && !Info.Bank) {
      MF.setRegClass(Reg, Known->Class);
      MF.setRegBank(Reg, Known->Bank);
    } else if (!Known || Known->Class != Info.Class || Known->Bank != Info.Bank) {
      assignClassOrBankSlow(Reg, Name, Location);
    }
  }

  void defineBlock(uint64_t Number, const char *Location);
  /// Reads what follows `%bb.`.
  BlockId readBlock(Scanner &In) const;
  BlockId getBlock(uint64_t Number, const char *Location) const;

  void defineStackObject(bool IsFixed, uint64_t Number, StackObject Object, const char *Location);
  unsigned getStackObject(bool IsFixed, uint64_t Number, const char *Location) const;

  /// The ids in `constants` and in `jumpTable`.
  llvm::DenseSet<uint64_t> Constants, JumpTables;

private:
  struct ClassOrBank {
    RegClassId Class = 0;
    BankId Bank = 0;
  };

  void assignClassOrBankSlow(VReg Reg, llvm::StringRef Name, const char *Location);
  VReg getRenumberedReg(uint64_t Number);
  VReg readNamedReg(Scanner &In);

  MachineFunction &MF;
  /// Registers below this number keep it. In llc's output that is all of them.
  uint64_t NumInOrder = 0;
  NumberMap OtherNumbers;
  llvm::StringMap<VReg> RegNames;
  NameCache<ClassOrBank, 6> ClassesAndBanks;
  NumberMap Blocks;
  llvm::DenseMap<uint64_t, unsigned> StackObjects;
};

LLT readPointerOrVectorType(Scanner &In, const Subtarget &STI);

/// Reads a type such as `s32` or `<4 x p1>`.
inline LLT readType(Scanner &In, const Subtarget &STI) {
  return In.consume('s') ? LLT::scalar(In.takeNumber("a width in bits", LLT::MaxScalarBits))
                         : readPointerOrVectorType(In, STI);
}

} // namespace tessel
