#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace llvm;

namespace tessel {

static constexpr std::array<StringLiteral, 16> FloatPredicates = {
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};
static constexpr std::array<StringLiteral, 10> IntPredicates = {"eq",  "ne",  "ugt", "uge", "ult",
                                                                "ule", "sgt", "sge", "slt", "sle"};
static constexpr auto FirstIntPredicate = static_cast<unsigned>(CmpPredicate::ICMP_EQ);

StringRef getPredicateName(CmpPredicate Pred) {
  const auto Number = static_cast<unsigned>(Pred);
  return isIntPredicate(Pred) ? IntPredicates[Number - FirstIntPredicate] : FloatPredicates[Number];
}

std::optional<CmpPredicate> findPredicate(StringRef Name, bool IsInt) {
  const auto Names = IsInt ? ArrayRef(IntPredicates) : ArrayRef(FloatPredicates);
  const auto *Found = find(Names, Name);
  if (Found == Names.end())
    return std::nullopt;
  return static_cast<CmpPredicate>(Found - Names.begin() + (IsInt ? FirstIntPredicate : 0));
}

} // namespace tessel
