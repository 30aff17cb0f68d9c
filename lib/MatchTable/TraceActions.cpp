// Locals, hooks, and the actions that prepare a rule's output. A local is only a name for a place,
// so setting one records nothing unless C++ or a query needs it as an operand.
#include "Tracer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;
using MO = MachineOperand;

namespace {

/// Fills the one operand of its result.
struct Fill : Guard {
  Listed From;
  size_t Detail = 0;
};
/// Makes or constrains a register.
struct OnRegister : Step {
  Listed Reg;
  size_t Detail;
  MO *Made = nullptr;
};
struct Absorb : Step {
  const Cell *Instr;
};
struct Refuse : Step {
  StringRef Message;
};
struct CallHook : Guard {
  HookFunction Function;
  GISelKnownBits *KB;
  const Cell *Instr;
  const Listed *Arguments;
  MutableArrayRef<const MO *> Operands;
  MutableArrayRef<MO> Results;
  /// For a hook that must succeed.
  const table::String *Name;
};
struct Count : Step {
  uint64_t *Counter;
};

} // namespace

//===-- Locals -------------------------------------------------------------===//

template <Term::Kind Kind> static TESSEL_STEP(fillOperand) {
  auto &S = *static_cast<Fill *>(Self);
  if (Kind == Term::SettingReg) {
    S.Result->Own = MO::physical(Out.getFunction().getSetting(S.Detail));
  } else {
    MO Flagged = S.From.get();
    Flagged.Tag = S.Detail;
    S.Result->Own = withHead(getHead(Flagged), Flagged.Value);
  }
  TESSEL_GO_TO(&S + 1);
}

Term *Tracer::makeList(const Place &Operand) {
  if (Operand.Base)
    return Operand.Base;
  Term *List = intern({Term::Fixed, Operand.Is, 0, nullptr, static_cast<uint64_t>(Operand.Value)});
  List->Where->Own =
      Operand.Is == Place::Physical ? MO::physical(Operand.Value) : MO::imm(Operand.Value);
  return List;
}

void Tracer::followSet(Code Kind) {
  Variable<Place> &Local = getLocal(Frame, In.takeNumber());
  if (Kind == Code::SetOperand)
    return bind(Local, takeOperand());
  if (Kind == Code::SetImm) {
    const Number Value = takeExpression();
    return bind(Local, {Place::Immediate, Value.Varying, Value.Constant});
  }
  const auto Detail = static_cast<uint16_t>(In.takeNumber());
  if (Kind == Code::SetPhysReg)
    return bind(Local, {Place::Physical, nullptr, Detail});
  const bool IsFlagged = Kind == Code::SetTargetFlags;
  const Place Old = IsFlagged ? putInList(Local.Value) : Place{.Base = NoInstr};
  Term *List = intern({IsFlagged ? Term::Flagged : Term::SettingReg, Detail,
                       static_cast<uint32_t>(Old.Value), Old.Base});
  if (!isKnown(List))
    compute(List, Fill{{{IsFlagged ? &fillOperand<Term::Flagged> : &fillOperand<Term::SettingReg>}},
                       toListed(Old),
                       Detail});
  bind(Local, {.Base = List});
}

//===-- Hooks --------------------------------------------------------------===//

[[gnu::cold]] static void refuseForHook(Rewriter &Out, const CallHook &S) {
  Out.refuse("the hook " + Out.getFunction().getTarget().str(*S.Name) + " failed");
}

/// Apart, since a step must have no live locals when it jumps on.
[[gnu::noinline]] static bool invoke(Rewriter &Out, const CallHook &S) {
  for (size_t Index = 0; Index != S.Operands.size(); ++Index)
    S.Operands[Index] = &S.Arguments[Index].get();
  for (MO &Result : S.Results)
    Result = S.Name ? MO::imm(0) : MO::physical(0);
  HookCall Call = {Out.getFunction(),           *S.KB,      Out,
                   getOwner(S.Instr->Operands), S.Operands, S.Results};
  const bool Succeeded = S.Function(Call);
  Out.noteDisturbance();
  if (!Succeeded && S.Name)
    refuseForHook(Out, S);
  return Succeeded;
}

