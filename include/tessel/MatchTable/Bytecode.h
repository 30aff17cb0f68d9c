// The instruction set of match tables. docs/bytecode.md is the reference.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace tessel::bytecode {

// Each list gives X(name, fields), with a letter for each field that follows the opcode byte:
//   s slot     o operand: a slot and an index   l local    q query    e expression
//   t address  b byte   i signed byte   w 16 bits   k 64 bits   R rule   M message
//   O opcode   S shape  B bank   C class   P predicate   H hook   U subregister index
//   r physical register   * a list that the opcode's comment describes

#define TESSEL_MATCH_OPS(X)                                                                        \
  X(Reject, "")                                                                                    \
  X(OnFail, "t")                                                                                   \
  X(CheckOpcode, "sO")                                                                             \
  X(CheckShape, "oS")                                                                              \
  X(CheckBank, "oB")                                                                               \
  X(CheckShapeAndBank, "oSB")                                                                      \
  X(CheckQuery, "qoi")                                                                             \
  X(CheckPredicate, "P")                                                                           \
  X(Check, "e")                                                                                    \
  X(SwitchOpcode, "s*") /* A count (w), then for each case an opcode and an address. */            \
  X(SwitchShape, "o*")  /* The lowest value (w), a count (w), and an address for each value. */    \
  X(SwitchBank, "o*")   /* Likewise. */                                                            \
  X(SwitchQuery, "qo*") /* Likewise. */                                                            \
  X(Switch, "e*")       /* A count (w), then for each case a value (k) and an address. */          \
  X(GetDef, "so")                                                                                  \
  X(GetDefThroughCopies, "so")                                                                     \
  X(GetConstant, "so")                                                                             \
  X(GetSource, "so")                                                                               \
  X(CallMatcher, "sot")                                                                            \
  X(CallMatcherHook, "soH")                                                                        \
  X(Accept, "t")                                                                                   \
  X(Commit, "R")                                                                                   \
  X(SetOperand, "lo")                                                                              \
  X(SetImm, "le")                                                                                  \
  X(SetPhysReg, "lr")                                                                              \
  X(SetSettingReg, "lb")                                                                           \
  X(SetTargetFlags, "lb")                                                                          \
  X(Render, "s")                                                                                   \
  X(NewReg, "lC")                                                                                  \
  X(NewRegLike, "low")                                                                             \
  X(Constrain, "oC")                                                                               \
  X(ConstrainToSubReg, "oU")                                                                       \
  X(Absorb, "s")                                                                                   \
  X(Build, "Obb*") /* A count (b), then that many items. */                                        \
  X(CallRenderHook, "lHso")                                                                        \
  X(CallSelectHook, "e")                                                                           \
  X(Refuse, "M")                                                                                   \
  X(Done, "")

/// The operands of a Build.
#define TESSEL_BUILD_ITEMS(X)                                                                      \
  X(Use, "o")                                                                                      \
  X(UseSubReg, "oU")                                                                               \
  X(Def, "o")                                                                                      \
  X(DeadDef, "o")                                                                                  \
  X(ValueOf, "o")                                                                                  \
  X(SmallImm, "i")                                                                                 \
  X(PhysUse, "r")                                                                                  \
  X(PhysDef, "r")                                                                                  \
  X(SubRegIndex, "U")                                                                              \
  X(Rest, "o")

