#include "Parse.h"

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

namespace {

/// The headers of another LLVM than the installed one. A release that Tessel cannot read fails
/// somewhere in them or in Tessel's own, where the parser's message alone would mislead.
struct OtherRelease {
  static void print(const SMDiagnostic &Message, void *Context) {
    auto &Self = *static_cast<OtherRelease *>(Context);
    const StringRef File = Message.getFilename();
    if (Self.IsUnreadable)
      return;
    if (Message.getKind() == SourceMgr::DK_Error && !Self.HasFailed &&
        (File.starts_with(Self.OwnIncludes) || File.starts_with(Self.Headers + "/llvm/") ||
         File.starts_with(TESSEL_LLVM_INCLUDE_DIR)))
      if (!Self.HasReadHeaders())
        return Self.refuse(File + ":" + Twine(Message.getLineNo()) + ": " + Message.getMessage());
    Self.HasFailed |= Message.getKind() == SourceMgr::DK_Error;
    Message.print(nullptr, errs());
  }
  void refuse(const Twine &Sign) {
    IsUnreadable = true;
    errs() << Headers << "/llvm/Target/Target.td:1:1: error: Tessel reads the headers of LLVM 19 "
           << "to 22, and these are of another release (" << Sign << ")\n";
  }

  std::string Headers;
  std::string OwnIncludes;
  std::function<bool()> HasReadHeaders;
  bool HasFailed = false;
  bool IsUnreadable = false;
};

} // namespace

std::unique_ptr<IndexedRecords> parseDescription(std::unique_ptr<MemoryBuffer> Text,
                                                 ArrayRef<std::string> IncludeDirs) {
  const std::optional<std::string> OwnIncludes = findOwnIncludes();
  if (!OwnIncludes)
    return nullptr;
  std::vector<std::string> Dirs = {*OwnIncludes,
                                   sys::path::parent_path(Text->getBufferIdentifier()).str()};
  append_range(Dirs, IncludeDirs);
  const auto *Given = find_if(IncludeDirs, [](const std::string &Dir) {
    return sys::fs::exists(Dir + "/llvm/Target/Target.td") && !sys::fs::exists(Dir + "/Tessel.td");
  });
  const std::string Headers =
      Given == IncludeDirs.end() ? TESSEL_LLVM_INCLUDE_DIR : StringRef(*Given).rtrim('/').str();
  // Tessel's files include those of LLVM that they stand for by shorter paths.
  Dirs.insert(Dirs.end(), {Headers, Headers + "/llvm", TESSEL_LLVM_INCLUDE_DIR "/llvm/Target"});
  SourceMgr Sources;
  Sources.setIncludeDirs(Dirs);
  Sources.setVirtualFileSystem(makeIntrusiveRefCnt<IncludeReader>());
  Sources.AddNewSourceBuffer(dropByteOrderMark(std::move(Text)), SMLoc());
  auto Records = std::make_unique<IndexedRecords>();
  OtherRelease Other = {Headers, *OwnIncludes,
                        [&] { return Records->getClass("DemandsOnly") != nullptr; }};
  if (Given != IncludeDirs.end())
    Sources.setDiagHandler(OtherRelease::print, &Other);
  const unsigned ErrorsBefore = ErrorsPrinted;
  const bool HasFailed = TableGenParseFile(Sources, *Records) || ErrorsPrinted != ErrorsBefore;
  SrcMgr = std::move(Sources);
  SrcMgr.setDiagHandler(nullptr);
  if (HasFailed)
    return nullptr;
  if (Records->getClass("Target") && !Records->getClass("SubRegRangeByHwMode")) {
    Other.refuse("they lack SubRegRangeByHwMode");
    return nullptr;
  }
  Records->index();
  return Records;
}

std::vector<std::string> getSourceFiles() {
  std::vector<std::string> Files;
  for (unsigned Buffer = 1; Buffer <= SrcMgr.getNumBuffers(); ++Buffer)
    Files.push_back(SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier().str());
  return std::move(Files) | ranges::actions::sort | ranges::actions::unique;
}

} // namespace tessel::tblgen
