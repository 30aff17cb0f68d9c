// A read-only view of a table's rules in their normal form: tests on interned values, then actions.
// The bytecode behaves as if getRules were tried one by one. Each handle is a pointer and an index,
// to be passed by value, and is good while the description is.
//
//   for (const form::Rule Rule : form::getRules(Target))
//     for (const form::Test Test : Rule.tests())
//       if (Test.Subject.isAsk(bytecode::Query::Opcode)) ...
#pragma once

#include "tessel/Table/Bytecode.h"
#include "tessel/Table/TargetDescription.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace tessel::form {

#define TESSEL_EXPR_KINDS(X)                                                                       \
  /* Slots, which are lists of operands. */                                                        \
  X(Subject)          /* The root, or in a matcher the one operand that it is given. */            \
  X(Locals)           /* What actions have made. */                                                \
  X(Def)              /* The instruction that defines arg(0), if there is one. */                  \
  X(DefThroughCopies) /* Likewise. */                                                              \
  X(Constant)         /* The G_CONSTANT behind arg(0) and any copies, if there is one. */          \
  X(Source)           /* As its one operand, what copies bring to arg(0). */                       \
  X(Matcher)          /* The results of matcher number value() on arg(0), if it matches. */        \
  X(MatcherHook)      /* Likewise for a hook. */                                                   \
  /* Operands. */                                                                                  \
  X(Operand) /* Number value() of the slot arg(0). */                                              \
  /* Integers. */                                                                                  \
  X(Int)                                                                                           \
  X(Ask)       /* The bytecode::Query value() about arg(0), a slot or an operand. */               \
  X(Predicate) /* Whether predicate number value() holds; see getCondition. */                     \
  X(Feature)                                                                                       \
  X(Setting)                                                                                       \
  X(Same)     /* Whether two operands are identical. */                                            \
  X(Hook)     /* Hook number value() on the slot arg(0) and the operands after it. */              \
  X(Operator) /* The bytecode::ExprOp value() on its arguments. */

#define TESSEL_ENUMERATOR(Name) Name,
enum class ExprKind : uint8_t { TESSEL_EXPR_KINDS(TESSEL_ENUMERATOR) };
#undef TESSEL_ENUMERATOR

/// How dear a test is. Cheaper ones run first.
enum class Cost : uint8_t { Lookup, Arithmetic, Matcher, KnownBits, Hook };

/// Of an expression without its arguments.
constexpr Cost getOwnCost(ExprKind Kind, int64_t Value) {
  switch (Kind) {
  case ExprKind::Matcher:
    return Cost::Matcher;
  case ExprKind::MatcherHook:
  case ExprKind::Hook:
    return Cost::Hook;
  case ExprKind::Operator:
    return Cost::Arithmetic;
  case ExprKind::Ask:
    // CanFold scans the block.
    return asksKnownBits(static_cast<bytecode::Query>(Value)) ||
                   static_cast<bytecode::Query>(Value) == bytecode::Query::CanFold
               ? Cost::KnownBits
               : Cost::Lookup;
  default:
    return Cost::Lookup;
  }
}

/// The handles that Make gives for the indices of a slice.
template <typename Maker> auto mapSlice(table::Slice Run, Maker Make) {
  return llvm::map_range(llvm::seq(Run.Begin, Run.Begin + Run.Size), Make);
}

/// An interned value: equal expressions have one id, in rules and in matchers alike.
class Expr {
public:
  Expr() = default;
  Expr(const TargetDescription &Target, table::ExprId Id) : Target(&Target), Id(Id) {}

  explicit operator bool() const { return Id != 0; }
  bool operator==(const Expr &Other) const { return Id == Other.Id; }

  table::ExprId id() const { return Id; }
  ExprKind kind() const { return static_cast<ExprKind>(record().Kind); }
  int64_t value() const { return record().Value; }
  bytecode::Query query() const { return static_cast<bytecode::Query>(value()); }
  bytecode::ExprOp op() const { return static_cast<bytecode::ExprOp>(value()); }
  unsigned numArgs() const { return record().NumArgs; }
  Expr arg(unsigned Index) const { return {*Target, Target->FormArgs[record().FirstArg + Index]}; }
  auto args() const {
    return mapSlice({0, numArgs()}, [*this](uint32_t Index) { return arg(Index); });
  }

