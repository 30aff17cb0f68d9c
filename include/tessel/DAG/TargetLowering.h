// What a SelectionDAG needs to know of its target. All of it comes from the target's table.
#pragma once

#include "tessel/Analysis/DivergenceSources.h"
#include "tessel/DAG/SDNode.h"
#include "tessel/Select/Target.h"

namespace tessel {

class RuleProbe;

/// A bank for each result of a node and then for each operand; zero where there is no register.
using Placement = llvm::SmallVector<BankId, 8>;

/// Serves one function, whose settings it reads when it is made, and one thread.
///
/// An operation is legal if the selector selects it when it stands alone. The answer is kept.
class TargetLowering {
public:
  TargetLowering(const Target &TheTarget, MachineFunction &MF);
  ~TargetLowering();

  MachineFunction &getMachineFunction() const { return MF; }
  const TargetKnownBits &getKnownBits() const;

  // Banks. Each is zero if the target has none of the kind.

  /// For integers and pointers that are the same in all lanes, or on a target without lanes.
  BankId getUniformBank() const { return UniformBank; }
  /// For values that differ between lanes.
  BankId getDivergentBank() const { return DivergentBank; }
  /// For booleans with a bit for each lane.
  BankId getMaskBank() const { return MaskBank; }
  /// The bank that a value has if nothing demands another.
  BankId getNaturalBank(EVT VT, bool IsDivergent) const;
  /// Of a virtual or physical register that holds a value of this size.
  BankId getBankOf(const MachineOperand &Reg, unsigned SizeInBits) const;
  /// Of the largest class that has the register, or zero.
  unsigned getSizeInBits(PhysReg Reg) const;
  /// A register to carry a value between blocks.
  VReg createRegister(EVT VT, bool IsDivergent = false) const;

  // Divergence.

  bool isDivergentBank(BankId Bank) const { return DivergentBank && Bank && Bank != UniformBank; }
  /// What N's divergence bit must be, given those of its operands.
  bool isDivergent(const SDNode &N) const;
  /// The intrinsic that moves a uniform word out of the divergent bank; empty if there is none.
  llvm::StringRef getUniformRead() const;

  // Types.

  /// The widths of the integers that can be added, in rising order.
  llvm::ArrayRef<unsigned> getLegalWidths() const { return LegalWidths; }
  /// The narrowest of them, which also holds conditions.
  EVT getWordType() const { return EVT::getIntegerVT(LegalWidths.front()); }
  /// Whether the type is no integer, or one of those.
  bool isTypeLegal(EVT VT) const {
    return !VT.isScalarInteger() || llvm::is_contained(LegalWidths, VT.getSizeInBits());
  }

  // Memory.

  /// Whether the access is aligned as well as its size and address space demand.
  bool isAligned(const MachineMemOperand &Access) const;

  // Operations.

  enum class Unit : uint8_t {
    Own, ///< The one that suits the node's divergence.
    Any, ///< A uniform node may also run on the divergent unit.
  };
  /// The banks in which N can be selected, if there are any.
  std::optional<Placement> findPlacement(const SDNode &N, Unit Where);
  bool isLegal(const SDNode &N, Unit Where = Unit::Any) {
    return findPlacement(N, Where).has_value();
  }
  /// Whether N, which is placed, can be selected as it is.
  bool canSelect(const SDNode &N);
  /// Why the selector refuses the function whatever it holds, if it does.
  llvm::Error checkFunction();

private:
  void findBanks();
  bool hasBinaryRule(Opcode Opc, unsigned Bits, BankId Bank);
  bool isMachineNodeDivergent(const SDNode &N) const;
  bool mayRunUniformly(const SDNode &N) const;
  Placement getUsualPlacement(const SDNode &N, bool IsDivergent) const;
  std::optional<Placement> findMixedPlacement(const SDNode &N, const Placement &Usual);
  Placement placeMachineNode(const SDNode &N) const;

  const Target &TheTarget;
  MachineFunction &MF;
  std::unique_ptr<RuleProbe> Probe;
  DivergenceSources Sources;
  BankId UniformBank = 0, DivergentBank = 0, MaskBank = 0;
  /// By the log of a float's size in bits: the bank with its arithmetic, if not a bank above.
  std::array<BankId, 8> FloatBanks = {};
  llvm::SmallVector<unsigned, 4> LegalWidths;
};

} // namespace tessel
