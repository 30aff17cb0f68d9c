// Ties a stored table to this build by names, since numbers change from one LLVM to the next.
// The table must be sound, and stays so.
#pragma once

#include "Table/TableSections.h"

#include "llvm/Support/Error.h"

namespace tessel {

/// Numbers the opcodes that all targets share as Standard does. One that it lacks, or has with
/// other operands, becomes an instruction of the table's own.
llvm::Error bindOpcodes(TableSections &Table, const TargetDescription &Standard);

/// Makes all that names an opcode use its new number. Instrs is left to the caller.
llvm::Error renumberOpcodes(TableSections &Table, llvm::ArrayRef<Opcode> NewNumbers);

/// Copies each look-up that the table lacks, but for rows that name something that it lacks too.
void borrowLookups(TableSections &Table, const TargetDescription &Lender);

} // namespace tessel