/// Expressions are trees in prefix order. A `w` is the size of the operand that may be skipped.
#define TESSEL_EXPR_OPS(X)                                                                         \
  X(SmallInt, "i")                                                                                 \
  X(Int, "k")                                                                                      \
  X(Query, "qo")                                                                                   \
  X(Feature, "w")                                                                                  \
  X(Setting, "b")                                                                                  \
  X(Same, "oo")                                                                                    \
  X(Hook, "Hs*") /* A count (b), then that many operands. */                                       \
  X(AndThen, "ewe")                                                                                \
  X(OrElse, "ewe")                                                                                 \
  X(IfElse, "ewewe")                                                                               \
  X(CountTrailingZeros, "e")                                                                       \
  X(CountLeadingZeros, "e")                                                                        \
  X(CountOnes, "e")                                                                                \
  X(Add, "ee")                                                                                     \
  X(Sub, "ee")                                                                                     \
  X(Mul, "ee")                                                                                     \
  X(SDiv, "ee")                                                                                    \
  X(SRem, "ee")                                                                                    \
  X(UDiv, "ee")                                                                                    \
  X(URem, "ee")                                                                                    \
  X(And, "ee")                                                                                     \
  X(Or, "ee")                                                                                      \
  X(Xor, "ee")                                                                                     \
  X(Shl, "ee")                                                                                     \
  X(AShr, "ee")                                                                                    \
  X(LShr, "ee")                                                                                    \
  X(Eq, "ee")                                                                                      \
  X(Ne, "ee")                                                                                      \
  X(SLt, "ee")                                                                                     \
  X(SLe, "ee")                                                                                     \
  X(ULt, "ee")                                                                                     \
  X(ULe, "ee")                                                                                     \
  X(SignExtend, "ee")                                                                              \
  X(ZeroExtend, "ee")                                                                              \
  X(FitsSigned, "ee")                                                                              \
  X(FitsUnsigned, "ee")

/// X(name, name in guards). Those up to CanFold ask about an instruction and the others about an
/// operand; those from KnownZeros on ask GISelKnownBits.
#define TESSEL_QUERIES(X)                                                                          \
  X(Opcode, "")                                                                                    \
  X(NumDefs, "")                                                                                   \
  X(NumOperands, "")                                                                               \
  X(Intrinsic, "")                                                                                 \
  X(Flags, "")                                                                                     \
  X(MemorySize, "memorySize")                                                                      \
  X(MemoryElementSize, "memoryElementSize")                                                        \
  X(MemoryAlign, "memoryAlign")                                                                    \
  X(MemoryAddressSpace, "memoryAddressSpace")                                                      \
  X(MemoryOrdering, "memoryOrdering")                                                              \
  X(MemoryFlags, "memoryFlags")                                                                    \
  X(IsNarrowAccess, "isNarrowAccess")                                                              \
  X(CanFold, "")                                                                                   \
  X(Shape, "")                                                                                     \
  X(Bank, "bankOf")                                                                                \
  X(AddressSpace, "addressSpace")                                                                  \
  X(SizeInBits, "sizeInBits")                                                                      \
  X(NumElements, "numElements")                                                                    \
  X(IsImm, "isImm")                                                                                \
  X(Value, "")                                                                                     \
  X(NumUses, "numUses")                                                                            \
  X(DefOpcode, "opcodeOf")                                                                         \
  X(DefFlags, "flagsOf")                                                                           \
  X(IsInRootBlock, "isInRootBlock")                                                                \
  X(VectorFill, "")                                                                                \
  X(SymbolTraits, "symbolTraits")                                                                  \
  X(KnownZeros, "knownZeros")                                                                      \
  X(KnownOnes, "knownOnes")                                                                        \
  X(SignBitIsZero, "signBitIsZero")                                                                \
  X(NumSignBits, "numSignBits")                                                                    \
  X(IsNeverNaN, "isNeverNaN")                                                                      \
  X(IsNeverZero, "isNeverZero")

#define TESSEL_ENUMERATOR(Name, Text) Name,
enum class Op : uint8_t { TESSEL_MATCH_OPS(TESSEL_ENUMERATOR) };
enum class Item : uint8_t { TESSEL_BUILD_ITEMS(TESSEL_ENUMERATOR) };
enum class ExprOp : uint8_t { TESSEL_EXPR_OPS(TESSEL_ENUMERATOR) };
enum class Query : uint8_t { TESSEL_QUERIES(TESSEL_ENUMERATOR) };
#undef TESSEL_ENUMERATOR

