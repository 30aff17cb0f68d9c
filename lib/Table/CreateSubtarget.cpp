#include "tessel/Table/CreateSubtarget.h"

#include "tessel/Support/Diagnostic.h"
#include "tessel/Table/Lookup.h"
#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

/// The last entry that fits, since those for one system follow the general one.
static const table::Triple *findTriple(const TargetDescription &Target, StringRef Triple) {
  const auto [Arch, Rest] = Triple.split('-');
  const table::Triple *Found = nullptr;
  for (const table::Triple &Entry : Target.Triples)
    if (Target.str(Entry.Arch) == Arch && Rest.contains(Target.str(Entry.OS)))
      Found = &Entry;
  return Found;
}

bool supportsTriple(const TargetDescription &Target, StringRef Triple) {
  return findTriple(Target, Triple) != nullptr;
}

static void enable(Subtarget &STI, ArrayRef<uint16_t> Features) {
  for (SmallVector<uint16_t, 32> Pending(Features); !Pending.empty();)
    if (const uint16_t Feature = Pending.pop_back_val(); !std::exchange(STI.Features[Feature], 1))
      append_range(Pending, STI.Target->ids(STI.Target->Features[Feature].Implies));
}

/// A feature is defined after those that it implies, so one walk finds all that depend on it.
static void disable(Subtarget &STI, uint16_t Feature) {
  if (!std::exchange(STI.Features[Feature], 0))
    return;
  for (size_t Index = Feature; Index != STI.Features.size(); ++Index)
    for (const uint16_t Implied : STI.Target->ids(STI.Target->Features[Index].Implies))
      STI.Features[Index] &= STI.Features[Implied];
}

static bool isIgnored(const TargetDescription &Target, StringRef Name, bool IsOff) {
  for (const table::IgnoredFeature &Each : Target.IgnoredFeatures)
    if (Target.str(Each.Name) == Name)
      return !IsOff || Each.MayBeOff;
  return IsOff || Name.empty() || Target.IgnoredFeatures.empty();
}

static Error applyFeatureString(Subtarget &STI, StringRef Features) {
  const TargetDescription &Target = *STI.Target;
  for (StringRef Name : split(Features, ',')) {
    Name = Name.trim();
    const bool IsOff = Name.consume_front("-");
    Name.consume_front("+");
    bool IsKnown = false;
    for (const auto &[Index, Feature] : enumerate(Target.Features)) {
      if (Target.str(Feature.Name) != Name)
        continue;
      IsKnown = true;
      if (IsOff)
        disable(STI, Index);
      else
        enable(STI, static_cast<uint16_t>(Index));
    }
    if (!IsKnown && !isIgnored(Target, Name, IsOff))
      return makeError(nullptr, "the feature '" + Twine(IsOff ? '-' : '+') + Name +
                                    "' is not supported: the rules of " + Target.getName() +
                                    " do not know what it changes");
  }
  return Error::success();
}

static Error applyProcessor(Subtarget &STI) {
  const TargetDescription &Target = *STI.Target;
  const auto NameOf = [&](const table::Processor &Entry) { return Target.str(Entry.Name); };
  for (const table::Processor &Entry : Target.Processors) {
    if (NameOf(Entry) == STI.Processor) {
      enable(STI, Target.ids(Entry.Features));
      return Error::success();
    }
  }
  if (Target.Processors.empty() || (STI.Processor.empty() && Target.Triples.front().Arch.Size == 0))
    return Error::success();
  const std::string Known = join(map_range(Target.Processors, NameOf), ", ");
  if (STI.Processor.empty())
    return makeError(nullptr, "no processor is named; give -mcpu one of " + Known);
  return makeError(nullptr, "processor '" + STI.Processor + "' is not supported; " +
                                Target.getName() + " has " + Known);
}

static void evaluatePredicates(Subtarget &STI) {
  const TargetDescription &Target = *STI.Target;
  const auto ReadFeature = [&](form::Expr Leaf) {
    return Leaf.is(form::ExprKind::Feature) ? STI.Features[Leaf.value()] : 0;
  };
  for (const auto &[Index, Predicate] : enumerate(Target.Predicates))
    STI.Predicates.push_back(!Predicate.IsPerFunction &&
                             form::evaluate(form::getCondition(Target, Index), ReadFeature) != 0);
}

