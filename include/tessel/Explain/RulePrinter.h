// Spells the normal form as an author would write it: `isUInt<16>($offset)`.
#pragma once

#include "tessel/Table/RuleForm.h"

#include <string>

namespace tessel {

class RulePrinter {
public:
  /// Operands go by their path: `op1` of the root, `op1.op2` of the instruction that defines that,
  /// and `Address(op1).0` for a matcher's first result.
  explicit RulePrinter(const TargetDescription &Target) : Target(Target) {}
  /// Operands go by the rule's names for them, where it has any.
  explicit RulePrinter(form::Rule Named) : Target(Named.target()), Named(Named) {}

  std::string print(form::Expr Value) const { return print(Value, 0); }
  std::string print(const form::Test &Test) const;
  /// One of the values of Subject, by name where it has one: `G_ADD`, `s32`, `vgpr`.
  std::string printValue(form::Expr Subject, int64_t Value) const;
  /// As `a, b or c`.
  std::string printValues(form::Expr Subject, llvm::ArrayRef<int64_t> Values) const;

  /// With its `$`, or empty.
  std::string findName(form::Expr Operand) const;
  /// The name of the matcher or hook that Call calls.
  llvm::StringRef getCallee(form::Expr Call) const;
  /// The name of a Predicate record that is, or whose condition is, Value; or else empty.
  llvm::StringRef findPredicateName(form::Expr Value) const;

  /// Whether Value is always 0 or 1.
  static bool isBoolean(form::Expr Value);
  /// For `maskedValueIsZero(x, mask)`: the operand and the mask.
  static std::optional<std::pair<form::Expr, form::Expr>> asMaskTest(form::Expr Value);

private:
  /// In parentheses if it binds less tightly than Context.
  std::string print(form::Expr Value, unsigned Context) const;
  std::string printOperand(form::Expr Operand) const;
  std::string printQuery(form::Expr Asked) const;
  std::string printOperation(form::Expr Operation, unsigned Context) const;
  std::string printInfix(form::Expr Operation, unsigned Context) const;
  std::string printCall(const llvm::Twine &Name, llvm::ArrayRef<form::Expr> Args) const;
  std::optional<std::string> printLibraryCall(form::Expr Operation) const;

  const TargetDescription &Target;
  std::optional<form::Rule> Named;
};

/// `file:line`.
std::string toString(const form::Location &Where);
/// Likewise, without the directory.
std::string toShortString(const form::Location &Where);
/// ` (instantiated at a.td:3, b.td:9)`, or empty if no multiclass made the rule.
std::string describeInstantiation(form::Rule Rule);
/// A rule's summary, or `case 2 of Address`.
std::string describeRule(form::Rule Rule);

} // namespace tessel
