// The layout of a compiled table: a header, then arrays of the plain records below.
// Records refer to each other by index, so a table is used where it lies. See docs/bytecode.md.
#pragma once

#include "tessel/Table/Ids.h"
#include "tessel/Table/LLT.h"
#include "tessel/Table/RuleFormat.h"
#include "tessel/Table/SemanticsFormat.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

#include <array>
#include <bit>

namespace tessel::table {

static_assert(std::endian::native == std::endian::little, "tables are little-endian");

inline constexpr std::array<char, 8> Magic = {'T', 'E', 'S', 'S', 'E', 'L', '\r', '\n'};
inline constexpr uint32_t FormatVersion = 2;

struct Triple {
  String Arch;
  String OS; ///< Empty for any.
  String DefaultProcessor;
  Slice Features;     ///< In IdLists.
  Slice PointerSizes; ///< In IdLists, by address space. The first also covers those not listed.
};

struct Feature {
  String Name;
  Slice Implies; ///< In IdLists.
};

/// A feature of LLVM's target on which no rule depends. A table that lists any of them refuses to
/// switch on a feature that it does not know.
struct IgnoredFeature {
  String Name;
  uint32_t MayBeOff;
};

struct Processor {
  String Name;
  Slice Features; ///< In IdLists.
};

/// A condition on the processor or on the function, evaluated ahead of matching.
struct Predicate {
  String Name;
  uint32_t IsPerFunction;
};

/// Functions for which the predicate holds are refused with this message.
struct Refusal {
  String Message;
  uint32_t Predicate;
};

/// A hardware mode is the first whose predicates all hold, or else mode 0.
struct Mode {
  String Name;
  Slice Predicates; ///< In IdLists.
};

struct SubRegIndex {
  String Name;
  int32_t Offset;
  int32_t Size;
};

struct RegClass {
  String Name;
  /// In IdLists, by mode. If not empty, this entry only stands for one of those classes.
  Slice ByMode;
  uint32_t Banks; ///< A bit for each bank that can hold the class's registers.
  uint32_t SizeInBits;
  /// This class if it is allocatable, or else its largest allocatable subclass.
  uint32_t Allocatable;
};

struct Bank {
  String Name;
  uint32_t OnlySize;       ///< If not zero, the bank holds values of this many bits and no others.
  uint32_t CannotCopyFrom; ///< A bit for each bank from which a plain copy would change the value.
  /// If not zero, a bit for each bank that a generic instruction with a result in this one reads.
  uint32_t OperandBanks;
};

/// The class for a value of up to MaxBits that nothing else constrains. Sorted by size.
struct DefaultClass {
  uint32_t MaxBits;
  RegClassId Class;
  uint16_t Bank;
};

enum InstrFlag : uint16_t {
  IsGeneric = 1 << 0,
  IsVariadic = 1 << 1,
  HasVariadicDefs = 1 << 2,
  MayLoad = 1 << 3,
  MayStore = 1 << 4,
  HasSideEffects = 1 << 5,
  MayRaiseFPException = 1 << 6,
  IsConvergent = 1 << 7,
  IsTerminator = 1 << 8,
  IsBarrier = 1 << 9,
  IsCall = 1 << 10,
  IsReturn = 1 << 11,
  IsDebug = 1 << 12,
};

struct Instr {
  String Name;
  uint32_t FirstOperand;  ///< In Operands.
  uint32_t FirstImplicit; ///< In IdLists: the defined registers, then the used ones.
  uint16_t Flags;
  uint16_t NumOperands;
  uint8_t NumDefs;
  uint8_t NumImplicitDefs;
  uint16_t NumImplicitUses;

  bool is(unsigned AnyOfFlags) const { return (Flags & AnyOfFlags) != 0; }
};

enum class OperandRole : uint8_t { Unknown, Register, Immediate, RegisterOrImmediate };

struct Operand {
  static constexpr uint8_t None = 0xff;

