// Whether a rule's predicates leave room for a hardware mode.
#pragma once

#include "Model/TargetModel.h"
#include "Rule.h"

namespace tessel::tblgen {

/// The truth of Condition if the Features whose bits are in On are on, and the others of them off.
/// None if it depends on anything else.
inline std::optional<bool> decide(const Expr *Condition, llvm::ArrayRef<const Expr *> Features,
                                  unsigned On) {
  const auto Arg = [&](size_t Index) { return decide(Condition->Args[Index], Features, On); };
  if (Condition->K == Expr::Int)
    return Condition->Value != 0;
  if (const auto *Found = llvm::find(Features, Condition); Found != Features.end())
    return (On >> (Found - Features.begin()) & 1) != 0;
  if (Condition->isOperator(ExprOp::AndThen) || Condition->isOperator(ExprOp::OrElse)) {
    const bool Decisive = Condition->isOperator(ExprOp::OrElse);
    const std::optional<bool> Left = Arg(0);
    const std::optional<bool> Right = Arg(1);
    if (Left == Decisive || Right == Decisive)
      return Decisive;
    return Left && Right ? Left : std::nullopt;
  }
  if ((Condition->isOperator(ExprOp::Eq) || Condition->isOperator(ExprOp::Ne)) &&
      Condition->Args[1]->K == Expr::Int && Condition->Args[1]->Value == 0)
    if (const std::optional<bool> Tested = Arg(0))
      return *Tested == Condition->isOperator(ExprOp::Ne);
  return std::nullopt;
}

/// False only if no choice of features satisfies both the mode's predicate and the rule's.
inline bool canHoldInMode(const TargetModel &Target, const Rule &Lowered, unsigned ModePredicate) {
  constexpr size_t MaxFeatures = 6;
  const Expr *InMode = Target.Predicates[ModePredicate].Condition;
  llvm::SmallVector<const Expr *, MaxFeatures> Features;
  for (llvm::SmallVector<const Expr *> Pending = {InMode};
       !Pending.empty() && Features.size() != MaxFeatures;) {
    const Expr *Next = Pending.pop_back_val();
    if (Next->K == Expr::Feature && !llvm::is_contained(Features, Next))
      Features.push_back(Next);
    llvm::append_range(Pending, Next->Args);
  }
  for (unsigned On = 0; On != 1U << Features.size(); ++On) {
    const auto Fails = [&](const Test &Each) {
      return Each.Subject->K == Expr::Predicate &&
             decide(Target.Predicates[Each.Subject->Value].Condition, Features, On) == false;
    };
    if (decide(InMode, Features, On) != false && llvm::none_of(Lowered.Tests, Fails))
      return true;
  }
  return false;
}

} // namespace tessel::tblgen