static TESSEL_STEP(runHook) {
  auto &S = *static_cast<CallHook *>(Self);
  S.Result->Own.Value = invoke(Out, S);
  Regs = InstrWriter::getInfos(Out.getFunction());
  if (S.isInSpan(S.Result->Own.Value))
    TESSEL_GO_TO(&S + 1);
  TESSEL_GO_TO(S.Else);
}

/// The term's number is what the hook returns, and its operands are the hook's results.
Term *Tracer::callHook(HookRole Role, unsigned Hook, Term *Instr, ArrayRef<Place> Operands) {
  const Term *Inputs = Instr;
  SmallVector<Listed, 4> Arguments;
  for (const Place &Each : Operands) {
    const Place Found = putInList(Each);
    Arguments.push_back(toListed(Found));
    Inputs = intern({Term::Argument, 0, static_cast<uint32_t>(Found.Value), Inputs,
                     reinterpret_cast<uintptr_t>(Found.Base)});
  }
  const bool Acts = Role >= HookRole::Renders;
  Term *Result = Acts ? makeTerm() : intern({Term::Hook, to_underlying(Role), Hook, Inputs});
  if (isKnown(Result))
    return Result;
  const size_t NumResults = Role == HookRole::Matches ? NumLocals : Role == HookRole::Renders;
  if (NumResults != 0 && Result->Where->Operands == &Result->Where->Own) {
    // A hook that renders mostly gives a register.
    auto *Storage = Notes.makeArray<MO>(NumResults);
    std::uninitialized_fill_n(Storage, NumResults, MO::use(VReg{}));
    Result->Where->Operands = Storage;
  }
  auto *Saved = Notes.makeArray<Listed>(Arguments.size());
  std::ranges::uninitialized_copy(Arguments, MutableArrayRef(Saved, Arguments.size()));
  return compute(Result,
                 CallHook{{{&runHook}},
                          Executor.Hooks[Hook],
                          &Executor.KB,
                          Instr->Where,
                          Saved,
                          {Notes.makeArray<const MO *>(Arguments.size()), Arguments.size()},
                          {const_cast<MO *>(Result->Where->Operands), NumResults},
                          Acts ? &Target.Hooks[Hook] : nullptr},
                 Boolean);
}

Term *Tracer::takeHookCall(HookRole Role) {
  const unsigned Hook = In.takeNumber();
  Term *Instr = getSlot(In.takeNumber()).Instr;
  SmallVector<Place, 4> Operands(Role == HookRole::Renders ? 1 : In.takeNumber());
  for (Place &Each : Operands)
    Each = takeOperand();
  return callHook(Role, Hook, Instr, Operands);
}

//===-- Actions ------------------------------------------------------------===//

[[gnu::cold]] static void refuseOperand(Rewriter &Out) {
  Out.refuse("the rule needs a virtual register where there is none");
}

template <Code Kind> static TESSEL_STEP(actOnRegister) {
  auto &S = *static_cast<OnRegister *>(Self);
  if (Kind == Code::NewReg) {
    *S.Made = MO::use(Out.getFunction().createVReg(S.Detail));
  } else if (const MO &Operand = S.Reg.get(); !Operand.isVirtualReg()) {
    // Only the operands of copies are constrained by an action, and a copy can cross classes.
    if (Kind != Code::Constrain)
      refuseOperand(Out);
    if (Kind == Code::NewRegLike)
      *S.Made = MO::physical(0);
  } else if (Kind == Code::NewRegLike) {
    *S.Made = MO::use(Out.createRegLike(Operand.getReg(), S.Detail));
  } else if (Kind == Code::Constrain) {
    Out.tryConstrain(Operand.getReg(), S.Detail);
  } else {
    Out.constrainToSubReg(Operand.getReg(), S.Detail);
  }
  Regs = InstrWriter::getInfos(Out.getFunction());
  TESSEL_GO_TO(&S + 1);
}

