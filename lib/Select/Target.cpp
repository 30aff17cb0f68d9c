#include "tessel/Select/Target.h"

#include "Table/Encode/Encode.h"
#include "Table/Load/MissingHooks.h"
#include "Table/Load/TableLoader.h"

#include "tessel/Support/Diagnostic.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tessel {

Expected<std::unique_ptr<Target>> Target::create(const TargetDefinition &Definition) {
  std::unique_ptr<Target> Made(new Target(Definition));
  if (Made->Description.Bytecode.empty())
    return makeError(nullptr, "the contents of a .tsl file must go through openTable first");
  BitVector IsMissing;
  for (const table::String &Entry : Made->Description.Hooks) {
    const StringRef Name = Made->Description.str(Entry);
    const auto *Found =
        find_if(Definition.Hooks, [&](const NamedHook &Hook) { return Hook.Name == Name; });
    IsMissing.push_back(Found == Definition.Hooks.end() || !Found->Function);
    // Predicates are evaluated whether or not a rule is left to read them.
    Made->Hooks.push_back(IsMissing.back() ? [](HookCall &) { return false; } : Found->Function);
  }
  if (Error Fault = IsMissing.any() ? Made->leaveOutRules(IsMissing) : Error::success())
    return Fault;
  return Made;
}

[[gnu::cold]] Error Target::leaveOutRules(const BitVector &IsMissing) {
  Expected<TableSections> Table = readTable(Definition.Table);
  if (!Table)
    return Table.takeError();
  Expected<std::vector<unsigned>> NumLost = disableRules(*Table, IsMissing);
  if (!NumLost)
    return NumLost.takeError();
  if (Error Fault = encodeRules(*Table))
    return Fault;
  Reduced = Table->join();
  Description = TargetDescription(Reduced);
  for (const unsigned Hook : IsMissing.set_bits()) {
    const table::FormLocation Place =
        Description.HookLocations.empty() ? table::FormLocation() : Description.HookLocations[Hook];
    Missing.push_back({Description.str(Description.Hooks[Hook]), Description.str(Place.File),
                       Place.Line, (*NumLost)[Hook]});
  }
  stable_sort(Missing, [](const auto &A, const auto &B) { return A.NumRules > B.NumRules; });
  return Error::success();
}

std::string Target::describeMissingHooks() const {
  if (Missing.empty())
    return {};
  return formatv("{0} of {1} rules are left out, for want of {2}",
                 sum_of(map_range(Missing, std::mem_fn(&MissingHook::NumRules))),
                 Description.Rules.size(),
                 Missing.size() == 1 ? "the C++ hook '" + Missing.front().Name.str() + "'"
                                     : std::to_string(Missing.size()) + " C++ hooks");
}

void Target::printMissingHooks(raw_ostream &OS) const {
  for (const MissingHook &Each : Missing) {
    if (!Each.File.empty())
      OS << Each.File << ':' << Each.Line << ": ";
    OS << Each.Name << ": " << Each.NumRules << (Each.NumRules == 1 ? " rule\n" : " rules\n");
  }
}

} // namespace tessel
