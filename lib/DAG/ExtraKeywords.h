// The places in InstrExtras::Values that a graph knows by name.
#pragma once

#include "tessel/MIR/MachineInstr.h"

namespace tessel {

inline constexpr size_t HeapAllocExtra = 2;
inline constexpr size_t DebugLocExtra = 8;

static_assert(std::string_view(InstrExtras::Keywords[HeapAllocExtra]) == "heap-alloc-marker");
static_assert(std::string_view(InstrExtras::Keywords[DebugLocExtra]) == "debug-location");

} // namespace tessel
