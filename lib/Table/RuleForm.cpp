#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel::form {

std::optional<int64_t> evaluate(Expr Value, function_ref<std::optional<int64_t>(Expr)> ReadLeaf) {
  using bytecode::ExprOp;
  if (!Value.is(ExprKind::Operator))
    return Value.is(ExprKind::Int) ? Value.value() : ReadLeaf(Value);
  const ExprOp Operator = Value.op();
  const std::optional<int64_t> First = evaluate(Value.arg(0), ReadLeaf);
  if (!First)
    return std::nullopt;
  if (Operator == ExprOp::IfElse)
    return evaluate(Value.arg(*First ? 1 : 2), ReadLeaf);
  if (Operator == (*First ? ExprOp::OrElse : ExprOp::AndThen))
    return *First != 0;
  const std::optional<int64_t> Second = Value.numArgs() == 1 ? 0 : evaluate(Value.arg(1), ReadLeaf);
  if (!Second)
    return std::nullopt;
  return Operator < ExprOp::IfElse ? *Second != 0
                                   : bytecode::applyOperator(Operator, *First, *Second);
}

} // namespace tessel::form
