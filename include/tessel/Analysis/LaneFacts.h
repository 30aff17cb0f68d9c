// What a description says of a processor whose lanes run in step. See TesselLanes.td.
#pragma once

#include "tessel/Analysis/DivergenceSources.h"

#include "llvm/ADT/DenseMap.h"

namespace tessel {

class LaneFacts {
public:
  /// The other members mean something only if it is so.
  static bool areDescribed(const TargetDescription &Target);

  explicit LaneFacts(const TargetDescription &Target);

  unsigned getWaveSize(const Subtarget &STI) const;
  /// The bank that it has been given or that its class is in, or zero.
  static BankId getBank(const MachineFunction &MF, VReg Reg);
  bool isVectorRegister(const Subtarget &STI, PhysReg Reg) const;
  bool isBranch(const MachineInstr &MI) const {
    return MI.getOpcode() == If || MI.getOpcode() == Else || MI.getOpcode() == Loop;
  }
  static bool calls(const MachineInstr &MI, unsigned Intrinsic) {
    return findIntrinsic(MI) && findIntrinsic(MI)->Value == Intrinsic;
  }

  /// A bit for each operand that must be in the scalar bank.
  uint32_t getScalarOperands(const MachineInstr &MI) const;
  /// Whether it runs once for each value of those, where lanes differ.
  bool mayLoop(const MachineInstr &MI) const {
    const MachineOperand *Called = findIntrinsic(MI);
    return (Called ? LoopedArguments[Called->Value] : LoopedInputs[MI.getOpcode()]) != 0;
  }
  /// Whether the scalar unit would see what the program must.
  bool allowsScalarLoad(const MachineMemOperand &Access) const;

  const TargetDescription &Target;
  DivergenceSources Sources;
  BankId Scalar = 0, Vector = 0, Mask = 0;
  PhysReg Active = 0;
  Opcode If = 0, Else = 0, Loop = 0, OpenCallFrame = 0, CloseCallFrame = 0;
  /// Intrinsics, by their numbers in the description.
  unsigned ToBits = 0, FromBits = 0, Leave = 0, Join = 0, ReadFirst = 0;
  llvm::SmallVector<Opcode, 2> ReadBack;

private:
  /// By opcode and by intrinsic: a bit for each input.
  std::vector<uint32_t> LoopedInputs, UniformInputs, LoopedArguments;
  /// Each with whether it is constant.
  llvm::SmallVector<std::pair<uint32_t, bool>, 4> ScalarSpaces;
  /// Each with its predicate.
  llvm::SmallVector<std::pair<unsigned, unsigned>, 2> WaveSizes;
  mutable llvm::SmallDenseMap<unsigned, bool, 64> IsVector;
};

} // namespace tessel