unsigned findMode(const TargetDescription &Target, ArrayRef<uint8_t> Predicates) {
  for (size_t Mode = 1; Mode < Target.Modes.size(); ++Mode)
    if (all_of(Target.ids(Target.Modes[Mode].Predicates),
               [&](uint16_t Predicate) { return Predicates[Predicate]; }))
      return Mode;
  return 0;
}

static void resolveClasses(Subtarget &STI) {
  const TargetDescription &Target = *STI.Target;
  STI.Mode = findMode(Target, STI.Predicates);
  uint32_t LimitedBanks = 0;
  for (const table::ReadLimit &Limit : Target.ReadLimits)
    LimitedBanks |= 1U << Limit.Bank;
  for (const auto &[Index, Class] : enumerate(Target.Classes)) {
    STI.ResolvedClasses.push_back(Target.resolveClass(Index, STI.Mode));
    STI.HasReadLimit.push_back((Class.Banks & LimitedBanks) != 0);
  }
  for (const auto Row : Lookup(Target, "narrowedClasses").rows())
    if (Row.size() == 3 && Row[0].Kind == table::LookupCell::Predicate &&
        Row[2].Kind == to_underlying(table::NameKind::Class) && STI.Predicates[Row[0].Value])
      llvm::replace(STI.ResolvedClasses, static_cast<RegClassId>(Row[1].Value),
                    static_cast<RegClassId>(Row[2].Value));
  STI.DefaultClasses.resize(Subtarget::getKind(0, Target.Banks.size()));
  for (size_t Bank = 0; Bank != Target.Banks.size(); ++Bank)
    for (size_t Shape = 1; Shape != Target.Shapes.size(); ++Shape)
      STI.DefaultClasses[Subtarget::getKind(Shape, Bank)] =
          STI.findDefaultClass(Bank, Target.Shapes[Shape].getSizeInBits());
}

void setFeatures(Subtarget &STI, std::vector<uint8_t> Features) {
  STI = {STI.Target, STI.Processor, STI.PointerSizes, std::move(Features), {}, 0, {}, {}, {}};
  evaluatePredicates(STI);
  resolveClasses(STI);
}

/// Only its features and its default processor are set.
static Expected<Subtarget> startSubtarget(const TargetDescription &Target, StringRef Triple) {
  const table::Triple *Entry = findTriple(Target, Triple);
  // A description that lists no triple has one entry, with no name, that serves for all.
  if (!Entry && (Triple.empty() || Target.Triples.front().Arch.Size == 0))
    Entry = &Target.Triples.front();
  if (!Entry)
    return makeError(nullptr, Target.getName() + " does not support the triple '" + Triple + "'");
  Subtarget STI;
  STI.Target = &Target;
  STI.Processor = Target.str(Entry->DefaultProcessor);
  STI.PointerSizes = Target.ids(Entry->PointerSizes);
  STI.Features.resize(Target.Features.size());
  enable(STI, Target.ids(Entry->Features));
  return STI;
}

Expected<Subtarget> createBareSubtarget(const TargetDescription &Target, StringRef Triple) {
  Expected<Subtarget> STI = startSubtarget(Target, Triple);
  if (STI)
    setFeatures(*STI, STI->Features);
  return STI;
}

Expected<Subtarget> createSubtarget(const TargetDescription &Target, StringRef Triple,
                                    StringRef Processor, StringRef Features) {
  Expected<Subtarget> STI = startSubtarget(Target, Triple);
  if (!STI)
    return STI;
  if (!Processor.empty())
    STI->Processor = Processor;
  if (Error Fault = applyProcessor(*STI))
    return Fault;
  if (Error Fault = applyFeatureString(*STI, Features))
    return Fault;
  evaluatePredicates(*STI);
  resolveClasses(*STI);
  return STI;
}

} // namespace tessel
