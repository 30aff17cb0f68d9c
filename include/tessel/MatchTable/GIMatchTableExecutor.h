// Runs the bytecode of a match table over generic instructions. See docs/bytecode.md.
#pragma once

#include "tessel/MatchTable/Hook.h"
#include "tessel/MatchTable/Queries.h"

namespace tessel {

/// Holds the state of one match, so each thread needs its own. Matching allocates nothing.
class GIMatchTableExecutor {
public:
  /// A rule that has matched whole. It is good until the next match or edit.
  struct Match {
    explicit operator bool() const { return At != nullptr; }
    unsigned getRule() const;

    const uint8_t *At = nullptr;
  };

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out,
                       table::Stage Tried = table::Stage::Select);

  /// Starts the rewriter too.
  void startFunction(MachineFunction &Function);
  /// The value of each of the table's predicates in this function.
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  bool hasRulesFor(Opcode Opc) const { return Roots[Opc] != 0; }
  /// The first rule that matches MI, which becomes the rewriter's root. It changes nothing.
  Match match(MachineInstr &MI);
  /// Replaces the root by the output of a selection rule, unless the rewriter refuses.
  void apply(Match Matched);

  // The combiner builds the output of its rules itself, and may decline one.

  /// The rule's first locals, which hold all that its output takes from the match.
  llvm::ArrayRef<MachineOperand> getInputs(Match Offered) const;
  /// All that the declined rule matched must be as it was, though there may be more registers.
  Match matchNext(Match Declined);

  /// How many generic instructions of this function were left to C++ by their rules.
  uint64_t getNumHookSelections() const { return NumHookSelections; }

  /// Not for users.
  struct Machine;

private:
  union Slot {
    const MachineOperand *Operands;
    const uint8_t *Code;
  };

  void evaluatePredicates();

  const TargetDescription &Target;
  table::Stage Tried;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  const uint8_t *CodeEnd;
  MachineFunction *MF = nullptr;
  /// Of this function's hardware mode.
  const uint32_t *Roots = nullptr;
  /// A selection rule that matches is applied at once.
  bool Applies = false;
  Opcode Committed = 0;
  uint64_t NumHookSelections = 0;

  std::vector<uint8_t> Predicates;
  /// What they were last evaluated for, and those of them that asked a hook.
  std::vector<uint8_t> Features;
  std::optional<std::vector<int64_t>> Settings;
  std::vector<uint16_t> HookPredicates;

  /// The parts that the expression at hand names more than once.
  std::array<int64_t, bytecode::MaxKeptValues> KeptValues = {};

  /// NumLocals for each slot at which a frame may start.
  size_t NumLocals;
  llvm::SmallVector<MachineOperand, 0> Locals;
  /// The second half holds, for each frame, the call that made it and the code left for later.
  std::array<Slot, size_t{2} * bytecode::MaxSlots> Slots = {};
};

} // namespace tessel
