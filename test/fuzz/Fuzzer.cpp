#include "Fuzzer.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

// LLVM's libraries are not instrumented, and so do not unpoison what they take from an arena that
// instrumented code has poisoned.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

namespace tessel::fuzz {

void reportFinding(const Twine &Message, StringRef Text) {
  errs() << "finding: " << Message << '\n' << Text;
  std::abort();
}

std::string readFile(const Twine &Path) {
  const auto Contents = MemoryBuffer::getFile(Path);
  if (!Contents)
    report_fatal_error("cannot read '" + Path + "': " + Contents.getError().message());
  return (*Contents)->getBuffer().str();
}

MIRFile makeMIRFile(StringRef Text) { return MIRFile(MemoryBuffer::getMemBufferCopy(Text)); }

} // namespace tessel::fuzz
