// Keywords and phrases that the reader, the verifier and the printer share.
#pragma once

#include "TextWriter.h"

#include "tessel/MIR/MachineInstr.h"
#include "tessel/MIR/MachineMemOperand.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/Twine.h"

#include <array>

namespace tessel {

struct Spelling {
  llvm::StringLiteral Text;
  uint32_t Flag;
};

// Each list is in the order printed.

inline constexpr auto InstrFlagSpellings = std::to_array<Spelling>({
#define TESSEL_FLAG(Name, Text) {Text, MachineInstr::Name},
    TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
});

/// Those that follow `implicit`, `implicit-def` or `def`.
inline constexpr auto RegFlagSpellings = std::to_array<Spelling>({
    {"internal", RegState::Internal},
    {"dead", RegState::Dead},
    {"killed", RegState::Kill},
    {"undef", RegState::Undef},
    {"early-clobber", RegState::EarlyClobber},
    {"renamable", RegState::Renamable},
});

inline constexpr auto MemFlagSpellings = std::to_array<Spelling>({
    {"volatile", MachineMemOperand::Volatile},
    {"non-temporal", MachineMemOperand::NonTemporal},
    {"dereferenceable", MachineMemOperand::Dereferenceable},
    {"invariant", MachineMemOperand::Invariant},
    {"load", MachineMemOperand::Load},
    {"store", MachineMemOperand::Store},
});

/// Zero if Word is none of them.
inline uint32_t findFlag(llvm::ArrayRef<Spelling> Spellings, llvm::StringRef Word) {
  for (const Spelling &Each : Spellings)
    if (Each.Text == Word)
      return Each.Flag;
  return 0;
}

/// Prints a type between parentheses.
inline void printType(TextWriter &Out, LLT Type) {
  Out << '(';
  if (Type.isVector())
    Out << (Type.isScalable() ? "<vscale x " : "<") << Type.getNumElements() << " x ";
  Out << (Type.hasPointers() ? 'p' : 's')
      << (Type.hasPointers() ? Type.getAddressSpace() : Type.getScalarSizeInBits());
  if (Type.isVector())
    Out << '>';
  Out << ')';
}

/// As in `expected 2 operands, not 1`.
inline std::string describeCount(llvm::StringRef Noun, size_t Expected, size_t Found) {
  return ("expected " + llvm::Twine(Expected) + " " + Noun + (Expected == 1 ? "" : "s") + ", not " +
          llvm::Twine(Found))
      .str();
}

/// Null unless Type is a floating-point type of at most 64 bits.
inline const llvm::fltSemantics *findFloatType(llvm::StringRef Type) {
  return llvm::StringSwitch<const llvm::fltSemantics *>(Type)
      .Case("half", &llvm::APFloat::IEEEhalf())
      .Case("bfloat", &llvm::APFloat::BFloat())
      .Case("float", &llvm::APFloat::IEEEsingle())
      .Case("double", &llvm::APFloat::IEEEdouble())
      .Default(nullptr);
}

} // namespace tessel
