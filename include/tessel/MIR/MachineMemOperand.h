// What is known about one memory access.
#pragma once

#include "tessel/Table/LLT.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/AtomicOrdering.h"

namespace tessel {

/// The values from Low up to but not including High, wrapping around.
struct ValueRange {
  int64_t Low;
  int64_t High;
};

struct MachineMemOperand {
  enum Flag : uint8_t {
    Load = 1 << 0,
    Store = 1 << 1,
    Volatile = 1 << 2,
    NonTemporal = 1 << 3,
    Dereferenceable = 1 << 4,
    Invariant = 1 << 5,
  };

  /// Memory that the code generator makes, and that nothing of the program's overlaps.
  enum class Area : uint8_t {
    Unknown,
    ConstantPool,
    JumpTable,
    GOT,
    OutgoingArguments,
    StackObject
  };

  /// The spelling that was read, with its parentheses. If empty, the fields are printed.
  llvm::StringRef Text;
  /// The `!range` of the loaded value.
  llvm::ArrayRef<ValueRange> Ranges;
  LLT MemoryType; ///< Invalid if the size is unknown.
  uint32_t AddressSpace = 0;
  uint8_t LogAlign = 0;
  uint8_t Flags = 0;
  llvm::AtomicOrdering Ordering = llvm::AtomicOrdering::NotAtomic;
  Area In = Area::Unknown;
  /// No store of the kernel's comes ahead of this load.
  bool IsUnclobbered = false;
  /// For Area::StackObject.
  uint32_t Object = 0;
  /// In bytes, into the area or into the access that this is a piece of.
  int64_t Offset = 0;

  bool is(unsigned AnyOfFlags) const { return (Flags & AnyOfFlags) != 0; }
  bool isAtomic() const { return Ordering != llvm::AtomicOrdering::NotAtomic; }
  /// Whether the access may be dropped, repeated or reordered with other loads.
  bool isUnordered() const { return !is(Volatile) && !llvm::isStrongerThanUnordered(Ordering); }
};

} // namespace tessel
