// The selection pass.
#pragma once

#include "tessel/MatchTable/GIMatchTableExecutor.h"
#include "tessel/Select/SelectionListener.h"
#include "tessel/Select/Target.h"

namespace tessel {

/// What became of the generic instructions of the functions that were selected.
struct SelectionStats {
  uint64_t ByRules = 0;
  uint64_t ByHooks = 0; ///< By a rule that calls C++ to build its output.
  uint64_t BuiltIn = 0; ///< By the selections that every target has, also in C++.
  uint64_t Erased = 0;  ///< Folded into a user, or dead.

  SelectionStats &operator+=(const SelectionStats &Other);
};

/// Selects one function at a time, and reuses its storage. Each thread needs its own.
class InstructionSelect {
public:
  explicit InstructionSelect(const Target &TheTarget);
  InstructionSelect(const InstructionSelect &) = delete;
  InstructionSelect &operator=(const InstructionSelect &) = delete;

  /// MF must pass verifyGenericInstrs. After an error it is half selected: discard it.
  /// KeepsKnownBits says that getKnownBits() is right for MF already, as a Combiner leaves it.
  llvm::Error run(MachineFunction &MF, bool KeepsKnownBits = false);

  const SelectionStats &getStats() const { return Stats; }

  /// Null for none.
  void setListener(SelectionListener *New) { Listener = New; }

  /// After an error: the generic instruction that no rule matched, if that was the cause. It is
  /// still in the function, which is as the table saw it.
  const MachineInstr *getUnmatched() const { return Unmatched; }
  GISelKnownBits &getKnownBits() { return KB; }
  /// The value of each of the table's predicates in the last function.
  llvm::ArrayRef<uint8_t> getPredicates() const { return Executor.getPredicates(); }

private:
  /// False if it had to stop, at the rewriter's root.
  bool selectBlock(const MachineBasicBlock &Block);
  bool eraseIfDead(MachineInstr &MI);
  bool selectWithoutRule(MachineInstr &MI);
  void keep(MachineInstr &MI);
  llvm::Error cannotSelect(const MachineInstr &MI, const llvm::Twine &Reason) const;

  // In CleanUp.cpp.
  llvm::Error assignDefaultClasses();
  llvm::Error cannotClassify(VReg Reg) const;
  void removeRedundantCopies();
  void updateDebugUses();

  const TargetDescription &Description;
  GISelKnownBits KB;
  Rewriter Out;
  GIMatchTableExecutor Executor;
  MachineFunction *MF = nullptr;
  SelectionListener *Listener = nullptr;
  const MachineInstr *Unmatched = nullptr;
  SelectionStats Stats, FunctionStats;
  /// By register: the one that takes its place. Between functions, that is itself.
  llvm::SmallVector<VReg, 0> Replacements;
  /// The results of the copies that were removed.
  std::vector<VReg> Removed;
  llvm::SmallVector<MachineInstr *, 0> DebugInstrs;
};

} // namespace tessel
