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
  /// For the first member of an array that is an argument: how many it has, and its alignment.
  uint16_t NumMembers = 0;
  uint8_t Alignment = 1;
  /// It points to where the callee is to put its result.
  bool IsResultAddress = false;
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
  Assignment(const Convention &Rules, unsigned WordBits, bool IsOfResults = false)
      : Rules(Rules), WordBits(WordBits), IsOfResults(IsOfResults) {}

  Placement place(const CallValue &Value, unsigned Bits);

  llvm::ArrayRef<PhysReg> getFreeIntegers() const {
    return llvm::ArrayRef(Rules.Integers).drop_front(NumIntegers);
  }
  /// The widest that there are.
  llvm::ArrayRef<PhysReg> getFreeFloats() const {
    return Rules.Floats.empty()
               ? llvm::ArrayRef<PhysReg>()
               : llvm::ArrayRef(Rules.Floats.back().Registers).drop_front(NumFloats);
  }
  uint64_t getStackSize() const {
    return Rules.ResultAddress ? llvm::alignTo(StackSize, WordBits / 8) : StackSize;
  }

private:
  Location takeStack(unsigned Bits, unsigned Alignment);
  Location takeWord(unsigned Alignment);
  Placement placeWhole(const CallValue &Value, unsigned Bits);

  const Convention &Rules;
  unsigned WordBits;
  bool IsOfResults;
  /// So many members of an array are still to follow each other on the stack.
  unsigned NumPacked = 0;
  unsigned NumIntegers = 0;
  unsigned NumFloats = 0;
  uint64_t StackSize = 0;
};

} // namespace tessel::legalize
