#include "Fuzzer.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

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
