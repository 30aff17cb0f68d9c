// Reads the blocks of a function's `body`.
#pragma once

#include "FunctionNames.h"

#include "tessel/MIR/MIRFile.h"

namespace tessel {

void readBody(const MIRFile &File, const FunctionDocument::Entry &Body, MachineFunction &MF,
              FunctionNames &Names);

} // namespace tessel
