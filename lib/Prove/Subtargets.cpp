#include "tessel/Prove/Subtargets.h"

#include "tessel/Table/CreateSubtarget.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace tessel::prove {

using bytecode::ExprOp;
using form::ExprKind;

static std::optional<int64_t> evaluateOnFeatures(form::Expr Value, const Subtarget &STI) {
  switch (Value.kind()) {
  case ExprKind::Int:
    return Value.value();
  case ExprKind::Feature:
    return STI.Features[Value.value()];
  case ExprKind::Predicate:
    if (!STI.Target->Predicates[Value.value()].IsPerFunction)
      return STI.Predicates[Value.value()];
    return evaluateOnFeatures(form::getCondition(*STI.Target, Value.value()), STI);
  case ExprKind::Operator:
    break;
  default:
    return std::nullopt;
  }
  const std::optional<int64_t> First = evaluateOnFeatures(Value.arg(0), STI);
  if (!First)
    return std::nullopt;
  if (Value.op() == ExprOp::IfElse)
    return evaluateOnFeatures(Value.arg(*First ? 1 : 2), STI);
  const bool IsLogic = Value.op() == ExprOp::AndThen || Value.op() == ExprOp::OrElse;
  if (IsLogic && (*First != 0) == (Value.op() == ExprOp::OrElse))
    return *First != 0;
  const std::optional<int64_t> Last = evaluateOnFeatures(Value.arg(Value.numArgs() - 1), STI);
  if (!Last)
    return std::nullopt;
  return IsLogic ? *Last != 0 : bytecode::applyOperator(Value.op(), *First, *Last);
}

std::optional<bool> decideByFeatures(const form::Test &Test, const Subtarget &STI) {
  const std::optional<int64_t> Value = evaluateOnFeatures(Test.Subject, STI);
  return Value ? std::optional(Test.accepts(*Value)) : std::nullopt;
}

bool admits(const Subtarget &STI, form::Rule Rule) {
  return all_of(Rule.tests(),
                [&](const form::Test &Test) { return decideByFeatures(Test, STI).value_or(true); });
}

namespace {

struct Request {
  std::string Triple, Processor, Features;

  /// The user's features stay last, and so win.
  Request with(const Twine &Feature) const {
    return {Triple, Processor, (Feature + (Features.empty() ? "" : ",") + Features).str()};
  }
};

class SubtargetLister {
public:
  explicit SubtargetLister(const TargetDescription &Target) : Target(Target) {}

  /// Leaves out one that is refused, or like an earlier one.
  Error add(const Request &Wanted, function_ref<bool(const Subtarget &)> IsUseful = nullptr);
  void addOptionalFeatures();
  void addForUnreachedRules();

  std::vector<NamedSubtarget> Listed;

private:
  void addValid(const Request &Wanted, function_ref<bool(const Subtarget &)> IsUseful = nullptr) {
    cantFail(add(Wanted, IsUseful));
  }
  std::vector<StringRef> findOptionalFeatures() const;

  const TargetDescription &Target;
  std::vector<Request> Requests;
  std::set<std::pair<std::vector<uint8_t>, const uint16_t *>> Seen;
};

} // namespace

Error SubtargetLister::add(const Request &Wanted, function_ref<bool(const Subtarget &)> IsUseful) {
  Expected<Subtarget> STI =
      createSubtarget(Target, Wanted.Triple, Wanted.Processor, Wanted.Features);
  if (!STI)
    return STI.takeError();
  if (any_of(Target.Refusals,
             [&](const table::Refusal &Each) { return STI->Predicates[Each.Predicate]; }) ||
      (IsUseful && !IsUseful(*STI)) ||
      !Seen.emplace(STI->Features, STI->PointerSizes.data()).second)
    return Error::success();
  SmallVector<std::string, 3> Flags;
  for (const auto &[Flag, Value] :
       {std::pair("-mtriple=", Wanted.Triple), std::pair("-mcpu=", Wanted.Processor),
        std::pair("-mattr=", Wanted.Features)})
    if (!Value.empty())
      Flags.push_back(Flag + Value);
  Listed.push_back({join(Flags, " "), std::move(*STI)});
  Requests.push_back(Wanted);
  return Error::success();
}

