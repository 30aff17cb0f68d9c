#include "RuleTraits.h"

#include "tessel/MIR/MachineInstr.h"

using namespace llvm;

namespace tessel::combine {

using bytecode::Query;
using form::ExprKind;

/// How many instructions lead from the root to the operand, the root included.
static unsigned getLevel(form::Expr Operand) {
  const form::Expr Slot = Operand.arg(0);
  if (!Slot.isBinding())
    return 1;
  return getLevel(Slot.arg(0)) + (!Slot.is(ExprKind::Source) && !Slot.is(ExprKind::Constant));
}

static bool isPointerAdd(form::Expr Slot, form::Rule In) {
  return any_of(In.tests(), [&](const form::Test &Each) {
    return Each.Subject.isAsk(Query::Opcode) && Each.Subject.arg(0) == Slot &&
           equal(Each.Values, std::array<int64_t, 1>{TargetOpcode::G_PTR_ADD});
  });
}

void RuleTraits::scan(form::Expr Value, form::Rule In) {
  if (Value.numArgs() > 1 && !Scanned.insert(Value.id()).second)
    return;
  if (Value.is(ExprKind::Operand)) {
    Depth = std::max(Depth, getLevel(Value));
    return;
  }
  OfRule &Own = Rules[In.index()];
  Own.AsksKnownBits |= Value.is(ExprKind::Hook) ||
                       (Value.is(ExprKind::Ask) && bytecode::asksKnownBits(Value.query()));
  if (Value.isAsk(Query::NumUses) || Value.is(ExprKind::Hook))
    Uses = Counting::Any;
  if (Value.isOperator(bytecode::ExprOp::And) && Value.arg(1).is(ExprKind::Int) &&
      Value.arg(1).value() & MachineInstr::StaleProneFlags)
    Own.ReadsWrapFlags |=
        Value.arg(0).isAsk(Query::DefFlags) ||
        (Value.arg(0).isAsk(Query::Flags) && !isPointerAdd(Value.arg(0).arg(0), In));
  for (const form::Expr Arg : Value.args())
    scan(Arg, In);
}

static bool asksForOneUse(const form::Test &Test) {
  if (!Test.Subject.isAsk(Query::NumUses) || !equal(Test.Values, std::array{1}))
    return false;
  const form::Expr Operand = Test.Subject.arg(0);
  return !Operand.arg(0).is(ExprKind::Subject) || Operand.value() != 0;
}

RuleTraits::RuleTraits(const TargetDescription &Target)
    : Rules(Target.Rules.size()), IsInner(Target.Instrs.size()) {
  for (const form::Rule Rule : form::getRules(Target)) {
    HasSelectionRules |= !Rule.rewrites();
    if (Rule.stage() != table::Stage::Combine)
      continue;
    Scanned.clear();
    for (const form::Action Each : Rule.actions())
      if (Each.kind() == bytecode::Op::SetImm)
        scan(Each.expr(1), Rule);
    // To copy a flag is not to rely on it.
    Rules[Rule.index()].ReadsWrapFlags = false;
    Scanned.clear();
    for (const form::Test Each : Rule.tests()) {
      if (asksForOneUse(Each))
        Uses = std::max(Uses, Counting::OneUse);
      scan(asksForOneUse(Each) ? Each.Subject.arg(0) : Each.Subject, Rule);
      if (Each.Subject.isAsk(Query::Opcode) && Each.Subject.arg(0).isBinding())
        for (const uint64_t Opc : Each.Values)
          if (Opc < IsInner.size())
            IsInner[Opc] = true;
    }
  }
}

} // namespace tessel::combine