  bool is(ExprKind Kind) const { return kind() == Kind; }
  bool isSlot() const { return kind() <= ExprKind::MatcherHook; }
  /// A slot that a test must fill, and which may fail to be filled.
  bool isBinding() const { return isSlot() && kind() >= ExprKind::Def; }
  bool isInteger() const { return kind() >= ExprKind::Int; }
  bool isInt(int64_t Value) const { return is(ExprKind::Int) && value() == Value; }
  bool isAsk(bytecode::Query Q) const { return is(ExprKind::Ask) && query() == Q; }
  bool isOperator(bytecode::ExprOp Op) const { return is(ExprKind::Operator) && op() == Op; }

private:
  const table::FormExpr &record() const { return Target->FormExprs[Id]; }

  const TargetDescription *Target = nullptr;
  table::ExprId Id = 0;
};

/// The value of an integer, where ReadLeaf gives that of each part that is no constant and no
/// operator. None if it depends on a part whose value is not known.
std::optional<int64_t> evaluate(Expr Value,
                                llvm::function_ref<std::optional<int64_t>(Expr)> ReadLeaf);

/// Holds if Subject has one of the Values. With no Values, it holds if Subject is not zero, or
/// for a binding, if it can be made.
struct Test {
  bool accepts(int64_t Value) const {
    return Values.empty() ? Value != 0 : llvm::is_contained(Values, Value);
  }

  Expr Subject;
  llvm::ArrayRef<int64_t> Values;
};

/// The fields of an action or an item, a letter each:
///   s slot   o operand   e integer expression   (these three are read with expr, others by number)
///   l local  b byte  i signed byte  w 16 bits  O opcode  C class  U subregister index  H hook
///   r physical register  M message  G setting  T target flags  S shape  B bank  N intrinsic
/// None for an operation that is no action.
constexpr std::optional<llvm::StringRef> getFieldLetters(bytecode::Op Action) {
  switch (Action) {
    // clang-format off
  case bytecode::Op::SetOperand: return "lo";
  case bytecode::Op::SetImm: return "le";
  case bytecode::Op::SetPhysReg: return "lr";
  case bytecode::Op::SetSettingReg: return "lG";
  case bytecode::Op::SetTargetFlags: return "lT";
  case bytecode::Op::Render: return "s";
  case bytecode::Op::NewReg: return "lC";
  case bytecode::Op::NewRegLike: return "low";
  case bytecode::Op::Constrain: return "oC";
  case bytecode::Op::ConstrainToSubReg: return "oU";
  case bytecode::Op::Absorb: return "s";
  case bytecode::Op::Build: return "Obb";
  case bytecode::Op::CallRenderHook: return "lHso";
  case bytecode::Op::CallSelectHook: return "e";
  case bytecode::Op::Refuse: return "M";
  case bytecode::Op::NewValue: return "looSBw";
  case bytecode::Op::AddOffset: return "loo";
  case bytecode::Op::AbsorbDef: return "o";
  case bytecode::Op::BuildGeneric: return "Oob";
  case bytecode::Op::ReplaceReg: return "oo";
  default: return std::nullopt;
    // clang-format on
  }
}

constexpr std::optional<llvm::StringRef> getFieldLetters(bytecode::Item Item) {
  switch (Item) {
    // clang-format off
  case bytecode::Item::Use:
  case bytecode::Item::Def:
  case bytecode::Item::DeadDef:
  case bytecode::Item::ValueOf:
  case bytecode::Item::Rest: return "o";
  case bytecode::Item::UseSubReg: return "oU";
  case bytecode::Item::SmallImm: return "i";
  case bytecode::Item::PhysUse:
  case bytecode::Item::PhysDef: return "r";
  case bytecode::Item::SubRegIndex: return "U";
  case bytecode::Item::Intrinsic: return "N";
  case bytecode::Item::RestOf: return "ob";
  default: return std::nullopt;
    // clang-format on
  }
}

/// An action or an item, with the meaning that docs/bytecode.md gives it.
template <typename KindType> class Step {
public:
  Step(const TargetDescription &Target, const table::FormStep &Record)
      : Target(&Target), Record(&Record) {}

  KindType kind() const { return static_cast<KindType>(Record->Kind); }
  Expr expr(unsigned Field) const { return {*Target, field(Field).Value}; }
  int32_t number(unsigned Field) const { return field(Field).Number; }
  /// The operands of a Build.
  auto items() const {
    return mapSlice(Record->Items, [Target = Target](uint32_t Index) {
      return Step<bytecode::Item>(*Target, Target->FormItems[Index]);
    });
  }

private:
  const table::FormField &field(unsigned Index) const {
    return Target->FormFields[Record->Fields.Begin + Index];
  }

  const TargetDescription *Target;
  const table::FormStep *Record;
};

