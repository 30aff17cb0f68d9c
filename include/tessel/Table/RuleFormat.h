// The sections of a table that hold its rules in their normal form, from which the bytecode is
// made. tessel/Table/RuleForm.h says what they mean.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>

#include "tessel/Table/TableSlice.h"

namespace tessel::table {

/// The pass that a rule belongs to. The rules of one lie together, in this order.
enum class Stage : uint32_t { Select, Combine, Legalize };
inline constexpr std::array AllStages = {Stage::Select, Stage::Combine, Stage::Legalize};

/// As users write it.
constexpr llvm::StringRef getName(Stage Of) {
  return Of == Stage::Select ? "select" : Of == Stage::Combine ? "combine" : "legalize";
}

struct Rule {
  String File;
  String Summary;
  uint32_t Line;
  uint32_t UsesHook;
  Stage Of;
};

/// A combine rule or a group of them, which a user can switch off.
struct CombineName {
  String Name;
  Slice Rules; ///< In FormValues.
};

/// An index into FormExprs, whose first entry stands for none.
using ExprId = uint32_t;

struct FormExpr {
  int64_t Value;
  uint32_t FirstArg; ///< In FormArgs. Arguments come ahead of the expression.
  uint16_t NumArgs;
  uint16_t Kind; ///< A form::ExprKind.
};

struct FormTest {
  ExprId Subject;
  Slice Values; ///< In FormValues.
};

struct FormField {
  ExprId Value;
  int32_t Number;
};

/// An action, or an item of a Build.
struct FormStep {
  uint32_t Kind; ///< A bytecode::Op, or a bytecode::Item.
  Slice Fields;  ///< In FormFields.
  Slice Items;   ///< In FormItems.
};

struct FormName {
  String Name;
  ExprId Operand;
  ExprId Payload;
};

struct FormLocation {
  String File;
  uint32_t Line;
  uint32_t Column;
};

/// A rule, or a case of a matcher.
struct Form {
  Slice Tests;     ///< In FormTests.
  Slice Actions;   ///< In FormActions.
  Slice Deferred;  ///< In FormActions.
  Slice Names;     ///< In FormNames.
  Slice Locations; ///< In FormLocations.
  String RecordName;
  uint32_t Record;
  uint32_t NumLocals;
};

struct FormMatcher {
  String Name;
  Slice Cases; ///< In Forms.
  uint32_t NumResults;
};

#define TESSEL_RULE_SECTIONS(X)                                                                    \
  X(Rules, table::Rule)                                                                            \
  X(Forms, table::Form) /* One for each of Rules, then the cases of each matcher. */               \
  X(CombineNames, table::CombineName)                                                              \
  X(FormMatchers, table::FormMatcher)                                                              \
  X(FormConditions, table::ExprId) /* By predicate. */                                             \
  X(FormExprs, table::FormExpr)                                                                    \
  X(FormArgs, table::ExprId)                                                                       \
  X(FormTests, table::FormTest)                                                                    \
  X(FormValues, int64_t)                                                                           \
  X(FormActions, table::FormStep)                                                                  \
  X(FormItems, table::FormStep)                                                                    \
  X(FormFields, table::FormField)                                                                  \
  X(FormNames, table::FormName)                                                                    \
  X(FormLocations, table::FormLocation)

} // namespace tessel::table
