// The banks in which an instruction can be, read off the selection rules. It is tried in a function
// of its own, with operands of which nothing is known, and the answer is remembered.
#pragma once

#include "tessel/Analysis/LaneFacts.h"
#include "tessel/MatchTable/GIMatchTableExecutor.h"
#include "tessel/Select/Target.h"

namespace tessel::lanes {

struct Form {
  /// With all in the scalar bank, where a condition is a word that is 0 or 1.
  bool CanBeScalar = false;
  /// With all in the vector bank, where a condition is a mask.
  bool CanBeVector = false;
  /// A bit for each operand that may then stay scalar.
  uint16_t TakesScalar = 0;
};

class Forms {
public:
  Forms(const Target &TheTarget, const LaneFacts &Facts);

  void startFunction(const MachineFunction &Function);

  /// The types of MI's conditions must not have changed yet.
  Form of(const MachineInstr &MI) {
    return of(MI.getOpcode(), MI.operands(), MI.getNumDefs(), MF->getMemOperands(MI));
  }
  /// Of a plain load.
  Form ofLoad(LLT Type, VReg Address, const MachineMemOperand &Access);

private:
  Form of(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, unsigned NumDefs,
          llvm::ArrayRef<MachineMemOperand> Accesses, LLT ResultType = {});
  Form probe(MachineInstr &MI);
  bool matches(MachineInstr &MI);

  const LaneFacts &Facts;
  GISelKnownBits KB;
  Rewriter Unused;
  GIMatchTableExecutor Selector;
  std::optional<MachineFunction> Scratch;
  const MachineFunction *MF = nullptr;
  /// A hash of the features and the predicates.
  uint64_t Situation = 0;
  /// By a hash. If two collide, a bank is chosen badly, and at worst selection refuses it.
  llvm::DenseMap<uint64_t, Form> Answers;
};

} // namespace tessel::lanes
