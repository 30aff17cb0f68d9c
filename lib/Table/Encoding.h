// The instructions of the bytecode, as they lie in a table. docs/bytecode.md is the reference.
// Only the encoder of the same build writes them, so they may change freely.
#pragma once

#include "tessel/Table/Bytecode.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Endian.h"

#include <array>

namespace tessel::bytecode {

using U16 = llvm::support::ulittle16_t;
using I16 = llvm::support::little16_t;
using I64 = llvm::support::little64_t;

struct U24 {
  U24(uint32_t Value = 0) : Low(Value), High(Value >> 16) {} // NOLINT(google-explicit-constructor)
  operator uint32_t() const { return Low | High << 16; }     // NOLINT(google-explicit-constructor)

  U16 Low;
  uint8_t High;
};

/// How far ahead of the instruction that holds it another one starts.
using NearJump = U16;
/// How far ahead of the end of the code an instruction starts. Zero is none.
using FarJump = U24;

/// An operand, by the slot that holds its list.
struct Ref {
  uint8_t Slot;
  uint8_t Index;
};

/// What Is and Find can ask: a Query, or one of these, whose numbers follow.
enum Probe : uint8_t {
  KindProbe = NumQueries, ///< A register's shape and bank, as a Pair.
  AccessProbe,            ///< The ordering and the size of a memory operand, likewise.
  DefProbe,               ///< The opcode of the definition, which then fills a slot.
  DefThroughCopiesProbe,
  NumProbes
};

/// Two queries that a probe asks at once. It gives the second's answer above the first's.
struct Pair {
  Probe Both;
  Query Low, High;
  unsigned LowBits;
};
inline constexpr Pair KindPair = {KindProbe, Query::Shape, Query::Bank, 8};
inline constexpr Pair AccessPair = {AccessProbe, Query::MemoryOrdering, Query::MemorySize, 3};

// clang-format off
#define TESSEL_CODES(X)                                                                            \
  /* Matching. */                                                                                  \
  X(Reject) X(Jump) X(CheckPredicate) X(CheckSigned) X(CheckUnsigned) X(Check) X(Switch)           \
  X(GetDef) X(GetDefThroughCopies) X(GetConstant) X(GetSource) X(GetConstantIn)                    \
  X(CallMatcher) X(CallMatcherHook) X(Defer) X(Accept) X(Offer) X(Commit) X(CommitShared) X(CommitSharedWide) X(Pass) X(Fail)                         \
  /* Actions. */                                                                                   \
  X(Fill) X(SetImm) TESSEL_PLAIN_ACTIONS(X) X(CallSelectHook)                                      \
  X(BuildShared) X(Build) X(BuildAny) X(Replace) X(Convert) X(Finish) X(Return)

/// Those that are laid out as an Action.
#define TESSEL_PLAIN_ACTIONS(X)                                                                    \
  X(SetSettingReg) X(SetTargetFlags) X(Render) X(NewReg) X(NewRegLike) X(Constrain)                \
  X(ConstrainToSubReg) X(Absorb) X(CallRenderHook) X(Refuse)
// clang-format on

inline constexpr unsigned MaxRunLength = 8;

enum class Code : uint8_t {
#define TESSEL_CODE(Name) Name,
  TESSEL_CODES(TESSEL_CODE)
#undef TESSEL_CODE
  /// These two are each as many codes as there are probes.
  Is,
  Find = Is + NumProbes,
  /// One for each Otherwise and each length.
  All = Find + NumProbes,
  End = All + 3 * MaxRunLength
};

constexpr Code operator+(Code Family, unsigned Asked) {
  return static_cast<Code>(static_cast<unsigned>(Family) + Asked);
}

/// What lies straight after Head.
template <typename T, typename Layout> const T *after(const Layout &Head) {
  return reinterpret_cast<const T *>(&Head + 1);
}

struct Instr {
  Code Kind;
};
struct Jump : Instr {
  FarJump To;
};

//===-- Tests, which go on if they hold ------------------------------------===//

/// The expression of a Check follows.
struct Test : Instr {
  NearJump Else;
};
struct CheckPredicate : Test {
  U16 Predicate;
};
struct OperandTest : Test {
  Ref Of;
};
struct CheckWidth : OperandTest {
  uint8_t Bits;
};
struct Get : OperandTest {
  uint8_t Slot;
};
struct GetConstantIn : Get {
  I16 Low;
  U16 Span;
};
struct Call : Get {
  uint8_t Owner; ///< The slot of the instruction that has the operand.
  U24 Callee;    ///< Where the matcher starts, or the hook's number.
};

/// Only the probes of definitions have a slot to fill.
template <bool Fills> using Asking = std::conditional_t<Fills, Get, OperandTest>;

template <bool Fills> struct Is : Asking<Fills> {
  I16 Value;
};

/// Its cases follow, as a hash table in which no two collide.
template <bool Fills> struct Find : Asking<Fills> {
  U16 Factor;
  uint8_t Size;
};
struct FindCase {
  I16 Value;
  NearJump To;
};
constexpr unsigned hashCase(int64_t Value, unsigned Factor, unsigned Size) {
  return static_cast<uint16_t>(static_cast<unsigned>(Value) * Factor) * Size >> 16;
}

/// An expression follows, and then the cases in order.
struct Switch : Instr {
  FarJump Else;
  U24 Size;
};
struct SwitchCase {
  I64 Value;
  FarJump To;
};

/// A combine rule has matched. If it is declined, matching goes on at Else.
struct Offer : Test {
  U24 Rule;
  uint8_t NumInputs;
};
/// A selection rule has matched. Holding the opcode here lets a family share its actions.
struct Commit : Instr {
  U24 Rule;
  U16 Opcode;
  FarJump Actions;
};

//===-- Actions ------------------------------------------------------------===//

/// An operand that is known when the table is compiled, and its place in a list.
struct Literal {
  uint8_t Kind; ///< An OperandKind.
  uint8_t Place;
  U16 Flags;
  U16 Id;
  I16 Value;
};
struct Move {
  Ref From;
  uint8_t Place;
};
/// Sets locals. The moves follow, and then the literals.
struct Fill : Instr {
  llvm::ArrayRef<Move> moves() const { return {after<Move>(*this), NumMoves}; }
  llvm::ArrayRef<Literal> literals() const {
    return {reinterpret_cast<const Literal *>(moves().end()), NumLiterals};
  }

