// Checks the normal form. Its users may then follow every index, recurse on expressions and
// matchers, and count on each binding being tested before it is read. What only the input decides,
// such as whether an instruction has an operand, is left to them.
#include "TableVerifier.h"

#include "tessel/Table/RuleForm.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {
namespace {

using bytecode::ExprOp;
using bytecode::Op;
using form::ExprKind;

// All lie above what the compiler can write.
constexpr uint32_t MaxTreeSize = 1 << 15;
constexpr uint32_t MaxDepth = 1 << 13;
constexpr uint32_t MaxMatcherDepth = 128;
constexpr uint32_t MaxOperands = 256;

#define TESSEL_COUNT(...) +1 // NOLINT(bugprone-macro-parentheses)
constexpr size_t NumQueries = 0 TESSEL_QUERIES(TESSEL_COUNT);
constexpr size_t NumExprKinds = 0 TESSEL_EXPR_KINDS(TESSEL_COUNT);
#undef TESSEL_COUNT

class RuleFormVerifier : public SectionChecker {
public:
  explicit RuleFormVerifier(const TargetDescription &Target)
      : SectionChecker(Target), Facts(Target.FormExprs.size()) {}

  void checkExprs();
  void checkParts();
  void checkForms();

private:
  struct ExprFacts {
    /// Of the tree that it stands for, up to the slots.
    uint32_t Size = 1;
    uint32_t Depth = 1;
    bool ReadsInput = false;
    /// One more than the index of the last form in which it was found fit to be read.
    uint32_t ReadableIn = 0;
  };

  bool isExpr(table::ExprId Id) const { return Id != 0 && Id < Target.FormExprs.size(); }
  bool isWellTyped(form::Expr Value) const;
  bool isField(char Letter, const table::FormField &Field) const;
  template <typename KindType> bool isStep(const table::FormStep &Step) const;
  bool isReadable(form::Expr Value, form::Rule In, bool IsAction);
  template <typename KindType> bool isReadable(form::Step<KindType> Step, form::Rule In);
  bool isSoundForm(form::Rule Checked, size_t NumCallable);

  std::vector<ExprFacts> Facts;
  std::vector<uint32_t> MatcherDepths;
  /// Of the deepest matcher that the forms so far have called.
  uint32_t CalledDepth = 0;
};

} // namespace

static bool isBelow(int64_t Value, size_t Limit) { return static_cast<uint64_t>(Value) < Limit; }
static bool isOperand(form::Expr Value) { return Value.is(ExprKind::Operand); }

/// Zero for what is no operator of the normal form.
static unsigned getArity(int64_t Operator) {
  switch (isUInt<8>(Operator) ? static_cast<ExprOp>(Operator) : ExprOp::Int) {
  case ExprOp::IfElse:
    return 3;
  case ExprOp::AndThen:
  case ExprOp::OrElse:
    return 2;
  default:
    break;
  }
  if (Operator < int64_t{to_underlying(ExprOp::CountTrailingZeros)} ||
      Operator > int64_t{to_underlying(ExprOp::FitsUnsigned)})
    return 0;
  return bytecode::isUnary(static_cast<ExprOp>(Operator)) ? 1 : 2;
}

bool RuleFormVerifier::isWellTyped(form::Expr Value) const {
  const unsigned Count = Value.numArgs();
  const bool TakesOperand = Count == 1 && isOperand(Value.arg(0));
  const bool TakesSlot = Count == 1 && Value.arg(0).isSlot();
  switch (Value.kind()) {
  case ExprKind::Subject:
  case ExprKind::Locals:
  case ExprKind::Int:
    return Count == 0;
  case ExprKind::Def:
  case ExprKind::DefThroughCopies:
  case ExprKind::Constant:
  case ExprKind::Source:
    return TakesOperand;
  case ExprKind::Matcher:
    return TakesOperand && isBelow(Value.value(), Target.FormMatchers.size());
  case ExprKind::MatcherHook:
    return TakesOperand && isBelow(Value.value(), Target.Hooks.size());
  case ExprKind::Operand:
    return TakesSlot && isBelow(Value.value(), MaxOperands) &&
           (!Value.arg(0).is(ExprKind::Matcher) ||
            Value.value() < Target.FormMatchers[Value.arg(0).value()].NumResults);
  case ExprKind::Ask:
    return isBelow(Value.value(), NumQueries) &&
           (bytecode::isAboutInstr(Value.query()) ? TakesSlot : TakesOperand);
  case ExprKind::Predicate:
    return Count == 0 && isBelow(Value.value(), Target.Predicates.size());
  case ExprKind::Feature:
    return Count == 0 && isBelow(Value.value(), Target.Features.size());
  case ExprKind::Setting:
    return Count == 0 && isBelow(Value.value(), Target.Settings.size());
  case ExprKind::Same:
    return Count == 2 && all_of(Value.args(), isOperand);
  case ExprKind::Hook:
    return isBelow(Value.value(), Target.Hooks.size()) && Count != 0 && Value.arg(0).isSlot() &&
           all_of(seq(1U, Count), [&](unsigned Index) { return isOperand(Value.arg(Index)); });
  case ExprKind::Operator:
    return Count != 0 && Count == getArity(Value.value()) &&
           all_of(Value.args(), [](form::Expr Arg) { return Arg.isInteger(); });
  }
  return false;
}

