#include "BytecodeEmitter.h"

#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

#define TESSEL_FIELDS(Name, Fields) StringLiteral(Fields),
static constexpr std::array OpFields = {TESSEL_MATCH_OPS(TESSEL_FIELDS)};
static constexpr std::array ItemFields = {TESSEL_BUILD_ITEMS(TESSEL_FIELDS)};
#undef TESSEL_FIELDS

static constexpr size_t MaxCodeSize = size_t{1} << (8 * AddressSize);
static constexpr unsigned MaxSlots = 256;

void BytecodeEmitter::emitAddress(uint32_t Address) {
  if (Code.size() >= MaxCodeSize)
    fail("the rules need more than 16 MiB of bytecode");
  emit(Address);
  Code.pop_back();
}

/// A null label stands for the Reject at address 0.
void BytecodeEmitter::emitAddress(Label *Pending) {
  if (Pending)
    Pending->push_back(Code.size());
  emitAddress(0U);
}

void BytecodeEmitter::bind(const Label &Pending) {
  const uint32_t Address = Code.size();
  if (Address >= MaxCodeSize)
    fail("the rules need more than 16 MiB of bytecode");
  for (const size_t Place : Pending)
    std::memcpy(&Code[Place], &Address, AddressSize);
}

uint32_t BytecodeEmitter::addPredicate(const Expr *Condition) {
  const uint32_t Address = Code.size();
  emitExpr(Condition);
  return Address;
}

uint32_t BytecodeEmitter::emitTree(const Decisions &Tree) {
  const uint32_t Address = Code.size();
  NextSlot = FrameSize = FirstFreeSlot;
  emitDecisions(Tree, nullptr);
  NumSlots = std::max(NumSlots, FrameSize);
  return Address;
}

void BytecodeEmitter::addMatcher(const Decisions &Tree) {
  const SaveAndRestore Mode(InMatcher, true);
  const uint32_t Address = emitTree(Tree);
  Matchers.push_back({Address, FrameSize});
}

uint32_t BytecodeEmitter::addRoot(const Decisions &Tree) { return emitTree(Tree); }

/// On entry the executor's failure address is OuterFail.
void BytecodeEmitter::emitDecisions(const Decisions &List, Label *OuterFail) {
  for (const Decision &Step : List) {
    const bool IsLast = &Step == &List.back();
    Label Next;
    if (!IsLast || (List.size() > 1 && !Step.Matched)) {
      emit(Op::OnFail);
      emitAddress(IsLast ? OuterFail : &Next);
    }
    emitDecision(Step, IsLast ? OuterFail : &Next);
    bind(Next);
  }
}

void BytecodeEmitter::emitDecision(const Decision &Step, Label *Fail) {
  if (Step.Matched)
    return emitMatch(*Step.Matched);
  if (Step.Branches.size() > 1 || Step.Branches.front().Values.size() > 1)
    return emitSwitch(Step, Fail);
  const SaveAndRestore Released(NextSlot);
  emitDecisions(*emitCheck(Step), Fail);
}

void BytecodeEmitter::emitBinding(const Expr *Slot) {
  emit(Slot->K == Expr::Def                ? Op::GetDef
       : Slot->K == Expr::DefThroughCopies ? Op::GetDefThroughCopies
       : Slot->K == Expr::Constant         ? Op::GetConstant
       : Slot->K == Expr::Source           ? Op::GetSource
       : Slot->K == Expr::Matcher          ? Op::CallMatcher
                                           : Op::CallMatcherHook);
  Slots[Slot] = NextSlot;
  emit(getSlot(Slot));
  emitOperand(Slot->Args.front());
  if (Slot->K == Expr::Matcher) {
    emitAddress(Matchers[Slot->Value].Address);
    NextSlot += Matchers[Slot->Value].FrameSize;
  } else if (Slot->K == Expr::MatcherHook) {
    emit(static_cast<uint16_t>(Slot->Value));
    NextSlot += FirstFreeSlot;
  } else {
    ++NextSlot;
  }
  FrameSize = std::max(FrameSize, NextSlot);
  if (FrameSize > MaxSlots)
    fail("a rule needs more than " + Twine(MaxSlots) + " slots for its instructions and matchers");
}

/// The decision's one value, if it has exactly one.
static std::optional<int64_t> getOnlyValue(const Decision &Step) {
  if (Step.Branches.size() != 1 || Step.Branches.front().Values.size() != 1)
    return std::nullopt;
  return Step.Branches.front().Values.front();
}

