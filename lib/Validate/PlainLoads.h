// Pairs the loads that are neither volatile nor ordered.
#pragma once

#include "Counterparts.h"
#include "Trace.h"

#include <deque>

namespace tessel::semantics {

/// Null if the event's instruction has no memory operand.
const MachineMemOperand *getAccess(const MachineFunction &MF, const Event &Each);
bool isPlainLoad(const MachineFunction &MF, const Event &Each);
/// The first result, if that is a virtual register.
std::optional<VReg> getResult(const MachineInstr &MI);
bool isUnused(const MachineFunction &MF, const MachineInstr &MI);
/// The entry block's plain loads from the constant pool, by the index of their result.
llvm::DenseMap<uint32_t, const Event *> listPoolLoads(const Trace &Generic);

/// The loads of a generic block that selection may drop, or move among themselves.
class PlainLoads {
public:
  struct Entry {
    const Event *Load;
    /// How many ordered events come before it.
    size_t Epoch;
    bool IsTaken = false;
  };

  void add(const MachineFunction &MF, const Event &Load, size_t Epoch);
  /// The likeliest counterpart of a selected load, or null if none is left.
  const Entry *take(const MachineFunction &MF, const Event &Load, const Counterparts &Originals);

private:
  std::deque<Entry> All;
  llvm::DenseMap<uint32_t, Entry *> ByResult;
  /// By the text of the memory operand and whether the load is unused. All are also under no text.
  std::map<std::pair<llvm::StringRef, bool>, std::deque<Entry *>> Queues;
};

} // namespace tessel::semantics
