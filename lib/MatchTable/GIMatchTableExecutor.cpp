// The tests and the control flow of the bytecode. Actions.cpp and Building.cpp have what rewrites.
#include "Handlers.h"
#include "InlineQueries.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;

GIMatchTableExecutor::GIMatchTableExecutor(const TargetDescription &Target,
                                           ArrayRef<HookFunction> Hooks, GISelKnownBits &KB,
                                           Rewriter &Out, Rules Tried)
    : Dispatch(Handlers::list()), Target(Target), Bytes(Target.Bytecode.data()),
      Roots((Tried == Rules::Selection ? Target.Roots : Target.CombineRoots).data()), Hooks(Hooks),
      KB(KB), Out(Out) {
  const table::Limits &Limits = Target.Limits.front();
  Slots.resize(Limits.NumSlots);
  Locals.resize(size_t{Limits.NumSlots} * Limits.NumLocals);
  for (const auto &[Index, Each] : enumerate(Slots))
    Each.Locals = Locals.data() + Index * Limits.NumLocals;
  Slots[LocalsSlot].Operands = Slots.front().Locals;
  Slots[LocalsSlot].MI = &Nothing;
}

void GIMatchTableExecutor::startFunction(MachineFunction &Function) {
  MF = &Function;
  NumHookSelections = 0;
  std::swap(Predicates, LastPredicates);
  Predicates = Function.getSubtarget().Predicates;
  Slots[SubjectSlot].MI = &Nothing;
  for (const auto &[Predicate, Holds] : zip(Target.Predicates, Predicates))
    if (Predicate.IsPerFunction)
      Holds = Handlers::evaluate(*this, Bytes + Predicate.Code, Slots.data()).Value != 0;
  if (Predicates != LastPredicates)
    Starts = {};
}

GIMatchTableExecutor::Match GIMatchTableExecutor::match(MachineInstr &MI) {
  const SaveAndRestore Stopping(Dispatch[to_underlying(Code::Commit)], &Handlers::stopAtCommit);
  return {start(MI, findFirstInfo(MI))};
}

//===-- Queries and expressions --------------------------------------------===//

template <Query Q>
[[gnu::always_inline]] inline int64_t
GIMatchTableExecutor::Handlers::ask(GIMatchTableExecutor &E, const uint8_t *Field,
                                    const Slot *Frame, const VRegInfo *Regs) {
  if constexpr (isAboutInstr(Q)) {
    return answerForInstr(Q, *E.MF, *Frame[Field[0]].MI, E.Out.getRoot());
  } else if constexpr (Q == Query::IsInRootBlock) {
    const MachineInstr *Def = getDefThroughCopies(Regs, operandAt(Field, Frame));
    return Def && Def->getBlock() == E.Out.getRoot().getBlock();
  } else {
    return answerForOperand(Q, *E.MF, Regs, E.KB, operandAt(Field, Frame));
  }
}

bool GIMatchTableExecutor::Handlers::callHook(GIMatchTableExecutor &E, const uint8_t *HookField,
                                              const MachineInstr &MI,
                                              ArrayRef<const MachineOperand *> Operands,
                                              MutableArrayRef<MachineOperand> Results) {
  HookCall Call = {*E.MF, E.KB, E.Out, MI, Operands, Results};
  return E.Hooks[read<uint16_t>(HookField)](Call);
}

Evaluated GIMatchTableExecutor::Handlers::evaluate(GIMatchTableExecutor &E, const uint8_t *PC,
                                                   const Slot *Frame) {
#define TESSEL_ASK(Name, Text) &ask<Query::Name>,
  static constexpr std::array Askers = {TESSEL_QUERIES(TESSEL_ASK)};
#undef TESSEL_ASK
  const auto CallHook = [&E, Frame](const uint8_t *Fields) __attribute__((noinline)) {
    SmallVector<const MachineOperand *, 8> Operands;
    const uint8_t *End = Fields + 4;
    for (unsigned Count = Fields[3]; Count != 0; --Count, End += 2)
      Operands.push_back(&operandAt(End, Frame));
    return Evaluated{callHook(E, Fields, *Frame[Fields[2]].MI, Operands), End};
  };
  const auto ReadLeaf = [&E, Frame, CallHook](ExprOp Operator, const uint8_t *Fields)
                            __attribute__((always_inline)) -> Evaluated {
    switch (Operator) {
    case ExprOp::Query:
      if (static_cast<Query>(*Fields) == Query::Value)
        return {ask<Query::Value>(E, Fields + 1, Frame, nullptr), Fields + 3};
      return {Askers[*Fields](E, Fields + 1, Frame, E.MF->getInfos().data()), Fields + 3};
    case ExprOp::Feature:
      return {E.MF->getSubtarget().Features[read<uint16_t>(Fields)], Fields + 2};
    case ExprOp::Setting:
      return {E.MF->getSetting(*Fields), Fields + 1};
    case ExprOp::Same:
      return {operandAt(Fields, Frame).isIdenticalTo(operandAt(Fields + 2, Frame)), Fields + 4};
    default:
      return CallHook(Fields);
    }
  };
  return evaluateExpression(PC, ReadLeaf);
}