void RuleFormVerifier::checkExprs() {
  checkSize("FormExprs", Target.FormExprs.size(), 1, std::numeric_limits<table::ExprId>::max());
  checkEach("FormExprs", Target.FormExprs, [&](const table::FormExpr &Each) {
    const table::ExprId Id = &Each - Target.FormExprs.begin();
    if (Each.Kind >= NumExprKinds ||
        !isWithin({Each.FirstArg, Each.NumArgs}, Target.FormArgs.size()))
      return false;
    const form::Expr Value(Target, Id);
    ExprFacts &Own = Facts[Id];
    for (const form::Expr Arg : Value.args()) {
      if (!Arg || Arg.id() >= Id)
        return false;
      Own.Size += Arg.isSlot() ? 0 : Facts[Arg.id()].Size;
      Own.Depth = std::max(Own.Depth, Facts[Arg.id()].Depth + 1);
      Own.ReadsInput |= Facts[Arg.id()].ReadsInput;
    }
    // A predicate's hook names the subject but does not read it.
    Own.ReadsInput |= is_contained(
        {ExprKind::Locals, ExprKind::Operand, ExprKind::Ask, ExprKind::Predicate}, Value.kind());
    return Own.Size <= MaxTreeSize && Own.Depth <= MaxDepth && isWellTyped(Value);
  });
  checkSize("FormConditions", Target.FormConditions.size(), Target.Predicates.size(),
            Target.Predicates.size());
  checkEach("FormConditions", Target.FormConditions, [&](table::ExprId Id) {
    return isExpr(Id) && form::Expr(Target, Id).isInteger() && !Facts[Id].ReadsInput;
  });
}

bool RuleFormVerifier::isField(char Letter, const table::FormField &Field) const {
  if (StringRef("soe").contains(Letter)) {
    const form::Expr Value(Target, Field.Value);
    return isExpr(Field.Value) && (Letter == 's'   ? Value.isSlot()
                                   : Letter == 'o' ? isOperand(Value)
                                                   : Value.isInteger());
  }
  if (Field.Value != 0)
    return false;
  switch (Letter) {
    // clang-format off
  case 'i': return isInt<8>(Field.Number);
  case 'w': return isUInt<16>(Field.Number);
  case 'O': return isBelow(Field.Number, Target.Instrs.size());
  case 'C': return isBelow(Field.Number, Target.Classes.size());
  case 'U': return isBelow(Field.Number, Target.SubRegIndices.size());
  case 'H': return isBelow(Field.Number, Target.Hooks.size());
  case 'r': return isBelow(Field.Number, Target.Registers.size());
  case 'M': return isBelow(Field.Number, Target.Messages.size());
  case 'S': return isBelow(Field.Number, Target.Shapes.size());
  case 'B': return isBelow(Field.Number, Target.Banks.size());
  case 'N': return Field.Number != 0 && isBelow(Field.Number, Target.Intrinsics.size());
  case 'T': return isBelow(Field.Number, Target.TargetFlags.size());
    // clang-format on
  case 'G':
    return isBelow(Field.Number, Target.Settings.size()) &&
           Target.Settings[Field.Number].Kind == table::SettingKind::Register;
  default:
    return isUInt<8>(Field.Number);
  }
}

