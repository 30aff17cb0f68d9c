// Chooses the transfer function of an integer operation, for machine instructions and graph nodes.
#pragma once

#include "tessel/Analysis/Transfer.h"
#include "tessel/Table/Ids.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace tessel {

struct Operation {
  /// The facts of its result, or none if Opc is no integer operation on its inputs' values alone.
  std::optional<ValueFacts> compute();

  Opcode Opc;
  /// Of the result, or of an element of it.
  unsigned Width;
  /// By its place among the inputs, which are read in order.
  llvm::function_ref<ValueFacts(unsigned)> Read;
  /// The input that is a count of bits or an alignment, where there is one.
  int64_t Immediate = 0;
  transfer::Promises Flags = {};
  bool IsNonNegative = false;
  unsigned ResultIndex = 0;
  /// Set by compute: the result may be poison though no input is.
  bool MakesPoison = false;
};

} // namespace tessel
