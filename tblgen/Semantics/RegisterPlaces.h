// Works out how wide registers are, and which of them overlap.
#pragma once

#include "TableSections.h"
#include "TargetModel.h"

namespace tessel::tblgen {

/// Fills the sections ClassSizes and RegisterPlaces.
void writeRegisterPlaces(const TargetModel &Target, TableSections &Table);

} // namespace tessel::tblgen
