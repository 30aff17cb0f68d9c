#include "Evaluator.h"
#include "Tracer.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;

GIMatchTableExecutor::GIMatchTableExecutor(const TargetDescription &Target,
                                           ArrayRef<HookFunction> Hooks, GISelKnownBits &KB,
                                           Rewriter &Out, Rules Tried)
    : Target(Target), Roots(Tried == Rules::Selection ? Target.Roots : Target.CombineRoots),
      Hooks(Hooks), KB(KB), Out(Out), Predicates(Target.Predicates.size()),
      Recorder(std::make_unique<trace::Tracer>(*this)) {
  for (const auto &[Index, Predicate] : enumerate(Target.Predicates))
    if (Predicate.IsPerFunction)
      PerFunctionPredicates.push_back(Index);
}

GIMatchTableExecutor::~GIMatchTableExecutor() = default;

void GIMatchTableExecutor::forgetStarts() {
  if (std::exchange(NumStarts, 0) == 0)
    return;
  Starts = {};
  Recent = {};
}

void GIMatchTableExecutor::startFunction(MachineFunction &Function) {
  MF = &Function;
  Out.startFunction(Function);
  NumHookSelections = 0;
  const Subtarget &STI = Function.getSubtarget();
  if (Features != STI.Features) {
    Features = STI.Features;
    forgetStarts();
  }
  llvm::copy(STI.Predicates, Predicates.begin());
  const auto ReadLeaf = [&](ExprOp Leaf, unsigned Index) -> int64_t {
    if (Leaf != ExprOp::Hook)
      return Leaf == ExprOp::Feature ? Features[Index] : Function.getSetting(Index);
    HookCall Call = {Function, KB, Out, Recorder->getNothing(), {}, {}};
    return Hooks[Index](Call);
  };
  for (const uint16_t Index : PerFunctionPredicates) {
    BytecodeReader Code = {&Target.Bytecode[Target.Predicates[Index].Code]};
    Predicates[Index] = evaluatePredicate(Code, ReadLeaf) != 0;
  }
}

GIMatchTableExecutor::Start &GIMatchTableExecutor::findSlot(uint32_t Key) {
  constexpr uint32_t GoldenRatio = 0x9e3779b1;
  size_t Index = Key * GoldenRatio >> (32 - StartBits);
  while (Starts[Index].Key != Key && Starts[Index].Key != Start::Unused)
    Index = (Index + 1) % Starts.size();
  return Starts[Index];
}

trace::Step *GIMatchTableExecutor::findStart(MachineInstr &MI, uint32_t Key) {
  const Start &Found = findSlot(Key);
  if (Found.Key != Key) [[unlikely]]
    return addStart(MI, Key);
  Recent[MI.getOpcode() % NumRecent] = Found;
  return Found.First;
}

/// It does not become recent yet, since recording will change its first step.
[[gnu::noinline]] trace::Step *GIMatchTableExecutor::addStart(MachineInstr &MI, uint32_t Key) {
  if (NumStarts > Starts.size() / 2)
    forgetStarts();
  if (NumStarts++ == 0)
    Recorder->reset();
  Start &Added = findSlot(Key);
  Added = {Key, Recorder->begin(MI, static_cast<Mode>(Key >> 30), &Added.First)};
  return Added.First;
}

unsigned GIMatchTableExecutor::Match::getRule() const {
  return static_cast<const trace::Stop *>(Stop)->Rule;
}

void GIMatchTableExecutor::apply(Match Matched) {
  Out.checkWatchers();
  trace::Step *Next = static_cast<trace::Stop *>(Matched.Stop) + 1;
  Next->Run(Out, Next, InstrWriter::getInfos(*MF));
}

GIMatchTableExecutor::Offer GIMatchTableExecutor::findNextOffer(Offer Declined) {
  trace::Step *Next = static_cast<trace::Offering *>(Declined.Stop)->IfDeclined;
  return {Next->Run(Out, Next, InstrWriter::getInfos(*MF))};
}

ArrayRef<MachineOperand> GIMatchTableExecutor::getInputs(Offer Found) {
  return static_cast<const trace::Offering *>(Found.Stop)->Inputs;
}

} // namespace tessel
