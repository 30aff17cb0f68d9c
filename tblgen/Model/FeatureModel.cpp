#include "FeatureModel.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel::tblgen {

FeatureModel::FeatureModel(const IndexedRecords &Records)
    : Defs(getDefs(Records, "SubtargetFeature")) {
  if (!isUInt<16>(Defs.size()))
    fail("a description may have at most 65,535 features", Defs.back());
  for (const auto &[Id, Def] : enumerate(Defs)) {
    Ids[Def] = Id;
    ByField[getText(*Def, "FieldName").lower()].push_back(Id);
    ByValue[getText(*Def, "Value")].push_back(Id);
  }
  for (const Record *Def : Defs)
    Implied.emplace_back(
        map_range(getDefList(*Def, "Implies"), [&](const Record *Each) { return idOf(*Each); }));
}

ArrayRef<unsigned> FeatureModel::findSetters(StringRef Getter) const {
  for (const StringRef Prefix : {"", "get", "has"})
    if (StringRef Field = Getter; Field.consume_front(Prefix))
      if (const auto Found = ByField.find(Field.lower()); Found != ByField.end())
        return Found->second;
  return {};
}

std::optional<unsigned> FeatureModel::findByValue(StringRef Getter) const {
  if (!Getter.consume_front("has") && !Getter.consume_front("is"))
    return std::nullopt;
  const auto Found = ByValue.find(Getter);
  if (Found == ByValue.end() || Found->second.size() != 1)
    return std::nullopt;
  return Found->second.front();
}

SmallVector<unsigned> FeatureModel::listImplied(unsigned Feature, size_t Most) const {
  SetVector<unsigned, SmallVector<unsigned>> Found;
  Found.insert(Feature);
  for (size_t Next = 0; Next != Found.size(); ++Next)
    for (const unsigned Each : ArrayRef(Implied[Found[Next]]).take_front(Most - Found.size()))
      Found.insert(Each);
  return Found.takeVector();
}

} // namespace tessel::tblgen