/// Those that a rule or a meaning reads, but that no processor or triple brings.
std::vector<StringRef> SubtargetLister::findOptionalFeatures() const {
  std::set<uint64_t> Read;
  for (const table::FormExpr &Each : Target.FormExprs)
    if (static_cast<ExprKind>(Each.Kind) == ExprKind::Feature)
      Read.insert(Each.Value);
  for (const table::Meaning &Each : Target.Meanings)
    if (Each.Kind == table::MeaningKind::Feature)
      Read.insert(Each.Index);
  for (const table::Triple &Each : Target.Triples)
    for (const uint16_t Feature : Target.ids(Each.Features))
      Read.erase(Feature);
  std::vector<StringRef> Names;
  for (const uint64_t Feature : Read)
    if (Feature < Target.Features.size() &&
        none_of(Listed, [&](const NamedSubtarget &Each) { return Each.STI.Features[Feature]; }))
      Names.push_back(Target.str(Target.Features[Feature].Name));
  return Names;
}

void SubtargetLister::addOptionalFeatures() {
  // Past this many, each feature is added alone, not in every combination.
  constexpr size_t MaxCombined = 1000;
  const size_t NumPlain = Requests.size();
  for (const StringRef Name : findOptionalFeatures())
    for (const size_t Index : seq(Requests.size() < MaxCombined ? Requests.size() : NumPlain))
      addValid(Requests[Index].with("+" + Name));
}

/// Such a rule is for a processor that has had a feature turned off.
void SubtargetLister::addForUnreachedRules() {
  std::vector<form::Rule> Unreached;
  copy_if(form::getRules(Target), std::back_inserter(Unreached), [&](form::Rule Rule) {
    return none_of(Listed, [&](const NamedSubtarget &Each) { return admits(Each.STI, Rule); });
  });
  for (const size_t Index : seq(Unreached.empty() ? 0 : Requests.size()))
    for (const auto &[Number, Feature] : enumerate(Target.Features))
      if (Listed[Index].STI.Features[Number] &&
          none_of(Target.Triples, [&, Id = Number](const table::Triple &Each) {
            return is_contained(Target.ids(Each.Features), Id);
          }))
        addValid(Requests[Index].with("-" + Target.str(Feature.Name)), [&](const Subtarget &STI) {
          return any_of(Unreached, [&](form::Rule Rule) { return admits(STI, Rule); });
        });
}

/// An architecture alone also stands for each system that the description tells apart.
static std::vector<std::string> expandTriples(const TargetDescription &Target,
                                              ArrayRef<std::string> Given) {
  std::vector<std::string> Triples = Given;
  for (const table::Triple &Each : Target.Triples) {
    const StringRef Arch = Target.str(Each.Arch);
    if (Given.empty() || is_contained(Given, Arch))
      Triples.push_back((Arch + (Each.OS.Size ? "--" : "") + Target.str(Each.OS)).str());
  }
  return Triples;
}

Expected<std::vector<NamedSubtarget>> listSubtargets(const TargetDescription &Target,
                                                     ArrayRef<std::string> Triples,
                                                     StringRef Processor, StringRef Features) {
  std::vector<StringRef> Processors = {Processor};
  if (Processor.empty() && !Target.Processors.empty()) {
    Processors.clear();
    for (const table::Processor &Each : Target.Processors)
      Processors.push_back(Target.str(Each.Name));
  }
  SubtargetLister Lister(Target);
  for (const std::string &Triple : expandTriples(Target, Triples))
    for (const StringRef Name : Processors)
      if (Error Failed = Lister.add({Triple, Name.str(), Features.str()}))
        return Failed;
  if (Lister.Listed.empty())
    return createStringError(Target.getName() + " refuses to select with these features");
  if (Processor.empty()) {
    Lister.addOptionalFeatures();
    Lister.addForUnreachedRules();
  }
  return std::move(Lister.Listed);
}

} // namespace tessel::prove
