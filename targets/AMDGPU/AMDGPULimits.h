// Numbers of the description that depend on the processor.
#pragma once

#include "tessel/MIR/MachineFunction.h"
#include "tessel/Table/Lookup.h"

namespace tessel {

/// The last cell of the first row whose predicate holds.
inline std::optional<unsigned> findLimit(const MachineFunction &MF, llvm::StringRef Table) {
  for (const auto Row : Lookup(MF.getTarget(), Table).rows())
    if (Row.front().Kind == table::LookupCell::Predicate &&
        MF.getSubtarget().Predicates[Row.front().Value])
      return Row.back().Value;
  return std::nullopt;
}

} // namespace tessel
