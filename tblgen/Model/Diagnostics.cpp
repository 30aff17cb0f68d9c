#include "Diagnostics.h"

#include "llvm/TableGen/Error.h"

using namespace llvm;

namespace tessel::tblgen {

SourceLine getSourceLine(const Record &Def) {
  const SMLoc Location = Def.getLoc().front();
  const unsigned Buffer = SrcMgr.FindBufferContainingLoc(Location);
  return {SrcMgr.getMemoryBuffer(Buffer)->getBufferIdentifier(),
          SrcMgr.FindLineNumber(Location, Buffer)};
}

void Reporter::print(const Record *Def, SourceMgr::DiagKind Kind, const Twine &Message) {
  HasErrors |= Kind == SourceMgr::DK_Error;
  const SMLoc Start =
      SMLoc::getFromPointer(SrcMgr.getMemoryBuffer(SrcMgr.getMainFileID())->getBufferStart());
  const ArrayRef<SMLoc> Locations = Def ? Def->getLoc() : Start;
  // Not PrintMessage, which would put the chain of includes ahead of each message.
  SrcMgr.GetMessage(Locations.front(), Kind, Message).print(nullptr, OS);
  for (const SMLoc Outer : Locations.drop_front())
    SrcMgr.GetMessage(Outer, SourceMgr::DK_Note, "instantiated from here").print(nullptr, OS);
}

void Reporter::report(const Record *Def, const Fault &Found, bool IsPartial) {
  const Record *Where = Found.Where ? Found.Where : Def;
  if (!Reported.emplace(Where, Found.what()).second)
    return;
  if (Found.Severity >= Fault::Impossible)
    warn(Where,
         Twine(IsPartial ? "an alternative of " : "") + "this rule is unusable: " + Found.what());
  else
    print(Where, SourceMgr::DK_Error, Found.what());
  if (Def && Def != Where)
    note(Def, "used by this rule");
}

void Reporter::warn(const Record *Def, const Twine &Message) {
  print(Def, WarningsAreErrors ? SourceMgr::DK_Error : SourceMgr::DK_Warning, Message);
}

void Reporter::note(const Record *Def, const Twine &Message) {
  print(Def, SourceMgr::DK_Note, Message);
}

} // namespace tessel::tblgen
