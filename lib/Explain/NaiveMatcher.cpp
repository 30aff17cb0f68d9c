#include "tessel/Explain/NaiveMatcher.h"

#include "tessel/MatchTable/Queries.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;
using bytecode::Op;
using bytecode::Query;
using form::ExprKind;

/// As many as a complex pattern may have.
static constexpr size_t MaxHookResults = 64;

const Attempt::Slot *Attempt::findSlot(form::Expr Wanted) const {
  const auto Found = Wanted.is(ExprKind::Subject)
                         ? Slots.begin()
                         : find_if(Slots, [&](const Slot &Each) { return Each.Binding == Wanted; });
  return Found != Slots.end() && Found->MI ? &*Found : nullptr;
}

const MachineOperand *Attempt::findOperand(form::Expr Operand) const {
  ArrayRef<MachineOperand> List;
  if (Operand.arg(0).is(ExprKind::Locals))
    List = Locals;
  else if (const Slot *Found = findSlot(Operand.arg(0)))
    List = Found->Operands;
  return Operand.value() < std::ssize(List) ? &List[Operand.value()] : nullptr;
}

NaiveMatcher::NaiveMatcher(const Target &TheTarget, MachineFunction &MF, GISelKnownBits &KB)
    : TheTarget(TheTarget), Description(TheTarget.getDescription()), MF(MF), KB(KB) {
  Unused.startFunction(MF);
}

static std::optional<int64_t> getIntrinsic(const MachineInstr &MI) {
  return MI.getNumDefs() < MI.getNumOperands() ? std::optional(MI.getOperand(MI.getNumDefs()).Value)
                                               : std::nullopt;
}

/// Whether the test asks what an instruction is, which gives its operands their meaning.
static bool identifies(const form::Test &Test) {
  return Test.Subject.isAsk(Query::Opcode) || Test.Subject.isAsk(Query::Intrinsic);
}

bool NaiveMatcher::isCandidate(form::Rule Rule, const MachineInstr &MI, table::Stage Of) {
  return Rule.stage() == Of && all_of(Rule.tests(), [&](const form::Test &Each) {
           return !identifies(Each) || !Each.Subject.arg(0).is(ExprKind::Subject) ||
                  Each.accepts(Each.Subject.isAsk(Query::Opcode) ? MI.getOpcode()
                                                                 : getIntrinsic(MI).value_or(0));
         });
}

std::optional<unsigned> NaiveMatcher::match(const MachineInstr &MI) {
  for (const form::Rule Rule : form::getRules(Description))
    if (isCandidate(Rule, MI) && !tryRule(Rule, MI).Failed)
      return Rule.index();
  return std::nullopt;
}

Attempt NaiveMatcher::tryRule(form::Rule Rule, const MachineInstr &MI) {
  Root = &MI;
  return tryForm(Rule, MI, MI.operands());
}

Attempt NaiveMatcher::tryForm(form::Rule Form, const MachineInstr &MI,
                              ArrayRef<MachineOperand> Operands) {
  Attempt Made(Form);
  Made.Slots.push_back({{}, &MI, Operands});
  for (unsigned Place = 0; !Made.Failed && Place != Form.numTests(); ++Place)
    if (!runTest(Form.test(Place), Made).value_or(false))
      Made.Failed = Place;
  return Made;
}

unsigned NaiveMatcher::measureDistance(form::Rule Rule, const MachineInstr &MI) {
  Root = &MI;
  const SaveAndRestore Restored(MayCallHooks);
  Attempt Made(Rule);
  Made.Slots.push_back({{}, &MI, MI.operands()});
  unsigned Distance = 0;
  for (const form::Test Each : Rule.tests()) {
    const std::optional<bool> Holds = runTest(Each, Made);
    Distance += Holds ? 2 * !*Holds : 1;
    MayCallHooks = Distance == 0;
    if (Holds == false && identifies(Each))
      for (Attempt::Slot &Wrong : Made.Slots)
        if (Wrong.Binding == Each.Subject.arg(0))
          Wrong.MI = nullptr;
  }
  return Distance;
}

std::optional<bool> NaiveMatcher::runTest(const form::Test &Test, Attempt &In) {
  const form::Expr Subject = Test.Subject;
  if (!Subject.isBinding()) {
    const std::optional<int64_t> Value = evaluate(Subject, In);
    return Value ? std::optional(Test.accepts(*Value)) : std::nullopt;
  }
  const Attempt::Slot *User = In.findSlot(Subject.arg(0).arg(0));
  const MachineOperand *Operand = In.findOperand(Subject.arg(0));
  if (!User || !Operand || (Subject.is(ExprKind::MatcherHook) && !MayCallHooks))
    return std::nullopt;
  return In.Slots.emplace_back(bind(Subject, *User->MI, *Operand)).MI != nullptr;
}

