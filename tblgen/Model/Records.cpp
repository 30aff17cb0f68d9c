#include "Records.h"

using namespace llvm;

namespace tessel::tblgen {

void IndexedRecords::index() {
  SmallVector<const Record *, 0> Defs(
      map_range(getDefs(), [](const auto &Each) { return Each.second.get(); }));
  std::ranges::sort(Defs, {}, &Record::getID);
  for (const Record *Def : Defs)
    for (const Record *Class : Def->getSuperClasses())
      if (std::vector<const Record *> &Members = ByClass[Class];
          Members.empty() || Members.back() != Def)
        Members.push_back(Def);
}

std::vector<const Record *> getDefs(const IndexedRecords &Records, StringRef Class) {
  return Records.ByClass.lookup(Records.getClass(Class));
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
