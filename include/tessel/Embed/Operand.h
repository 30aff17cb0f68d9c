// What the instructions of a Function are built from. See Embed.h.
#pragma once

#include "tessel/MIR/MachineMemOperand.h"
#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/SmallVector.h"

namespace tessel::embed {

/// A register, a block, a constant or a symbol of one Function, which makes them.
class Operand {
public:
  /// One that no function accepts.
  Operand() = default;

  // For registers.
  Operand def() const { return with(RegState::Define); }
  Operand implicit() const { return with(RegState::Implicit); }
  Operand dead() const { return with(RegState::Define | RegState::Dead); }
  Operand undef() const { return with(RegState::Undef); }

  /// For globals, external symbols and pooled constants: so many bytes on.
  Operand withOffset(int64_t Bytes) const {
    Operand Moved = *this;
    Moved.Offset = Bytes;
    return Moved;
  }

  /// What OperandView::getNumber gives for the same thing.
  uint32_t getNumber() const { return Number; }

private:
  friend struct FunctionState;

  Operand with(uint16_t Added) const {
    Operand Flagged = *this;
    Flagged.RegFlags |= Added;
    return Flagged;
  }

  MachineOperand Plain = {};
  int64_t Offset = 0;
  uint64_t Owner = 0;
  uint32_t Number = 0;
  uint16_t RegFlags = 0;
};

/// The type of a virtual register, and its bank or class as MIR names it.
struct RegType {
  LLT Type; ///< May be left invalid with a class.
  /// Without one, the type may be any, and `select` legalizes and chooses banks.
  llvm::StringRef BankOrClass = {};
};

/// What a calling convention needs to know of a parameter or a result.
struct Passed {
  /// A narrow `Signed` or `Unsigned` integer is extended by the side that gives it.
  enum Kind : uint8_t { Plain, Signed, Unsigned, Float };

  LLT Type = {}; ///< Invalid for a result that there is not.
  Kind As = Plain;
};

/// The type of a function in C's calling convention.
struct Prototype {
  Passed Result = {};
  llvm::SmallVector<Passed, 4> Parameters = {};
  /// For a call of a variadic function: the parameters from this one on are not declared.
  std::optional<unsigned> FirstVariadic = {};
};

/// A TargetOpcode, or the name of any instruction that the target describes.
struct OpcodeRef {
  OpcodeRef(Opcode Number) : Number(Number) {}
  OpcodeRef(llvm::StringRef Name) : Name(Name) {}
  OpcodeRef(const std::string &Name) : Name(Name) {}
  OpcodeRef(const char *Name) : Name(Name) {}

  std::optional<Opcode> Number;
  llvm::StringRef Name;
};

/// One access to memory.
struct Access {
  LLT Type = {};          ///< For a generic load, store or atomic, by default that of the value.
  uint64_t Alignment = 1; ///< In bytes.
  /// MachineMemOperand flags. Without Load or Store, those come from the opcode.
  uint8_t Flags = 0;
  llvm::AtomicOrdering Ordering = llvm::AtomicOrdering::NotAtomic;
  llvm::StringRef SyncScope = {}; ///< Empty for the whole system.
  /// For a generic load, store or atomic, this is taken from the address.
  uint32_t AddressSpace = 0;
  llvm::ArrayRef<ValueRange> Ranges = {}; ///< Of the loaded value.
};

/// What decides how a global is addressed.
struct GlobalInfo {
  bool IsFunction = false;
  bool IsDSOLocal = false;
  bool IsExternWeak = false;
  bool IsThreadLocal = false;
  uint64_t Alignment = 1;
  uint32_t AddressSpace = 0;

  bool operator==(const GlobalInfo &) const = default;
};

} // namespace tessel::embed