template <typename KindType> bool RuleFormVerifier::isStep(const table::FormStep &Step) const {
  const std::optional<StringRef> Letters = form::getFieldLetters(static_cast<KindType>(Step.Kind));
  return isUInt<8>(Step.Kind) && Letters && Step.Fields.Size == Letters->size() &&
         isWithin(Step.Fields, Target.FormFields.size()) &&
         isWithin(Step.Items, Target.FormItems.size()) &&
         all_of(enumerate(*Letters), [&](const auto &Letter) {
           return isField(Letter.value(), Target.FormFields[Step.Fields.Begin + Letter.index()]);
         });
}

void RuleFormVerifier::checkParts() {
  checkEach("Rules", Target.Rules,
            [&](const table::Rule &Each) { return isString(Each.File) && isString(Each.Summary); });
  checkEach("CombineNames", Target.CombineNames, [&](const table::CombineName &Each) {
    return isString(Each.Name) && isWithin(Each.Rules, Target.FormValues.size()) &&
           all_of(Target.FormValues.slice(Each.Rules.Begin, Each.Rules.Size),
                  [&](int64_t Rule) { return isBelow(Rule, Target.Rules.size()); });
  });
  checkEach("FormTests", Target.FormTests, [&](const table::FormTest &Each) {
    const form::Expr Subject(Target, Each.Subject);
    return isExpr(Each.Subject) && isWithin(Each.Values, Target.FormValues.size()) &&
           (Subject.isInteger() || (Subject.isBinding() && Each.Values.Size == 0));
  });
  checkEach("FormItems", Target.FormItems, [&](const table::FormStep &Each) {
    return isStep<bytecode::Item>(Each) && Each.Items.Size == 0;
  });
  checkEach("FormActions", Target.FormActions, [&](const table::FormStep &Each) {
    if (!isStep<Op>(Each))
      return false;
    const form::Action Action(Target, Each);
    if (Action.kind() == Op::Render)
      return Action.expr(0).is(ExprKind::Matcher) && Each.Items.Size == 0;
    if (Action.kind() == Op::CallSelectHook)
      return Action.expr(0).is(ExprKind::Hook) && Each.Items.Size == 0;
    const bool Builds = Action.kind() == Op::Build || Action.kind() == Op::BuildGeneric;
    return Each.Items.Size < (Builds ? MaxOperands : 1);
  });
  checkEach("FormNames", Target.FormNames, [&](const table::FormName &Each) {
    return isString(Each.Name) &&
           all_of(std::array{Each.Operand, Each.Payload}, [&](table::ExprId Id) {
             return Id == 0 || (isExpr(Id) && isOperand({Target, Id}));
           });
  });
  checkEach("FormLocations", Target.FormLocations,
            [&](const table::FormLocation &Each) { return isString(Each.File); });
}

/// Whether the tests so far have bound every slot in Value.
bool RuleFormVerifier::isReadable(form::Expr Value, form::Rule In, bool IsAction) {
  if (Facts[Value.id()].ReadableIn == In.index() + 1 || Value.is(ExprKind::Subject))
    return true;
  // Locals are read only as operands, and only by actions, which come after all tests.
  const bool IsLocal = isOperand(Value) && Value.arg(0).is(ExprKind::Locals);
  if (IsLocal ? !IsAction || Value.value() >= In.numLocals()
              : Value.isSlot() || !all_of(Value.args(), [&](form::Expr Arg) {
                  return isReadable(Arg, In, IsAction);
                }))
    return false;
  Facts[Value.id()].ReadableIn = In.index() + 1;
  return true;
}

template <typename KindType>
bool RuleFormVerifier::isReadable(form::Step<KindType> Step, form::Rule In) {
  for (const auto &[Index, Letter] : enumerate(form::getFieldLetters(Step.kind()).value_or("")))
    if (Letter == 'l' ? !isBelow(Step.number(Index), In.numLocals())
                      : Step.expr(Index) && !isReadable(Step.expr(Index), In, /*IsAction=*/true))
      return false;
  return all_of(Step.items(), [&](form::Item Each) { return isReadable(Each, In); });
}

