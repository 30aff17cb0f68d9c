// The sections of a table that say what its instructions mean. See docs/semantics.md.
#pragma once

#include "tessel/Table/TableSlice.h"

namespace tessel::table {

enum class MeaningKind : uint32_t {
  Instr,      ///< Index is the opcode.
  Intrinsic,  ///< Known by its name alone.
  Functions,  ///< The text defines any number of them.
  Feature,    ///< Gives a name to the feature at Index.
  Setting,    ///< Gives a name to the setting at Index.
  Register,   ///< The value that the register at Index always has.
  BankRead,   ///< Takes a value out of a register of the bank at Index.
  BankHold,   ///< Puts one in.
  TargetFlag, ///< What a symbol with the named flags stands for.
};

/// One definition, kept as text that is parsed on demand. It overrides any earlier one of the same
/// thing. Its reader checks the text and the index.
struct Meaning {
  String Name;
  String Text;
  String OperandNames; ///< With a comma after each.
  String File;
  uint32_t Line;
  MeaningKind Kind;
  uint32_t Index;
};

/// Registers that overlap do so in one long row of bits.
struct RegisterPlace {
  uint32_t FirstBit;
  uint16_t Size;
  uint16_t SizedLike; ///< If not zero, a class whose size in the current mode counts instead.
};

#define TESSEL_SEMANTICS_SECTIONS(X)                                                               \
  X(Meanings, table::Meaning)                                                                      \
  X(RegisterPlaces, table::RegisterPlace) /* By register. */                                       \
  X(ClassSizes, uint16_t)                 /* class x mode, in bits */

} // namespace tessel::table
