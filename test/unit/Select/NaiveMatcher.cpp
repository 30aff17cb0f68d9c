#include "NaiveMatcher.h"

#include "tessel/MatchTable/Queries.h"

using namespace llvm;

namespace tessel::test {

using tblgen::Expr;
using tblgen::ExprOp;

/// Frames keep their subject under a null key, since a matcher and its caller share one Expr for
/// it.
template <typename Frame> static const auto &slotOf(const Expr *Slot, const Frame &Slots) {
  return Slots.at(Slot->K == Expr::Subject ? nullptr : Slot);
}

template <typename Frame>
static const MachineOperand &operandOf(const Expr *Operand, const Frame &Slots) {
  return slotOf(Operand->Args.front(), Slots).Operands.at(Operand->Value);
}

std::optional<unsigned> NaiveMatcher::match(const MachineInstr &MI) {
  Root = &MI;
  for (const auto &[Index, Tried] : enumerate(Rules.Rules))
    if (Frame Slots; passes(Tried, {&MI, MI.operands()}, Slots))
      return Index;
  return std::nullopt;
}

bool NaiveMatcher::passes(const tblgen::Rule &Tried, const Slot &Subject, Frame &Slots) {
  Slots[nullptr] = Subject;
  return all_of(Tried.Tests, [&](const tblgen::Test &Each) {
    if (Each.Subject->isBinding()) {
      const std::optional<Slot> Bound = bind(*Each.Subject, Slots);
      return Bound && Slots.emplace(Each.Subject, *Bound).second;
    }
    const int64_t Value = evaluate(*Each.Subject, Slots);
    return Each.Values.empty() ? Value != 0 : is_contained(Each.Values, Value);
  });
}

std::optional<NaiveMatcher::Slot> NaiveMatcher::bind(const Expr &Binding, const Frame &Slots) {
  const MachineOperand &Operand = operandOf(Binding.Args.front(), Slots);
  const MachineInstr *User = slotOf(Binding.Args.front()->Args.front(), Slots).MI;
  if (Binding.K == Expr::Matcher)
    return callMatcher(Rules.Matchers[Binding.Value], {User, {Operand}});
  if (Binding.K == Expr::Source)
    return Slot{User, {getSource(MF, Operand)}};
  const MachineInstr *Def = Binding.K == Expr::Def        ? getDef(MF, Operand)
                            : Binding.K == Expr::Constant ? getConstantDef(MF, Operand)
                                                          : getDefThroughCopies(MF, Operand);
  return Def ? std::optional(Slot{Def, Def->operands()}) : std::nullopt;
}

std::optional<NaiveMatcher::Slot> NaiveMatcher::callMatcher(const tblgen::Matcher &Called,
                                                            const Slot &Subject) {
  for (const tblgen::Rule &Case : Called.Cases) {
    Frame Slots;
    if (!passes(Case, Subject, Slots))
      continue;
    Slot Results = {Subject.MI, std::vector(Case.NumLocals, MachineOperand::physical(0))};
    for (const tblgen::Action &Set : Case.Actions)
      if (const Expr *Source = Set.Fields.back().Value)
        Results.Operands[Set.Fields.front().Number] =
            Set.Kind == bytecode::Op::SetImm ? MachineOperand::imm(evaluate(*Source, Slots))
                                             : operandOf(Source, Slots);
    return Results;
  }
  return std::nullopt;
}

int64_t NaiveMatcher::evaluate(const Expr &Value, const Frame &Slots) {
  const auto Arg = [&](size_t Index) { return evaluate(*Value.Args[Index], Slots); };
  switch (Value.K) {
  case Expr::Int:
    return Value.Value;
  case Expr::Predicate:
    return MF.getSubtarget().Predicates[Value.Value];
  case Expr::Feature:
    return MF.getSubtarget().Features[Value.Value];
  case Expr::Same:
    return operandOf(Value.Args[0], Slots).isIdenticalTo(operandOf(Value.Args[1], Slots));
  case Expr::Ask: {
    const auto Q = static_cast<bytecode::Query>(Value.Value);
    return bytecode::isAboutInstr(Q) ? queryInstr(Q, MF, *slotOf(Value.Args[0], Slots).MI, *Root)
                                     : queryOperand(Q, MF, KB, operandOf(Value.Args[0], Slots));
  }
  default:
    break;
  }
  switch (const auto Operator = static_cast<ExprOp>(Value.Value)) {
  case ExprOp::AndThen:
    return Arg(0) && Arg(1);
  case ExprOp::OrElse:
    return Arg(0) || Arg(1);
  case ExprOp::IfElse:
    return Arg(0) ? Arg(1) : Arg(2);
  default:
    return bytecode::applyOperator(Operator, Arg(0), Arg(Value.Args.size() - 1));
  }
}

} // namespace tessel::test
