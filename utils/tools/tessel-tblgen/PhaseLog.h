// The processor time and peak memory of a run, phase by phase.
#pragma once

#include "llvm/Support/FormatVariadic.h"

#include <sys/resource.h>

namespace tessel {

class PhaseLog {
public:
  /// Ends the phase that has run since the last call.
  void finish(llvm::StringRef Name) {
    rusage Usage = {};
    getrusage(RUSAGE_SELF, &Usage);
    const double Seconds = toSeconds(Usage.ru_utime) + toSeconds(Usage.ru_stime);
    Rows += llvm::formatv("{0,9:f3} s {1,6} MiB  {2}\n", Seconds - Elapsed, Usage.ru_maxrss / 1024,
                          Name);
    Elapsed = Seconds;
  }

  void print(llvm::raw_ostream &OS) const { OS << "  processor       peak\n" << Rows; }

private:
  static double toSeconds(const timeval &Time) {
    return static_cast<double>(Time.tv_sec) + static_cast<double>(Time.tv_usec) / 1e6;
  }

  std::string Rows;
  double Elapsed = 0;
};

} // namespace tessel
