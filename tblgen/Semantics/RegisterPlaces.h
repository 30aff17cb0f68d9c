// Works out how wide registers are, and which of them overlap.
#pragma once

#include "Model/TargetModel.h"
#include "Table/TableSections.h"

namespace tessel::tblgen {

/// Fills the sections ClassSizes and RegisterPlaces.
void writeRegisterPlaces(const TargetModel &Target, TableSections &Table);

} // namespace tessel::tblgen
