// The meaning of a table, with no tree and no bytecode: try each rule's tests in turn.
#pragma once

#include "tessel/Select/Target.h"
#include "tessel/Table/RuleForm.h"

namespace tessel {

/// One rule tried on an instruction, or one case on an operand. It is good until the next edit.
struct Attempt {
  /// What a binding, or the subject, came to.
  struct Slot {
    form::Expr Binding;
    /// Null if the binding failed. For a slot that is no instruction, the one with the operand.
    const MachineInstr *MI = nullptr;
    llvm::ArrayRef<MachineOperand> Operands = {};
    std::vector<MachineOperand> HookResults = {};
    /// Of a matcher: the cases that it tried. If it matched, the last of them did.
    std::vector<Attempt> Cases = {};
  };

  explicit Attempt(form::Rule Tried) : Tried(Tried) {}
  Attempt(Attempt &&) = default;
  Attempt &operator=(Attempt &&) = default;

  /// Null if it is not bound.
  const Slot *findSlot(form::Expr Wanted) const;
  const MachineOperand *findOperand(form::Expr Operand) const;

  form::Rule Tried;
  /// The place of the first test that failed.
  std::optional<unsigned> Failed;
  /// The subject, then the bindings in the order tested.
  std::vector<Slot> Slots;
  /// Of a case that matched: its results come first. Those that it has yet to build are `$noreg`.
  std::vector<MachineOperand> Locals;
};

/// It changes nothing, and is safe on any verified table. It is slow, and meant for tools.
class NaiveMatcher {
public:
  /// Serves for one function.
  NaiveMatcher(const Target &TheTarget, MachineFunction &MF, GISelKnownBits &KB);

  /// Whether the rule is for MI's opcode and, if it names one, for its intrinsic.
  static bool isCandidate(form::Rule Rule, const MachineInstr &MI,
                          table::Stage Of = table::Stage::Select);

  /// The index of the first selection rule that matches.
  std::optional<unsigned> match(const MachineInstr &MI);
  Attempt tryRule(form::Rule Rule, const MachineInstr &MI);
  /// How far MI is from matching: 2 for each test that fails, and 1 for each that then cannot run.
  unsigned measureDistance(form::Rule Rule, const MachineInstr &MI);

  /// An integer of an attempt on the instruction last given. None if it reads what is not there.
  std::optional<int64_t> evaluate(form::Expr Value, const Attempt &In);

  const MachineFunction &getFunction() const { return MF; }
  GISelKnownBits &getKnownBits() const { return KB; }

private:
  Attempt tryForm(form::Rule Form, const MachineInstr &MI, llvm::ArrayRef<MachineOperand> Operands);
  /// None if the test cannot run.
  std::optional<bool> runTest(const form::Test &Test, Attempt &In);
  Attempt::Slot bind(form::Expr Binding, const MachineInstr &User, const MachineOperand &Operand);
  void setLocals(Attempt &Case);
  std::optional<int64_t> ask(form::Expr Asked, const Attempt &In);
  std::optional<int64_t> callHook(form::Expr Call, const Attempt &In);

  const Target &TheTarget;
  const TargetDescription &Description;
  MachineFunction &MF;
  GISelKnownBits &KB;
  /// Hooks are given one, though those that match do not use it.
  Rewriter Unused;
  const MachineInstr *Root = nullptr;
  /// C++ may assume that all the tests before it have passed.
  bool MayCallHooks = true;
};

} // namespace tessel
