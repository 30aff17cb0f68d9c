#include "Outputs.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace tessel {

namespace fs = std::filesystem;

static constexpr size_t BufferSize = size_t{128} << 10;

/// The descriptor that Path stands for, as /dev/stdout and /dev/fd/3 do.
static std::optional<int> findDescriptor(StringRef Path) {
  if (Path == "-")
    return STDOUT_FILENO;
  for (const StringRef Folder : {"/dev/fd/", "/proc/self/fd/"})
    if (uint16_t Number = 0;
        Path.starts_with(Folder) && !Path.drop_front(Folder.size()).getAsInteger(10, Number))
      return Number;
  sys::fs::file_status Named, Open;
  for (const int Stream : {STDOUT_FILENO, STDERR_FILENO})
    if (!sys::fs::status(Path, Named) && !sys::fs::status(Stream, Open) &&
        sys::fs::equivalent(Named, Open))
      return Stream;
  return std::nullopt;
}

static bool isDevice(StringRef Path) {
  return sys::fs::exists(Path) && !sys::fs::is_regular_file(Path);
}

/// Through a link, it is the file behind it that is written, even if there is none yet.
static fs::path resolve(StringRef Path) {
  constexpr unsigned MaxLinks = 40;
  std::error_code Ignored;
  fs::path File = fs::absolute(Path.str(), Ignored);
  for (unsigned Count = 0; Count != MaxLinks && fs::is_symlink(File, Ignored); ++Count)
    File = File.parent_path() / fs::read_symlink(File, Ignored);
  return File;
}

static bool areSameFile(StringRef A, StringRef B) {
  if (A.empty() || B.empty() || A == "-" || B == "-" || isDevice(A))
    return false;
  const fs::path First = resolve(A), Second = resolve(B);
  return sys::fs::equivalent(A, B) ||
         (First.filename() == Second.filename() &&
          sys::fs::equivalent(First.parent_path().native(), Second.parent_path().native()));
}

Error checkOutputsApart(ArrayRef<NamedFile> Outputs, ArrayRef<NamedFile> Inputs) {
  for (const auto &[Index, Output] : enumerate(Outputs)) {
    // Outputs may share a stream, where each follows the last.
    const ArrayRef<NamedFile> Earlier = Outputs.take_front(findDescriptor(Output.Path) ? 0 : Index);
    for (const NamedFile &Other : concat<const NamedFile>(Inputs, Earlier))
      if (areSameFile(Output.Path, Other.Path))
        return createStringError(Output.Role + " would overwrite " + Other.Role + ", '" +
                                 Other.Path + "'");
  }
  return Error::success();
}

Error finishOutput(raw_fd_ostream &OS, StringRef Path) {
  OS.flush();
  const std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Path, Failure) : Error::success();
}

/// A stream cannot be replaced, so nothing goes to it until all is there.
static Error writeStream(StringRef Path, std::optional<int> Descriptor,
                         function_ref<Error(raw_ostream &)> Write) {
  std::string Text;
  raw_string_ostream Gathered(Text);
  Gathered.SetBufferSize(BufferSize);
  Error Fault = Write(Gathered);
  Gathered.flush();
  if (Fault)
    return Fault;
  int Stream = Descriptor.value_or(-1);
  if (!Descriptor)
    if (const std::error_code Failure = sys::fs::openFileForWrite(Path, Stream))
      return createFileError(Path, Failure);
  raw_fd_ostream OS(Stream, /*shouldClose=*/!Descriptor);
  OS << Text;
  return finishOutput(OS, Path == "-" ? "standard output" : Path);
}

static bool replace(const fs::path &Old, const fs::path &New) {
#ifdef RENAME_EXCHANGE
  // Renaming over a file makes ext4 start writing the new one to disk, which takes longer than
  // printing it did. Swapping the two is as atomic.
  if (renameat2(AT_FDCWD, New.c_str(), AT_FDCWD, Old.c_str(), RENAME_EXCHANGE) == 0)
    return true;
#endif
  return std::rename(New.c_str(), Old.c_str()) == 0;
}

Error writeWholeOutput(StringRef Path, function_ref<Error(raw_ostream &)> Write) {
  if (const std::optional<int> Descriptor = findDescriptor(Path); Descriptor || isDevice(Path))
    return writeStream(Path, Descriptor, Write);
  const auto Failed = [&] { return createFileError(Path, errnoAsErrorCode()); };
  const fs::path File = resolve(Path);
  struct stat Old = {};
  const bool Exists = stat(File.c_str(), &Old) == 0;
  if (Exists ? access(File.c_str(), W_OK) != 0 : errno != ENOENT)
    return Failed();
  const fs::path Temporary =
      File.parent_path() / (".tessel-" + utohexstr(sys::Process::GetRandomNumber()) + ".tmp");
  const int Descriptor =
      open(Temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, Exists ? 0600 : 0666);
  if (Descriptor < 0)
    return Failed();
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  sys::RemoveFileOnSignal(Temporary.native());
  const scope_exit Remove([&] {
    unlink(Temporary.c_str());
    sys::DontRemoveFileOnSignal(Temporary.native());
  });
  if (Exists) {
    // What was granted to the old file's group is not meant for another.
    const bool KeepsGroup =
        fchown(Descriptor, Old.st_uid, Old.st_gid) == 0 || fchown(Descriptor, -1, Old.st_gid) == 0;
    if (fchmod(Descriptor, Old.st_mode & (KeepsGroup ? 0777 : 0707)) != 0)
      return Failed();
  }
  OS.SetBufferSize(BufferSize);
  Error Fault = Write(OS);
  Fault = joinErrors(std::move(Fault), finishOutput(OS, Path));
  return Fault || replace(File, Temporary) ? std::move(Fault) : Failed();
}

Error writeWholeOutput(StringRef Path, StringRef Text) {
  return writeWholeOutput(Path, [&](raw_ostream &OS) {
    OS << Text;
    return Error::success();
  });
}

} // namespace tessel
