// The instruction set of match tables. docs/bytecode.md is the reference.
#pragma once

#include "tessel/Table/Bytecode.h"

#include <array>

namespace tessel::bytecode {

// Each list gives X(name, fields), with a letter for each field that follows the first byte. A
// field is a number in LEB128, which is signed only for `k`.
//   s slot     n slot to fill    o operand; see IndexBits          l local    e expression
//   f, t       where to go on failure, and in any case: one more than the distance from the
//              instruction's end, or zero to reject
//   b byte     w 16 bits  k 64 bits
//   O opcode   S shape    B bank    C class    P predicate    H hook    U subregister index
//   R rule     M message  G setting T target flags            r physical register    F feature
//   []         a count, then that many of a value and a place to go to, sorted by value
//   {}         a count, then that many build items

/// A test goes on if it holds, and otherwise to its `f`.
#define TESSEL_TEST_CODES(X)                                                                       \
  X(Reject, "")                                                                                    \
  X(Jump, "t")                                                                                     \
  X(CheckPredicate, "fP")                                                                          \
  X(CheckType, "foSB")                                                                             \
  X(CheckSigned, "fob")                                                                            \
  X(CheckUnsigned, "fob")                                                                          \
  X(Check, "fe")                                                                                   \
  X(Switch, "fe[]")                                                                                \
  X(GetDef, "fno")                                                                                 \
  X(GetDefThroughCopies, "fno")                                                                    \
  X(GetConstant, "fno")                                                                            \
  X(GetSource, "no")                                                                               \
  X(SwitchDef, "fno[]")                                                                            \
  X(SwitchDefThroughCopies, "fno[]")                                                               \
  X(CallMatcher, "fnot")                                                                           \
  X(CallMatcherHook, "fnoH")                                                                       \
  X(Matcher, "bb") /* Heads a matcher: its last slot, and its number of results. */                \
  X(Accept, "")                                                                                    \
  X(AcceptAndDefer, "")                                                                            \
  X(Offer, "fRb")  /* A combine rule has matched, and has filled this many locals. */              \
  X(Commit, "ROt") /* Holds the opcode for Replace, so that a family of rules shares its actions.  \
                    */

/// Those up to SetTargetFlags change only locals, and may run while matching.
#define TESSEL_ACTION_CODES(X)                                                                     \
  X(SetOperand, "lo")                                                                              \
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
  X(CallRenderHook, "lHso")                                                                        \
  X(CallSelectHook, "e")                                                                           \
  X(Refuse, "M")                                                                                   \
  X(Replace, "bb{}")                                                                               \
  X(Return, "")                                                                                    \
  X(Done, "")

/// Each of these is as many codes as there are queries.
#define TESSEL_QUERY_CODES(X)                                                                      \
  X(Is, "fok")                                                                                     \
  X(Find, "fo[]")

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
#undef TESSEL_ENUMERATOR

#define TESSEL_FIELDS(Name, Fields) Fields,
inline constexpr std::array CodeFields = {TESSEL_TEST_CODES(TESSEL_FIELDS) TESSEL_ACTION_CODES(
    TESSEL_FIELDS) TESSEL_QUERY_CODES(TESSEL_FIELDS)};
#undef TESSEL_FIELDS

/// By Item, up to Rest, which can only be last.
inline constexpr std::array ItemFields = {"o", "oU", "o", "o", "o", "k", "r", "r", "U", "o"};
static_assert(ItemFields.size() == static_cast<unsigned>(Item::Rest) + 1);

/// An operand is its slot above its index. The largest index says that the rest of it follows.
inline constexpr unsigned IndexBits = 3;
inline constexpr unsigned LargestIndex = (1U << IndexBits) - 1;

/// The first byte of one of the query codes for a query.
constexpr uint8_t encode(Code Family, Query Q) {
  return NumPlainCodes + (static_cast<unsigned>(Family) - NumPlainCodes) * NumQueries +
         static_cast<unsigned>(Q);
}
constexpr Code getFamily(uint8_t First) {
  return static_cast<Code>(
      First < NumPlainCodes ? First : NumPlainCodes + (First - NumPlainCodes) / NumQueries);
}
constexpr Query getQuery(uint8_t First) {
  return static_cast<Query>((First - NumPlainCodes) % NumQueries);
}

} // namespace tessel::bytecode
