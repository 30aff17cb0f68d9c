#include "Migration.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace tessel::version1 {

bool hasSection(StringRef Name) {
  return !is_contained<StringRef>({"IgnoredFeatures", "ReadLimits", "InstrReadLimits", "LookupRows",
                                   "LookupCells", "HookLocations"},
                                  Name);
}

void migrateRecords(TableSections &Table, ArrayRef<Predicate> Predicates) {
  for (const Predicate &Each : Predicates)
    Table.Predicates.push_back({Each.Name, Each.IsPerFunction});
  // That field held a number of slots.
  for (table::Options &Each : Table.Options)
    Each.Bytecode = table::Style::Fast;
}

void migrateLoweringFacts(TableSections &Table) {
  std::map<std::string, std::vector<table::LookupCell>> Lookups;
  const TargetDescription Target = Table.describe();
  for (const table::Setting &Setting : Target.Settings) {
    StringRef Key = Target.str(Setting.Key);
    if (!Key.consume_front("lowering."))
      continue;
    for (const StringRef Item : split(Target.str(Setting.Text), ',')) {
      if (int32_t Space = 0; !Item.getAsInteger(10, Space))
        Lookups[Key.str()].push_back({table::LookupCell::Integer, Space});
      else if (const auto Intrinsic = Target.find(table::NameKind::Intrinsic, Item))
        Lookups[Key.str()].push_back(
            {to_underlying(table::NameKind::Intrinsic), static_cast<int32_t>(*Intrinsic)});
    }
  }
  for (const auto &[Name, Cells] : Lookups)
    for (const table::LookupCell &Each : Cells)
      Table.LookupRows.push_back(
          {Table.addString(Name), TableSections::append(Table.LookupCells, ArrayRef(Each))});
}

} // namespace tessel::version1