  uint8_t NumMoves;
  uint8_t NumLiterals;
};
/// The expression follows.
struct SetImm : Instr {
  uint8_t Local;
};
/// Each code uses the fields that its action has in the normal form.
struct Action : Instr {
  uint8_t Local;
  uint8_t Slot;
  Ref Of;
  U24 Number;
};

/// What an Action is in the normal form.
constexpr Op getActionOf(Code Kind) {
#define TESSEL_CASE(Name)                                                                          \
  if (Kind == Code::Name)                                                                          \
    return Op::Name;
  TESSEL_PLAIN_ACTIONS(TESSEL_CASE)
#undef TESSEL_CASE
  return Op::Refuse;
}

/// An operand of an output that comes from the match.
struct Patch : Move {
  /// Of a definition, its RegState. Of any other operand, its Item.
  uint8_t How;
  /// The class that it must have, or zero. For a UseSubReg, the subregister index.
  U16 Detail;

  bool is(Item Kind) const { return How == static_cast<uint8_t>(Kind); }
};
/// Besides each BuildFlag.
enum EncodedBuildFlag : uint8_t {
  IsQuiet = 1 << 4,   ///< It could raise a float exception, but the root could not.
  KeepsRoot = 1 << 5, ///< Writing it over the root would destroy operands that it has yet to read.
  IsCommitted = 1 << 6, ///< Its opcode is that of the Commit.
};
/// An instruction of the output. Its patches follow, and then its literals, among which only a
/// BuildAny does not have the implicit operands.
struct Build : Instr {
  const Patch *defs() const { return after<Patch>(*this); }
  const Patch *values() const { return defs() + NumDefPatches; }
  const Patch *uses() const { return values() + NumValuePatches; }
  llvm::ArrayRef<Literal> literals() const {
    return {reinterpret_cast<const Literal *>(uses() + NumUsePatches), NumLiterals};
  }

