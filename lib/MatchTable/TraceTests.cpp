// Follows the tests and the control flow of the bytecode, up to a rule that matches.
#include "Tracer.h"

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;

namespace {

struct Follow : Guard {
  Listed From;
};

} // namespace

/// The number is the definition's opcode, or for a constant whether there is one.
template <Term::Kind Kind, bool ByRemainder> static TESSEL_STEP(followToDef) {
  auto &S = *static_cast<Follow *>(Self);
  const MachineInstr *Def = Kind == Term::Def           ? getDef(Regs, S.From.get())
                            : Kind == Term::ConstantDef ? getConstantDef(Regs, S.From.get())
                                                        : getDefThroughCopies(Regs, S.From.get());
  int64_t Found = Kind == Term::ConstantDef ? 0 : -1;
  if (Def) {
    Found = Kind == Term::ConstantDef ? 1 : Def->getOpcode();
    S.Result->Operands = Def->operands().data();
  }
  S.Result->Own.Value = Found;
  if (ByRemainder ? S.hasGoodRemainder(Found) : S.isInSpan(Found))
    TESSEL_GO_TO(&S + 1);
  TESSEL_GO_TO(S.Else);
}

static TESSEL_STEP(followToSource) {
  auto &S = *static_cast<Follow *>(Self);
  S.Result->Operands = followCopies(Regs, S.From.get()).Source;
  TESSEL_GO_TO(&S + 1);
}

Term *Tracer::findDef(Term::Kind Kind, const Place &Operand) {
  const Place From = putInList(Operand);
  Term *Found = intern({Kind, 0, static_cast<uint32_t>(From.Value), From.Base});
  if (isKnown(Found))
    return Found;
  const Listed Read = toListed(From);
  constexpr Bounds Opcodes = {-1, std::numeric_limits<Opcode>::max()};
  switch (Kind) {
  case Term::Def:
    return compute(Found, Follow{{{&followToDef<Term::Def, false>}}, Read}, Opcodes,
                   &followToDef<Term::Def, true>);
  case Term::DefThroughCopies:
    return compute(Found, Follow{{{&followToDef<Term::DefThroughCopies, false>}}, Read}, Opcodes,
                   &followToDef<Term::DefThroughCopies, true>);
  case Term::ConstantDef:
    return compute(Found, Follow{{{&followToDef<Term::ConstantDef, false>}}, Read}, Boolean);
  default:
    return compute(Found, Follow{{{&followToSource}}, Read});
  }
}

void Tracer::followSwitch(Number Value, unsigned Otherwise) {
  SwitchCases.resize_for_overwrite(In.takeNumber());
  for (Case &Each : SwitchCases)
    Each = {In.takeSigned(), In.takeNumber()};
  const Case *Found = findCase(Value, SwitchCases);
  goTo(Found ? Found->Jump : Otherwise);
}

void Tracer::followBinding(Code Kind) {
  const unsigned Otherwise = Kind == Code::GetSource ? 0 : In.takeNumber();
  Variable<Place> &Filled = Slots[Frame + In.takeNumber()];
  const Place Operand = takeOperand();
  if (Kind == Code::GetSource)
    return bind(Filled, {Place::InList, findDef(Term::Source, Operand), 0, Operand.Instr});
  Term *Def = findDef(Kind == Code::GetConstant                         ? Term::ConstantDef
                      : Kind == Code::GetDef || Kind == Code::SwitchDef ? Term::Def
                                                                        : Term::DefThroughCopies,
                      Operand);
  // The slot is filled last, since a branch starts the instruction afresh.
  if (Kind >= Code::SwitchDef)
    followSwitch({Def}, Otherwise);
  else if (!isWithin({Def}, Kind == Code::GetConstant, Bounds::Most))
    return goTo(Otherwise);
  if (Def->Known.Value.Low >= 0)
    bind(Filled, {Place::InList, Def, 0, Def});
}

