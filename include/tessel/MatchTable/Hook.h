// How a table calls C++, for what a rule cannot say.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

struct HookCall {
  MachineFunction &MF;
  GISelKnownBits &KB;
  /// Only hooks that render or select may use it: matching changes nothing.
  Rewriter &Out;
  /// The instruction that is tested or selected, or that has the operand that is.
  const MachineInstr &MI;
  llvm::ArrayRef<const MachineOperand *> Operands;
  /// For a hook that matches an operand or renders one to fill.
  llvm::MutableArrayRef<MachineOperand> Results;
};

/// Returns whether it matched, or for a hook that renders or selects, whether it succeeded.
using HookFunction = bool (*)(HookCall &);

struct NamedHook {
  llvm::StringRef Name;
  /// Null if it is missing.
  HookFunction Function;
};

} // namespace tessel
