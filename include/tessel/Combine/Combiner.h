// The pass that rewrites generic code by a target's combine rules, ahead of selection.
#pragma once

#include "tessel/Combine/CombineListener.h"
#include "tessel/Select/Target.h"

namespace tessel {

struct CombineStats {
  /// By the index of a rule: how often it was applied.
  std::vector<uint64_t> ByRule;
  uint64_t Declined = 0;  ///< Matches whose output would not have been legal.
  uint64_t Erased = 0;    ///< Dead instructions, apart from the roots of rules.
  uint64_t Revisited = 0; ///< Instructions that were tried again since their surroundings changed.

  CombineStats &operator+=(const CombineStats &Other);
};

/// Combines one function at a time, and reuses its storage. Each thread needs its own.
class Combiner {
public:
  /// KB may be the selector's, which can then keep what has been worked out.
  Combiner(const Target &TheTarget, GISelKnownBits &KB);
  ~Combiner();

  /// Switches a rule or a group by the name of its record, or all with `*`. All start on.
  llvm::Error setEnabled(llvm::StringRef Name, bool IsEnabled);
  /// Makes `run` stop after one visit of each instruction, and leave KB stale. That finds nearly
  /// all in code that has been optimized before.
  void sweepOnce();
  /// Null for none.
  void setListener(CombineListener *Listener);

  /// Applies rules until none applies, and leaves KB right for MF. MF must pass
  /// verifyGenericInstrs, and still does. Fails if rules undo each other without end.
  llvm::Error run(MachineFunction &MF);

  const CombineStats &getStats() const;

private:
  class Driver;
  std::unique_ptr<Driver> Impl;
};

} // namespace tessel
