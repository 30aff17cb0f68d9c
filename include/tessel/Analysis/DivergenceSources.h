// Which operations may give the lanes of a wave different results. See docs/lanes.md.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// How the results of an operation vary between lanes.
enum class Spread : uint8_t { Divergent, LikeInputs, Uniform };

class DivergenceSources {
public:
  explicit DivergenceSources(const TargetDescription &Target);

  /// It goes by its number in the description.
  Spread ofIntrinsic(int64_t Intrinsic) const { return ByIntrinsic[Intrinsic]; }
  /// Of a generic instruction that is no intrinsic.
  Spread ofOperation(Opcode Opc, llvm::ArrayRef<MachineMemOperand> Accesses) const;
  Spread of(const MachineFunction &MF, const MachineInstr &MI) const;

private:
  const TargetDescription &Target;
  std::vector<Spread> ByIntrinsic;
  llvm::SmallVector<Opcode, 2> LaneWise;
  llvm::SmallVector<uint32_t, 2> DivergentSpaces;
};

/// The operand that names the intrinsic which MI calls, or null.
inline const MachineOperand *findIntrinsic(const MachineInstr &MI) {
  const llvm::ArrayRef<MachineOperand> Inputs = MI.explicitUses();
  return !Inputs.empty() && Inputs.front().Kind == OperandKind::Intrinsic ? Inputs.data() : nullptr;
}

} // namespace tessel
