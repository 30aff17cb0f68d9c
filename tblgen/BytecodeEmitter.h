// Encodes decision trees as bytecode.
#pragma once

#include "DecisionTree.h"

#include "llvm/ADT/DenseSet.h"

namespace tessel::tblgen {

class BytecodeEmitter {
public:
  /// Address 0 gets the Reject that the executor expects there.
  explicit BytecodeEmitter(const RuleSet &Rules) : Rules(Rules) { emit(bytecode::Op::Reject); }

  // Each returns the address of its code. Matchers go in order, and ahead of the rules.
  uint32_t addPredicate(const Expr *Condition);
  void addMatcher(const Decisions &Tree);
  uint32_t addRoot(const Decisions &Tree);

  std::vector<uint8_t> Code;
  unsigned NumSlots = bytecode::FirstFreeSlot;
  unsigned NumLocals = 0;
  /// The rules that some path ends in.
  llvm::DenseSet<const Rule *> Reached;

private:
  struct CompiledMatcher {
    uint32_t Address;
    unsigned FrameSize;
  };
  /// The places of addresses that are yet to be filled in.
  using Label = llvm::SmallVector<size_t, 2>;

  template <typename T> void emit(T Value) {
    const auto Bytes = std::bit_cast<std::array<uint8_t, sizeof(T)>>(Value);
    Code.insert(Code.end(), Bytes.begin(), Bytes.end());
  }
  void emitAddress(uint32_t Address);
  void emitAddress(Label *Pending);
  void bind(const Label &Pending);

  uint32_t emitTree(const Decisions &Tree);
  void emitDecisions(const Decisions &List, Label *OuterFail);
  void emitDecision(const Decision &Step, Label *Fail);
  const Decisions *emitCheck(const Decision &Step);
  void emitSwitch(const Decision &Step, Label *Fail);
  void emitBinding(const Expr *Slot);
  void emitMatch(const Rule &Matched);
  void emitActions(llvm::ArrayRef<Action> Actions);
  void emitFields(llvm::StringRef Letters, llvm::ArrayRef<Field> Fields);
  void emitExpr(const Expr *Value);
  void emitSkippable(const Expr *Value);
  void emitQuery(const Expr *Asked);
  void emitOperand(const Expr *Operand);
  uint8_t getSlot(const Expr *Slot) const;

  const RuleSet &Rules;
  std::vector<CompiledMatcher> Matchers;
  /// Slots are handed out like a stack along the path from the tree's root.
  llvm::DenseMap<const Expr *, unsigned> Slots;
  unsigned NextSlot = 0;
  unsigned FrameSize = 0;
  bool InMatcher = false;
};

} // namespace tessel::tblgen
