// Works out how wide registers are, and which of them overlap.
#pragma once

#include "Table/TableSections.h"
#include "Model/TargetModel.h"

namespace tessel::tblgen {

/// Fills the sections ClassSizes and RegisterPlaces.
void writeRegisterPlaces(const TargetModel &Target, TableSections &Table);

} // namespace tessel::tblgen
