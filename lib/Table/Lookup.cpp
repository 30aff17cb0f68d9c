#include "tessel/Table/Lookup.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tessel {

Lookup::Lookup(const TargetDescription &Target, StringRef Name) : Cells(Target.LookupCells) {
  const auto IsOwn = [&](const table::LookupRow &Row) { return Target.str(Row.Table) == Name; };
  Rows = Target.LookupRows.drop_until(IsOwn).take_while(IsOwn);
}

std::optional<int> Lookup::find(ArrayRef<int64_t> Keys) const {
  for (size_t Row = 0; Row != size(); ++Row)
    if (std::ranges::equal((*this)[Row].take_front(Keys.size()), Keys, {},
                           &table::LookupCell::Value))
      return (*this)[Row].back().Value;
  return std::nullopt;
}

StringRef findText(const TargetDescription &Target, StringRef Table) {
  const Lookup Found(Target, Table);
  return Found.size() != 0 && Found[0].back().Kind == table::LookupCell::Text
             ? Target.str(Target.Messages[Found[0].back().Value])
             : "";
}

} // namespace tessel
