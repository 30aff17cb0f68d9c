// From the names and numbers in a function's text to its registers, blocks and stack objects.
#pragma once

#include "Scanner.h"

#include "tessel/MIR/MachineFunction.h"

#include "llvm/ADT/StringMap.h"

namespace tessel {

class FunctionNames {
public:
  static constexpr uint64_t MaxNumber = std::numeric_limits<uint32_t>::max();

  explicit FunctionNames(MachineFunction &MF) : MF(MF) {}

  /// Makes the register when it is first named.
  VReg getNumberedReg(uint64_t Number) {
    return Number < NumInOrder ? VReg{static_cast<uint32_t>(Number)} : getNumberedRegSlow(Number);
  }
  /// Reads what follows `%` or `$`.
  VReg readVirtualReg(Scanner &In) {
    return Scanner::isDigit(In.peek())
               ? getNumberedReg(In.takeNumber("a register number", MaxNumber))
               : readNamedReg(In);
  }
  PhysReg readPhysicalReg(Scanner &In) const;
  /// Gives Reg the class or bank of this name, or nothing for `_`.
  void assignClassOrBank(VReg Reg, llvm::StringRef Name, const char *Location);

  void defineBlock(uint64_t Number, const char *Location);
  /// Reads what follows `%bb.`.
  BlockId readBlock(Scanner &In) const;
  BlockId getBlock(uint64_t Number, const char *Location) const;

  void defineStackObject(bool IsFixed, uint64_t Number, StackObject Object, const char *Location);
  unsigned getStackObject(bool IsFixed, uint64_t Number, const char *Location) const;

private:
  VReg getNumberedRegSlow(uint64_t Number);
  VReg readNamedReg(Scanner &In);

  MachineFunction &MF;
  /// Registers below this number keep it. In llc's output that is all of them.
  uint64_t NumInOrder = 0;
  llvm::DenseMap<uint64_t, VReg> OtherNumbers;
  llvm::StringMap<VReg> RegNames;
  llvm::DenseMap<uint64_t, BlockId> Blocks;
  llvm::DenseMap<uint64_t, unsigned> StackObjects;
};

/// Reads a type such as `s32` or `<4 x p1>`.
LLT readType(Scanner &In, const Subtarget &STI);

} // namespace tessel
