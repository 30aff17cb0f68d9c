// Writes a description's look-up tables.
#pragma once

#include "Model/TargetModel.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// It may number more intrinsics.
void writeLookups(TargetModel &Target, TableSections &Table);

} // namespace tessel::tblgen
