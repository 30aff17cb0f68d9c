// The value types of a description, as sets for type inference.
#pragma once

#include "Records.h"

#include "tessel/Table/LLT.h"

#include <bitset>

namespace tessel::tblgen {

inline constexpr size_t MaxValueTypes = 512;
using TypeSet = std::bitset<MaxValueTypes>;

/// The hardware mode that a pattern is being read in. It notes whether anything depended on it.
struct ModeChoice {
  /// The object of a HwModeSelect for this mode, or null if it has none.
  const Record *select(const Record &ByMode);

  const Record *Mode = nullptr;
  bool Mattered = false;
};

struct ValueType {
  const Record *Def;
  LLT Shape;
  unsigned Size;
  unsigned Element; ///< The index of its element type; its own for a scalar.
  bool IsInteger;
  bool IsFloat;
};

class ValueTypes {
public:
  explicit ValueTypes(const IndexedRecords &Records);

  const ValueType &operator[](size_t Index) const { return Types[Index]; }

  /// What a ValueType stands for. `untyped`, and `OtherVT` too, allow anything.
  TypeSet get(const Record &Type, ModeChoice &Mode) const;
  /// Like get, for the Type of an operand or the RegTypes of a class.
  TypeSet getUnion(llvm::ArrayRef<const Record *> List, ModeChoice &Mode) const;

  template <typename Test> TypeSet filter(const TypeSet &Set, Test Keeps) const {
    TypeSet Kept;
    for (size_t Index = 0; Index != Types.size(); ++Index)
      if (Set[Index] && Keeps(Types[Index]))
        Kept.set(Index);
    return Kept;
  }
  llvm::SmallVector<const ValueType *, 4> members(const TypeSet &Set) const;
  /// Distinct, in the order of the types.
  llvm::SmallVector<LLT, 4> getShapes(const TypeSet &Set) const;
  /// Whether its size is that of the target's pointers, which a description does not state.
  static bool isPointer(const Record &Type);
  std::string describe(const TypeSet &Set) const;

  TypeSet All, Integers, Floats, Vectors, Scalables;
  /// Those that are neither numbers nor vectors, for which MIR has no type.
  TypeSet Opaque;
  /// The floats, and vectors of them, that share their size with an IEEE format.
  TypeSet Lookalikes;

private:
  std::vector<ValueType> Types;
  llvm::StringMap<unsigned> ByName;
};

} // namespace tessel::tblgen