//===-- Tests --------------------------------------------------------------===//

/// A test's first field is where it goes if it fails, and its other fields follow.
static constexpr size_t Fields = 3;
static const uint8_t *onFailure(const uint8_t *PC) { return PC + read<uint16_t>(PC + 1); }

/// Two jumps are predicted better than one whose target waits for the test.
#define TESSEL_REQUIRE(Condition, Size)                                                            \
  if (Condition)                                                                                   \
    TESSEL_GO_TO(PC + Fields + (Size));                                                            \
  TESSEL_GO_TO(onFailure(PC))

/// List is a count, then sorted pairs of a key and a distance.
template <typename Key>
[[gnu::always_inline]] static inline const uint8_t *findCase(const uint8_t *PC, const uint8_t *List,
                                                             int64_t Value) {
  constexpr size_t Stride = sizeof(Key) + 2;
  constexpr size_t FewCases = 6;
  const uint8_t *Case = List + 2;
  size_t Count = read<uint16_t>(List);
  for (; Count > FewCases; Count -= Count / 2)
    if (const uint8_t *Middle = Case + Count / 2 * Stride; read<Key>(Middle) <= Value)
      Case = Middle;
  do {
    if (read<Key>(Case) == Value)
      return PC + read<uint16_t>(Case + sizeof(Key));
    Case += Stride;
  } while (--Count != 0);
  return onFailure(PC);
}

TESSEL_HANDLER(Reject) { return nullptr; }
TESSEL_HANDLER(Offer) { return PC; }
TESSEL_HANDLER(Jump) { TESSEL_GO_TO(PC + readAddress(PC + 1)); }
TESSEL_HANDLER(CheckPredicate) { TESSEL_REQUIRE(E.holds(read<uint16_t>(PC + Fields)), 2); }

TESSEL_HANDLER(CheckFeature) {
  TESSEL_REQUIRE(E.MF->getSubtarget().Features[read<uint16_t>(PC + Fields)], 2);
}

TESSEL_HANDLER(CheckType) {
  const MachineOperand &Operand = operandAt(PC + Fields, Frame);
  TESSEL_REQUIRE(isWholeReg(Operand) &&
                     Subtarget::getKind(Regs[Operand.Id].Shape, Regs[Operand.Id].Bank) ==
                         read<uint16_t>(PC + Fields + 2),
                 4);
}

TESSEL_HANDLER(CheckSigned) {
  const int64_t Value = ask<Query::Value>(E, PC + Fields, Frame, Regs);
  TESSEL_REQUIRE(static_cast<uint64_t>((Value >> (PC[Fields + 2] - 1)) + 1) <= 1, 3);
}

TESSEL_HANDLER(CheckUnsigned) {
  const uint64_t Value = ask<Query::Value>(E, PC + Fields, Frame, Regs);
  TESSEL_REQUIRE(Value >> PC[Fields + 2] == 0, 3);
}

TESSEL_HANDLER(Check) {
  const auto [Value, End] = evaluate(E, PC + Fields, Frame);
  if (Value)
    TESSEL_GO_TO(End);
  TESSEL_GO_TO(onFailure(PC));
}

TESSEL_HANDLER(Switch) {
  const auto [Value, End] = evaluate(E, PC + Fields, Frame);
  TESSEL_GO_TO(findCase<int64_t>(PC, End, Value));
}

template <Query Q> TESSEL_HANDLER(Is) {
  TESSEL_REQUIRE(ask<Q>(E, PC + Fields, Frame, Regs) == read<int16_t>(PC + Fields + 2), 4);
}

template <Query Q> TESSEL_HANDLER(IsBelow) {
  TESSEL_REQUIRE(ask<Q>(E, PC + Fields, Frame, Regs) < read<int32_t>(PC + Fields + 2), 6);
}

template <Query Q> TESSEL_HANDLER(HasAnyOf) {
  TESSEL_REQUIRE(ask<Q>(E, PC + Fields, Frame, Regs) & read<int32_t>(PC + Fields + 2), 6);
}

template <Query Q> TESSEL_HANDLER(Index) {
  const uint64_t Value = ask<Q>(E, PC + Fields, Frame, Regs);
  if (const uint64_t Index = Value - read<int16_t>(PC + Fields + 2);
      Index < read<uint16_t>(PC + Fields + 4))
    TESSEL_GO_TO(PC + read<uint16_t>(PC + Fields + 6 + 2 * Index));
  TESSEL_GO_TO(onFailure(PC));
}

template <Query Q> TESSEL_HANDLER(Find) {
  TESSEL_GO_TO(findCase<int32_t>(PC, PC + Fields + 2, ask<Q>(E, PC + Fields, Frame, Regs)));
}

//===-- Slots --------------------------------------------------------------===//

