#include "Tracer.h"

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;

/// Past this, the next instruction starts with no steps. Real code needs a few hundred kilobytes.
static constexpr size_t MaxTraceBytes = size_t{8} << 20;

static TESSEL_STEP(reject) { return nullptr; }
static TESSEL_STEP(stop) { return Self; }

Tracer::Tracer(GIMatchTableExecutor &Executor)
    : Executor(Executor), Target(Executor.Target), NumLocals(Target.Limits.front().NumLocals),
      Slots(Target.Limits.front().NumSlots), Locals(Slots.size() * NumLocals) {
  reset();
}

void Tracer::reset() {
  Steps.reset();
  Notes.reset();
  Cells.reset();
  Buckets = {};
  Root = intern({.Of = Term::Argument});
  Root->Where = &Executor.Root;
  NoInstr = intern({.Of = Term::Argument, .Index = 1});
  NoInstr->Where->Operands = Nothing.operands().data();
}

Term *Tracer::intern(const Term::Key &Id) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  const uint64_t Sum = reinterpret_cast<uintptr_t>(Id.First) + Id.Second * 7 +
                       (uint64_t{Id.Index} << 24 | Id.Detail << 16 | Id.Of);
  Term *&Bucket = Buckets[(Sum * GoldenRatio >> 32) % Buckets.size()];
  for (Term *Each = Bucket; Each; Each = Each->NextInBucket)
    if (Each->Id == Id)
      return Each;
  return Bucket = makeTerm(Id, Bucket);
}

Place Tracer::getOperand(BytecodeReader::Operand Field) {
  const Place &Slot = getSlot(Field.Slot);
  Place Found = Slot.Is == Place::Locals
                    ? getLocal(Frame + Field.Slot - LocalsSlot, Field.Index).Value
                    : Place{Slot.Is, Slot.Base, Slot.Value + Field.Index};
  Found.Instr = Slot.Instr;
  return Found;
}

void Tracer::runIfMatching(Step &Last) {
  if (!IsMatching)
    return;
  new (Steps.getEnd()) Step{&stop};
  Last.Run(Executor.Out, &Last, InstrWriter::getInfos(*Executor.MF));
}

void Tracer::noteComputed(Term *Result, Guard &Last, const Bounds &Domain,
                          Step::Handler ByRemainder) {
  runIfMatching(Last);
  learn(Result, Domain);
  Unguarded = &Last;
  UnguardedByRemainder = ByRemainder;
}

Tracer::Stub *Tracer::makeStub(Step **Link) {
  return Notes.make(Stub{{&recordBranch}, this, Link, Now});
}

Step::Handler Tracer::findDefault(const MachineInstr &MI) const {
  return Executor.FindDefaults && Now.How == Mode::Select
             ? Executor.FindDefaults(MI, Target.Instrs[MI.getOpcode()]).IfUnmatched
             : nullptr;
}

Step *Tracer::begin(MachineInstr &MI, Mode How, Step **Link) {
  Now = {.Address = Executor.Roots[MI.getOpcode()], .How = How};
  if (!Now.Address) {
    const Step::Handler Default = findDefault(MI);
    return Default ? makeStep(Default) : nullptr;
  }
  bind(Slots[SubjectSlot], {Place::InList, Root, 0, Root});
  bind(Slots[LocalsSlot], {Place::Locals, nullptr, 0, NoInstr});
  learn(Root, {MI.getOpcode(), MI.getOpcode()});
  // Where matching starts depends on this, but an instruction without operands has no kind to ask.
  const VRegInfo *First = Executor.findFirstInfo(MI);
  const int64_t Kind = First ? First->getKind() : 0;
  learn(intern({.Of = Term::ShapeAndBank, .First = Root}), {Kind, Kind});
  return Notes.make(Stub{{&recordBranch}, this, Link, Now, true});
}

TESSEL_STEP(Tracer::recordBranch) {
  const auto &From = *static_cast<Stub *>(Self);
  TESSEL_GO_TO(From.Owner->record(From));
}

static TESSEL_STEP(offer) {
  auto &S = *static_cast<Offering *>(Self);
  for (size_t Index = 0; Index != S.Inputs.size(); ++Index)
    S.Inputs[Index] = S.Sources[Index].get();
  return Self;
}

Step *Tracer::recordOffer() {
  const unsigned IfDeclined = In.takeNumber();
  const unsigned Rule = In.takeNumber();
  const unsigned Count = In.takeNumber();
  auto *Sources = Notes.makeArray<Listed>(Count);
  for (unsigned Index = 0; Index != Count; ++Index)
    Sources[Index] = toListed(getLocal(Frame, Index).Value);
  Offering &Made =
      emit(Offering{{{&offer}, Rule}, Sources, {Notes.makeArray<MachineOperand>(Count), Count}});
  Now.Address = getAddress(IfDeclined);
  Made.IfDeclined = makeStub(&Made.IfDeclined);
  return &Made;
}

/// Gives the step at which the instruction at hand goes on. Its tests have been run by then.
Step *Tracer::record(const Stub &From) {
  Now = From.At;
  ++Epoch;
  Variable<Bounds>::restore(Now.Facts, Epoch);
  Variable<Place>::restore(Now.Places, Epoch);
  Frame = Now.Running ? Now.Running->Frame : 0;
  goToAddress(Now.Address);
  Unguarded = nullptr;

  *From.Link = Steps.getEnd();
  IsMatching = true;
  const Code End = followTests();
  Step *Onward = Steps.getEnd();
  if (End == Code::Reject) {
    const Step::Handler Default = findDefault(Executor.Out.getRoot());
    makeStep(Default ? Default : &reject);
    // With a start that leads nowhere, the executor runs no step at all.
    if (!Default && From.IsStart && *From.Link == Onward)
      *From.Link = nullptr;
  } else if (End == Code::Offer) {
    Onward = recordOffer();
  } else {
    const unsigned Rule = In.takeNumber();
    const auto Committed = static_cast<Opcode>(In.takeNumber());
    IsMatching = false;
    goTo(In.takeNumber());
    if (Now.How == Mode::Match)
      emit(Stop{{&stop}, Rule});
    followActions(Committed);
  }
  if (Steps.getSize() + Notes.getSize() > MaxTraceBytes)
    Executor.forgetStarts();
  return Onward;
}

} // namespace tessel::trace