/// Emits a decision with one way on, and returns what follows it.
const Decisions *BytecodeEmitter::emitCheck(const Decision &Step) {
  const Expr *Subject = Step.Subject;
  const Decisions *Next = &Step.Branches.front().Next;
  const std::optional<int64_t> Value = getOnlyValue(Step);
  if (Subject->isBinding()) {
    emitBinding(Subject);
  } else if (!Value && Subject->K == Expr::Predicate) {
    emit(Op::CheckPredicate);
    emit(static_cast<uint16_t>(Subject->Value));
  } else if (!Value) {
    emit(Op::Check);
    emitExpr(Subject);
  } else if (Subject->isAsk(Query::Opcode)) {
    emit(Op::CheckOpcode);
    emit(getSlot(Subject->Args.front()));
    emit(static_cast<Opcode>(*Value));
  } else if ((Subject->isAsk(Query::Shape) || Subject->isAsk(Query::Bank)) && isUInt<8>(*Value)) {
    const Decision &After = Next->front();
    const std::optional<int64_t> Bank = Next->size() == 1 ? getOnlyValue(After) : std::nullopt;
    const bool Fuses = Bank && isUInt<8>(*Bank) && Subject->isAsk(Query::Shape) &&
                       After.Subject->isAsk(Query::Bank) && After.Subject->Args == Subject->Args;
    emit(Fuses                          ? Op::CheckShapeAndBank
         : Subject->isAsk(Query::Shape) ? Op::CheckShape
                                        : Op::CheckBank);
    emitOperand(Subject->Args.front());
    emit(static_cast<uint8_t>(*Value));
    if (Fuses) {
      emit(static_cast<uint8_t>(*Bank));
      Next = &After.Branches.front().Next;
    }
  } else if (Subject->K == Expr::Ask && isInt<8>(*Value)) {
    emit(Op::CheckQuery);
    emitQuery(Subject);
    emit(static_cast<int8_t>(*Value));
  } else {
    Expr Wanted;
    Wanted.Value = *Value;
    emit(Op::Check);
    emit(ExprOp::Eq);
    emitExpr(Subject);
    emitExpr(&Wanted);
  }
  return Next;
}

void BytecodeEmitter::emitSwitch(const Decision &Step, Label *Fail) {
  const Expr *Subject = Step.Subject;
  std::vector<Label> Labels(Step.Branches.size());
  std::map<int64_t, Label *> Cases;
  for (const auto &[Branch, Start] : zip(Step.Branches, Labels))
    for (const int64_t Value : Branch.Values)
      Cases[Value] = &Start;
  if (!isUInt<16>(Cases.size()))
    fail("the rules tell apart more than 65,535 values of one operand");
  const int64_t Low = Cases.begin()->first;
  const int64_t High = Cases.rbegin()->first;
  const bool IsByte = Subject->isAsk(Query::Shape) || Subject->isAsk(Query::Bank);
  if (Subject->K == Expr::Ask && !Subject->isAsk(Query::Opcode) && Low >= 0 && isUInt<15>(High) &&
      (IsByte || High - Low < 4 * std::ssize(Cases) + 8)) {
    emit(!IsByte                        ? Op::SwitchQuery
         : Subject->isAsk(Query::Shape) ? Op::SwitchShape
                                        : Op::SwitchBank);
    IsByte ? emitOperand(Subject->Args.front()) : emitQuery(Subject);
    emit(static_cast<uint16_t>(Low));
    emit(static_cast<uint16_t>(High - Low + 1));
    for (int64_t Value = Low; Value <= High; ++Value)
      emitAddress(Cases[Value]);
  } else {
    const bool IsOpcode = Subject->isAsk(Query::Opcode);
    emit(IsOpcode ? Op::SwitchOpcode : Op::Switch);
    IsOpcode ? emit(getSlot(Subject->Args.front())) : emitExpr(Subject);
    emit(static_cast<uint16_t>(Cases.size()));
    for (const auto &[Value, Start] : Cases) {
      IsOpcode ? emit(static_cast<Opcode>(Value)) : emit(Value);
      emitAddress(Start);
    }
  }
  for (const auto &[Branch, Start] : zip(Step.Branches, Labels)) {
    bind(Start);
    emitDecisions(Branch.Next, Fail);
  }
}

