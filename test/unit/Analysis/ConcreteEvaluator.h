// Runs generic instructions on numbers. It shares no code with the analysis that it checks.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include <random>

namespace tessel::test {

/// Takes the functions of makeRandomFunction. True is 1, and undefined bits are random.
class ConcreteEvaluator {
public:
  /// None is poison, which here also stands for undefined behaviour.
  using Element = std::optional<uint64_t>;
  using Value = llvm::SmallVector<Element, 3>;

  explicit ConcreteEvaluator(const MachineFunction &MF) : MF(MF), Values(MF.getNumVRegs()) {}

  /// Input is what a copy from a physical register gives.
  void runBlock(BlockId Block, BlockId From, uint64_t Input);
  const Value &get(VReg Reg) const { return Values[indexOf(Reg)]; }

private:
  using Bits = llvm::SmallVector<std::optional<bool>, 64>;

  void appendBits(Bits &To, VReg Reg) const;
  void setFromBits(VReg Reg, llvm::ArrayRef<std::optional<bool>> From);
  /// These two return false for an opcode of another kind.
  bool moveBits(const MachineInstr &MI);
  bool moveLanes(const MachineInstr &MI);
  void computeLanes(const MachineInstr &MI);

  const MachineFunction &MF;
  std::vector<Value> Values;
  std::mt19937_64 Random;
};

} // namespace tessel::test
