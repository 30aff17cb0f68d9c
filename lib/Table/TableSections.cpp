#include "TableSections.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

table::String TableSections::addString(StringRef Text) {
  const auto [Entry, IsNew] = KnownStrings.try_emplace(Text);
  if (IsNew)
    Entry->second = {append(Strings, Entry->first())};
  return Entry->second;
}

void TableSections::indexNames() {
  using table::NameKind;
  const TargetDescription Target = describe();
  std::vector<std::pair<uint64_t, uint32_t>> Names;
  for (const NameKind Kind : enum_seq_inclusive(NameKind::Instr, NameKind::Intrinsic,
                                                force_iteration_on_noniterable_enum))
    for (uint32_t Index = 0; Index != Target.countNames(Kind); ++Index)
      if (const StringRef Name = Target.getName(Kind, Index); !Name.empty())
        Names.emplace_back(table::hashName(Kind, Name),
                           static_cast<uint32_t>(Kind) << table::NameKindShift | Index);
  NameIndex.assign(PowerOf2Ceil(2 * Names.size()), 0);
  for (auto [Place, Entry] : Names) {
    while (NameIndex[Place % NameIndex.size()])
      ++Place;
    NameIndex[Place % NameIndex.size()] = Entry;
  }
}

TargetDescription TableSections::describe() const {
  TargetDescription Target;
  Target.TargetName = TargetName;
#define TESSEL_SECTION(Name, Element) Target.Name = Name;
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
  return Target;
}

template <typename Element>
static table::Slice appendSection(std::string &Table, const std::vector<Element> &Section) {
  static_assert(std::has_unique_object_representations_v<Element>,
                "padding would vary between runs");
  Table.resize(alignTo(Table.size(), table::SectionAlignment));
  const table::Slice Place = {static_cast<uint32_t>(Table.size()),
                              static_cast<uint32_t>(Section.size())};
  Table.append(
      StringRef(reinterpret_cast<const char *>(Section.data()), Section.size() * sizeof(Element)));
  return Place;
}

std::string TableSections::join() const {
  table::Header Header;
  Header.TargetName = TargetName;
  std::string Table(sizeof(Header), '\0');
  size_t Room = sizeof(Header);
#define TESSEL_SECTION(Name, Element)                                                              \
  Room += table::SectionAlignment + (Name).size() * sizeof(Element);
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
  Table.reserve(Room);
#define TESSEL_SECTION(Name, Element) Header.Name = appendSection(Table, Name);
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
  Header.Size = Table.size();
  std::memcpy(Table.data(), &Header, sizeof(Header));
  Header.Checksum = xxh3_64bits(StringRef(Table).drop_front(offsetof(table::Header, TargetName)));
  std::memcpy(Table.data(), &Header, sizeof(Header));
  return Table;
}

} // namespace tessel
