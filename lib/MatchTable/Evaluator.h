// Evaluates the expressions of a table.
#pragma once

#include "tessel/MatchTable/Bytecode.h"

#include <utility>

namespace tessel {

/// Evaluates the expression at PC and moves PC past it. ReadLeaf(Operator, PC) does the same for
/// the operators from Query to Hook, whose values depend on who asks.
template <typename LeafReader>
int64_t evaluateExpression(const uint8_t *&PC, LeafReader &ReadLeaf) {
  using bytecode::ExprOp;
  const auto Operator = static_cast<ExprOp>(*PC++);
  const auto Next = [&] { return evaluateExpression(PC, ReadLeaf); };
  const auto NextIf = [&](bool Wanted) -> int64_t {
    const auto Size = bytecode::read<uint16_t>(PC);
    PC += sizeof(Size) + (Wanted ? 0 : Size);
    return Wanted ? Next() : 0;
  };
  if (Operator == ExprOp::SmallInt)
    return static_cast<int8_t>(*PC++);
  if (Operator == ExprOp::Int)
    return bytecode::read<int64_t>(std::exchange(PC, PC + sizeof(int64_t)));
  if (Operator <= ExprOp::Hook)
    return ReadLeaf(Operator, PC);
  const int64_t First = Next();
  switch (Operator) {
  case ExprOp::AndThen:
    return NextIf(First != 0) != 0;
  case ExprOp::OrElse:
    return NextIf(First == 0) != 0 || First != 0;
  case ExprOp::IfElse: {
    const int64_t IfTrue = NextIf(First != 0);
    return IfTrue | NextIf(First == 0);
  }
  default:
    return bytecode::applyOperator(Operator, First, bytecode::isUnary(Operator) ? 0 : Next());
  }
}

} // namespace tessel
