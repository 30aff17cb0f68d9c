// The sections of a table that say what its instructions mean.
#pragma once

#include "tessel/MIR/TableSlice.h"

#define TESSEL_SEMANTICS_SECTIONS(X)
