// Builds generic instructions whose results have banks, and the intrinsics that work on lanes.
#pragma once

#include "Legalize/Builder.h"

#include "tessel/Analysis/LaneFacts.h"

namespace tessel::lanes {

using legalize::Input;
using Registers = llvm::SmallVector<VReg, 8>;

inline constexpr LLT Bool = LLT::scalar(1);
inline constexpr LLT Word = LLT::scalar(32);

class LaneBuilder {
public:
  /// New results are in the bank, unless that is zero.
  LaneBuilder(const LaneFacts &Facts, legalize::Builder Place, BankId Bank = 0)
      : Facts(Facts), MF(*Place.MF), Place(Place), Bank(Bank) {}

  LaneBuilder in(BankId Other) const { return {Facts, Place, Other}; }
  VReg create(legalize::Output Result) const {
    return Result.Type.isValid() ? MF.createGenericVReg(Result.Type, Bank) : Result.Reg;
  }
  LLT getWaveType() const { return LLT::scalar(Facts.getWaveSize(MF.getSubtarget())); }

  /// What it builds never takes over the symbols, or the host's instruction, of its model.
  MachineInstr &add(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands,
                    MachineInstr::MemRefs Memory = {}) {
    return Place.addList(Opc, Operands, MachineInstr::SharesExtras, Memory);
  }
  template <typename... Inputs>
  VReg value(Opcode Opc, legalize::Output Result, Inputs... Operands) {
    return add(Opc, {MachineOperand::def(create(Result)), Input(Operands)...}).getReg(0);
  }
  VReg valueOfList(Opcode Opc, legalize::Output Result, llvm::ArrayRef<VReg> Operands);
  VReg constant(legalize::Output Result, int64_t Value);
  VReg compare(CmpPredicate Pred, legalize::Output Result, VReg Left, VReg Right) {
    return value(TargetOpcode::G_ICMP, Result, MachineOperand::predicate(Pred), Left, Right);
  }
  /// An instruction that is already selected, with its implicit operands.
  void addSelected(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands);

  MachineOperand intrinsic(unsigned Number) const;
  template <typename... Inputs>
  VReg call(unsigned Intrinsic, legalize::Output Result, Inputs... Arguments) {
    return value(TargetOpcode::G_INTRINSIC_CONVERGENT, Result, intrinsic(Intrinsic), Arguments...);
  }

  Registers split(VReg Whole, LLT Part);
  /// Value has at most 32 bits, or a multiple of that.
  Registers splitIntoWords(VReg Value);
  VReg joinWords(legalize::Output Result, llvm::ArrayRef<VReg> Words);

  const LaneFacts &Facts;
  MachineFunction &MF;

private:
  legalize::Builder Place;
  BankId Bank;
};

} // namespace tessel::lanes
