// What a description says of an operand of a generic instruction, which may be variadic.
#pragma once

#include "tessel/Table/TargetDescription.h"

namespace tessel {

/// In table::Bank::OperandBanks, the bit of bank 0, which is none, says that lanes share the bank.
inline constexpr uint32_t SharedByLanes = 1;

/// Of operand Index in an instruction that has NumDefs results. The description lists the operands
/// Described, of which the first DescribedDefs are results; the parts of a merge repeat its last.
template <typename Description>
table::Operand getOperandDesc(Opcode Opc, llvm::ArrayRef<Description> Described,
                              unsigned DescribedDefs, unsigned NumDefs, unsigned Index) {
  const auto At = [&](size_t Place) -> table::Operand { return Described[Place]; };
  if (Index < NumDefs)
    return DescribedDefs ? At(std::min(Index, DescribedDefs - 1)) : table::Operand();
  if (const unsigned Place = Index - NumDefs + DescribedDefs; Place < Described.size())
    return At(Place);
  const bool Repeats = Opc >= TargetOpcode::G_MERGE_VALUES &&
                       Opc <= TargetOpcode::G_CONCAT_VECTORS && !Described.empty();
  return Repeats ? At(Described.size() - 1) : table::Operand();
}

inline table::Operand getOperandDesc(const TargetDescription &Target, Opcode Opc, unsigned NumDefs,
                                     unsigned Index) {
  const table::Instr &Desc = Target.Instrs[Opc];
  return getOperandDesc(Opc, Target.getOperands(Desc), Desc.NumDefs, NumDefs, Index);
}

} // namespace tessel
