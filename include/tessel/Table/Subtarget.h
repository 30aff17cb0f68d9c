// A target description resolved for one processor and one set of features.
#pragma once

#include "tessel/Table/TargetDescription.h"

#include <string>
#include <vector>

namespace tessel {

/// Made by createSubtarget (tessel/Table/CreateSubtarget.h) and constant after that.
struct Subtarget {
  const TargetDescription *Target = nullptr;
  std::string Processor;
  llvm::ArrayRef<uint16_t> PointerSizes;
  std::vector<uint8_t> Features;
  /// By predicate. Those that depend on the function are false here.
  std::vector<uint8_t> Predicates;
  unsigned Mode = 0;
  /// By class: the class itself, or the one that it stands for in this mode.
  std::vector<RegClassId> ResolvedClasses;
  /// By class: whether instructions can read only so many of its registers.
  std::vector<uint8_t> HasReadLimit;
  /// A cache of findDefaultClass, by getKind.
  std::vector<RegClassId> DefaultClasses;

  /// A shape and a bank as one number, which is how a register holds them.
  static constexpr unsigned getKind(ShapeId Shape, BankId Bank) { return Shape | Bank << 8; }

  unsigned getPointerSize(unsigned AddressSpace) const {
    return PointerSizes[AddressSpace < PointerSizes.size() ? AddressSpace : 0];
  }

  /// The class for a value that nothing else constrains, or zero.
  RegClassId findDefaultClass(BankId Bank, unsigned SizeInBits) const {
    for (const table::DefaultClass &Entry : Target->DefaultClasses)
      if (Entry.Bank == Bank && Entry.MaxBits >= SizeInBits)
        return ResolvedClasses[Entry.Class];
    return 0;
  }
};

} // namespace tessel