inline bool GIMatchTableExecutor::Handlers::bind(const uint8_t *PC, Slot *Frame,
                                                 MachineInstr *Def) {
  if (!Def)
    return false;
  Slot &Filled = Frame[PC[Fields]];
  Filled.MI = Def;
  Filled.Operands = Def->operands().data();
  return true;
}

[[gnu::always_inline]] inline const uint8_t *
GIMatchTableExecutor::Handlers::switchOnDef(const uint8_t *PC, Slot *Frame, MachineInstr *Def) {
  return bind(PC, Frame, Def) ? findCase<Opcode>(PC, PC + Fields + 3, Def->getOpcode())
                              : onFailure(PC);
}

TESSEL_HANDLER(GetDef) {
  TESSEL_REQUIRE(bind(PC, Frame, getDef(Regs, operandAt(PC + Fields + 1, Frame))), 3);
}

TESSEL_HANDLER(GetDefThroughCopies) {
  TESSEL_REQUIRE(bind(PC, Frame, getDefThroughCopies(Regs, operandAt(PC + Fields + 1, Frame))), 3);
}

TESSEL_HANDLER(GetConstant) {
  TESSEL_REQUIRE(bind(PC, Frame, getConstantDef(Regs, operandAt(PC + Fields + 1, Frame))), 3);
}

TESSEL_HANDLER(GetSource) {
  const MachineOperand *Source = followCopies(Regs, operandAt(PC + 2, Frame)).Source;
  Frame[PC[1]].MI = Frame[PC[2]].MI;
  Frame[PC[1]].Operands = Source;
  TESSEL_GO_TO(PC + 4);
}

TESSEL_HANDLER(SwitchDef) {
  TESSEL_GO_TO(switchOnDef(PC, Frame, getDef(Regs, operandAt(PC + Fields + 1, Frame))));
}

TESSEL_HANDLER(SwitchDefThroughCopies) {
  TESSEL_GO_TO(
      switchOnDef(PC, Frame, getDefThroughCopies(Regs, operandAt(PC + Fields + 1, Frame))));
}

//===-- Matchers -----------------------------------------------------------===//

inline GIMatchTableExecutor::Slot *GIMatchTableExecutor::Handlers::enterCallee(const uint8_t *PC,
                                                                               Slot *Frame) {
  const Slot &User = Frame[PC[Fields + 1]];
  const MachineOperand *Subject = User.Operands + PC[Fields + 2];
  MachineInstr *MI = User.MI;
  Slot *Callee = Frame + PC[Fields];
  Callee[SubjectSlot].Operands = Subject;
  Callee[SubjectSlot].MI = Callee[LocalsSlot].MI = MI;
  Callee[LocalsSlot].Operands = Callee->Locals;
  Callee->Deferred = nullptr;
  return Callee;
}

TESSEL_HANDLER(CallMatcher) {
  const uint8_t *Start = PC + readAddress(PC + Fields + 3) + MatcherHeadSize;
  Slot *Callee = enterCallee(PC, Frame);
  TESSEL_REQUIRE(E.Dispatch[*Start](E, Start, Callee, Regs), 3 + AddressSize);
}

TESSEL_HANDLER(CallMatcherHook) {
  const Slot *Callee = enterCallee(PC, Frame);
  const MutableArrayRef Results(Callee->Locals, E.Target.Limits.front().NumLocals);
  std::ranges::fill(Results, MachineOperand::physical(0));
  const bool Matched = callHook(E, PC + Fields + 3, *Callee->MI, Callee->Operands, Results);
  TESSEL_REQUIRE(Matched, 5);
}

TESSEL_HANDLER(Matcher) { TESSEL_GO_TO(PC + MatcherHeadSize); }
TESSEL_HANDLER(Accept) { return PC; }
TESSEL_HANDLER(AcceptAndDefer) { return Frame->Deferred = PC + 1; }

std::array<GIMatchTableExecutor::Handler, 256> GIMatchTableExecutor::Handlers::list() {
#define TESSEL_PLAIN(Name, Fields) &do##Name,
#define TESSEL_IS(Name, Text) &doIs<Query::Name>,
#define TESSEL_IS_BELOW(Name, Text) &doIsBelow<Query::Name>,
#define TESSEL_HAS_ANY_OF(Name, Text) &doHasAnyOf<Query::Name>,
#define TESSEL_INDEX(Name, Text) &doIndex<Query::Name>,
#define TESSEL_FIND(Name, Text) &doFind<Query::Name>,
  return {TESSEL_TEST_CODES(TESSEL_PLAIN) TESSEL_ACTION_CODES(TESSEL_PLAIN)
              TESSEL_QUERIES(TESSEL_IS) TESSEL_QUERIES(TESSEL_IS_BELOW)
                  TESSEL_QUERIES(TESSEL_HAS_ANY_OF) TESSEL_QUERIES(TESSEL_INDEX)
                      TESSEL_QUERIES(TESSEL_FIND)};
}

} // namespace tessel
