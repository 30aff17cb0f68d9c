// Selects what rules can of a function, and leaves the rest generic for another selector.
#pragma once

#include "tessel/MatchTable/GIMatchTableExecutor.h"
#include "tessel/Select/Target.h"

namespace tessel {

/// The other selector expects the operands of an instruction to be generic still. So what it reads
/// stays so if it is a constant, which it may insist on, or if it would become a copy or the like,
/// which it would look through. Registers keep their types.
class PartialSelect {
public:
  explicit PartialSelect(const Target &TheTarget);
  PartialSelect(const PartialSelect &) = delete;
  PartialSelect &operator=(const PartialSelect &) = delete;

  /// An instruction is also left if its rule would build one that CanBuild turns down. Gives the
  /// number of instructions that rules have replaced. After an error, discard the function.
  llvm::Expected<unsigned> run(MachineFunction &MF, llvm::function_ref<bool(Opcode)> CanBuild);

private:
  bool trySelect(MachineInstr &MI, llvm::function_ref<bool(Opcode)> CanBuild);
  bool isSeenByOther(const MachineInstr &MI) const;
  void classifyResults(MachineInstr *First, const MachineInstr *End);

  const TargetDescription &Description;
  GISelKnownBits KB;
  Rewriter Out;
  GIMatchTableExecutor Executor;
  MachineFunction *MF = nullptr;
  /// By register: whether an instruction that is left reads it.
  llvm::BitVector IsReadByOther;
};

} // namespace tessel
