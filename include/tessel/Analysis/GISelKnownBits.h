// What is known about the value of a virtual register.
#pragma once

#include "tessel/Analysis/TargetKnownBits.h"

namespace tessel {

/// Answers are computed on demand, to any depth, and cached. They hold unless the value is poison.
/// For a vector they have the width of an element and hold for every element, or for those with a
/// bit in DemandedElts. A register with neither a type nor a class is one unknown bit.
///
/// Replacing an instruction by an equivalent one leaves the cache right. A client that makes other
/// edits, such as dropping a flag, attaches this object with MachineFunction::addObserver.
class GISelKnownBits final : public GISelChangeObserver {
public:
  explicit GISelKnownBits(const TargetKnownBits *TargetHook = nullptr);
  ~GISelKnownBits() override;

  /// Forgets the last function.
  void startFunction(MachineFunction &Function);

  /// The reference lasts until the next query.
  const ValueFacts &getFacts(VReg Reg);
  /// A mask that is empty, or that has not one bit for each element, demands them all.
  ValueFacts getFacts(VReg Reg, const llvm::APInt &DemandedElts);

  llvm::KnownBits getKnownBits(VReg Reg) { return getFacts(Reg).Bits; }
  llvm::APInt getKnownZeroes(VReg Reg) { return getFacts(Reg).Bits.Zero; }
  llvm::APInt getKnownOnes(VReg Reg) { return getFacts(Reg).Bits.One; }
  bool signBitIsZero(VReg Reg) { return getFacts(Reg).Bits.isNonNegative(); }
  /// False if Mask has another width than the register.
  bool maskedValueIsZero(VReg Reg, const llvm::APInt &Mask) {
    const llvm::APInt &Zeros = getFacts(Reg).Bits.Zero;
    return Mask.getBitWidth() == Zeros.getBitWidth() && Mask.isSubsetOf(Zeros);
  }
  unsigned computeNumSignBits(VReg Reg) { return getFacts(Reg).SignBits; }
  bool isKnownNeverZero(VReg Reg) { return getFacts(Reg).NeverZero; }
  bool isKnownNeverNaN(VReg Reg) { return getFacts(Reg).isNeverNaN(); }
  bool isKnownNeverSNaN(VReg Reg) { return getFacts(Reg).isNeverSNaN(); }
  /// In bytes, and at most 2^32.
  uint64_t computeKnownAlignment(VReg Reg) {
    return uint64_t{1} << std::min(getFacts(Reg).Bits.countMinTrailingZeros(), 32U);
  }

  llvm::KnownBits getKnownBits(VReg Reg, const llvm::APInt &DemandedElts) {
    return getFacts(Reg, DemandedElts).Bits;
  }
  unsigned computeNumSignBits(VReg Reg, const llvm::APInt &DemandedElts) {
    return getFacts(Reg, DemandedElts).SignBits;
  }
  bool isKnownNeverZero(VReg Reg, const llvm::APInt &DemandedElts) {
    return getFacts(Reg, DemandedElts).NeverZero;
  }
  bool isKnownNeverNaN(VReg Reg, const llvm::APInt &DemandedElts) {
    return getFacts(Reg, DemandedElts).isNeverNaN();
  }
  bool isKnownNeverSNaN(VReg Reg, const llvm::APInt &DemandedElts) {
    return getFacts(Reg, DemandedElts).isNeverSNaN();
  }

  /// True if a glance shows that Reg will have an unknown sign and no copy of it. It caches
  /// nothing.
  bool hidesSign(VReg Reg) const;

  // For a client that knows the users of registers, and keeps the cache right by itself.

  /// What getFacts has cached, or null. The pointer lasts until the next query.
  const ValueFacts *findFacts(VReg Reg);
  /// Forgets Reg alone. False if nothing was cached, for then nothing was derived from it either.
  bool forget(VReg Reg);

  void createdInstr(MachineInstr &MI) override { forgetResults(MI); }
  void erasingInstr(MachineInstr &MI) override { forgetResults(MI); }
  void changingInstr(MachineInstr &MI) override { forgetResults(MI); }
  void changedInstr(MachineInstr &MI) override { forgetResults(MI); }

private:
  void forgetResults(const MachineInstr &MI);

  std::unique_ptr<FactCache> Cache;
};

} // namespace tessel
