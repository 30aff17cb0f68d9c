#include "Records.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"

#include <range/v3/action/sort.hpp>
#include <range/v3/action/unique.hpp>

using namespace llvm;

namespace tessel::tblgen {

static std::unique_ptr<MemoryBuffer> dropByteOrderMark(std::unique_ptr<MemoryBuffer> Text) {
  if (StringRef Content = Text->getBuffer(); Content.consume_front("\xEF\xBB\xBF"))
    return MemoryBuffer::getMemBufferCopy(Content, Text->getBufferIdentifier());
  return Text;
}

namespace {

class IncludedFile : public vfs::File {
public:
  explicit IncludedFile(std::unique_ptr<vfs::File> Real) : Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  std::error_code close() override { return Real->close(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t Size, bool EndsInNull,
                                                   bool IsVolatile) override {
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
        Real->getBuffer(Name, Size, EndsInNull, IsVolatile);
    return Text ? dropByteOrderMark(std::move(*Text)) : std::move(Text);
  }

private:
  std::unique_ptr<vfs::File> Real;
};

/// Reads includes like the main file, and ends a cycle of them, which TableGen would follow
/// forever.
class IncludeReader : public vfs::ProxyFileSystem {
public:
  IncludeReader() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    constexpr unsigned MaxInclusions = 1000;
    ErrorOr<std::unique_ptr<vfs::File>> Real = ProxyFileSystem::openFileForRead(Path);
    if (!Real)
      return Real;
    if (++Inclusions[Path.str()] <= MaxInclusions)
      return std::make_unique<IncludedFile>(std::move(*Real));
    PrintError("'" + Path + "' includes itself, or is included more than " + Twine(MaxInclusions) +
               " times");
    return std::make_error_code(std::errc::too_many_links);
  }

private:
  StringMap<unsigned> Inclusions;
};

} // namespace

/// The build folder has the layout of an installation, so both can be moved.
static std::optional<std::string> findOwnIncludes() {
  SmallString<128> Beside(sys::path::parent_path(sys::fs::getMainExecutable("", nullptr)));
  sys::path::append(Beside, "../include/tessel/TableGen");
  if (SmallString<128> Real; !sys::fs::real_path(Beside, Real))
    return std::string(Real);
  PrintError("Tessel's include files are not at '" + Beside + "'");
  return std::nullopt;
}

std::unique_ptr<RecordKeeper> parseDescription(std::unique_ptr<MemoryBuffer> Text,
                                               ArrayRef<std::string> IncludeDirs) {
  const std::optional<std::string> OwnIncludes = findOwnIncludes();
  if (!OwnIncludes)
    return nullptr;
  std::vector<std::string> Dirs = {*OwnIncludes,
                                   sys::path::parent_path(Text->getBufferIdentifier()).str()};
  append_range(Dirs, IncludeDirs);
  // The second is for Tessel's Target.td, which includes LLVM's by a shorter path.
  Dirs.insert(Dirs.end(), {TESSEL_LLVM_INCLUDE_DIR, TESSEL_LLVM_INCLUDE_DIR "/llvm"});
  SourceMgr Sources;
  Sources.setIncludeDirs(Dirs);
  Sources.setVirtualFileSystem(makeIntrusiveRefCnt<IncludeReader>());
  Sources.AddNewSourceBuffer(dropByteOrderMark(std::move(Text)), SMLoc());
  auto Records = std::make_unique<RecordKeeper>();
  const unsigned ErrorsBefore = ErrorsPrinted;
  if (TableGenParseFile(Sources, *Records) || ErrorsPrinted != ErrorsBefore)
    return nullptr;
  SrcMgr = std::move(Sources);
  return Records;
}

std::vector<std::string> getSourceFiles() {
  std::vector<std::string> Files;
  for (unsigned Buffer = 1; Buffer <= SrcMgr.getNumBuffers(); ++Buffer)
    Files.push_back(SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier().str());
  return std::move(Files) | ranges::actions::sort | ranges::actions::unique;
}

std::vector<const Record *> getDefs(const RecordKeeper &Records, StringRef Class) {
  return Records.getAllDerivedDefinitionsIfDefined(Class).vec() |
         ranges::actions::sort(std::less(), &Record::getID);
}

std::optional<bool> getBit(const Record &Def, StringRef Name) {
  const auto *Bit = getField<BitInit>(Def, Name);
  return Bit ? std::optional(Bit->getValue()) : std::nullopt;
}

StringRef getText(const Record &Def, StringRef Name) {
  const auto *Text = getField<StringInit>(Def, Name);
  return Text ? Text->getValue().trim() : "";
}

const Record *asDef(const Init *Value) {
  const auto *Def = dyn_cast_or_null<DefInit>(Value);
  return Def ? Def->getDef() : nullptr;
}

const Record *getDef(const Record &Def, StringRef Name) {
  return asDef(getField<DefInit>(Def, Name));
}

[[noreturn]] static void failUnset(const Record &Def, const Twine &What) {
  fail(What + (Def.isAnonymous() ? "" : " of " + Def.getName().str()) + " is not set", &Def);
}

/// Empty if the field is absent or unset.
template <typename InitKind, typename Reader>
static auto readList(const Record &Def, StringRef Name, Reader Read) {
  std::vector<std::invoke_result_t<Reader, const InitKind *>> Values;
  if (const auto *List = getField<ListInit>(Def, Name)) {
    for (const Init *Element : *List) {
      if (!isa<InitKind>(Element))
        failUnset(Def, "an element of " + Name);
      Values.push_back(std::invoke(Read, cast<InitKind>(Element)));
    }
  }
  return Values;
}

std::vector<const Record *> getDefList(const Record &Def, StringRef Name) {
  return readList<DefInit>(Def, Name, &DefInit::getDef);
}

std::vector<int64_t> getIntList(const Record &Def, StringRef Name) {
  return readList<IntInit>(Def, Name, &IntInit::getValue);
}

std::vector<StringRef> getTextList(const Record &Def, StringRef Name) {
  return readList<StringInit>(Def, Name, &StringInit::getValue);
}

int64_t getInt(const Record &Def, StringRef Name) {
  const auto *Integer = getField<IntInit>(Def, Name);
  if (!Integer)
    failUnset(Def, Name);
  return Integer->getValue();
}

const Record &requireDef(const Record &Def, StringRef Name) {
  const Record *Found = getDef(Def, Name);
  if (!Found)
    failUnset(Def, Name);
  return *Found;
}

bool hasDefNamed(const Record &Def, StringRef ListName, StringRef DefName) {
  return any_of(getDefList(Def, ListName),
                [&](const Record *Element) { return Element->getName() == DefName; });
}

} // namespace tessel::tblgen
