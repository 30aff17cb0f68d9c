// Compiles the semantics of a description's instructions into its table.
#pragma once

#include "Model/Diagnostics.h"
#include "Model/TargetModel.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// Checks the syntax and the names of each definition, and stores its text.
void writeSemantics(TargetModel &Target, TableSections &Table, Reporter &Report);

} // namespace tessel::tblgen
