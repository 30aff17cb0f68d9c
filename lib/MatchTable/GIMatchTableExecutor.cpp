#include "Table/Evaluator.h"
#include "Tracer.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;

GIMatchTableExecutor::GIMatchTableExecutor(const TargetDescription &Target,
                                           ArrayRef<HookFunction> Hooks, GISelKnownBits &KB,
                                           Rewriter &Out, Rules Tried, DefaultFinder FindDefaults)
    : Target(Target), Roots(Tried == Rules::Selection ? Target.Roots : Target.CombineRoots),
      Hooks(Hooks), KB(KB), Out(Out), FindDefaults(FindDefaults),
      Predicates(Target.Predicates.size()), Recorder(std::make_unique<trace::Tracer>(*this)) {
  for (const auto &[Index, Predicate] : enumerate(Target.Predicates))
    if (Predicate.IsPerFunction)
      PerFunctionPredicates.push_back(Index);
}

GIMatchTableExecutor::~GIMatchTableExecutor() = default;

void GIMatchTableExecutor::forgetStarts() {
  if (std::exchange(NumStarts, 0) != 0)
    Starts = {};
}

void GIMatchTableExecutor::startFunction(MachineFunction &Function) {
  MF = &Function;
  Out.startFunction(Function);
  NumGeneric = NumHookSelections = 0;
  const Subtarget &STI = Function.getSubtarget();
  if (!Settings || Features != STI.Features) {
    Features = STI.Features;
    llvm::copy(STI.Predicates, Predicates.begin());
    Settings.reset();
    forgetStarts();
  }
  evaluatePredicates();
}

void GIMatchTableExecutor::evaluatePredicates() {
  bool AsksHook = false;
  const auto ReadLeaf = [&](ExprOp Leaf, unsigned Index) -> int64_t {
    if (Leaf != ExprOp::Hook)
      return Leaf == ExprOp::Feature ? Features[Index] : MF->getSetting(Index);
    AsksHook = true;
    HookCall Call = {*MF, KB, Out, Recorder->getNothing(), {}, {}};
    return Hooks[Index](Call);
  };
  const auto Evaluate = [&](unsigned Index) {
    BytecodeReader Code = {&Target.Bytecode[Target.Predicates[Index].Code]};
    Predicates[Index] = evaluatePredicate(Code, ReadLeaf) != 0;
  };
  if (Settings && MF->getSettings() == ArrayRef(*Settings)) {
    for_each(HookPredicates, Evaluate);
    return;
  }
  Settings = MF->getSettings().vec();
  HookPredicates.clear();
  for (const uint16_t Index : PerFunctionPredicates) {
    Evaluate(Index);
    if (std::exchange(AsksHook, false))
      HookPredicates.push_back(Index);
  }
}

GIMatchTableExecutor::Start &GIMatchTableExecutor::findSlot(uint32_t Key) {
  size_t Index = &guessSlot(Key) - Starts.data();
  while (Starts[Index].Key != Key && Starts[Index].Key != Start::Unused)
    Index = (Index + 1) % Starts.size();
  return Starts[Index];
}

[[gnu::noinline]] GIMatchTableExecutor::Start &GIMatchTableExecutor::findStart(MachineInstr &MI,
                                                                               uint32_t Key) {
  Start &Found = findSlot(Key);
  return Found.Key == Key ? Found : addStart(MI, Key);
}

[[gnu::noinline]] GIMatchTableExecutor::Start &GIMatchTableExecutor::addStart(MachineInstr &MI,
                                                                              uint32_t Key) {
  if (NumStarts > Starts.size() / 2)
    forgetStarts();
  if (NumStarts++ == 0)
    Recorder->reset();
  Start &Added = findSlot(Key);
  const table::Instr &Desc = Target.Instrs[MI.getOpcode()];
  Added = {Key, Desc.is(table::IsGeneric)};
  Added.First[0] = Recorder->begin(MI, static_cast<Mode>(Key >> 30), Added.First.data());
  if (FindDefaults)
    Added.First[1] = Recorder->makeStep(FindDefaults(MI, Desc).IfUnused);
  return Added;
}

bool GIMatchTableExecutor::selectUpFrom(MachineInstr &Last) {
  static constexpr VRegInfo NoRegister = {.NumUses = 1};
  Rewriter &Writer = Out;
  // Which step comes first can hardly be predicted. Finding its key an instruction ahead lets the
  // processor learn soon when it has guessed wrong.
  VRegInfo *Regs = nullptr;
  const VRegInfo *Info = nullptr;
  uint32_t Key = 0;
  const auto LookAt = [&](const MachineInstr &MI) __attribute__((always_inline)) {
    Info = &NoRegister;
    if (MI.getNumOperands() != 0) [[likely]] {
      const MachineOperand &First = MI.getOperand(0);
      Info = std::bit_cast<const VRegInfo *>(
          chooseWithoutBranch((to_underlying(First.Kind) | First.getSubReg()) == 0,
                              std::bit_cast<uintptr_t>(Regs) + First.Id * sizeof(VRegInfo),
                              std::bit_cast<uintptr_t>(Info)));
    }
    Key = getKey(*Info) | MI.getOpcode();
  };
  // What replaces an instruction goes between it and the one before, and is not visited.
  for (MachineInstr *Next = &Last; Next;) {
    Writer.calmDown();
    Regs = InstrWriter::getInfos(*MF);
    LookAt(*Next);
    const trace::Step *End = nullptr;
    do {
      MachineInstr &MI = *Next;
      const Start *Found = &guessSlot(Key);
      if (Found->Key != Key) [[unlikely]]
        Found = &findStart(MI, Key);
      trace::Step *First = Found->First[Info->NumUses == 0];
      NumGeneric += Found->IsGeneric;
      Writer.begin(MI);
      Root.Operands = MI.operands().data();
      Next = MI.getPrev();
      if (Next) [[likely]]
        LookAt(*Next);
      // Instructions and registers mostly lie in their order, and have left the nearest cache.
      constexpr ptrdiff_t FewInstrs = 1024, FewRegs = 256;
      prefetch(&MI, -FewInstrs);
      prefetch(&MI, -FewInstrs - CacheLine);
      prefetch(Info, -FewRegs);
      End = First->Run(Writer, First, Regs);
      // The same while calm, but cheaper to load again than to keep across the call.
      Regs = InstrWriter::getInfos(Writer.getFunction());
    } while (Next && Writer.isCalm());
    if (!End || Writer.hasRefused())
      return false;
  }
  return true;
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
