// Holds a table that was written by hand against what LLVM knows.
#pragma once

#include "BackEnd.h"

#include "tessel/Table/Subtarget.h"

namespace tessel {

/// A sentence for each difference.
struct Differences {
  /// In an instruction or a class. An operand may have a narrower class than LLVM's.
  std::vector<std::string> Faults;
  /// In whether a processor has a feature that a rule reads, which may be caution.
  std::vector<std::string> Doubts;
};

Differences compareWithLLVM(const Subtarget &STI, const BackEnd &Theirs);

} // namespace tessel
