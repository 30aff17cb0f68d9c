// Runs one step for some of a wave's lanes.
#pragma once

#include "Code.h"

#include "llvm/ADT/Sequence.h"

namespace tessel::run {

class Wave::Stepper {
public:
  /// Lanes are those whose own registers it writes.
  Stepper(Wave &Own, const Step &Next, uint64_t Lanes);

  /// Scalar registers are written only if the wave itself takes the step.
  llvm::Error run(bool WritesScalars = true);

  /// Of the first active lane.
  uint64_t getValue(Slot From) const { return In.Scratch[From.First][First]; }
  llvm::Expected<bool> isBranchTaken() const;
  llvm::Error checkUntainted(Slot Value) const;

private:
  llvm::Error runLanes(bool WritesScalars);
  llvm::Error perform(const Operation &Op);
  void read(const Operation &Op);
  void write(const Step::Write &Written);
  void setResultsOfEvent();
  llvm::Error access(Slot Address, Slot Value, bool Stores);
  llvm::Error checkConditions() const;
  llvm::Error applyUnknown(const Operation &Op);
  void fill(Slot Result, uint64_t Value, uint64_t Taint = 0);
  auto activeLanes() const {
    return llvm::make_filter_range(llvm::seq(Begin, End),
                                   [this](unsigned Lane) { return Lanes >> Lane & 1; });
  }

  Wave &Own;
  Frame &Top;
  Code &In;
  const Step &Next;
  const uint64_t Lanes;
  const unsigned First;
  /// The lanes that are being worked out.
  unsigned Begin = 0, End = 0;
};

} // namespace tessel::run
