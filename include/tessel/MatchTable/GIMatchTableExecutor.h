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
    unsigned getRule() const { return bytecode::readAddress(Commit); }
  };

  /// Hooks has a function for each of the table's hooks, in its order.
  GIMatchTableExecutor(const TargetDescription &Target, llvm::ArrayRef<HookFunction> Hooks,
                       GISelKnownBits &KB, Rewriter &Out);

  void startFunction(MachineFunction &Function);
  bool holds(unsigned Predicate) const { return Predicates[Predicate] != 0; }
  llvm::ArrayRef<uint8_t> getPredicates() const { return Predicates; }

  /// Finds the first rule that matches MI. Changes nothing.
  Match match(MachineInstr &MI) {
    const uint32_t Start = Target.Roots[MI.getOpcode()];
    if (!Start)
      return {};
    Root = &MI;
    enter(Slots.data(), &MI, MI.operands().data());
    return {run(Code + Start, Slots.data())};
  }

  /// Replaces the matched instruction. False if the rewriter refused, and then it says why.
  bool apply(Match Matched) {
    Out.begin(*Root);
    run(Matched.Commit + bytecode::AddressSize, Slots.data());
    return Out.finish();
  }

private:
  struct Slot {
    const MachineOperand *Operands = nullptr;
    MachineInstr *MI = nullptr;
    /// Of a frame that starts here: where its locals are, and the code that builds its results.
    MachineOperand *Locals = nullptr;
    uint32_t Deferred = 0;
  };
  struct Leaves;

  static void enter(Slot *Frame, MachineInstr *MI, const MachineOperand *Operands) {
    Frame[bytecode::SubjectSlot].Operands = Operands;
    Frame[bytecode::SubjectSlot].MI = Frame[bytecode::LocalsSlot].MI = MI;
    Frame[bytecode::LocalsSlot].Operands = Frame->Locals;
  }
  static const MachineOperand &operandAt(const uint8_t *Field, const Slot *Frame) {
    return Frame[Field[0]].Operands[Field[1]];
  }
  const VRegInfo &infoAt(const uint8_t *Field, const Slot *Frame) const;

  /// Runs until the code rejects, which gives null, or stops in any other way.
  const uint8_t *run(const uint8_t *PC, Slot *Frame);
  const uint8_t *runAction(bytecode::Op Action, const uint8_t *PC, Slot *Frame);
  const uint8_t *build(const uint8_t *PC, const Slot *Frame);
  int64_t evaluate(const uint8_t *&PC, const Slot *Frame);
  int64_t query(const uint8_t *Fields, const Slot *Frame);
  bool callHook(const uint8_t *HookField, const MachineInstr &MI,
                llvm::ArrayRef<const MachineOperand *> Operands,
                llvm::MutableArrayRef<MachineOperand> Results = {});

  const TargetDescription &Target;
  const uint8_t *Code;
  llvm::ArrayRef<HookFunction> Hooks;
  GISelKnownBits &KB;
  Rewriter &Out;
  MachineFunction *MF = nullptr;
  MachineInstr *Root = nullptr;
  std::vector<Slot> Slots;
  std::vector<MachineOperand> Locals;
  std::vector<uint8_t> Predicates;
  llvm::SmallVector<MachineOperand, 32> Building;
};

} // namespace tessel
