// Runs a match table over generic instructions.
#pragma once

#include "tessel/MatchTable/Hook.h"

namespace tessel {

/// Holds the state of one match, so each thread needs its own. It allocates only when it is made.
class GIMatchTableExecutor {
public:
  /// A rule that has matched whole. It is good until the next match or edit.
  struct Match {
    const uint8_t *Commit = nullptr;

    explicit operator bool() const { return Commit != nullptr; }
    unsigned getRule() const { return bytecode::readAddress(Commit + 1); }
  };

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out);
  GIMatchTableExecutor(const GIMatchTableExecutor &) = delete;
  GIMatchTableExecutor &operator=(const GIMatchTableExecutor &) = delete;

  void startFunction(MachineFunction &Function);
  bool holds(unsigned Predicate) const { return Predicates[Predicate] != 0; }
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  /// Replaces MI by the first rule that matches, and destroys it; false if none does. If the
  /// rewriter refuses, MI stays.
  bool select(MachineInstr &MI) {
    const uint32_t Start = Roots[MI.getOpcode()];
    if (!Start)
      return false;
    Root = Slots[bytecode::SubjectSlot].MI = &MI;
    Slots[bytecode::SubjectSlot].Operands = MI.operands().data();
    return run(Code + Start) != nullptr;
  }

  // The same in two steps, of which the first changes nothing.
  Match match(MachineInstr &MI);
  void apply(Match Matched) { run(Matched.Commit); }

  /// How many rules of this function have left their output to C++.
  uint64_t getNumHookSelections() const { return NumHookSelections; }

private:
  struct Slot {
    const MachineOperand *Operands = nullptr;
    MachineInstr *MI = nullptr;
    /// Of a frame that starts here: where its locals are, and the code that builds its results.
    MachineOperand *Locals = nullptr;
    const uint8_t *Deferred = nullptr;
  };
  /// The code for each instruction of the bytecode; see Handlers.h.
  struct Handlers;
  /// Runs the instruction at PC and those after it. Gives null if the code rejects.
  using Handler = const uint8_t *(*)(GIMatchTableExecutor &, const uint8_t *PC, Slot *Frame,
                                     const VRegInfo *Regs);
  static const std::array<Handler, 256> Dispatch;

  const uint8_t *run(const uint8_t *PC) {
    return Dispatch[*PC](*this, PC, Slots.data(), MF->getInfos().data());
  }

  const TargetDescription &Target;
  const uint8_t *Code;
  const uint32_t *Roots;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  MachineFunction *MF = nullptr;
  MachineInstr *Root = nullptr;
  bool StopsAtCommit = false;
  uint64_t NumHookSelections = 0;
  std::vector<Slot> Slots;
  std::vector<MachineOperand> Locals;
  std::vector<uint8_t> Predicates;
  /// Stands where a slot must hold an instruction and has none.
  MachineInstr Nothing;
};

} // namespace tessel
