// Checks the normal form. Its users may then follow every index, and recurse on expressions and
// matchers. Whatever a rule reads, its earlier tests have shown to be there, so the executor too
// checks no bounds.
#include "TableVerifier.h"

#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/MathExtras.h"

#include <bitset>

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
constexpr uint32_t MaxTests = 1 << 12;

#define TESSEL_COUNT(...) +1 // NOLINT(bugprone-macro-parentheses)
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
    bool ReadsFunction = false;
    /// One more than the index of the last form in which it was found fit to be read.
    uint32_t ReadableIn = 0;
  };

  bool isExpr(table::ExprId Id) const { return Id != 0 && Id < Target.FormExprs.size(); }
  bool isWellTyped(form::Expr Value) const;
  bool isField(char Letter, const table::FormField &Field) const;
  template <typename KindType> bool isStep(const table::FormStep &Step) const;
  void learn(const form::Test &Passed);
  size_t countOperands(form::Expr Slot, form::Rule In) const;
  bool isReadable(form::Expr Value, form::Rule In);
  template <typename KindType> bool isReadable(form::Step<KindType> Step, form::Rule In);
  bool isSoundBuild(form::Action Build) const;
  bool isSoundAction(form::Action Action, form::Rule In);
  bool isSoundForm(form::Rule Checked, size_t NumCallable, size_t NumResults);

  /// The least that an instruction has, by the tests of a form so far.
  struct Counts {
    int64_t Total = 0, Defs = 0, Uses = 0;
  };

  std::vector<ExprFacts> Facts;
  SmallDenseMap<table::ExprId, Counts> Instrs;
  std::bitset<MaxOperands> SetLocals;
  std::vector<uint32_t> MatcherDepths;
  /// Of the deepest matcher that the forms so far have called.
  uint32_t CalledDepth = 0;
};

} // namespace

