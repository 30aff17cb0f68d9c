// Patterns as trees: read from their dags, with fragments expanded and operands commuted.
#pragma once

#include "Model/Records.h"

namespace tessel::tblgen {

/// A fragment whose predicates apply to a node. Its names have Scope as their prefix.
struct FragmentUse {
  const Record *Def;
  std::string Scope;
};

struct PatternNode {
  bool is(llvm::StringRef Class) const { return Operator && Operator->isSubClassOf(Class); }
  bool isNamed(llvm::StringRef DefName) const { return Operator && Operator->getName() == DefName; }
  /// A leaf that stands for an operand of its parent, not for an instruction.
  bool isOperandLeaf() const;
  /// It stands for an instruction.
  bool isOperation() const {
    return is("Intrinsic") || is("Instruction") || (is("SDNode") && !isOperandLeaf());
  }
  bool isConstantLeaf() const { return isNamed("imm") || isNamed("timm") || isNamed("fpimm"); }
  bool isVectorFill() const { return isNamed("immAllZerosV") || isNamed("immAllOnesV"); }
  /// The name that the author gave it, or empty.
  llvm::StringRef getName() const;
  /// `$x`, or else its operator, for messages.
  std::string describe() const;

  /// Null for a literal, and for a leaf that stands for any value.
  const Record *Operator = nullptr;
  std::optional<int64_t> Integer;
  /// In an output: an expression that computes an immediate.
  std::optional<llvm::StringRef> Code;
  std::vector<PatternNode> Children;
  /// Those from inside a fragment hold a '#'.
  std::vector<std::string> Names;
  /// The types, classes and banks that were written on it.
  std::vector<const Record *> Constraints;
  /// Innermost first.
  std::vector<FragmentUse> Fragments;
  bool ThroughCopies = false;
  /// In an output: a name written as an immediate, such as `imm:$k` or `simm5:$k`.
  bool IsImmediate = false;
};

/// Each of the patterns that an input stands for. There are none if it holds `null_frag`.
/// IgnoresCopies is the GIIgnoreCopies of the pattern, which a fragment's own overrides.
std::vector<PatternNode> readInput(const llvm::Init *Input, bool IgnoresCopies = false);

/// Lets the input bind Name where a fragment's body holds it without taking it as a parameter,
/// unless the input binds it already.
void exposeName(PatternNode &Input, llvm::StringRef Name);

const PatternNode *findNamed(const PatternNode &Node, llvm::StringRef Name);

/// An output, with its OutPatFrags expanded and the transforms of its leaves made explicit.
PatternNode readOutput(const llvm::Init *Output);

/// The number of rules that one pattern may stand for.
inline constexpr size_t MaxForms = 4096;

/// How many forms getCommutedForms gives, or else just more than MaxForms.
size_t countCommutedForms(const PatternNode &Pattern);

/// The pattern itself, then each that differs in the order of commutative operands.
std::vector<PatternNode> getCommutedForms(const PatternNode &Pattern);

} // namespace tessel::tblgen
