// Finds the instructions that an edit may have let a rule match.
#pragma once

#include "RuleTraits.h"

#include "tessel/MIR/MachineFunction.h"

#include "llvm/ADT/SetVector.h"

namespace tessel::combine {

class Surroundings {
public:
  explicit Surroundings(const RuleTraits &Traits) : Traits(Traits) {}

  void startFunction(MachineFunction &Function, llvm::ArrayRef<BlockId> Reachable);

  /// The register's definition, known bits or number of uses has changed.
  void touch(VReg Reg) { Touched.push_back(Reg); }
  /// The instruction reads another register than it did.
  void touchUser(MachineInstr &MI) { Edited.push_back(&MI); }

  /// Each instruction whose rules can see a register that was touched since the last call.
  llvm::ArrayRef<MachineInstr *> takeAffected();

private:
  void addUsers(VReg Reg, unsigned Levels);
  void addReader(MachineInstr &MI, unsigned Levels);
  void addAffected(MachineInstr &MI);

  const RuleTraits &Traits;
  MachineFunction *MF = nullptr;
  std::vector<uint8_t> IsReachable;
  llvm::SmallVector<VReg, 0> Touched;
  llvm::SmallVector<MachineInstr *, 0> Edited;
  llvm::SetVector<MachineInstr *> Affected;
  /// By register: for how many levels its users have been found in this call.
  std::vector<uint16_t> Searched;
  llvm::SmallVector<std::pair<VReg, unsigned>, 0> Pending;
};

} // namespace tessel::combine
