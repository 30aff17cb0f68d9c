// The normal form of a rule: tests on interned values, then actions.
#pragma once

#include "Model/Diagnostics.h"
#include "Model/Expr.h"

#include "tessel/Table/Ids.h"

namespace tessel::tblgen {

/// Holds if Subject has one of the Values. With no Values, it holds if Subject is not zero, or
/// for a binding, if it can be made.
struct Test {
  const Expr *Subject;
  llvm::SmallVector<int64_t, 2> Values; ///< Sorted.

  bool operator==(const Test &) const = default;
};

/// One field of an instruction of the bytecode: an Expr for `s`, `o` and `e`, else a number.
struct Field {
  Field(const Expr *Value) : Value(Value) {} // NOLINT(google-explicit-constructor)
  template <std::integral T>
  Field(T Number) : Number(Number) {} // NOLINT(google-explicit-constructor)

  bool operator==(const Field &) const = default;

  const Expr *Value = nullptr;
  int64_t Number = 0;
};

struct BuildItem {
  bytecode::Item Kind;
  llvm::SmallVector<Field, 2> Fields;

  bool operator==(const BuildItem &) const = default;
};

struct Action {
  bytecode::Op Kind;
  llvm::SmallVector<Field, 3> Fields;
  std::vector<BuildItem> Items = {};

  bool operator==(const Action &) const = default;
};

/// Rules are tried from the greatest to the least.
struct Priority {
  int64_t Complexity = 0;
  int64_t Cheapness = 0; ///< Minus the number of instructions emitted.
  int64_t Smallness = 0; ///< Minus their CodeSize.
  int64_t Specificity = 0;

  auto operator<=>(const Priority &) const = default;
};

/// A name that a rule's input binds, without its `$`.
struct NamedValue {
  std::string Name;
  const Expr *Operand; ///< Where the name stands, or null.
  const Expr *Payload; ///< For a leaf such as `imm:$k`: the operand that holds the value.
};

struct Rule {
  const Record *Source = nullptr;
  /// One for each subject. Cheap ones come first, and each after those that make it safe to run.
  std::vector<Test> Tests;
  /// Not tested, but true of well-typed input: a value is in a bank that holds its type.
  std::vector<Test> Presumed;
  std::vector<Action> Actions;
  /// In a matcher's case: what runs only once the rule that called it has matched whole.
  std::vector<Action> Deferred;
  std::vector<NamedValue> Names;
  unsigned NumLocals = 0;
  /// In how many hardware modes its pattern was read, and came out the same.
  unsigned NumModes = 1;
  Priority Rank;
  /// Such as `G_SUB -> NEG, ADD`.
  std::string Summary;
  /// What may be a slip of its author, though LLVM accepts it.
  std::string Doubt = {};
  bool UsesHook = false;
  table::Stage Of = table::Stage::Select;
  /// A hash of the value types in its input, some of which the tests cannot tell apart.
  size_t TypesKey = 0;
};

/// What an operand is known to be when the description is compiled.
enum class ValueKind : uint8_t { Unknown, Register, Immediate };

/// An OperandMatcher: its cases, in the order tried.
struct Matcher {
  const Record *Source = nullptr;
  std::vector<Rule> Cases;
  std::vector<ValueKind> Results;
  bool Builds = false;
};

struct RuleSet {
  /// In the order tried: by stage.
  std::vector<Rule> Rules;
  /// Each comes after those that it calls.
  std::deque<Matcher> Matchers;
  /// Each combine rule and group that is in use, with the rules that it stands for.
  std::vector<std::pair<const Record *, std::vector<const Record *>>> CombineNames = {};
};

} // namespace tessel::tblgen
