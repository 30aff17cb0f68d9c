// Evaluates the guards that have no instruction of their own, computed operands, and predicates.
#include "InlineQueries.h"
#include "Machine.h"

#include "tessel/Table/RuleForm.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;

int64_t GIMatchTableExecutor::Machine::evaluate(Executor &X, const Slot *Frame, Cursor &Code) {
  // Most operands are constants, immediates or kept values, and need no call.
  const auto TakeOperand = [&]() __attribute__((always_inline)) {
    const ExprOp Next{*Code.At};
    if (Next == ExprOp::Int) {
      ++Code.At;
      return Code.takeInt();
    }
    if (Next == ExprOp::Query && Query{Code.At[1]} == Query::Value) {
      ++Code.At;
      return getValue(read(Frame, Code.take<QueryLeaf>().Of));
    }
    if (Next != ExprOp::Kept)
      return evaluate(X, Frame, Code);
    ++Code.At;
    return X.KeptValues[Code.take<uint8_t>()];
  };
  const auto TakeIf = [&](bool IsNeeded) -> int64_t {
    const unsigned Size = Code.take<U16>();
    if (IsNeeded)
      return evaluate(X, Frame, Code);
    Code.At += Size;
    return 0;
  };
  switch (const auto Operator = Code.take<ExprOp>()) {
  case ExprOp::Int:
    return Code.takeInt();
  case ExprOp::Query: {
    const auto [Asked, Of] = Code.take<QueryLeaf>();
    if (Asked == Query::Value)
      return getValue(read(Frame, Of));
    return isAboutInstr(Asked)
               ? queryInstr(Asked, *X.MF, getInstr(X, Frame, Of.Slot), X.Out.getRoot())
               : queryOperand(Asked, *X.MF, X.KB, read(Frame, Of), X.Out.getRoot());
  }
  case ExprOp::Feature:
    return X.Features[Code.take<U16>()];
  case ExprOp::Setting:
    return X.MF->getSetting(Code.take<U16>());
  case ExprOp::Same: {
    const auto [First, Second] = Code.take<std::array<Ref, 2>>();
    return read(Frame, First).isIdenticalTo(read(Frame, Second));
  }
  case ExprOp::Hook: {
    const auto &Call = Code.take<HookLeaf>();
    SmallVector<const MO *> Operands;
    while (Operands.size() != Call.NumOperands)
      Operands.push_back(&read(Frame, Code.take<Ref>()));
    return callHook(X, Call.Hook, getInstr(X, Frame, Call.Slot), Operands);
  }
  case ExprOp::AndThen:
    return TakeIf(TakeOperand() != 0) != 0;
  case ExprOp::OrElse: {
    const int64_t First = TakeOperand();
    return (TakeIf(First == 0) | First) != 0;
  }
  case ExprOp::IfElse: {
    const bool Holds = TakeOperand() != 0;
    const int64_t IfTrue = TakeIf(Holds);
    return IfTrue | TakeIf(!Holds);
  }
  case ExprOp::Keep: {
    const uint8_t Place = Code.take<uint8_t>();
    return X.KeptValues[Place] = evaluate(X, Frame, Code);
  }
  case ExprOp::Kept:
    return X.KeptValues[Code.take<uint8_t>()];
  default: {
    const int64_t First = TakeOperand();
    return applyOperator(Operator, First, isUnary(Operator) ? 0 : TakeOperand());
  }
  }
}

void GIMatchTableExecutor::evaluatePredicates() {
  bool AsksHook = false;
  const auto ReadLeaf = [&](form::Expr Leaf) -> int64_t {
    if (!Leaf.is(form::ExprKind::Hook))
      return Leaf.is(form::ExprKind::Feature) ? Features[Leaf.value()]
                                              : MF->getSetting(Leaf.value());
    AsksHook = true;
    return Machine::callHook(*this, Leaf.value(), MachineInstr(), {});
  };
  const auto Evaluate = [&](unsigned Index) {
    Predicates[Index] = form::evaluate(form::getCondition(Target, Index), ReadLeaf) != 0;
  };
  const Subtarget &STI = MF->getSubtarget();
  if (Settings && MF->getSettings() == ArrayRef(*Settings) && Features == STI.Features) {
    for_each(HookPredicates, Evaluate);
    return;
  }
  Features = STI.Features;
  Predicates = STI.Predicates;
  Settings = MF->getSettings().vec();
  HookPredicates.clear();
  for (const auto &[Index, Predicate] : enumerate(Target.Predicates)) {
    if (Predicate.IsPerFunction)
      Evaluate(Index);
    if (std::exchange(AsksHook, false))
      HookPredicates.push_back(Index);
  }
}

} // namespace tessel
