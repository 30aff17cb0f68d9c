// Finds out what a table has rules for, by selecting one instruction at a time.
#pragma once

#include "Spelling.h"

#include "tessel/Select/InstructionSelect.h"

#include "llvm/ADT/StringMap.h"

namespace tessel {

/// Asking the selector itself takes in guards, features, refusals and the built-in selections, and
/// cannot disagree with what it will do later.
class RuleProbe {
public:
  /// Instructions are tried with Model's processor and settings, and name its texts.
  RuleProbe(const Target &TheTarget, const MachineFunction &Model);

  /// Each virtual register among the operands is an index into Types, which are placed.
  bool canSelect(const SpelledInstr &Instr, llvm::ArrayRef<EVT> Types,
                 llvm::ArrayRef<MachineMemOperand> Accesses = {});
  llvm::Error selectNothing();

private:
  void startFunction();
  bool trySelecting(SpelledInstr Instr, llvm::ArrayRef<EVT> Types,
                    llvm::ArrayRef<MachineMemOperand> Accesses);

  const MachineFunction &Model;
  MachineFunction Scratch;
  InstructionSelect Selector;
  llvm::StringMap<bool> Answers;
};

} // namespace tessel
