// Evaluates a predicate: an expression that is about no instruction.
#pragma once

#include "BytecodeReader.h"

namespace tessel {

/// ReadLeaf(Operator, Index) gives the value of a feature, a setting or a hook.
template <typename LeafReader>
int64_t evaluatePredicate(BytecodeReader &Code, const LeafReader &ReadLeaf) {
  using bytecode::ExprOp;
  const auto Operator = Code.takeByte<ExprOp>();
  if (Operator == ExprOp::Int)
    return Code.takeSigned();
  if (Operator <= ExprOp::Hook) {
    const unsigned Index = Code.takeNumber();
    // A hook also names a slot, and a count of no operands.
    if (Operator == ExprOp::Hook)
      Code.takeNumber(), Code.takeNumber();
    return ReadLeaf(Operator, Index);
  }
  const int64_t First = evaluatePredicate(Code, ReadLeaf);
  if (Operator > ExprOp::IfElse)
    return bytecode::applyOperator(
        Operator, First, bytecode::isUnary(Operator) ? 0 : evaluatePredicate(Code, ReadLeaf));
  const auto TakeIf = [&](bool IsNeeded) -> int64_t {
    if (!IsNeeded)
      return Code.skip(), 0;
    Code.takeNumber();
    return evaluatePredicate(Code, ReadLeaf);
  };
  if (Operator == ExprOp::AndThen)
    return TakeIf(First != 0) != 0;
  if (Operator == ExprOp::OrElse)
    return (TakeIf(First == 0) | First) != 0;
  const int64_t IfTrue = TakeIf(First != 0);
  return IfTrue | TakeIf(First == 0);
}

} // namespace tessel
