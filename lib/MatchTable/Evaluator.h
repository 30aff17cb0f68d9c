// Evaluates the expressions of a table.
#pragma once

#include "tessel/MatchTable/Bytecode.h"

namespace tessel {

struct Evaluated {
  int64_t Value;
  /// The byte after the expression.
  const uint8_t *End;
};

/// ReadLeaf(Operator, Fields) evaluates the operators from Query to Hook, whose values depend on
/// who asks.
template <typename LeafReader>
Evaluated evaluateExpression(const uint8_t *PC, const LeafReader &ReadLeaf);

/// Most operands are leaves, which then need no call of their own.
template <typename LeafReader>
[[gnu::always_inline]] inline Evaluated evaluateOperand(const uint8_t *PC,
                                                        const LeafReader &ReadLeaf) {
  using bytecode::ExprOp;
  const auto Operator = static_cast<ExprOp>(*PC);
  if (Operator == ExprOp::SmallInt)
    return {static_cast<int8_t>(PC[1]), PC + 2};
  if (Operator == ExprOp::Query)
    return ReadLeaf(ExprOp::Query, PC + 1);
  return evaluateExpression(PC, ReadLeaf);
}

template <typename LeafReader>
Evaluated evaluateExpression(const uint8_t *PC, const LeafReader &ReadLeaf) {
  using bytecode::ExprOp;
  const auto Operator = static_cast<ExprOp>(*PC++);
  if (Operator == ExprOp::SmallInt)
    return {static_cast<int8_t>(*PC), PC + 1};
  if (Operator == ExprOp::Int)
    return {bytecode::read<int64_t>(PC), PC + sizeof(int64_t)};
  if (Operator <= ExprOp::Hook)
    return ReadLeaf(Operator, PC);
  const auto [First, Second] = evaluateOperand(PC, ReadLeaf);
  if (bytecode::isUnary(Operator))
    return {bytecode::applyOperator(Operator, First, 0), Second};
  if (Operator > ExprOp::IfElse) {
    const auto [Other, End] = evaluateOperand(Second, ReadLeaf);
    return {bytecode::applyOperator(Operator, First, Other), End};
  }
  // The later operands of a lazy operator each follow their size.
  const auto Skip = [](const uint8_t *At) { return At + 2 + bytecode::read<uint16_t>(At); };
  if (Operator == ExprOp::IfElse)
    return {evaluateOperand((First ? Second : Skip(Second)) + 2, ReadLeaf).Value,
            Skip(Skip(Second))};
  if ((First != 0) == (Operator == ExprOp::OrElse))
    return {First != 0, Skip(Second)};
  return {evaluateOperand(Second + 2, ReadLeaf).Value != 0, Skip(Second)};
}

} // namespace tessel