static bool isBelow(int64_t Value, size_t Limit) { return static_cast<uint64_t>(Value) < Limit; }
static bool isOperand(form::Expr Value) { return Value.is(ExprKind::Operand); }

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
    return isBelow(Value.value(), bytecode::NumQueries) &&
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
    return isBelow(Value.value(), Target.Hooks.size()) && Count != 0 && Count <= MaxOperands &&
           Value.arg(0).isSlot() &&
           all_of(seq(1U, Count), [&](unsigned Index) { return isOperand(Value.arg(Index)); });
  case ExprKind::Operator:
    return isUInt<8>(Value.value()) && Value.op() >= ExprOp::AndThen &&
           Value.op() <= ExprOp::Fraction && Count == getArity(Value.op()) &&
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
      // That rules out cycles. Binding adds integers at the end.
      if (!isExpr(Arg.id()) || (Arg.id() >= Id && !Arg.is(ExprKind::Int)))
        return false;
      Own.Size += Arg.isSlot() ? 0 : Facts[Arg.id()].Size;
      Own.Depth = std::max(Own.Depth, Facts[Arg.id()].Depth + 1);
      Own.ReadsInput |= Facts[Arg.id()].ReadsInput;
      Own.ReadsFunction |= Facts[Arg.id()].ReadsFunction;
    }
    // A predicate's hook names the subject but does not read it.
    Own.ReadsInput |= is_contained(
        {ExprKind::Locals, ExprKind::Operand, ExprKind::Ask, ExprKind::Predicate}, Value.kind());
    Own.ReadsFunction |= Value.is(ExprKind::Setting) || Value.is(ExprKind::Hook);
    return Own.Size <= MaxTreeSize && Own.Depth <= MaxDepth && isWellTyped(Value);
  });
  checkSize("FormConditions", Target.FormConditions.size(), Target.Predicates.size(),
            Target.Predicates.size());
  checkEach("FormConditions", Target.FormConditions, [&](const table::ExprId &Id) {
    return isExpr(Id) && form::Expr(Target, Id).isInteger() && !Facts[Id].ReadsInput &&
           (!Facts[Id].ReadsFunction ||
            Target.Predicates[&Id - Target.FormConditions.begin()].IsPerFunction);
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
    if (!isExpr(Each.Subject) || !isWithin(Each.Values, Target.FormValues.size()))
      return false;
    if (Subject.isAsk(bytecode::Query::Opcode))
      return Each.Values.Size != 0 &&
             all_of(Target.FormValues.slice(Each.Values.Begin, Each.Values.Size),
                    [&](int64_t Opc) { return isBelow(Opc, Target.Instrs.size()); });
    return Subject.isInteger() || (Subject.isBinding() && Each.Values.Size == 0);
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

static bool isNamed(const TargetDescription &Target, int64_t Opc, StringRef Name) {
  return Opc < Target.Options.front().NumStandardOpcodes &&
         Target.getName(table::NameKind::Instr, Opc) == Name;
}

/// Only generic instructions and copies have been held to their descriptions.
void RuleFormVerifier::learn(const form::Test &Passed) {
  using bytecode::Query;
  if (!Passed.Subject.is(ExprKind::Ask) || Passed.Values.size() != 1 ||
      !isUInt<16>(Passed.Values.front()))
    return;
  const int64_t Value = Passed.Values.front();
  Counts &Known = Instrs[Passed.Subject.arg(0).id()];
  if (Passed.Subject.isAsk(Query::NumOperands)) {
    Known.Total = std::max(Known.Total, Value);
  } else if (Passed.Subject.isAsk(Query::NumDefs)) {
    Known.Defs = Value;
  } else if (Passed.Subject.isAsk(Query::Opcode)) {
    if (const table::Instr &Desc = Target.Instrs[Value]; isNamed(Target, Value, "COPY"))
      Known.Defs = Known.Uses = 1;
    else if ((Desc.is(table::IsGeneric) && Desc.Name.Size != 0) ||
             isNamed(Target, Value, "LOAD_STACK_GUARD"))
      Known = {Known.Total, Desc.NumDefs, Desc.NumOperands - Desc.NumDefs};
  }
  Known.Total = std::max(Known.Total, Known.Defs + Known.Uses);
}

size_t RuleFormVerifier::countOperands(form::Expr Slot, form::Rule In) const {
  const size_t Learnt = Instrs.lookup(Slot.id()).Total;
  switch (Slot.kind()) {
  case ExprKind::Subject:
    return In.isCase() ? 1 : Learnt;
  case ExprKind::Source:
    return 1;
  case ExprKind::Matcher:
    return Target.FormMatchers[Slot.value()].NumResults;
  case ExprKind::MatcherHook:
    return Target.Options.front().NumLocals;
  default:
    return std::max<size_t>(Learnt, Slot.is(ExprKind::Constant) ? 2 : 1);
  }
}

/// Whether the tests so far have bound every slot in Value, and shown that it has the operands.
bool RuleFormVerifier::isReadable(form::Expr Value, form::Rule In) {
  if (Facts[Value.id()].ReadableIn == In.index() + 1 || Value.is(ExprKind::Subject))
    return true;
  if (isOperand(Value) && Value.arg(0).is(ExprKind::Locals))
    return SetLocals[Value.value()];
  if (Value.isSlot() ||
      !all_of(Value.args(), [&](form::Expr Arg) { return isReadable(Arg, In); }) ||
      (isOperand(Value) && !isBelow(Value.value(), countOperands(Value.arg(0), In))))
    return false;
  Facts[Value.id()].ReadableIn = In.index() + 1;
  return true;
}

template <typename KindType>
bool RuleFormVerifier::isReadable(form::Step<KindType> Step, form::Rule In) {
  for (const auto &[Index, Letter] : enumerate(form::getFieldLetters(Step.kind()).value_or("")))
    if (Letter == 'l' ? !isBelow(Step.number(Index), In.numLocals())
                      : Step.expr(Index) && !isReadable(Step.expr(Index), In))
      return false;
  return true;
}

bool RuleFormVerifier::isSoundBuild(form::Action Build) const {
  using bytecode::Item;
  const SmallVector<Item> Kinds(map_range(Build.items(), std::mem_fn(&form::Item::kind)));
  const auto IsDef = [](Item Kind) {
    return is_contained({Item::Def, Item::DeadDef, Item::PhysDef}, Kind);
  };
  const size_t NumListed = find(Kinds, Item::Rest) - Kinds.begin();
  const table::Instr &Desc = Target.Instrs[Build.number(0)];
  return std::ranges::is_partitioned(Kinds, IsDef) && NumListed + 1 >= Kinds.size() &&
         Desc.Name.Size != 0 && !Desc.is(table::IsGeneric | table::IsDebug) &&
         (NumListed >= 2 || !isNamed(Target, Build.number(0), "COPY"));
}

bool RuleFormVerifier::isSoundAction(form::Action Action, form::Rule In) {
  const auto IsItemReadable = [&](form::Item Each) {
    if (Each.kind() != bytecode::Item::Rest)
      return isReadable(Each, In);
    // The rest may be empty, and so start after the last operand.
    const form::Expr Slot = Each.expr(0).arg(0);
    return (Slot.is(ExprKind::Subject) ? !In.isCase() : Slot.kind() < ExprKind::Source) &&
           isReadable(Slot, In) && isBelow(Each.expr(0).value(), countOperands(Slot, In) + 1);
  };
  if (!isReadable(Action, In) || !all_of(Action.items(), IsItemReadable) ||
      (Action.kind() == Op::Build && !isSoundBuild(Action)) ||
      (Action.kind() == Op::SetTargetFlags && !SetLocals[Action.number(0)]) ||
      // The combiner is handed the first locals.
      (In.rewrites() && Action.kind() < Op::NewValue &&
       std::cmp_not_equal(Action.number(0), SetLocals.count())))
    return false;
  if (form::getFieldLetters(Action.kind()).value_or("").starts_with("l"))
    SetLocals.set(Action.number(0));
  return true;
}

template <typename KindType> static bool readsOnlyLocals(form::Step<KindType> Step) {
  return all_of(seq(form::getFieldLetters(Step.kind())->size()), [&](size_t Field) {
    return !Step.expr(Field) || Step.expr(Field).arg(0).is(ExprKind::Locals);
  });
}

/// Rules that select and rules that combine each have actions of their own.
static bool suits(form::Action Action, form::Rule In) {
  using bytecode::Item;
  if (!In.rewrites())
    return Action.kind() < Op::NewValue &&
           all_of(Action.items(), [](form::Item Each) { return Each.kind() < Item::Intrinsic; });
  if (Action.kind() < Op::NewValue)
    return Action.kind() <= Op::SetImm;
  const TargetDescription &Target = In.target();
  if (Action.kind() == Op::BuildGeneric && !isNamed(Target, Action.number(0), "COPY") &&
      (!Target.Instrs[Action.number(0)].is(table::IsGeneric) ||
       Target.Instrs[Action.number(0)].Name.Size == 0 ||
       isNamed(Target, Action.number(0), "G_PHI")))
    return false;
  return readsOnlyLocals(Action) && all_of(Action.items(), [](form::Item Each) {
           return is_contained({Item::Def, Item::Use, Item::Intrinsic, Item::RestOf},
                               Each.kind()) &&
                  readsOnlyLocals(Each);
         });
}

bool RuleFormVerifier::isSoundForm(form::Rule Checked, size_t NumCallable, size_t NumResults) {
  Instrs.clear();
  SetLocals.reset();
  for (const form::Test Each : Checked.tests()) {
    const form::Expr Subject = Each.Subject;
    if (!isReadable(Subject.isBinding() ? Subject.arg(0) : Subject, Checked))
      return false;
    learn(Each);
    Facts[Subject.id()].ReadableIn = Checked.index() + 1;
    if (!Subject.is(ExprKind::Matcher))
      continue;
    if (!isBelow(Subject.value(), NumCallable))
      return false;
    CalledDepth = std::max(CalledDepth, MatcherDepths[Subject.value()]);
  }
  const auto IsSound = [&](form::Action Each) {
    return isSoundAction(Each, Checked) && suits(Each, Checked);
  };
  const auto OnlySets = [](form::Action Each) {
    return is_contained(
        {Op::SetOperand, Op::SetImm, Op::SetPhysReg, Op::SetSettingReg, Op::SetTargetFlags},
        Each.kind());
  };
  return all_of(Checked.actions(), IsSound) &&
         all_of(seq(NumResults), [&](size_t Local) { return SetLocals[Local]; }) &&
         all_of(Checked.deferred(), IsSound) &&
         (Checked.isCase() ? all_of(Checked.actions(), OnlySets) : Checked.deferred().empty());
}

void RuleFormVerifier::checkForms() {
  checkEach("Forms", Target.Forms, [&](const table::Form &Each) {
    return isWithin(Each.Tests, Target.FormTests.size()) &&
           isWithin(Each.Actions, Target.FormActions.size()) &&
           isWithin(Each.Deferred, Target.FormActions.size()) &&
           isWithin(Each.Names, Target.FormNames.size()) &&
           isWithin(Each.Locations, Target.FormLocations.size()) && Each.Locations.Size != 0 &&
           isString(Each.RecordName) && Each.NumLocals <= MaxOperands &&
           Each.Tests.Size <= MaxTests;
  });
  size_t NumForms = Target.Rules.size();
  checkEach("FormMatchers", Target.FormMatchers, [&](const table::FormMatcher &Each) {
    if (!isString(Each.Name) || Each.Cases.Begin != NumForms || Each.Cases.Size == 0 ||
        !isWithin(Each.Cases, Target.Forms.size()))
      return false;
    NumForms += Each.Cases.Size;
    CalledDepth = 0;
    for (const form::Rule Case : form::getForms(Target, Each.Cases))
      if (Case.numLocals() < Each.NumResults ||
          !isSoundForm(Case, MatcherDepths.size(), Each.NumResults))
        return false;
    MatcherDepths.push_back(CalledDepth + 1);
    return CalledDepth < MaxMatcherDepth;
  });
  checkSize("Forms", Target.Forms.size(), NumForms, NumForms);
  checkEach("Rules", Target.Rules, [&](const table::Rule &Each) {
    return isSoundForm(form::Rule(Target, &Each - Target.Rules.begin()), MatcherDepths.size(), 0);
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
