// The selections that AMDGPU's rules leave to C++.
#pragma once

#include "tessel/MatchTable/Hook.h"

namespace tessel {

// The operands of each are the results of SplitIndex or WholeIndex, in Rules/Indexing.td.
bool selectExtractElement(HookCall &Call);
bool selectInsertElement(HookCall &Call);

bool selectImage(HookCall &Call);

} // namespace tessel
