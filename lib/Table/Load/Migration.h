// How the tables of earlier releases differ from today's.
#pragma once

#include "Table/TableSections.h"

namespace tessel::version1 {

struct Predicate {
  table::String Name;
  uint32_t Code;
  uint32_t IsPerFunction;
};

/// Those that it has are in today's order.
bool hasSection(llvm::StringRef Name);

/// The table need not be sound.
void migrateRecords(TableSections &Table, llvm::ArrayRef<Predicate> Predicates);

/// Version 1 kept them as lists of words in settings. The table must be sound.
void migrateLoweringFacts(TableSections &Table);

} // namespace tessel::version1