template <typename KindType> static bool readsOnlyLocals(form::Step<KindType> Step) {
  return all_of(seq(form::getFieldLetters(Step.kind())->size()), [&](size_t Field) {
    return !Step.expr(Field) || Step.expr(Field).arg(0).is(ExprKind::Locals);
  });
}

/// Rules that select and rules that combine each have actions of their own.
static bool suits(form::Action Action, form::Rule In) {
  using bytecode::Item;
  if (!In.combines())
    return Action.kind() < Op::NewValue &&
           all_of(Action.items(), [](form::Item Each) { return Each.kind() < Item::Intrinsic; });
  if (Action.kind() < Op::NewValue)
    return Action.kind() <= Op::SetImm;
  if (Action.kind() == Op::BuildGeneric && Action.number(0) != TargetOpcode::COPY &&
      (!In.target().Instrs[Action.number(0)].is(table::IsGeneric) ||
       is_contained({TargetOpcode::UndescribedGeneric, TargetOpcode::G_PHI}, Action.number(0))))
    return false;
  return readsOnlyLocals(Action) && all_of(Action.items(), [](form::Item Each) {
           return is_contained({Item::Def, Item::Use, Item::Intrinsic, Item::RestOf},
                               Each.kind()) &&
                  readsOnlyLocals(Each);
         });
}

bool RuleFormVerifier::isSoundForm(form::Rule Checked, size_t NumCallable) {
  for (const form::Test Each : Checked.tests()) {
    const form::Expr Subject = Each.Subject;
    if (!isReadable(Subject.isBinding() ? Subject.arg(0) : Subject, Checked, /*IsAction=*/false))
      return false;
    Facts[Subject.id()].ReadableIn = Checked.index() + 1;
    if (!Subject.is(ExprKind::Matcher))
      continue;
    if (!isBelow(Subject.value(), NumCallable))
      return false;
    CalledDepth = std::max(CalledDepth, MatcherDepths[Subject.value()]);
  }
  const auto IsReadable = [&](form::Action Each) {
    return isReadable(Each, Checked) && suits(Each, Checked);
  };
  const auto OnlySets = [](form::Action Each) {
    return is_contained(
        {Op::SetOperand, Op::SetImm, Op::SetPhysReg, Op::SetSettingReg, Op::SetTargetFlags},
        Each.kind());
  };
  return all_of(Checked.actions(), IsReadable) && all_of(Checked.deferred(), IsReadable) &&
         (Checked.isCase() ? all_of(Checked.actions(), OnlySets) : Checked.deferred().empty());
}

void RuleFormVerifier::checkForms() {
  checkEach("Forms", Target.Forms, [&](const table::Form &Each) {
    return isWithin(Each.Tests, Target.FormTests.size()) &&
           isWithin(Each.Actions, Target.FormActions.size()) &&
           isWithin(Each.Deferred, Target.FormActions.size()) &&
           isWithin(Each.Names, Target.FormNames.size()) &&
           isWithin(Each.Locations, Target.FormLocations.size()) && Each.Locations.Size != 0 &&
           isString(Each.RecordName) && Each.NumLocals <= MaxOperands;
  });
  size_t NumForms = Target.Rules.size();
  checkEach("FormMatchers", Target.FormMatchers, [&](const table::FormMatcher &Each) {
    if (!isString(Each.Name) || Each.Cases.Begin != NumForms || Each.Cases.Size == 0 ||
        !isWithin(Each.Cases, Target.Forms.size()))
      return false;
    NumForms += Each.Cases.Size;
    CalledDepth = 0;
    for (const form::Rule Case : form::getForms(Target, Each.Cases))
      if (Case.numLocals() < Each.NumResults || !isSoundForm(Case, MatcherDepths.size()))
        return false;
    MatcherDepths.push_back(CalledDepth + 1);
    return CalledDepth < MaxMatcherDepth;
  });
  checkSize("Forms", Target.Forms.size(), NumForms, NumForms);
  checkEach("Rules", Target.Rules, [&](const table::Rule &Each) {
    return isSoundForm(form::Rule(Target, &Each - Target.Rules.begin()), MatcherDepths.size());
  });
}

Error verifyRuleForms(const TargetDescription &Target) {
  RuleFormVerifier Verifier(Target);
  Verifier.checkExprs();
  Verifier.checkParts();
  Verifier.checkForms();
  return Verifier.takeFault();
}

} // namespace tessel