  RegClassId Class = 0;
  OperandRole Role = OperandRole::Unknown;
  uint8_t TypeIndex = None; ///< Generic operands with one index have one type.
  uint8_t TiedTo = None;
  uint8_t IsEarlyClobber = 0;
};

enum class SettingKind : uint32_t { Integer, Equals, Register };

/// A fact about a function that rules may read, such as `machineFunctionInfo.isEntryFunction`.
struct Setting {
  String Name;
  String Key;
  String Text; ///< What a setting of kind Equals is compared with.
  SettingKind Kind;
  int32_t Default;
};

/// How many different registers of a bank one instruction can read.
struct ReadLimit {
  uint32_t Bank;
  uint32_t Count;
  uint32_t RaisedWhen; ///< A predicate on features.
  uint32_t RaisedCount;
  Slice Exempt; ///< In IdLists: physical registers that do not count.
};

enum class NameKind : uint8_t { Instr = 1, Register, Class, Bank, SubRegIndex, Intrinsic };

struct LookupCell {
  static constexpr uint32_t Integer = 0;
  static constexpr uint32_t Text = 256; ///< An index into Messages.
  static constexpr uint32_t Predicate = 257;

  uint32_t Kind; ///< One of those, or a NameKind.
  int32_t Value;
};

/// A row of a look-up table. Those of one table lie together.
struct LookupRow {
  String Table;
  Slice Cells; ///< In LookupCells.
};

/// What the bytecode is made for. Naive code tries the rules one by one.
enum class Style : uint32_t { Fast, Naive, Small };

struct Options {
  Style Bytecode;
  uint32_t NumLocals;
  /// How many of the instructions every target had when the table was compiled.
  uint32_t NumStandardOpcodes;
};

// X(name, element type). Matrices are stored by rows.
#define TESSEL_TABLE_SECTIONS(X)                                                                   \
  X(Strings, char)                                                                                 \
  X(IdLists, uint16_t)                                                                             \
  X(NameIndex, uint32_t) /* An open hash table of NameKind << 24 | index; see hashName. */         \
  X(Options, table::Options)                                                                       \
  X(Triples, table::Triple)                                                                        \
  X(Features, table::Feature)                                                                      \
  X(Processors, table::Processor)                                                                  \
  X(Predicates, table::Predicate)                                                                  \
  X(Refusals, table::Refusal)                                                                      \
  X(Modes, table::Mode)                                                                            \
  X(Settings, table::Setting)                                                                      \
  X(Shapes, LLT)                                                                                   \
  X(Registers, table::String)                                                                      \
  X(SubRegIndices, table::SubRegIndex)                                                             \
  X(Classes, table::RegClass)                                                                      \
  X(ClassMembers, uint8_t)         /* class x register, a bit each */                              \
  X(SubClassBits, uint8_t)         /* class x class: the second lies within the first */           \
  X(CommonSubClasses, RegClassId)  /* class x class */                                             \
  X(ClassesWithSubReg, RegClassId) /* class x subregister index */                                 \
  X(Banks, table::Bank)                                                                            \
  X(DefaultClasses, table::DefaultClass)                                                           \
  X(Instrs, table::Instr)                                                                          \
  X(Operands, table::Operand)                                                                      \
  X(Intrinsics, table::String)                                                                     \
  X(TargetFlags, table::String)                                                                    \
  X(Hooks, table::String)                                                                          \
  X(Messages, table::String)                                                                       \
  TESSEL_RULE_SECTIONS(X)                                                                          \
  TESSEL_SEMANTICS_SECTIONS(X)                                                                     \
  X(IgnoredFeatures, table::IgnoredFeature)                                                        \
  X(ReadLimits, table::ReadLimit)                                                                  \
  X(InstrReadLimits, uint8_t) /* By opcode, if there are any: one more than the index, or 0. */    \
  X(LookupRows, table::LookupRow)                                                                  \
  X(LookupCells, table::LookupCell)                                                                \
  X(HookLocations, table::FormLocation) /* By hook, if there are any. */                           \
  /* A file leaves the rest empty. They are made from the rules on loading. */                     \
  X(Roots, uint32_t) /* stage x mode x opcode: a far jump to where matching starts, or 0 */        \
  X(Bytecode, uint8_t)

struct Header {
  std::array<char, 8> FileMagic = Magic;
  uint32_t Version = FormatVersion;
  uint32_t Size = 0;
  uint64_t Checksum = 0; ///< XXH3 of all that follows this field.
  String TargetName;
  // Each section's offset in bytes and its size in elements.
#define TESSEL_SECTION(Name, Element) Slice Name;
  TESSEL_TABLE_SECTIONS(TESSEL_SECTION)
#undef TESSEL_SECTION
};

inline constexpr size_t SectionAlignment = 8;

inline constexpr unsigned NameKindShift = 24;

inline uint64_t hashName(NameKind Kind, llvm::StringRef Name) {
  return llvm::xxh3_64bits(Name) + static_cast<uint64_t>(Kind);
}

} // namespace tessel::table