static TESSEL_STEP(absorb) {
  auto &S = *static_cast<Absorb *>(Self);
  Out.absorb(getOwner(S.Instr->Operands));
  TESSEL_GO_TO(&S + 1);
}

[[gnu::noinline]] static void refuseWith(Rewriter &Out, StringRef Message) { Out.refuse(Message); }

static TESSEL_STEP(refuse) {
  auto &S = *static_cast<Refuse *>(Self);
  refuseWith(Out, S.Message);
  TESSEL_GO_TO(&S + 1);
}

static TESSEL_STEP(count) {
  auto &S = *static_cast<Count *>(Self);
  ++*S.Counter;
  TESSEL_GO_TO(&S + 1);
}

static TESSEL_STEP(destroyRoot) {
  Out.finish();
  return Self;
}

void Tracer::recordPendingReg() {
  if (Cell *Where = std::exchange(PendingReg.Where, nullptr))
    emit(OnRegister{{&actOnRegister<Code::NewReg>}, {}, PendingReg.Class, &Where->Own});
}

/// Up to the end of the rule, or of the code that a matcher left for later.
void Tracer::followActions(Opcode Committed) {
  while (true) {
    const auto Kind = In.takeByte<Code>();
    if (Kind != Code::Build && Kind != Code::Replace)
      recordPendingReg();
    switch (Kind) {
    case Code::Render: {
      const unsigned Callee = Frame + In.takeNumber();
      if (const int64_t Deferred = Slots[Callee + LocalsSlot].Value.Value) {
        const SaveAndRestore InCallee(Frame, Callee);
        const SaveAndRestore Elsewhere(In.At, &Target.Bytecode[Deferred]);
        followActions(Committed);
      }
      break;
    }
    case Code::NewReg:
    case Code::NewRegLike: {
      Variable<Place> &Local = getLocal(Frame, In.takeNumber());
      Term *List = makeTerm();
      List->Where->Own = MO::use(VReg{});
      if (Kind == Code::NewReg)
        PendingReg = {List->Where, Executor.Out.resolveClass(In.takeNumber())};
      else
        emit(OnRegister{{&actOnRegister<Code::NewRegLike>},
                        toListed(takeOperand()),
                        In.takeNumber(),
                        &List->Where->Own});
      bind(Local, {.Base = List});
      break;
    }
    case Code::Constrain:
    case Code::ConstrainToSubReg:
      emit(OnRegister{{Kind == Code::Constrain ? &actOnRegister<Code::Constrain>
                                               : &actOnRegister<Code::ConstrainToSubReg>},
                      toListed(takeOperand()),
                      In.takeNumber()});
      break;
    case Code::Absorb:
      emit(Absorb{{&absorb}, getSlot(In.takeNumber()).Instr->Where});
      break;
    case Code::Build:
      recordBuild(In.takeNumber(), false);
      break;
    case Code::CallRenderHook: {
      Variable<Place> &Local = getLocal(Frame, In.takeNumber());
      bind(Local, {.Base = takeHookCall(HookRole::Renders)});
      break;
    }
    case Code::CallSelectHook:
      In.takeByte<ExprOp>();
      takeHookCall(HookRole::Selects);
      if (Target.Instrs[Root->Known.Value.Low].is(table::IsGeneric))
        emit(Count{{&count}, &Executor.NumHookSelections});
      break;
    case Code::Refuse:
      emit(Refuse{{&refuse}, Target.str(Target.Messages[In.takeNumber()])});
      break;
    case Code::Replace:
      if (recordBuild(Committed, true))
        return;
      [[fallthrough]];
    case Code::Done:
      emit(Step{&destroyRoot});
      return;
    case Code::Return:
      return;
    default:
      followSet(Kind);
    }
  }
}

} // namespace tessel::trace
