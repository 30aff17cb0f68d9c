#include "Records.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Parser.h"

#include <range/v3/action/sort.hpp>
#include <range/v3/action/unique.hpp>

using namespace llvm;

namespace tessel::tblgen {

std::unique_ptr<RecordKeeper> parseDescription(std::unique_ptr<MemoryBuffer> Text,
                                               ArrayRef<std::string> IncludeDirs) {
  std::vector<std::string> Dirs = {TESSEL_TABLEGEN_DIR,
                                   sys::path::parent_path(Text->getBufferIdentifier()).str()};
  append_range(Dirs, IncludeDirs);
  // The second is for Tessel's Target.td, which includes LLVM's by a shorter path.
  Dirs.insert(Dirs.end(), {TESSEL_LLVM_INCLUDE_DIR, TESSEL_LLVM_INCLUDE_DIR "/llvm"});
  if (StringRef Content = Text->getBuffer(); Content.consume_front("\xEF\xBB\xBF"))
    Text = MemoryBuffer::getMemBufferCopy(Content, Text->getBufferIdentifier());
  SourceMgr Sources;
  Sources.setIncludeDirs(Dirs);
  Sources.setVirtualFileSystem(vfs::getRealFileSystem());
  Sources.AddNewSourceBuffer(std::move(Text), SMLoc());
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

std::vector<const Record *> getDefList(const Record &Def, StringRef Name) {
  std::vector<const Record *> Defs;
  if (const auto *List = getField<ListInit>(Def, Name)) {
    for (const Init *Element : *List) {
      if (!asDef(Element))
        fail("an element of " + Name + " is not set", &Def);
      Defs.push_back(asDef(Element));
    }
  }
  return Defs;
}

bool hasDefNamed(const Record &Def, StringRef ListName, StringRef DefName) {
  return any_of(getDefList(Def, ListName),
                [&](const Record *Element) { return Element->getName() == DefName; });
}

} // namespace tessel::tblgen
