// Prints a table's bytecode for people.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include "llvm/Support/raw_ostream.h"

namespace tessel {

/// One line for each instruction, with the opcode that starts there and each rule's source line.
void disassemble(llvm::raw_ostream &OS, const TargetDescription &Target);

} // namespace tessel
