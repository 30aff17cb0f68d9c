// Which values are the same in all active lanes of a wave. See docs/lanes.md.
#pragma once

#include "tessel/Analysis/DivergentFlow.h"

namespace tessel {

/// The instructions that read each register, as they were when it was built.
class UserLists {
public:
  void build(const MachineFunction &MF);
  llvm::ArrayRef<const MachineInstr *> operator[](VReg Reg) const {
    return {Users.data() + Starts[indexOf(Reg)], Users.data() + Starts[indexOf(Reg) + 1]};
  }

private:
  std::vector<uint32_t> Starts;
  std::vector<const MachineInstr *> Users;
};

/// Serves one function at a time, and reuses its storage.
class Uniformity {
public:
  /// Why a value is divergent.
  struct Cause {
    enum Kind : uint8_t {
      None,
      Source,    ///< Its instruction is one.
      Input,     ///< It is computed from From.
      Join,      ///< It is a phi where the lanes of the branch into its block meet.
      LeavesLoop ///< It reads From, which lanes took out of a loop at different times.
    };

    Kind Why = None;
    VReg From = {};
  };

  explicit Uniformity(const LaneFacts &Facts) : Facts(Facts) {}

  /// WaveMasks is from findWaveMasks, and may lack registers that were made since.
  void run(const MachineFunction &Function, const DivergentFlow &Branches,
           const llvm::BitVector &WaveMasks);

  /// A register that was made since counts as uniform.
  bool isDivergent(VReg Reg) const { return getCause(Reg).Why != Cause::None; }
  /// Following From leads to a source in the fewest steps.
  Cause getCause(VReg Reg) const {
    return indexOf(Reg) < Causes.size() ? Causes[indexOf(Reg)] : Cause();
  }
  const UserLists &getUsers() const { return Users; }

  /// Whether lanes that leave a loop at different times may see different values of it.
  static bool variesByRound(const MachineFunction &MF, VReg Reg, const llvm::BitVector &WaveMasks);

private:
  void findSources(const MachineInstr &MI);
  bool isSource(const MachineInstr &MI, VReg Result) const;
  bool joinsDifferentValues(const MachineInstr &Phi) const;
  void markResults(const MachineInstr &MI, Cause Why);

  const LaneFacts &Facts;
  const MachineFunction *MF = nullptr;
  const DivergentFlow *Flow = nullptr;
  const llvm::BitVector *Masks = nullptr;
  UserLists Users;
  std::vector<Cause> Causes;
  std::vector<VReg> Found;
};

/// Whether the instruction computes its results from its inputs, as opposed to being selected.
inline bool isComputed(const MachineFunction &MF, const MachineInstr &MI) {
  return MI.getOpcode() == TargetOpcode::COPY || MI.isPhi() || MF.getDesc(MI).is(table::IsGeneric);
}

inline bool isUndefined(const MachineFunction &MF, VReg Reg) {
  const MachineInstr *Def = MF.getVRegDef(Reg);
  return !Def || Def->getOpcode() == TargetOpcode::G_IMPLICIT_DEF ||
         Def->getOpcode() == TargetOpcode::IMPLICIT_DEF;
}

/// The index of the operand that a phi takes from the block, or zero.
unsigned findIncoming(const MachineInstr &Phi, BlockId From);

/// The block in which an operand is read. A phi reads in a predecessor, but at the exit of a loop
/// it counts as being outside.
BlockId getBlockOfUse(const DivergentFlow &Flow, const MachineInstr &MI, unsigned Index);

} // namespace tessel