void BytecodeEmitter::emitMatch(const Rule &Matched) {
  Reached.insert(&Matched);
  NumLocals = std::max(NumLocals, Matched.NumLocals);
  if (!InMatcher) {
    emit(Op::Commit);
    emitAddress(&Matched - Rules.Rules.data());
    emitActions(Matched.Actions);
    return emit(Op::Done);
  }
  emitActions(Matched.Actions);
  Label Deferred;
  emit(Op::Accept);
  emitAddress(&Deferred);
  if (Matched.Deferred.empty())
    return;
  bind(Deferred);
  emitActions(Matched.Deferred);
  emit(Op::Done);
}

void BytecodeEmitter::emitActions(ArrayRef<Action> Actions) {
  for (const Action &Each : Actions) {
    emit(Each.Kind);
    emitFields(OpFields[static_cast<size_t>(Each.Kind)], Each.Fields);
    if (Each.Kind == Op::Build)
      emit(static_cast<uint8_t>(Each.Items.size()));
    for (const BuildItem &Operand : Each.Items) {
      emit(Operand.Kind);
      emitFields(ItemFields[static_cast<size_t>(Operand.Kind)], Operand.Fields);
    }
  }
}

void BytecodeEmitter::emitFields(StringRef Letters, ArrayRef<Field> Fields) {
  for (const auto &[Letter, Each] : zip(Letters, Fields)) {
    if (Letter == 's')
      emit(getSlot(Each.Value));
    else if (Letter == 'o')
      emitOperand(Each.Value);
    else if (Letter == 'e')
      emitExpr(Each.Value);
    else if (StringRef("lbi").contains(Letter))
      emit(static_cast<uint8_t>(Each.Number));
    else
      emit(static_cast<uint16_t>(Each.Number));
  }
}

uint8_t BytecodeEmitter::getSlot(const Expr *Slot) const {
  return Slot->K == Expr::Subject  ? SubjectSlot
         : Slot->K == Expr::Locals ? LocalsSlot
                                   : Slots.at(Slot);
}

void BytecodeEmitter::emitOperand(const Expr *Operand) {
  const Expr *Slot = Operand->Args.front();
  // A matcher's results are the first locals of its frame.
  const bool IsResult = Slot->K == Expr::Matcher || Slot->K == Expr::MatcherHook;
  emit(static_cast<uint8_t>(getSlot(Slot) + (IsResult ? LocalsSlot : 0)));
  emit(static_cast<uint8_t>(Operand->Value));
}

void BytecodeEmitter::emitQuery(const Expr *Asked) {
  emit(static_cast<Query>(Asked->Value));
  const Expr *About = Asked->Args.front();
  if (!About->isSlot())
    return emitOperand(About);
  emit(getSlot(About));
  emit(uint8_t{0});
}

void BytecodeEmitter::emitSkippable(const Expr *Value) {
  const size_t Place = Code.size();
  emit(uint16_t{0});
  emitExpr(Value);
  const size_t Size = Code.size() - Place - sizeof(uint16_t);
  if (!isUInt<16>(Size))
    fail("a guard needs more than 64 KiB of bytecode");
  std::memcpy(&Code[Place], &Size, sizeof(uint16_t));
}

void BytecodeEmitter::emitExpr(const Expr *Value) {
  switch (Value->K) {
  case Expr::Int:
    emit(isInt<8>(Value->Value) ? ExprOp::SmallInt : ExprOp::Int);
    return isInt<8>(Value->Value) ? emit(static_cast<int8_t>(Value->Value)) : emit(Value->Value);
  case Expr::Ask:
    emit(ExprOp::Query);
    return emitQuery(Value);
  case Expr::Feature:
    emit(ExprOp::Feature);
    return emit(static_cast<uint16_t>(Value->Value));
  case Expr::Setting:
    emit(ExprOp::Setting);
    return emit(static_cast<uint8_t>(Value->Value));
  case Expr::Same:
    emit(ExprOp::Same);
    emitOperand(Value->Args[0]);
    return emitOperand(Value->Args[1]);
  case Expr::Hook:
    emit(ExprOp::Hook);
    emit(static_cast<uint16_t>(Value->Value));
    emit(getSlot(Value->Args.front()));
    emit(static_cast<uint8_t>(Value->Args.size() - 1));
    for (const Expr *Operand : drop_begin(Value->Args))
      emitOperand(Operand);
    return;
  default:
    const auto Operator = static_cast<ExprOp>(Value->Value);
    emit(Operator);
    emitExpr(Value->Args.front());
    for (const Expr *Arg : drop_begin(Value->Args))
      Operator <= ExprOp::IfElse ? emitSkippable(Arg) : emitExpr(Arg);
  }
}

} // namespace tessel::tblgen
