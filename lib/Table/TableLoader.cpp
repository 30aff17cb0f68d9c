#include "tessel/Table/TableLoader.h"

#include "TableVerifier.h"

#include "llvm/Support/Alignment.h"

using namespace llvm;

namespace tessel {

static Error damaged(const Twine &Reason) {
  return createStringError("the table is damaged: " + Reason);
}

static Error truncated(size_t Size, const Twine &Expected) {
  return createStringError("the table is truncated: it has " + Twine(Size) + " bytes of " +
                           Expected);
}

/// What tells a table from another file, and from one that was harmed by accident.
static Error verifyEnvelope(StringRef Table) {
  if (!Table.starts_with({table::Magic.data(), table::Magic.size()}))
    return createStringError("this is not a table; tessel-tblgen makes one from a description");
  // Another version's header may have another size, but starts alike.
  table::Header Header;
  std::memcpy(static_cast<void *>(&Header), Table.data(), std::min(Table.size(), sizeof(Header)));
  if (Table.size() >= offsetof(table::Header, Size) && Header.Version != table::FormatVersion)
    return createStringError("the table has format version " + Twine(Header.Version) +
                             ", but this release reads version " + Twine(table::FormatVersion) +
                             "; compile it again");
  if (Table.size() < sizeof(Header))
    return truncated(Table.size(), "at least " + Twine(sizeof(Header)));
  if (Table.size() < Header.Size)
    return truncated(Table.size(), Twine(Header.Size));
  if (Table.size() > Header.Size)
    return damaged(Twine(Table.size() - Header.Size) + " bytes follow its end");
  if (xxh3_64bits(Table.drop_front(offsetof(table::Header, TargetName))) != Header.Checksum)
    return damaged("its checksum is wrong");
  return Error::success();
}

static Error verifyLayout(StringRef Table) {
  const auto &Header = *reinterpret_cast<const table::Header *>(Table.data());
  struct Section {
    StringLiteral Name;
    table::Slice Place;
    uint64_t ElementSize;
  };
#define TESSEL_SECTION(Name, Element) Section{#Name, Header.Name, sizeof(Element)},
  const std::array Sections = {TESSEL_TABLE_SECTIONS(TESSEL_SECTION)};
#undef TESSEL_SECTION
  uint64_t End = sizeof(Header);
  for (const auto &[Name, Place, ElementSize] : Sections) {
    if (Place.Begin != alignTo(End, table::SectionAlignment))
      return damaged("the section " + Name + " is out of place");
    End = Place.Begin + Place.Size * ElementSize;
    if (End > Table.size())
      return damaged("the section " + Name + " runs past its end");
  }
  if (!isWithin(Header.TargetName, Header.Strings.Size))
    return damaged("the target's name is invalid");
  return Error::success();
}

Error verifyTable(StringRef Table) {
  if (Error Fault = verifyEnvelope(Table))
    return Fault;
  if (Error Fault = verifyLayout(Table))
    return Fault;
  const TargetDescription Target(Table);
  for (const auto Verify : {verifyDescription, verifyRuleForms, verifyBytecode})
    if (Error Fault = Verify(Target))
      return damaged(toString(std::move(Fault)));
  return Error::success();
}

Expected<std::unique_ptr<MemoryBuffer>> loadTable(StringRef Path) {
  // A copy, since a mapped file could change after it was verified.
  ErrorOr<std::unique_ptr<MemoryBuffer>> Table =
      Path == "-" ? MemoryBuffer::getSTDIN()
                  : MemoryBuffer::getFile(Path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                                          /*IsVolatile=*/true, Align(table::SectionAlignment));
  if (!Table)
    return createStringError("cannot read '" + Path + "': " + Table.getError().message());
  if (Error Fault = verifyTable((*Table)->getBuffer()))
    return createFileError(Path, std::move(Fault));
  return std::move(*Table);
}

} // namespace tessel
