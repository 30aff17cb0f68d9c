#include "Diagnostics.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace tessel::tblgen {

SourceLine getSourceLine(const Record &Def) {
  const SMLoc Location = Def.getLoc().front();
  const unsigned Buffer = SrcMgr.FindBufferContainingLoc(Location);
  return {SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier(),
          SrcMgr.FindLineNumber(Location, Buffer)};
}

bool isOfLLVMBackEnd(const Record &Def) {
  SmallString<256> Path;
  if (Def.getLoc().empty() || sys::fs::real_path(getSourceLine(Def).File, Path))
    return false;
  const size_t Root = Path.str().rfind("/lib/Target/");
  return Root != StringRef::npos &&
         sys::fs::exists(Path.str().take_front(Root) + "/include/llvm/Target/Target.td");
}

bool isCommonRule(const Record &Def) {
  return getSourceLine(Def).File.contains("/tessel/TableGen/");
}

std::string describeDef(const Record &Def) {
  if (!Def.isAnonymous() || Def.getDirectSuperClasses().empty() || Def.getLoc().empty())
    return Def.getName().str();
  const SourceLine Place = getSourceLine(Def);
  return (Def.getDirectSuperClasses().front().first->getName() + "<...> at " +
          sys::path::filename(Place.File) + ":" + Twine(Place.Line))
      .str();
}

} // namespace tessel::tblgen
