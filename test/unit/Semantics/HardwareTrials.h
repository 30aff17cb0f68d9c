// What the tests that hold instructions' meanings against QEMU share.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstring>
#include <random>
#include <vector>

namespace tessel::test {

/// Seeded by --gtest_shuffle, and otherwise always the same.
std::mt19937_64 makeTrialRandom();

/// An edge value or a random one, which may be a float of the width.
uint64_t pickOperand(std::mt19937_64 &Random, unsigned Width);

/// Passes each record to the function of the MIR whose number it starts with.
std::string runRecords(llvm::StringRef Machine, llvm::StringRef Functions, size_t NumFunctions,
                       llvm::StringRef Records);

template <typename Trial>
std::vector<Trial> runUnderQEMU(llvm::StringRef Machine, llvm::StringRef Functions,
                                size_t NumFunctions, const std::vector<Trial> &Trials) {
  const std::string Output =
      runRecords(Machine, Functions, NumFunctions,
                 {reinterpret_cast<const char *>(Trials.data()), Trials.size() * sizeof(Trial)});
  std::vector<Trial> Outcomes(Output.size() / sizeof(Trial));
  if (!Outcomes.empty())
    std::memcpy(Outcomes.data(), Output.data(), Outcomes.size() * sizeof(Trial));
  return Outcomes;
}

} // namespace tessel::test
