// A table taken apart, while it is being written or changed.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace tessel {

class TableSections {
public:
  table::String addString(llvm::StringRef Text);
  template <typename Range> table::Slice addIds(const Range &Ids) { return append(IdLists, Ids); }

  template <typename Element, typename Range>
  static table::Slice append(std::vector<Element> &Section, const Range &Added) {
    const uint32_t Begin = Section.size();
    llvm::append_range(Section, Added);
    return {Begin, static_cast<uint32_t>(Section.size() - Begin)};
  }

  /// Fills NameIndex from the other sections.
  void indexNames();
  /// Good until a section changes.
  TargetDescription describe() const;
  /// With its header. The bytes of a string are aligned as a table must be.
  std::string join() const;

  table::String TargetName;
#define TESSEL_SECTION(Name, Element) std::vector<Element> Name;
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION

private:
  llvm::StringMap<table::String> KnownStrings;
};

} // namespace tessel
