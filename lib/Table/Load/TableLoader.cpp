#include "TableLoader.h"

#include "Binding.h"
#include "Migration.h"
#include "Table/Encode/Encode.h"
#include "TableVerifier.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

static Error damaged(const Twine &Reason) {
  return createStringError("the table is damaged: " + Reason);
}

static Error truncated(size_t Size, const Twine &Expected) {
  return createStringError("the table is truncated: it has " + Twine(Size) + " bytes of " +
                           Expected);
}

/// All versions start alike, up to the first section's place.
static constexpr size_t EnvelopeSize = offsetof(table::Header, Strings);

/// What tells a table from another file, and from one that was harmed by accident.
static Expected<table::Header> readEnvelope(StringRef Table) {
  if (!Table.starts_with({table::Magic.data(), table::Magic.size()}))
    return createStringError("this is not a table; tessel-tblgen makes one from a description");
  table::Header Header;
  std::memcpy(static_cast<void *>(&Header), Table.data(), std::min(Table.size(), EnvelopeSize));
  if (Table.size() >= offsetof(table::Header, Size) &&
      (Header.Version == 0 || Header.Version > table::FormatVersion))
    return createStringError("the table has format version " + Twine(Header.Version) +
                             ", but this release reads versions 1 to " +
                             Twine(table::FormatVersion) + "; compile it again");
  if (Table.size() < EnvelopeSize)
    return truncated(Table.size(), "at least " + Twine(EnvelopeSize));
  if (Table.size() < Header.Size)
    return truncated(Table.size(), Twine(Header.Size));
  if (Table.size() > Header.Size)
    return damaged(Twine(Table.size() - Header.Size) + " bytes follow its end");
  if (xxh3_64bits(Table.drop_front(offsetof(table::Header, TargetName))) != Header.Checksum)
    return damaged("its checksum is wrong");
  return Header;
}

namespace {

/// Copies one section after another out of a file, and keeps the first fault.
struct SectionReader {
  template <typename Element> void take(StringRef Name, std::vector<Element> &Section) {
    table::Slice Place;
    if (!Fault.empty())
      return;
    if (Places.size() >= sizeof(Place))
      std::memcpy(static_cast<void *>(&Place), Places.data(), sizeof(Place));
    Places = Places.substr(sizeof(Place));
    const uint64_t Size = uint64_t{Place.Size} * sizeof(Element);
    if (Place.Begin < EnvelopeSize || (End && Place.Begin != alignTo(End, table::SectionAlignment)))
      Fault = ("the section " + Name + " is out of place").str();
    else if (End = Place.Begin + Size; End > Table.size())
      Fault = ("the section " + Name + " runs past its end").str();
    else if (Section.resize(Place.Size); Size != 0)
      std::memcpy(static_cast<void *>(Section.data()), &Table.data()[Place.Begin], Size);
  }

  StringRef Table;
  StringRef Places = Table.drop_front(EnvelopeSize);
  uint64_t End = 0;
  std::string Fault = {};
};

} // namespace

Expected<TableSections> readTable(StringRef Stored) {
  Expected<table::Header> Header = readEnvelope(Stored);
  if (!Header)
    return Header.takeError();
  TableSections Table;
  Table.TargetName = Header->TargetName;
  SectionReader Reader = {Stored};
  std::vector<version1::Predicate> OldPredicates;
  const auto Take = [&](StringRef Name, auto &Section) {
    // Version 1 had a second section of roots. Both are made anew.
    if (Header->Version == 1 && Name == "Roots")
      Reader.take(Name, Section);
    if (Header->Version == 1 && Name == "Predicates")
      Reader.take(Name, OldPredicates);
    else if (Header->Version != 1 || version1::hasSection(Name))
      Reader.take(Name, Section);
  };
#define TESSEL_SECTION(Name, Element) Take(#Name, Table.Name);
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
  if (!Reader.Fault.empty())
    return damaged(Reader.Fault);
  if (Header->Version == 1)
    version1::migrateRecords(Table, OldPredicates);
  return Table;
}

Expected<std::string> prepareTable(StringRef Stored, const TargetDescription &Standard,
                                   ArrayRef<StringRef> BuiltIn) {
  Expected<TableSections> Table = readTable(Stored);
  if (!Table)
    return Table.takeError();
  for (const auto Verify : {verifyDescription, verifyRuleForms})
    if (Error Fault = Verify(Table->describe()))
      return damaged(toString(std::move(Fault)));
  version1::migrateLoweringFacts(*Table);
  if (Error Fault = bindOpcodes(*Table, Standard))
    return Fault;
  for (const StringRef Each : BuiltIn)
    if (const TargetDescription Lender(Each); Lender.getName() == Table->describe().getName())
      borrowLookups(*Table, Lender);
  if (Error Fault = encodeRules(*Table))
    return Fault;
  return Table->join();
}

} // namespace tessel
