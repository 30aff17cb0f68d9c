#include "ToolSupport.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

#include <cstdio>
#include <fcntl.h>

using namespace llvm;

namespace tessel {

int reportToolError(const Twine &Message) {
  WithColor::error(errs(), getToolName()) << Message << '\n';
  return 1;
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
