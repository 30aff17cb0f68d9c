// Lets a load or a store also give the address next to its own, where the processor can.
//
//   %next = G_PTR_ADD %p, 8;  %x = G_LOAD %next   becomes   %x, %next = G_INDEXED_LOAD %p, 8, 1
//   %x = G_LOAD %p;  %next = G_PTR_ADD %p, 8      becomes   %x, %next = G_INDEXED_LOAD %p, 8, 0
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::host {

/// Whether the two accesses surely touch different bytes.
using AreApart = llvm::function_ref<bool(const MachineMemOperand &, const MachineMemOperand &)>;

/// MF must have its banks. The constants that an access can add are signed, of OffsetBits bits.
void indexAccesses(MachineFunction &MF, unsigned OffsetBits, AreApart Apart);

} // namespace tessel::host
