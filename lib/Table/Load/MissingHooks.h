// Takes out of a table's bytecode the rules that need C++ which is not there.
#pragma once

#include "Table/TableSections.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Error.h"

namespace tessel {

/// IsMissing has a bit for each hook. The rules keep their numbers, and each gets a first test that
/// never holds and that names a hook. Gives, by hook, how many rules were lost to it first.
/// Fails if a refusal needs one, since code that it would have stopped could then get through.
llvm::Expected<std::vector<unsigned>> disableRules(TableSections &Table,
                                                   const llvm::BitVector &IsMissing);

} // namespace tessel
