// The rows of -time-passes.
#pragma once

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace tessel {

/// Wall time alone: llvm::Timer's system calls would outweigh a small function.
class PassTimer {
  using Clock = std::chrono::steady_clock;

public:
  template <typename Action> auto time(llvm::StringRef Row, Action Run) {
    const llvm::scope_exit Stop([&, Start = Clock::now()] { Rows[Row] += Clock::now() - Start; });
    return Run();
  }

  void add(const PassTimer &Other) {
    for (const auto &[Name, Spent] : Other.Rows)
      Rows[Name] += Spent;
  }

  void print(llvm::raw_ostream &OS) const {
    std::chrono::duration<double> Total{};
    for (const auto &[Name, Spent] : Rows)
      Total += Spent;
    for (const auto &[Name, Spent] : Rows)
      OS << llvm::format("%.6f (%5.1f%%)  ", Spent.count(), 100 * Spent / Total) << Name << '\n';
  }

private:
  llvm::MapVector<llvm::StringRef, std::chrono::duration<double>> Rows;
};

} // namespace tessel
