#include "RuleFacts.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel::tblgen {

/// The expression that Condition bounds, and exactly the values for which Condition holds.
std::optional<std::pair<const Expr *, RuleFacts::Range>>
RuleFacts::asRangeTest(const Expr *Condition) {
  if (Condition->K != Expr::Operator || Condition->Args.size() != 2)
    return std::nullopt;
  const Expr *Left = Condition->Args[0];
  const Expr *Right = Condition->Args[1];
  const auto Op = static_cast<ExprOp>(Condition->Value);
  const bool IsSigned = Op == ExprOp::SLt || Op == ExprOp::SLe;
  const int64_t Gap = Op == ExprOp::SLt || Op == ExprOp::ULt;
  constexpr Range All;
  if (IsSigned && Left->K == Expr::Int && Left->Value != All.High)
    return {{Right, {Left->Value + Gap, All.High}}};
  if (Right->K != Expr::Int)
    return std::nullopt;
  const int64_t Bound = Right->Value;
  if (IsSigned && Bound != All.Low)
    return {{Left, {All.Low, Bound - Gap}}};
  if ((Op == ExprOp::ULt || Op == ExprOp::ULe) && Bound > 0)
    return {{Left, {0, Bound - Gap}}};
  if (Op == ExprOp::Eq)
    return {{Left, {Bound, Bound}}};
  if (Op == ExprOp::FitsSigned && Bound > 0 && Bound < 64)
    return {{Left, {minIntN(Bound), maxIntN(Bound)}}};
  if (Op == ExprOp::FitsUnsigned && Bound > 0 && Bound < 64)
    return {{Left, {0, maxIntN(Bound + 1)}}};
  return std::nullopt;
}

void RuleFacts::narrow(const Expr *Subject, Range Within) {
  Range &Own = Ranges[Subject];
  Own = {std::max(Own.Low, Within.Low), std::min(Own.High, Within.High)};
}

void RuleFacts::setValue(const Expr *Subject, int64_t Value) {
  Known[Subject] = Value;
  narrow(Subject, {Value, Value});
}

void RuleFacts::setTrue(const Expr *Condition) {
  Known.try_emplace(Condition);
  if (const auto Bounded = asRangeTest(Condition))
    narrow(Bounded->first, Bounded->second);
}

RuleFacts::Range RuleFacts::evaluate(const Expr *Value) const {
  const auto Exactly = [](int64_t Number) { return Range{Number, Number}; };
  if (Value->K == Expr::Int)
    return Exactly(Value->Value);
  const Range Stated = Ranges.lookup(Value);
  if (Value->K != Expr::Operator || Stated.isOneValue())
    return Stated;
  if (const auto Bounded = asRangeTest(Value)) {
    const Range Has = evaluate(Bounded->first);
    const Range Needs = Bounded->second;
    if (Has.High < Needs.Low || Has.Low > Needs.High)
      return Exactly(0);
    return {Needs.Low <= Has.Low && Has.High <= Needs.High, 1};
  }
  const auto Op = static_cast<ExprOp>(Value->Value);
  const auto Holds = [&](const Expr *Part) { return implies({Part, {}}); };
  if (Op == ExprOp::AndThen || Op == ExprOp::OrElse)
    return {Op == ExprOp::AndThen ? all_of(Value->Args, Holds) : any_of(Value->Args, Holds), 1};
  const Range First = evaluate(Value->Args.front());
  if (Op == ExprOp::IfElse)
    return First.isOneValue() ? evaluate(Value->Args[First.Low ? 1 : 2]) : Stated;
  const Range Last = Value->Args.size() == 1 ? First : evaluate(Value->Args.back());
  if (First.isOneValue() && Last.isOneValue())
    return Exactly(bytecode::applyOperator(Op, First.Low, Last.Low));
  if (Op == ExprOp::Ne)
    return {First.High < Last.Low || Last.High < First.Low, 1};
  return Stated;
}

bool RuleFacts::implies(const Test &Other) const {
  if (Other.Values.empty())
    if (const auto *Found = Known.find(Other.Subject); Found != Known.end())
      return Found->second != 0;
  const Range Has = evaluate(Other.Subject);
  return Other.Values.empty() ? Has.excludesZero()
                              : Has.isOneValue() && is_contained(Other.Values, Has.Low);
}

} // namespace tessel::tblgen