constexpr bool isAboutInstr(Query Q) { return Q <= Query::CanFold; }
constexpr bool asksKnownBits(Query Q) { return Q >= Query::KnownZeros; }
constexpr bool isUnary(ExprOp Operator) {
  return Operator >= ExprOp::CountTrailingZeros && Operator <= ExprOp::CountOnes;
}

/// The first byte after a Build's opcode. The second has a bit for each dead implicit definition.
enum BuildFlag : uint8_t {
  TakesFlags = 1 << 0,       ///< The root's fast-math and other flags.
  TakesPoisonFlags = 1 << 1, ///< It alone computes the root's result.
  TakesMemory = 1 << 2,      ///< The memory operands of all that the rule matched.
  TakesExtras = 1 << 3,      ///< The symbols and markers that only one instruction may have.
};

/// In every frame, slot 0 holds what is being matched and slot 1 the frame's locals.
inline constexpr unsigned SubjectSlot = 0;
inline constexpr unsigned LocalsSlot = 1;
inline constexpr unsigned FirstFreeSlot = 2;
inline constexpr unsigned AddressSize = 3;
/// Zero bytes at the end of the code, so that an address can be read as four bytes.
inline constexpr unsigned Padding = 1;

template <typename T> T read(const uint8_t *At) {
  T Value;
  std::memcpy(&Value, At, sizeof(Value));
  return Value;
}
inline uint32_t readAddress(const uint8_t *At) { return read<uint32_t>(At) & 0xffffff; }

/// Every operator is total: dividing by zero gives zero, and shifts saturate.
constexpr int64_t applyOperator(ExprOp Operator, int64_t A, int64_t B) {
  const auto UA = static_cast<uint64_t>(A);
  const auto UB = static_cast<uint64_t>(B);
  const auto Wrap = [](uint64_t Value) { return static_cast<int64_t>(Value); };
  const auto ZeroExtend = [&] { return UB >= 64 ? A : Wrap(UA & ((uint64_t{1} << UB) - 1)); };
  const auto SignExtend = [&] {
    return UB >= 64 ? A : UB == 0 ? 0 : Wrap(UA << (64 - UB)) >> (64 - UB);
  };
  switch (Operator) {
    // clang-format off
  case ExprOp::CountTrailingZeros: return std::countr_zero(UA);
  case ExprOp::CountLeadingZeros: return std::countl_zero(UA);
  case ExprOp::CountOnes: return std::popcount(UA);
  case ExprOp::Add: return Wrap(UA + UB);
  case ExprOp::Sub: return Wrap(UA - UB);
  case ExprOp::Mul: return Wrap(UA * UB);
  case ExprOp::SDiv: return B == 0 ? 0 : B == -1 ? Wrap(-UA) : A / B;
  case ExprOp::SRem: return B == 0 || B == -1 ? 0 : A % B;
  case ExprOp::UDiv: return B == 0 ? 0 : Wrap(UA / UB);
  case ExprOp::URem: return B == 0 ? 0 : Wrap(UA % UB);
  case ExprOp::And: return A & B;
  case ExprOp::Or: return A | B;
  case ExprOp::Xor: return A ^ B;
  case ExprOp::Shl: return UB >= 64 ? 0 : Wrap(UA << UB);
  case ExprOp::AShr: return A >> (UB >= 64 ? 63 : UB);
  case ExprOp::LShr: return UB >= 64 ? 0 : Wrap(UA >> UB);
  case ExprOp::Eq: return A == B;
  case ExprOp::Ne: return A != B;
  case ExprOp::SLt: return A < B;
  case ExprOp::SLe: return A <= B;
  case ExprOp::ULt: return UA < UB;
  case ExprOp::ULe: return UA <= UB;
  case ExprOp::SignExtend: return SignExtend();
  case ExprOp::ZeroExtend: return ZeroExtend();
  case ExprOp::FitsSigned: return SignExtend() == A;
  case ExprOp::FitsUnsigned: return ZeroExtend() == A;
  default: return 0;
    // clang-format on
  }
}

} // namespace tessel::bytecode
