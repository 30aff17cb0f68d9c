// Which bits of a virtual register are known.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/Support/KnownBits.h"

namespace tessel {

class GISelKnownBits;

/// What a target knows of its own opcodes and intrinsics.
class TargetKnownBits {
public:
  virtual ~TargetKnownBits() = default;

  /// The bits of Reg, which MI defines. The answers for MI's operands are already cached.
  virtual llvm::KnownBits compute(const MachineFunction &MF, const MachineInstr &MI, VReg Reg,
                                  GISelKnownBits &KB) const = 0;
};

/// Answers are computed on demand and cached. For a vector they hold for every element.
class GISelKnownBits {
public:
  explicit GISelKnownBits(const TargetKnownBits *TargetHook = nullptr) : TargetHook(TargetHook) {}

  /// Forgets the last function.
  void startFunction(MachineFunction &Function);

  llvm::KnownBits getKnownBits(VReg Reg);
  llvm::APInt getKnownZeroes(VReg Reg) { return getKnownBits(Reg).Zero; }
  llvm::APInt getKnownOnes(VReg Reg) { return getKnownBits(Reg).One; }
  bool signBitIsZero(VReg Reg) { return getKnownBits(Reg).isNonNegative(); }
  bool maskedValueIsZero(VReg Reg, const llvm::APInt &Mask) {
    return Mask.isSubsetOf(getKnownZeroes(Reg));
  }
  unsigned computeNumSignBits(VReg Reg) { return getKnownBits(Reg).countMinSignBits(); }
  bool isKnownNeverZero(VReg Reg) { return getKnownBits(Reg).isNonZero(); }
  bool isKnownNeverNaN(VReg Reg);

private:
  llvm::KnownBits transfer(const MachineInstr &MI, VReg Reg);

  const TargetKnownBits *TargetHook;
  MachineFunction *MF = nullptr;
  llvm::DenseMap<uint32_t, llvm::KnownBits> Cache;
};

} // namespace tessel
