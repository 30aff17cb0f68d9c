// Encodes the operands and expressions that instructions name.
#pragma once

#include "CodeLayout.h"
#include "ModeFacts.h"
#include "SharedCode.h"

namespace tessel::encode {

struct ValueEncoder {
  ValueEncoder(CodeLayout &Layout, const ModeFacts &Mode, SharedCode *Shared)
      : Layout(Layout), Mode(Mode), Shared(Shared) {}

  uint8_t getSlot(form::Expr Slot) const;
  /// The slot of the instruction that a slot holds, or whose operand it came from.
  uint8_t getOwner(form::Expr Slot) const;
  /// Of an operand, or of the first one of getOwner.
  bytecode::Ref getRef(form::Expr Value) const;
  void putExpr(Piece &Made, form::Expr Value) const;

  CodeLayout &Layout;
  const ModeFacts &Mode;
  /// Null unless the bytecode is to be small.
  SharedCode *Shared;
  /// Where the tests on the way here have put each binding.
  llvm::DenseMap<table::ExprId, unsigned> Slots;

private:
  struct Repeats;
  void putOnce(Piece &Made, form::Expr Value, Repeats &Seen) const;
  void putAfresh(Piece &Made, form::Expr Value, Repeats &Seen) const;
};

} // namespace tessel::encode
