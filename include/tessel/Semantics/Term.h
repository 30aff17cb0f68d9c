// Expressions over bit vectors, in a graph that holds each one once.
#pragma once

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

#include <vector>

namespace tessel::semantics {

/// An index into a TermPool. A term's operands have lower indices than it has.
enum class Term : uint32_t { None };

constexpr uint32_t indexOf(Term T) { return static_cast<uint32_t>(T); }

/// A truth value is one bit, a vector is its packed elements, and a float is its encoding. Integer
/// operations mean what they do in SMT-LIB, also for a zero divisor or an over-wide shift.
enum class TermOp : uint8_t {
  // clang-format off
  Constant,
  Variable,  ///< An input. It has a name, which need not be unique.
  Undefined, ///< Bits that whoever implements the instruction may choose.
  Function,  ///< Uninterpreted. It is known by its name, its width and its operands' widths.
  // Two operands of the result's width.
  Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr,
  // Two operands of one width, and a result of one bit.
  Equal, ULess, SLess,
  Select,  ///< (condition, if true, if false)
  Concat,  ///< (low, high)
  Extract, ///< Detail is its lowest bit.
  SExt,
  // One operand of the result's width. Zero has as many leading and trailing zeros as bits.
  LeadingZeros, TrailingZeros, CountOnes, Reverse,
  PoisonIf, ///< (value, condition). Its bits are the value's; see TermPool::getPoison.
  Freeze,   ///< Its operand, with undefined bits in place of poison.
  // IEEE 754 at 16, 32 or 64 bits. The last operand is a Rounding. Any NaN that one of these yields
  // is the positive quiet NaN without payload, and stands for any quiet NaN.
  FAdd, FSub, FMul, FDiv, FMulAdd, FSqrt, FRound, FConvert, SIntToFloat, UIntToFloat,
  FloatToSInt, FloatToUInt, ///< These saturate, and give zero for a NaN.
  FEqual, FLess,            ///< False for a NaN. These two take no Rounding.
  // clang-format on
};

constexpr bool yieldsFloat(TermOp Op) { return Op >= TermOp::FAdd && Op <= TermOp::UIntToFloat; }

/// As a term it has RoundingWidth bits, and values past these mean NearestEven.
enum class Rounding : uint8_t { NearestEven, TowardZero, Down, Up, NearestAway };
inline constexpr unsigned RoundingWidth = 3;

struct TermNode {
  TermOp Op;
  uint32_t Width;
  uint32_t Detail;
  llvm::ArrayRef<Term> Operands;

  bool operator==(const TermNode &) const = default;
};

/// Applies an operation from Add on to concrete bits.
llvm::APInt applyOperation(const TermNode &Node, llvm::ArrayRef<const llvm::APInt *> Operands);

/// Makes terms, folding constants and simple identities. Operands must have fitting widths.
class TermPool {
public:
  static constexpr unsigned MaxWidth = 1U << 16;

  /// A reference lasts until the next term is made.
  const TermNode &operator[](Term T) const { return Nodes[indexOf(T)]; }
  /// One more than the highest index.
  size_t size() const { return Nodes.size(); }
  unsigned getWidth(Term T) const { return (*this)[T].Width; }
  /// Null unless it is a constant. The pointer lasts until the next term is made.
  const llvm::APInt *getConstant(Term T) const {
    return (*this)[T].Op == TermOp::Constant ? &Constants[(*this)[T].Detail] : nullptr;
  }
  bool isZero(Term T) const { return getConstant(T) && getConstant(T)->isZero(); }
  bool isAllOnes(Term T) const { return getConstant(T) && getConstant(T)->isAllOnes(); }
  /// Of a Variable or a Function.
  llvm::StringRef getName(Term T) const { return Names[(*this)[T].Detail]; }

  Term constant(const llvm::APInt &Value);
  /// Value is sign-extended or truncated.
  Term constant(unsigned Width, int64_t Value);
  Term boolean(bool Value) { return constant(1, Value ? 1 : 0); }
  /// Each call of these two makes a new term.
  Term variable(unsigned Width, llvm::StringRef Name);
  Term undefined(unsigned Width);
  Term function(llvm::StringRef Name, unsigned Width, llvm::ArrayRef<Term> Operands = {});

  /// Any operation from Add on.
  Term make(TermOp Op, unsigned Width, llvm::ArrayRef<Term> Operands, uint32_t Detail = 0);
  /// One from Add to SLess.
  Term binary(TermOp Op, Term A, Term B) {
    return make(Op, Op >= TermOp::Equal ? 1 : getWidth(A), {A, B});
  }
  Term invert(Term A) { return binary(TermOp::Xor, A, constant(getWidth(A), -1)); }
  Term isNonZero(Term A);
  Term select(Term Condition, Term IfTrue, Term IfFalse) {
    return make(TermOp::Select, getWidth(IfTrue), {Condition, IfTrue, IfFalse});
  }
  /// Low may be None, to start a row.
  Term concat(Term Low, Term High);
  Term extract(Term A, unsigned LowBit, unsigned Width) {
    return make(TermOp::Extract, Width, {A}, LowBit);
  }
  /// Whole with Part in place of its bits from LowBit on.
  Term insert(Term Whole, Term Part, unsigned LowBit);
  /// Each of these truncates if A is wider.
  Term zext(Term A, unsigned Width);
  Term sext(Term A, unsigned Width);
  Term anyext(Term A, unsigned Width);

  /// A term with a one for each bit of T that is poison. Poison spreads bit by bit through moves
  /// and logic, from the chosen arm of a Select, and otherwise to the whole result.
  Term getPoison(Term T);

private:
  struct NodeInfo {
    static TermNode getEmptyKey() { return {TermOp::Constant, 0, 0, {}}; }
    static TermNode getTombstoneKey() { return {TermOp::Constant, 0, 1, {}}; }
    static unsigned getHashValue(const TermNode &Node);
    static bool isEqual(const TermNode &A, const TermNode &B) { return A == B; }
  };

  Term append(const TermNode &Node);
  Term intern(TermNode Node);
  uint32_t internName(llvm::StringRef Name);
  Term simplify(const TermNode &Node);
  Term simplifyExtract(Term From, unsigned LowBit, unsigned Width);
  Term spreadPoison(const TermNode &Node);

  std::vector<TermNode> Nodes = {NodeInfo::getEmptyKey()};
  std::vector<llvm::APInt> Constants;
  std::vector<llvm::StringRef> Names;
  llvm::DenseMap<TermNode, Term, NodeInfo> Known;
  llvm::DenseMap<llvm::APInt, Term> KnownConstants;
  llvm::StringMap<uint32_t> KnownNames;
  llvm::DenseMap<Term, Term> Poisons;
  llvm::BumpPtrAllocator OperandStorage;
};

} // namespace tessel::semantics
