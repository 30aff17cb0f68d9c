// The sections of a table while it is being written.
#pragma once

#include "tessel/Table/TableFormat.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <vector>

namespace tessel::tblgen {

class TableSections {
public:
  table::String addString(llvm::StringRef Text) {
    const auto [Entry, IsNew] = KnownStrings.try_emplace(Text);
    if (IsNew)
      Entry->second = {append(Strings, Text)};
    return Entry->second;
  }
  template <typename Range> table::Slice addIds(const Range &Ids) { return append(IdLists, Ids); }

  template <typename Element, typename Range>
  static table::Slice append(std::vector<Element> &Section, const Range &Added) {
    const uint32_t Begin = Section.size();
    llvm::append_range(Section, Added);
    return {Begin, static_cast<uint32_t>(Section.size() - Begin)};
  }

#define TESSEL_SECTION(Name, Element) std::vector<Element> Name;
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION

private:
  llvm::StringMap<table::String> KnownStrings;
};

} // namespace tessel::tblgen
