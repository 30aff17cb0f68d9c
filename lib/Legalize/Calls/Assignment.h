// Where a calling convention puts each value.
#pragma once

#include "Legalize/Capabilities.h"

namespace tessel::legalize {

/// An argument or a result, or a member of one that is an aggregate.
struct CallValue {
  VReg Reg = {};
  bool IsFloat = false;
  /// How the side that gives it fills the rest of a register.
  Opcode Extension = TargetOpcode::G_ANYEXT;
  bool IsVariadic = false;
  /// Of a member of a result, for one that is returned in memory.
  uint64_t Offset = 0;
};

/// A register, or else a place among the arguments on the stack.
struct Location {
  PhysReg Reg = 0;
  int64_t Offset = 0;
  unsigned Bits = 0;
};

struct Placement {
  enum Way : uint8_t {
    Whole,   ///< In a location of its own size.
    Boxed,   ///< A float in a wider float register, whose other bits are ones.
    Words,   ///< In one or two words.
    Address, ///< In memory, whose address is passed.
  };

  Way How;
  std::array<Location, 2> At = {};
  unsigned NumLocations = 1;

  llvm::ArrayRef<Location> locations() const { return llvm::ArrayRef(At).take_front(NumLocations); }
};

/// Places one value after another.
class Assignment {
public:
  Assignment(const Convention &Rules, unsigned WordBits) : Rules(Rules), WordBits(WordBits) {}

  Placement place(const CallValue &Value, unsigned Bits);

  llvm::ArrayRef<PhysReg> getFreeIntegers() const {
    return llvm::ArrayRef(Rules.Integers).drop_front(NumIntegers);
  }
  uint64_t getStackSize() const { return StackSize; }

private:
  Location takeStack(unsigned Bits, unsigned Alignment);
  Location takeWord(unsigned Alignment);

  const Convention &Rules;
  unsigned WordBits;
  unsigned NumIntegers = 0;
  unsigned NumFloats = 0;
  uint64_t StackSize = 0;
};

} // namespace tessel::legalize
