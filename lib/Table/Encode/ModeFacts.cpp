#include "ModeFacts.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel::encode {

using form::ExprKind;

static constexpr uint8_t CanBeEither = 3;

static void collectFeatures(form::Expr Value, SmallSetVector<int64_t, 8> &Found) {
  if (Value.is(ExprKind::Feature))
    Found.insert(Value.value());
  for (const form::Expr Arg : Value.args())
    collectFeatures(Arg, Found);
}

/// Tries each setting of the few features that decide the mode.
ModeFacts::ModeFacts(const TargetDescription &Target, unsigned Mode)
    : Target(Target), Mode(Mode), Features(Target.Features.size()),
      Predicates(Target.Predicates.size()) {
  constexpr size_t MaxDeciding = 6;
  SmallSetVector<int64_t, 8> Deciding;
  for (const table::Mode &Each : Target.Modes)
    for (const uint16_t Predicate : Target.ids(Each.Predicates))
      collectFeatures(form::getCondition(Target, Predicate), Deciding);
  for (unsigned Bits = 0; Deciding.size() <= MaxDeciding && Bits >> Deciding.size() == 0; ++Bits) {
    const auto ReadFeature = [&](form::Expr Leaf) -> std::optional<int64_t> {
      const auto *Found = find(Deciding, Leaf.value());
      if (!Leaf.is(ExprKind::Feature) || Found == Deciding.end())
        return std::nullopt;
      return Bits >> (Found - Deciding.begin()) & 1;
    };
    std::vector<uint8_t> Holds, Outcomes;
    for (const auto &[Index, Predicate] : enumerate(Target.Predicates)) {
      const std::optional<int64_t> Value =
          Predicate.IsPerFunction ? std::nullopt
                                  : form::evaluate(form::getCondition(Target, Index), ReadFeature);
      Holds.push_back(Value.value_or(0) != 0);
      Outcomes.push_back(Value ? 1 << Holds.back() : CanBeEither);
    }
    if (findMode(Target, Holds) != Mode)
      continue;
    for (const auto &[Place, Feature] : enumerate(Deciding))
      Features[Feature] |= 1 << (Bits >> Place & 1);
    for (const auto &[Sum, Outcome] : zip(Predicates, Outcomes))
      Sum |= Outcome;
  }
}

std::optional<int64_t> ModeFacts::fold(form::Expr Value) const {
  return form::evaluate(Value, [&](form::Expr Leaf) -> std::optional<int64_t> {
    if (Leaf.is(ExprKind::Predicate) && form::getCondition(Target, Leaf.value()).isInt(0))
      return 0;
    const uint8_t Outcomes = Leaf.is(ExprKind::Feature)     ? Features[Leaf.value()]
                             : Leaf.is(ExprKind::Predicate) ? Predicates[Leaf.value()]
                                                            : CanBeEither;
    return has_single_bit(Outcomes) ? std::optional<int64_t>(Outcomes >> 1) : std::nullopt;
  });
}

} // namespace tessel::encode
