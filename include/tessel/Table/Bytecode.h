// What rules are made of, in their normal form and in the bytecode: actions, expressions, queries.
#pragma once

#include <bit>
#include <cstdint>

namespace tessel::bytecode {

/// The actions of a rule. RuleForm.h gives their fields.
enum class Op : uint8_t {
  SetOperand,
  SetImm,
  SetPhysReg,
  SetSettingReg,
  SetTargetFlags,
  Render,
  NewReg,
  NewRegLike,
  Constrain,
  ConstrainToSubReg,
  Absorb,
  Build,
  CallRenderHook,
  CallSelectHook,
  Refuse,
  // A combine rule fills locals with SetOperand and SetImm. These follow, and read only locals.
  NewValue,
  AddOffset,
  AbsorbDef,
  BuildGeneric,
  ReplaceReg,
};

/// The operands of a Build.
enum class Item : uint8_t {
  Use,
  UseSubReg,
  Def,
  DeadDef,
  ValueOf,
  SmallImm,
  PhysUse,
  PhysDef,
  SubRegIndex,
  Rest,
  // Only in a BuildGeneric.
  Intrinsic,
  RestOf,
};

// clang-format off
#define TESSEL_EXPR_OPS(X)                                                                         \
  X(Int) X(Query) X(Feature) X(Setting) X(Same) X(Hook)                                            \
  X(AndThen) X(OrElse) X(IfElse)                                                                   \
  X(CountTrailingZeros) X(CountLeadingZeros) X(CountOnes)                                          \
  X(Add) X(Sub) X(Mul) X(SDiv) X(SRem) X(UDiv) X(URem)                                             \
  X(And) X(Or) X(Xor) X(Shl) X(AShr) X(LShr)                                                       \
  X(Eq) X(Ne) X(SLt) X(SLe) X(ULt) X(ULe)                                                          \
  X(SignExtend) X(ZeroExtend) X(FitsSigned) X(FitsUnsigned) X(Fraction)                            \
  X(Keep) X(Kept)
// clang-format on

/// X(name, name in guards). Those up to CanFold ask about an instruction and the others about an
/// operand. Stored tables hold these numbers, and those of the lists above: add only at the end.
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
  X(IsNeverZero, "isNeverZero")                                                                    \
  X(OperandKind, "operandKind")                                                                    \
  X(PhysicalRegister, "physicalRegister")                                                          \
  X(OptimizesForSize, "optimizesForSize")                                                          \
  X(IsNeverSNaN, "isNeverSNaN")

#define TESSEL_ENUMERATOR(Name, ...) Name,
enum class ExprOp : uint8_t { TESSEL_EXPR_OPS(TESSEL_ENUMERATOR) };
enum class Query : uint8_t { TESSEL_QUERIES(TESSEL_ENUMERATOR) };
#undef TESSEL_ENUMERATOR

#define TESSEL_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
inline constexpr unsigned NumQueries = 0 TESSEL_QUERIES(TESSEL_ONE);
#undef TESSEL_ONE

constexpr bool isAboutInstr(Query Q) { return Q <= Query::CanFold; }
constexpr bool asksKnownBits(Query Q) {
  return (Q >= Query::KnownZeros && Q <= Query::IsNeverZero) || Q == Query::IsNeverSNaN;
}
constexpr bool isYesOrNo(Query Q) {
  return Q == Query::CanFold || Q == Query::IsImm || Q == Query::IsInRootBlock ||
         Q == Query::SignBitIsZero || Q == Query::IsNeverNaN || Q == Query::IsNeverZero ||
         Q == Query::OptimizesForSize || Q == Query::IsNeverSNaN;
}
constexpr bool isUnary(ExprOp Operator) {
  return Operator >= ExprOp::CountTrailingZeros && Operator <= ExprOp::CountOnes;
}
/// Of those from AndThen to Fraction.
constexpr unsigned getArity(ExprOp Operator) {
  return Operator == ExprOp::IfElse ? 3 : isUnary(Operator) ? 1 : 2;
}

/// A Build's second field. Its third has a bit for each dead implicit definition.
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
inline constexpr unsigned MaxExpressionDepth = 1024;
/// The values that one expression can keep for a second use.
inline constexpr unsigned MaxKeptValues = 32;
/// Of a rule with its matchers.
inline constexpr unsigned MaxSlots = 256;

/// Every operator is total: dividing by zero gives zero, and shifts saturate.
[[gnu::always_inline]] constexpr int64_t applyOperator(ExprOp Operator, int64_t A, int64_t B) {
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
  case ExprOp::Fraction: return UA >= UB ? 0 : Wrap((__uint128_t{UA} << 64) / UB);
  default: return 0;
    // clang-format on
  }
}

} // namespace tessel::bytecode