void Tracer::followCall(Code Kind) {
  const unsigned Otherwise = In.takeNumber();
  const unsigned Callee = Frame + In.takeNumber();
  const Place Subject = takeOperand();
  const unsigned Called = In.takeNumber();
  if (Kind == Code::CallMatcherHook) {
    Term *Results = callHook(HookRole::Matches, Called, Subject.Instr, Subject);
    if (equals({Results}, 0))
      return goTo(Otherwise);
    bind(Slots[Callee + SubjectSlot], Subject);
    bind(Slots[Callee + LocalsSlot], {Place::InList, Results, 0, Subject.Instr});
    return;
  }
  bind(Slots[Callee + SubjectSlot], Subject);
  bind(Slots[Callee + LocalsSlot], {Place::Locals, nullptr, 0, Subject.Instr});
  Now.Running = Notes.make(Call{Now.Running, Callee, getAddress(1), getAddress(Otherwise)});
  Frame = Callee;
  goTo(Called);
}

void Tracer::leaveMatcher(uint32_t Address) {
  goToAddress(Address);
  Now.Running = Now.Running->Caller;
  Frame = Now.Running ? Now.Running->Frame : 0;
}

Code Tracer::followTests() {
  while (true) {
    const uint8_t First = *In.At;
    const Code Kind = getFamily(First);
    if (Kind == Code::Reject) {
      if (!Now.Running)
        return Kind;
      leaveMatcher(Now.Running->OnFailure);
      continue;
    }
    Now.Address = In.At++ - Target.Bytecode.data();
    const auto Require = [&](unsigned Otherwise, bool Holds) {
      if (!Holds)
        goTo(Otherwise);
    };
    switch (Kind) {
    case Code::Jump:
      goTo(In.takeNumber());
      break;
    case Code::CheckPredicate: {
      const unsigned Otherwise = In.takeNumber();
      Require(Otherwise, !equals(askPredicate(In.takeNumber()), 0));
      break;
    }
    case Code::CheckType: {
      const unsigned Otherwise = In.takeNumber();
      const unsigned Found = findKind(takeOperand());
      const unsigned Shape = In.takeNumber();
      Require(Otherwise, Found == Subtarget::getKind(Shape, In.takeNumber()));
      break;
    }
    case Code::CheckSigned:
    case Code::CheckUnsigned: {
      const unsigned Otherwise = In.takeNumber();
      const Number Value = ask(Query::Value, In.takeOperand());
      const ExprOp Fits = Kind == Code::CheckSigned ? ExprOp::FitsSigned : ExprOp::FitsUnsigned;
      Require(Otherwise, apply(Fits, Value, {nullptr, In.takeNumber()}).Constant);
      break;
    }
    case Code::Check: {
      const unsigned Otherwise = In.takeNumber();
      Require(Otherwise, !equals(takeExpression(), 0));
      break;
    }
    case Code::Is: {
      const unsigned Otherwise = In.takeNumber();
      const Number Value = ask(getQuery(First), In.takeOperand());
      Require(Otherwise, equals(Value, In.takeSigned()));
      break;
    }
    case Code::Switch:
    case Code::Find: {
      const unsigned Otherwise = In.takeNumber();
      followSwitch(Kind == Code::Find ? ask(getQuery(First), In.takeOperand()) : takeExpression(),
                   Otherwise);
      break;
    }
    case Code::CallMatcher:
    case Code::CallMatcherHook:
      followCall(Kind);
      break;
    case Code::Matcher:
      In.takeNumber();
      In.takeNumber();
      break;
    case Code::AcceptAndDefer:
      bind(Slots[Frame + LocalsSlot],
           {Place::Locals, nullptr, Now.Address + 1, getSlot(LocalsSlot).Instr});
      [[fallthrough]];
    case Code::Accept:
      leaveMatcher(Now.Running->OnSuccess);
      break;
    case Code::Offer:
    case Code::Commit:
      return Kind;
    default:
      Kind < Code::Commit ? followBinding(Kind) : followSet(Kind);
    }
  }
}

} // namespace tessel::trace
