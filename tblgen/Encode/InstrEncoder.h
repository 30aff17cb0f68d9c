// Encodes the fields of instructions: slots, operands, expressions and whole actions.
#pragma once

#include "CodeLayout.h"
#include "Model/InstrModel.h"
#include "Rule/Rule.h"

namespace tessel::tblgen {

/// The slot that holds each binding at some point of a tree.
using SlotMap = llvm::DenseMap<const Expr *, unsigned>;

class InstrEncoder : public Piece {
public:
  explicit InstrEncoder(const SlotMap &Slots) : Slots(Slots) {}

  void putSlot(const Expr *Slot);
  /// An operand, or for a query about an instruction its slot.
  void putOperand(const Expr *Operand);
  void putExpr(const Expr *Value);
  void putActions(llvm::ArrayRef<Action> Actions, const InstrModel &Instrs);
  /// A rule's actions, and their end. Returns the opcode that they leave to Commit, or zero.
  Opcode putRewrite(llvm::ArrayRef<Action> Actions, const InstrModel &Instrs);

private:
  unsigned getSlot(const Expr *Slot) const;
  void putSkippable(const Expr *Value);
  void putFields(llvm::StringRef Letters, llvm::ArrayRef<Field> Fields);
  void putAction(bytecode::Code Kind, llvm::ArrayRef<Field> Fields);
  void putBuild(bytecode::Code Kind, const Action &Build, const InstrModel &Instrs);

  const SlotMap &Slots;
};

} // namespace tessel::tblgen
