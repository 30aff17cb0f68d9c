// Writes what LLVM knows of a target as a description, to which an author adds rules and meanings.
#pragma once

#include "BackEnd.h"

namespace tessel {

/// With all registers, classes, banks, features and processors, and these instructions. With
/// HoldsNarrow, a class of integers also holds all narrower ones.
void writeDescription(llvm::raw_ostream &OS, const BackEnd &Source,
                      llvm::ArrayRef<unsigned> Opcodes, bool HoldsNarrow);

} // namespace tessel