Attempt::Slot NaiveMatcher::bind(form::Expr Binding, const MachineInstr &User,
                                 const MachineOperand &Operand) {
  Attempt::Slot Made = {Binding};
  switch (Binding.kind()) {
  case ExprKind::Source:
    return {Binding, &User, getSource(MF, Operand)};
  case ExprKind::Matcher:
    for (const form::Rule Case : form::getCases(Description, Binding.value())) {
      if (Made.Cases.emplace_back(tryForm(Case, User, Operand)).Failed)
        continue;
      setLocals(Made.Cases.back());
      Made.MI = &User;
      Made.Operands = Made.Cases.back().Locals;
      break;
    }
    return Made;
  case ExprKind::MatcherHook: {
    Made.HookResults.assign(MaxHookResults, MachineOperand::physical(0));
    Made.Operands = Made.HookResults;
    const MachineOperand *const Given = &Operand;
    HookCall Call = {MF, KB, Unused, User, Given, Made.HookResults};
    Made.MI = TheTarget.getHooks()[Binding.value()](Call) ? &User : nullptr;
    return Made;
  }
  default:
    Made.MI = Binding.is(ExprKind::Def)        ? getDef(MF, Operand)
              : Binding.is(ExprKind::Constant) ? getConstantDef(MF, Operand)
                                               : getDefThroughCopies(MF, Operand);
    if (Made.MI)
      Made.Operands = Made.MI->operands();
    return Made;
  }
}

void NaiveMatcher::setLocals(Attempt &Case) {
  Case.Locals.assign(Case.Tried.numLocals(), MachineOperand::physical(0));
  for (const form::Action Set : Case.Tried.actions()) {
    MachineOperand &Local = Case.Locals[Set.number(0)];
    if (Set.kind() == Op::SetImm)
      Local = MachineOperand::imm(evaluate(Set.expr(1), Case).value_or(0));
    else if (Set.kind() == Op::SetPhysReg)
      Local = MachineOperand::physical(Set.number(1));
    else if (Set.kind() == Op::SetSettingReg)
      Local = MachineOperand::physical(MF.getSetting(Set.number(1)));
    else if (Set.kind() == Op::SetTargetFlags)
      Local.Tag = Set.number(1);
    else if (const MachineOperand *Source = Case.findOperand(Set.expr(1)))
      Local = *Source;
  }
}

std::optional<int64_t> NaiveMatcher::ask(form::Expr Asked, const Attempt &In) {
  const Query Q = Asked.query();
  if (bytecode::isAboutInstr(Q)) {
    const Attempt::Slot *About = In.findSlot(Asked.arg(0));
    if (!About || (Q == Query::IsNarrowAccess && About->MI->getNumOperands() < 2))
      return std::nullopt;
    return Q == Query::Intrinsic ? getIntrinsic(*About->MI) : queryInstr(Q, MF, *About->MI, *Root);
  }
  const MachineOperand *About = In.findOperand(Asked.arg(0));
  if (!About)
    return std::nullopt;
  return queryOperand(Q, MF, KB, *About, *Root);
}

std::optional<int64_t> NaiveMatcher::callHook(form::Expr Call, const Attempt &In) {
  SmallVector<const MachineOperand *> Operands;
  for (unsigned Index = 1; Index != Call.numArgs(); ++Index)
    Operands.push_back(In.findOperand(Call.arg(Index)));
  const Attempt::Slot *About = In.findSlot(Call.arg(0));
  if (!MayCallHooks || !About || is_contained(Operands, nullptr))
    return std::nullopt;
  HookCall Arguments = {MF, KB, Unused, *About->MI, Operands, {}};
  return TheTarget.getHooks()[Call.value()](Arguments);
}

std::optional<int64_t> NaiveMatcher::evaluate(form::Expr Value, const Attempt &In) {
  switch (Value.kind()) {
  case ExprKind::Ask:
    return ask(Value, In);
  case ExprKind::Predicate: {
    // A predicate's hook is about the function, and assumes nothing.
    const SaveAndRestore Allowed(MayCallHooks, true);
    return evaluate(form::getCondition(Description, Value.value()), In).value_or(0) != 0;
  }
  case ExprKind::Feature:
    return MF.getSubtarget().Features[Value.value()];
  case ExprKind::Setting:
    return MF.getSetting(Value.value());
  case ExprKind::Same: {
    const MachineOperand *First = In.findOperand(Value.arg(0));
    const MachineOperand *Second = In.findOperand(Value.arg(1));
    return First && Second ? std::optional<int64_t>(First->isIdenticalTo(*Second)) : std::nullopt;
  }
  case ExprKind::Hook:
    return callHook(Value, In);
  case ExprKind::Int:
  case ExprKind::Operator:
    return form::evaluate(Value, [&](form::Expr Leaf) { return evaluate(Leaf, In); });
  default:
    return std::nullopt;
  }
}

} // namespace tessel
