// Compiles the semantics of a description's instructions into its table.
#pragma once

#include "Diagnostics.h"
#include "TableSections.h"
#include "TargetModel.h"

namespace tessel::tblgen {

inline void writeSemantics(TargetModel &, TableSections &, Reporter &) {}

} // namespace tessel::tblgen