  uint8_t Flags;
  U16 Opcode;
  uint8_t NumOperands, NumDefs, NumImplicit;
  uint8_t NumDefPatches, NumValuePatches, NumUsePatches, NumLiterals;
  /// A bit for each implicit definition that nothing reads.
  uint8_t DeadDefs;
  /// How many patches may read a bank that has a ReadLimit, with no need of a closer look.
  int8_t SpareReads;
};

//===-- Expressions: trees in prefix order, of an ExprOp and then these ----===//

/// An Int takes one byte, unless that is this one and eight follow.
inline constexpr int8_t LongInt = -128;
struct QueryLeaf {
  Query Asked;
  Ref Of;
};
/// The operands follow.
struct HookLeaf {
  U16 Hook;
  uint8_t Slot;
  uint8_t NumOperands;
};
// A feature or a setting is a U16. Same has two of Ref. Each operand that an operator may skip
// follows its size, a U16.

//===-- Small bytecode: tests and actions that are kept once ---------------===//

// A token stands for shared code. Its first byte says what it is: a place in the directory, which
// is a list of FarJump at the start of the code; the high part of such a place; or that a FarJump
// follows.
inline constexpr unsigned NumShortTokens = 224;
inline constexpr unsigned DirectToken = 255;
inline constexpr unsigned MaxDirectory = NumShortTokens + (DirectToken - NumShortTokens) * 256;

/// An All has a jump of this many bytes, or else rejects, and then the tokens of its tests. Each
/// of those ends in Pass or Fail.
enum class Otherwise : uint8_t { Rejects, Near, Far };
constexpr Code getAllCode(Otherwise Else, unsigned Length) {
  return Code::All + (static_cast<unsigned>(Else) * MaxRunLength + Length - 1);
}

// A CommitShared has the rule as a U16, or a U24 if it is wide, and then the tokens of its actions.
// Each of those ends in Return, and the last in Finish. That of a BuildShared is followed by the
// opcode, from whose description come the classes and the implicit operands.

/// Its operands follow, each an Item and a Ref or an I16. A UseSubReg has both.
struct BuildShared : Instr {
  uint8_t Flags;
  uint8_t DeadDefs;
  uint8_t NumOperands;
};
constexpr bool hasRef(Item Kind) { return Kind < Item::SmallImm || Kind == Item::Rest; }
constexpr bool hasNumber(Item Kind) { return !hasRef(Kind) || Kind == Item::UseSubReg; }

/// Reads one thing after another from the code.
struct Cursor {
  template <typename T> const T &take() {
    return *reinterpret_cast<const T *>(std::exchange(At, At + sizeof(T)));
  }
  int64_t takeInt() {
    const int8_t Short = take<int8_t>();
    return Short == LongInt ? int64_t{take<I64>()} : Short;
  }
  /// The code that a token stands for.
  const uint8_t *takeToken(llvm::ArrayRef<uint8_t> Code) {
    unsigned Place = take<uint8_t>();
    if (Place == DirectToken)
      return Code.end() - take<FarJump>();
    if (Place >= NumShortTokens)
      Place = NumShortTokens + (Place - NumShortTokens) * 256 + take<uint8_t>();
    return Code.end() - reinterpret_cast<const FarJump *>(Code.data())[Place];
  }
  /// The start of an All: how many tests it has, and its jump or zero.
  std::pair<unsigned, unsigned> takeAll() {
    const unsigned Form = take<uint8_t>() - static_cast<unsigned>(Code::All);
    const auto Else = static_cast<Otherwise>(Form / MaxRunLength);
    return {Form % MaxRunLength + 1, Else == Otherwise::Rejects ? 0
                                     : Else == Otherwise::Near  ? take<uint8_t>()
                                                                : unsigned{take<U16>()}};
  }
  /// The start of a CommitShared.
  unsigned takeSharedRule() {
    return take<Code>() == Code::CommitShared ? unsigned{take<U16>()} : unsigned{take<U24>()};
  }

  const uint8_t *At;
};

} // namespace tessel::bytecode
