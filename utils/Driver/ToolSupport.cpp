#include "ToolSupport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>

using namespace llvm;

namespace tessel {

static StringRef ToolName;

cl::OptionCategory &getToolCategory() {
  static cl::OptionCategory Category("Tessel options");
  return Category;
}

void parseCommandLine(int Argc, char **Argv, StringRef Overview) {
  ToolName = sys::path::filename(Argv[0]);
  // A closed pipe then fails a write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  cl::HideUnrelatedOptions(getToolCategory());
  cl::SetVersionPrinter([](raw_ostream &OS) { OS << ToolName << " " TESSEL_VERSION "\n"; });
  cl::ParseCommandLineOptions(Argc, Argv, Overview);
}

int reportToolError(const Twine &Message) {
  WithColor::error(errs(), ToolName) << Message << '\n';
  return 1;
}

void requireOneOf(const cl::opt<std::string> &Option, ArrayRef<StringRef> Words) {
  if (Option.getNumOccurrences() && !is_contained(Words, StringRef(Option)))
    std::exit(reportToolError("-" + Option.ArgStr + " takes " + join(Words, ", ") + ", not '" +
                              Option + "'"));
}

Error finishOutput(raw_fd_ostream &OS, StringRef Path) {
  OS.flush();
  const std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

static Error replace(const std::string &Path, sys::fs::TempFile &New) {
#ifdef RENAME_EXCHANGE
  // Renaming over a file makes ext4 start writing the new one to disk, which takes longer than
  // printing it did. Swapping the two and removing the old one is as atomic.
  if (renameat2(AT_FDCWD, New.TmpName.c_str(), AT_FDCWD, Path.c_str(), RENAME_EXCHANGE) == 0)
    return New.discard();
#endif
  return New.keep(Path);
}

Error writeWholeOutput(StringRef Path, function_ref<Error(raw_ostream &)> Write) {
  constexpr size_t BufferSize = size_t{128} << 10;
  // A pipe or a device cannot be replaced, so nothing goes to it until all is there.
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))) {
    std::string Text;
    raw_string_ostream Gathered(Text);
    Gathered.SetBufferSize(BufferSize);
    Error Fault = Write(Gathered);
    Gathered.flush();
    if (Fault)
      return Fault;
    std::error_code Failure;
    raw_fd_ostream OS(Path, Failure);
    if (Failure)
      return createFileError(Path, Failure);
    OS << Text;
    return finishOutput(OS, Path == "-" ? "standard output" : Path);
  }
  // Through a link, it is the file behind it that is replaced.
  SmallString<128> Destination;
  if (sys::fs::real_path(Path, Destination))
    Destination = Path;
  Expected<sys::fs::TempFile> Temporary = sys::fs::TempFile::create(Destination + ".%%%%%%.tmp");
  if (!Temporary)
    return createFileError(Path, Temporary.takeError());
  raw_fd_ostream OS(Temporary->FD, /*shouldClose=*/false);
  OS.SetBufferSize(BufferSize);
  Error Fault = Write(OS);
  Fault = joinErrors(std::move(Fault), finishOutput(OS, Path));
  if (Fault)
    return joinErrors(std::move(Fault), Temporary->discard());
  return replace(std::string(Destination), *Temporary);
}

} // namespace tessel
