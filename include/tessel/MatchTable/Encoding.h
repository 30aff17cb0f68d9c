// The instruction set of match tables. docs/bytecode.md is the reference.
#pragma once

#include "tessel/MatchTable/Bytecode.h"

#include <array>
#include <string_view>

namespace tessel::bytecode {

// Each list gives X(name, fields), with a letter for each field that follows the first byte:
//   s slot     n slot to fill    o operand: a slot and an index    l local    e expression
//   f, t       a forward distance from the first byte, of 16 and of 24 bits
//   b byte     i signed byte     w 16 bits    j signed 16 bits     d signed 32 bits    k 64 bits
//   O opcode   S shape    B bank    C class    P predicate    H hook    U subregister index
//   R rule     M message  G setting T target flags            r physical register    F feature
//   [xy]       a count of 16 bits, then that many of x and y
//   {}         a count of 8 bits, then that many build items

/// A test goes on if it holds, and otherwise to its first `f`.
#define TESSEL_TEST_CODES(X)                                                                       \
  X(Reject, "")                                                                                    \
  X(Jump, "t")                                                                                     \
  X(CheckPredicate, "fP")                                                                          \
  X(CheckFeature, "fF")                                                                            \
  X(CheckType, "foSB")                                                                             \
  X(CheckSigned, "fob")                                                                            \
  X(CheckUnsigned, "fob")                                                                          \
  X(Check, "fe")                                                                                   \
  X(Switch, "fe[kf]")                                                                              \
  X(GetDef, "fno")                                                                                 \
  X(GetDefThroughCopies, "fno")                                                                    \
  X(GetConstant, "fno")                                                                            \
  X(GetSource, "no")                                                                               \
  X(SwitchDef, "fno[Of]")                                                                          \
  X(SwitchDefThroughCopies, "fno[Of]")                                                             \
  X(CallMatcher, "fnot")                                                                           \
  X(CallMatcherHook, "fnoH")                                                                       \
  X(Matcher, "bb") /* Heads a matcher: its last slot, and its number of results. */                \
  X(Accept, "")                                                                                    \
  X(AcceptAndDefer, "")                                                                            \
  X(Offer, "fRb") /* A combine rule has matched, and has filled this many locals. */               \
  X(Commit, "R")

/// Those up to SetTargetFlags change only locals, and may run while matching.
#define TESSEL_ACTION_CODES(X)                                                                     \
  X(SetOperand, "lo")                                                                              \
  X(SetValueOf, "lo")                                                                              \
  X(SetSmallImm, "li")                                                                             \
  X(SetImm, "le")                                                                                  \
  X(SetPhysReg, "lr")                                                                              \
  X(SetSettingReg, "lG")                                                                           \
  X(SetTargetFlags, "lT")                                                                          \
  X(Render, "s")                                                                                   \
  X(NewReg, "lC")                                                                                  \
  X(NewRegLike, "low")                                                                             \
  X(Constrain, "oC")                                                                               \
  X(ConstrainToSubReg, "oU")                                                                       \
  X(Absorb, "s")                                                                                   \
  X(Build, "Obb{}")                                                                                \
  X(BuildWithRest, "Obb{}o")                                                                       \
  X(CallRenderHook, "lHso")                                                                        \
  X(CallSelectHook, "e")                                                                           \
  X(Refuse, "M")                                                                                   \
  X(Replace, "Obb{}")                                                                              \
  X(Return, "")                                                                                    \
  X(Done, "")

/// Each of these is as many codes as there are queries.
#define TESSEL_QUERY_CODES(X)                                                                      \
  X(Is, "foj")                                                                                     \
  X(IsBelow, "fod")                                                                                \
  X(HasAnyOf, "fod")                                                                               \
  X(Index, "foj[f]") /* The lowest value, and a distance for each value from there. */             \
  X(Find, "fo[df]")

/// The operands of a Build. Those that end in `In` must fit the class that the description gives.
#define TESSEL_ITEM_CODES(X)                                                                       \
  X(ResultIn, "") /* DefIn of the root's first result. */                                          \
  X(DefIn, "o")                                                                                    \
  X(DeadDefIn, "o")                                                                                \
  X(Result, "")                                                                                    \
  X(Def, "o")                                                                                      \
  X(DeadDef, "o")                                                                                  \
  X(PhysDef, "r")                                                                                  \
  X(KeptIn, "") /* UseIn of the root's operand in the same place. */                               \
  X(UseIn, "o")                                                                                    \
  X(Use, "o")                                                                                      \
  X(UseSubReg, "oU")                                                                               \
  X(PhysUse, "r")                                                                                  \
  X(ValueOf, "o")                                                                                  \
  X(Zero, "")                                                                                      \
  X(SmallImm, "i")                                                                                 \
  X(SubRegIndex, "U")

#define TESSEL_ONE(Name, Text) +1 // NOLINT(bugprone-macro-parentheses)
inline constexpr unsigned NumQueries = 0 TESSEL_QUERIES(TESSEL_ONE);
inline constexpr unsigned NumPlainCodes =
    0 TESSEL_TEST_CODES(TESSEL_ONE) TESSEL_ACTION_CODES(TESSEL_ONE);
inline constexpr unsigned NumCodes =
    NumPlainCodes + NumQueries * (0 TESSEL_QUERY_CODES(TESSEL_ONE));
#undef TESSEL_ONE
static_assert(NumCodes <= 256);

#define TESSEL_ENUMERATOR(Name, Text) Name,
enum class Code : uint8_t {
  TESSEL_TEST_CODES(TESSEL_ENUMERATOR) TESSEL_ACTION_CODES(TESSEL_ENUMERATOR)
      TESSEL_QUERY_CODES(TESSEL_ENUMERATOR)
};
enum class ItemCode : uint8_t { TESSEL_ITEM_CODES(TESSEL_ENUMERATOR) };
#undef TESSEL_ENUMERATOR

#define TESSEL_FIELDS(Name, Fields) Fields,
inline constexpr std::array CodeFields = {TESSEL_TEST_CODES(TESSEL_FIELDS) TESSEL_ACTION_CODES(
    TESSEL_FIELDS) TESSEL_QUERY_CODES(TESSEL_FIELDS)};
inline constexpr std::array ItemCodeFields = {TESSEL_ITEM_CODES(TESSEL_FIELDS)};
#undef TESSEL_FIELDS

inline constexpr unsigned MatcherHeadSize = 3;

/// The items that a Replace may have after its result.
constexpr bool canBeSetInPlace(ItemCode Kind) {
  return Kind >= ItemCode::KeptIn && Kind <= ItemCode::SmallImm && Kind != ItemCode::UseSubReg;
}

/// The first byte of one of the query codes for a query.
constexpr uint8_t encode(Code Family, Query Q) {
  return NumPlainCodes + (static_cast<unsigned>(Family) - NumPlainCodes) * NumQueries +
         static_cast<unsigned>(Q);
}

/// The bytes of a field that has a fixed size.
constexpr unsigned getFieldSize(char Letter) {
  return std::string_view("snlbiqSBGT").find(Letter) != std::string_view::npos ? 1
         : Letter == 't' || Letter == 'R'                                      ? 3
         : Letter == 'd'                                                       ? 4
         : Letter == 'k'                                                       ? 8
                                                                               : 2;
}

} // namespace tessel::bytecode
