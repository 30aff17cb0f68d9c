// The syntax of the semantics language. See docs/semantics.md.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace tessel::semantics {

// X(name, spelling, least arguments, most arguments). Operators are among them.
// clang-format off
#define TESSEL_SEMANTIC_BUILTINS(X)                                                                \
  X(Add, "+", 2, 2) X(Sub, "-", 2, 2) X(Mul, "*", 2, 2) X(UDiv, "/", 2, 2) X(URem, "%", 2, 2)      \
  X(SDiv, "sdiv", 2, 2) X(SRem, "srem", 2, 2) X(And, "&", 2, 2) X(Or, "|", 2, 2) X(Xor, "^", 2, 2) \
  X(Shl, "<<", 2, 2) X(LShr, ">>", 2, 2) X(AShr, "ashr", 2, 2)                                     \
  X(Eq, "==", 2, 2) X(Ne, "!=", 2, 2)                                                              \
  X(ULt, "<", 2, 2) X(ULe, "<=", 2, 2) X(UGt, ">", 2, 2) X(UGe, ">=", 2, 2)                        \
  X(SLt, "slt", 2, 2) X(SLe, "sle", 2, 2) X(SGt, "sgt", 2, 2) X(SGe, "sge", 2, 2)                  \
  X(Negate, "unary -", 1, 1) X(Invert, "~", 1, 1) X(Not, "!", 1, 1)                                \
  X(Both, "&&", 2, 2) X(Either, "||", 2, 2) X(Choose, "?", 3, 3) X(Slice, "[", 2, 3)               \
  X(ZExt, "zext", 1, 2) X(SExt, "sext", 1, 2) X(AnyExt, "anyext", 1, 2) X(Trunc, "trunc", 1, 2)    \
  X(Concat, "concat", 1, 64) X(Insert, "insert", 3, 3)                                             \
  X(Clz, "clz", 1, 1) X(Ctz, "ctz", 1, 1) X(Popcount, "popcount", 1, 1)                            \
  X(Reverse, "reverse", 1, 1) X(Freeze, "freeze", 1, 1)                                            \
  X(Undef, "undef", 0, 1) X(Unknown, "unknown", 2, 64)                                             \
  X(FAdd, "fadd", 2, 3) X(FSub, "fsub", 2, 3) X(FMul, "fmul", 2, 3) X(FDiv, "fdiv", 2, 3)          \
  X(Fma, "fma", 3, 4) X(FSqrt, "fsqrt", 1, 2) X(FRound, "fround", 1, 2)                            \
  X(FConvert, "fconvert", 2, 3) X(SIToFP, "sitofp", 2, 3) X(UIToFP, "uitofp", 2, 3)                \
  X(FPToSI, "fptosi", 3, 3) X(FPToUI, "fptoui", 3, 3) X(FEq, "feq", 2, 2) X(FLt, "flt", 2, 2)      \
  X(Width, "width", 1, 1) X(Elements, "elements", 1, 1) X(Optional, "optional", 1, 2)              \
  X(Whole, "whole", 1, 1) X(SubReg, "subreg", 1, 1)                                                \
  X(Operand, "operand", 1, 1) X(OperandCount, "operand_count", 0, 0)                               \
  X(Inputs, "inputs", 0, 1) X(Results, "results", 1, 1) X(Elementwise, "elementwise", 0, 0)        \
  X(Registers, "input_registers", 0, 0) X(ForElements, "for_elements", 2, 2)                       \
  X(ElementIndex, "element_index", 0, 0) X(ElementCount, "element_count", 0, 0)                    \
  X(Flag, "flag", 1, 1) X(SubRegOffset, "subreg_offset", 1, 1) X(SubRegSize, "subreg_size", 1, 1)  \
  X(MemoryBits, "memory_bits", 0, 0) X(MemorySpace, "memory_space", 0, 0)                          \
  X(MemoryAlign, "memory_align", 0, 0) X(MemoryOrdering, "memory_ordering", 0, 0)                  \
  X(Poison, "poison", 1, 1) X(Assume, "assume", 1, 1) X(Require, "require", 1, 2)                  \
  X(Load, "load", 3, 3) X(Store, "store", 3, 3) X(Ordered, "ordered", 1, 1)                        \
  X(Effect, "effect", 1, 64) X(EffectValue, "effect_value", 2, 64) X(Branch, "branch", 2, 2)       \
  X(Unmodelled, "unmodelled", 1, 1)
// clang-format on

enum class Builtin : uint8_t {
#define TESSEL_BUILTIN(Name, Spelling, Least, Most) Name,
  TESSEL_SEMANTIC_BUILTINS(TESSEL_BUILTIN)
#undef TESSEL_BUILTIN
};

/// It points into the text that was parsed.
struct Syntax {
  enum Kind : uint8_t {
    Number,  ///< Value holds it.
    String,  ///< Text has no quotes.
    Operand, ///< Text has no `$`.
    Local,   ///< Value counts the parameters and the `let`s in scope ahead of its own.
    Apply,   ///< Of Operation, to the parts.
    Call,    ///< Of a function. Without parts it may also name a register, feature or setting.
    Let,     ///< The part is the value of the next local.
    Assign,  ///< The first part is an Operand, or a Call that names a register.
    Block,   ///< Its value is that of its last part.
  };

  Kind Form = Block;
  llvm::StringRef Text;
  std::vector<Syntax> Parts;
  uint64_t Value = 0;
  Builtin Operation = {};
};

struct FunctionSyntax {
  llvm::StringRef Name;
  unsigned NumParameters = 0;
  Syntax Body;
};

/// An error from these is a Diagnostic that points into the text.
llvm::Expected<Syntax> parseBody(llvm::StringRef Text);
llvm::Expected<std::vector<FunctionSyntax>> parseFunctions(llvm::StringRef Text);

} // namespace tessel::semantics