using Action = Step<bytecode::Op>;
using Item = Step<bytecode::Item>;

/// A name that the input binds, without its `$`. One with a `#` is a fragment's own.
struct NamedValue {
  llvm::StringRef Name;
  Expr Operand; ///< Where the name stands, or none.
  Expr Payload; ///< For a leaf such as `imm:$k`: the operand that holds the value.
};

struct Location {
  llvm::StringRef File;
  unsigned Line;
  unsigned Column;
};

/// A rule, or a case of a matcher. A case's results are its first locals.
class Rule {
  auto steps(table::Slice Run) const {
    return mapSlice(Run, [Target = Target](uint32_t Index) {
      return Action(*Target, Target->FormActions[Index]);
    });
  }

public:
  /// A rule has the index that the executor reports; cases follow the rules.
  Rule(const TargetDescription &Target, uint32_t Index) : Target(&Target), Index(Index) {}

  uint32_t index() const { return Index; }
  bool isCase() const { return Index >= Target->Rules.size(); }
  table::Stage stage() const { return isCase() ? table::Stage::Select : Target->Rules[Index].Of; }
  /// Its output is generic.
  bool rewrites() const { return stage() != table::Stage::Select; }
  const TargetDescription &target() const { return *Target; }

  /// In an order that is safe to run: a binding is tested before anything reads it.
  auto tests() const {
    return mapSlice(record().Tests, [Target = Target](uint32_t Place) {
      const table::FormTest &Each = Target->FormTests[Place];
      return Test{{*Target, Each.Subject},
                  Target->FormValues.slice(Each.Values.Begin, Each.Values.Size)};
    });
  }
  Test test(unsigned Place) const { return *std::next(tests().begin(), Place); }
  unsigned numTests() const { return record().Tests.Size; }
  /// A case's actions run as soon as it matches, and only set locals.
  auto actions() const { return steps(record().Actions); }
  /// In a case: what a Render runs, once the rule that called it has matched whole.
  auto deferred() const { return steps(record().Deferred); }
  unsigned numLocals() const { return record().NumLocals; }

  auto names() const {
    return mapSlice(record().Names, [Target = Target](uint32_t Place) {
      const table::FormName &Each = Target->FormNames[Place];
      return NamedValue{Target->str(Each.Name), {*Target, Each.Operand}, {*Target, Each.Payload}};
    });
  }
  /// Where it is written, then each multiclass instantiation from the inside out. Never empty.
  auto locations() const {
    return mapSlice(record().Locations, [Target = Target](uint32_t Place) {
      const table::FormLocation &Each = Target->FormLocations[Place];
      return Location{Target->str(Each.File), Each.Line, Each.Column};
    });
  }
  Location location() const { return *locations().begin(); }
  /// Such as `G_SUB -> NEG, ADD`. Empty for a case.
  llvm::StringRef summary() const {
    return isCase() ? llvm::StringRef() : Target->str(Target->Rules[Index].Summary);
  }
  /// Empty if its record is anonymous.
  llvm::StringRef recordName() const { return Target->str(record().RecordName); }
  /// The commuted forms, alternatives and modes of one pattern share this number. For a case it
  /// is the place, from 0, in its matcher's list as written.
  uint32_t recordNumber() const { return record().Record; }

private:
  const table::Form &record() const { return Target->Forms[Index]; }

  const TargetDescription *Target;
  uint32_t Index;
};

inline auto getForms(const TargetDescription &Target, table::Slice Run) {
  return mapSlice(Run, [&Target](uint32_t Index) { return Rule(Target, Index); });
}

/// In the order tried: those that select, then those that combine.
inline auto getRules(const TargetDescription &Target) {
  return getForms(Target, {0, static_cast<uint32_t>(Target.Rules.size())});
}

/// In the order tried. A matcher calls only those with lower numbers.
inline auto getCases(const TargetDescription &Target, size_t Matcher) {
  return getForms(Target, Target.FormMatchers[Matcher].Cases);
}

/// What a predicate asks: an integer made of features, settings and hooks.
inline Expr getCondition(const TargetDescription &Target, size_t Predicate) {
  return {Target, Target.FormConditions[Predicate]};
}

} // namespace tessel::form
