// Proves that the executor, which checks no bounds, stays within them on any function.
//
// All jumps and calls lead forward, so one pass in the order of addresses sees every way into an
// instruction before the instruction itself. It carries what is sure on all of those ways.
#include "Decoder.h"
#include "TableVerifier.h"

#include "llvm/ADT/Sequence.h"

#include <bitset>
#include <map>

using namespace llvm;

namespace tessel {
namespace {

using namespace bytecode;

/// The least that a slot holds.
struct Contents {
  enum Kind : uint8_t { Unusable, Operands, Instr };

  Kind Holds = Unusable;
  unsigned Total = 0;
  /// Of an instruction, whose explicit operands are its results and its uses.
  unsigned Defs = 0;
  unsigned Uses = 0;
  /// If a matcher's frame starts here and is still whole: the slot after it.
  unsigned FrameEnd = 0;
};

enum class Phase : uint8_t { Matching, InMatcher, Rewriting, Deferred };

/// What the opcode of a rule's Commit is sure to allow.
enum class Buildable : uint8_t { Nothing, Copy, Anything };

struct State {
  Phase Now = Phase::Matching;
  /// The size of the frame, and how many results a matcher owes.
  unsigned Limit = 0;
  unsigned Results = 0;
  /// Whether a selector, and whether a combiner, may come this way.
  bool Selects = false, Combines = false;
  Buildable Committed = Buildable::Nothing;
  std::bitset<256> SetLocals;
  /// The slots after these are unusable.
  SmallVector<Contents, 8> Slots;
};

class BytecodeVerifier {
public:
  explicit BytecodeVerifier(const TargetDescription &Target)
      : Target(Target), Limits(Target.Limits.front()) {}

  Error run();

private:
  bool verifyPredicate(const table::Predicate &Predicate);
  bool verifyInstr(const DecodedInstr &Instr);
  bool isAllowed(Code Kind) const;
  bool areFieldsSound(ArrayRef<DecodedField> Fields) const;
  bool isOperandSound(const DecodedField &Operand) const;
  bool isSlot(unsigned Slot) const;
  bool isActionSound(const DecodedInstr &Instr) const;
  Buildable classify(int64_t Opc) const;
  bool isBuildSound(const DecodedInstr &Instr) const;
  bool followTest(const DecodedInstr &Instr);
  bool followCases(ArrayRef<DecodedField> Fields, unsigned Slot, Query Q);
  bool callMatcher(uint32_t Start);
  bool release(unsigned Slot);
  bool addFrame(unsigned Size, unsigned Results);
  void learn(Contents &Slot, Query Q, int64_t Value) const;
  bool reach(uint64_t Next, const State &With);

  const TargetDescription &Target;
  const table::Limits &Limits;
  std::map<uint32_t, State> Pending;
  uint32_t Address = 0;
  State Current;
};

} // namespace

bool BytecodeVerifier::reach(uint64_t Next, const State &With) {
  if (Next != 0 && (Next <= Address || Next >= Target.Bytecode.size()))
    return false;
  // One Reject serves rules and matchers alike.
  if (Next == 0 || static_cast<Code>(Target.Bytecode[Next]) == Code::Reject)
    return With.Now <= Phase::InMatcher;
  const auto [Entry, IsNew] = Pending.try_emplace(Next, With);
  State &Sure = Entry->second;
  Sure.Limit = std::min(Sure.Limit, With.Limit);
  Sure.Results = std::max(Sure.Results, With.Results);
  Sure.Selects |= With.Selects;
  Sure.Combines |= With.Combines;
  Sure.Committed = std::min(Sure.Committed, With.Committed);
  Sure.SetLocals &= With.SetLocals;
  Sure.Slots.truncate(std::min(Sure.Slots.size(), With.Slots.size()));
  for (const auto &[Own, Other] : zip(Sure.Slots, With.Slots))
    Own = {std::min(Own.Holds, Other.Holds), std::min(Own.Total, Other.Total),
           std::min(Own.Defs, Other.Defs), std::min(Own.Uses, Other.Uses),
           Own.FrameEnd && Other.FrameEnd ? std::max(Own.FrameEnd, Other.FrameEnd) : 0};
  return Sure.Now == With.Now;
}

//===-- Fields -------------------------------------------------------------===//

bool BytecodeVerifier::isSlot(unsigned Slot) const {
  return Slot < Current.Slots.size() && Current.Slots[Slot].Holds != Contents::Unusable;
}

bool BytecodeVerifier::isOperandSound(const DecodedField &Operand) const {
  if (!isSlot(Operand.getSlot()))
    return false;
  return Operand.getSlot() == LocalsSlot
             ? Current.SetLocals[Operand.getIndex()]
             : Operand.getIndex() < Current.Slots[Operand.getSlot()].Total;
}

bool BytecodeVerifier::areFieldsSound(ArrayRef<DecodedField> Fields) const {
  bool NamesInstr = false;
  return all_of(Fields, [&](const DecodedField &Field) {
    const auto IsIn = [&](const auto &Section) { return Field.Value < std::ssize(Section); };
    switch (Field.Letter) {
      // clang-format off
    case 'q': NamesInstr = isAboutInstr(static_cast<Query>(Field.Value)); return true;
    case 'o': return std::exchange(NamesInstr, false) ? isSlot(Field.getSlot()) : isOperandSound(Field);
    case 's': return isSlot(Field.Value);
    case 'l': return Field.Value < int64_t{Limits.NumLocals};
    case 'O': return IsIn(Target.Instrs);
    case 'S': return IsIn(Target.Shapes);
    case 'B': return IsIn(Target.Banks);
    case 'C': return IsIn(Target.Classes);
    case 'U': return IsIn(Target.SubRegIndices);
    case 'r': return IsIn(Target.Registers);
    case 'P': return IsIn(Target.Predicates);
    case 'F': return IsIn(Target.Features);
    case 'G': return IsIn(Target.Settings);
    case 'T': return IsIn(Target.TargetFlags);
    case 'H': return IsIn(Target.Hooks);
    case 'M': return IsIn(Target.Messages);
    case 'R': return IsIn(Target.Rules);
    default: return true;
      // clang-format on
    }
  });
}

//===-- Tests --------------------------------------------------------------===//

/// Only generic instructions and copies have been held to their descriptions.
void BytecodeVerifier::learn(Contents &Slot, Query Q, int64_t Value) const {
  if (Slot.Holds != Contents::Instr || !isUInt<16>(Value))
    return;
  if (Q == Query::NumOperands) {
    Slot.Total = std::max<unsigned>(Slot.Total, Value);
  } else if (Q == Query::NumDefs) {
    Slot.Defs = Value;
  } else if (Q == Query::Opcode && Value == TargetOpcode::COPY) {
    Slot.Defs = Slot.Uses = 1;
  } else if (Q == Query::Opcode && Value < std::ssize(Target.Instrs) &&
             Value != TargetOpcode::UndescribedGeneric) {
    if (const table::Instr &Desc = Target.Instrs[Value]; Desc.is(table::IsGeneric) || Value == TargetOpcode::LOAD_STACK_GUARD) {
      Slot.Defs = Desc.NumDefs;
      Slot.Uses = Desc.NumOperands - Desc.NumDefs;
    }
  }
  Slot.Total = std::max(Slot.Total, Slot.Defs + Slot.Uses);
}

/// Fields end in a list of cases, which say what the query gave for the slot.
bool BytecodeVerifier::followCases(ArrayRef<DecodedField> Fields, unsigned Slot, Query Q) {
  const auto *List = find_if(Fields, [](const DecodedField &Each) { return Each.Letter == '['; });
  const Contents Before = Current.Slots[Slot];
  for (int64_t Index = 0; Index != List->Value; ++Index) {
    learn(Current.Slots[Slot], Q, List[1 + 2 * Index].Value);
    if (!reach(List[2 + 2 * Index].Value, Current))
      return false;
    Current.Slots[Slot] = Before;
  }
  return true;
}

/// Gives up what the slots from this one on hold.
bool BytecodeVerifier::release(unsigned Slot) {
  if (Slot < FirstFreeSlot || Slot >= Current.Limit)
    return false;
  Current.Slots.resize(Slot);
  for (Contents &Each : Current.Slots)
    Each.FrameEnd = Each.FrameEnd <= Slot ? Each.FrameEnd : 0;
  return true;
}

bool BytecodeVerifier::addFrame(unsigned Size, unsigned Results) {
  const unsigned End = Current.Slots.size() + Size;
  Current.Slots.append({{.Holds = Contents::Operands, .Total = 1, .FrameEnd = End},
                        {.Holds = Contents::Operands, .Total = Results}});
  return Size >= FirstFreeSlot && End <= Current.Limit;
}

bool BytecodeVerifier::callMatcher(uint32_t Start) {
  const std::optional<DecodedInstr> Head = decodeInstr(Target.Bytecode, Start);
  if (!Head || Head->Kind != Code::Matcher)
    return false;
  const unsigned Size = Head->Fields[0].Value + 1;
  const unsigned Results = Head->Fields[1].Value;
  const State Callee = {.Now = Phase::InMatcher,
                        .Limit = Size,
                        .Results = Results,
                        .Slots = {{Contents::Operands, 1}, {Contents::Operands}}};
  return addFrame(Size, Results) && reach(Head->End, Callee);
}

bool BytecodeVerifier::followTest(const DecodedInstr &Instr) {
  const ArrayRef<DecodedField> Fields = Instr.Fields;
  const auto Find = [&](char Letter) {
    const auto *Found =
        find_if(Fields, [&](const DecodedField &Each) { return Each.Letter == Letter; });
    return Found == Fields.end() ? nullptr : Found;
  };
  const DecodedField *Filled = Find('n');
  if ((Filled && !release(Filled->Value)) || (Find('f') && !reach(Find('f')->Value, Current)))
    return false;
  switch (Instr.Kind) {
  case Code::Jump:
    return reach(Fields.front().Value, Current);
  case Code::CheckSigned:
  case Code::CheckUnsigned:
    return Fields.back().Value > 0 && Fields.back().Value < 64;
  case Code::Switch:
    return followCases(Fields, SubjectSlot, Query::Value);
  case Code::Is:
    learn(Current.Slots[Find('o')->getSlot()], static_cast<Query>(Fields.front().Value),
          Fields.back().Value);
    return true;
  case Code::Find:
    return followCases(Fields, Find('o')->getSlot(), static_cast<Query>(Fields.front().Value));
  case Code::GetSource:
    Current.Slots.push_back({Contents::Operands, 1});
    return true;
  case Code::GetDef:
  case Code::GetDefThroughCopies:
  case Code::GetConstant:
    Current.Slots.push_back({Contents::Instr, Instr.Kind == Code::GetConstant ? 2U : 1U});
    return true;
  case Code::SwitchDef:
  case Code::SwitchDefThroughCopies:
    Current.Slots.push_back({Contents::Instr, 1});
    return followCases(Fields, Filled->Value, Query::Opcode);
  case Code::CallMatcher:
    return callMatcher(Fields.back().Value);
  case Code::CallMatcherHook:
    return addFrame(FirstFreeSlot, Limits.NumLocals);
  case Code::Accept:
  case Code::AcceptAndDefer:
    Current.Now = Phase::Deferred;
    return all_of(seq(Current.Results), [&](unsigned Local) { return Current.SetLocals[Local]; });
  case Code::Offer:
    return Target.Rules[Find('R')->Value].Combines &&
           all_of(seq(Fields.back().Value),
                  [&](int64_t Local) { return Current.SetLocals[Local]; });
  case Code::Commit:
    Current.Now = Phase::Rewriting;
    Current.Committed = classify(Find('O')->Value);
    return reach(Fields.back().Value, Current);
  default:
    return true;
  }
}

//===-- Actions ------------------------------------------------------------===//

Buildable BytecodeVerifier::classify(int64_t Opc) const {
  if (Opc == TargetOpcode::Undescribed || Target.Instrs[Opc].is(table::IsGeneric | table::IsDebug))
    return Buildable::Nothing;
  return Opc == TargetOpcode::COPY ? Buildable::Copy : Buildable::Anything;
}

static bool endsInRest(const DecodedInstr &Instr) {
  const ArrayRef<DecodedField> Last = ArrayRef(Instr.Fields).take_back(2);
  return Last.size() == 2 && Last[0].Letter == 'I' && Last[0].Value == to_underlying(Item::Rest);
}

bool BytecodeVerifier::isBuildSound(const DecodedInstr &Instr) const {
  unsigned Count = 0;
  bool HasUse = false;
  for (const DecodedField &Field : ArrayRef(Instr.Fields).drop_back(2 * endsInRest(Instr))) {
    if (Field.Letter != 'I')
      continue;
    const bool IsDef =
        is_contained({Item::Def, Item::DeadDef, Item::PhysDef}, static_cast<Item>(Field.Value));
    if (IsDef && HasUse)
      return false;
    HasUse |= !IsDef;
    ++Count;
  }
  if (const DecodedField &Rest = Instr.Fields.back();
      endsInRest(Instr) &&
      !(isSlot(Rest.getSlot()) && Current.Slots[Rest.getSlot()].Holds == Contents::Instr &&
        Rest.getIndex() <= Current.Slots[Rest.getSlot()].Total))
    return false;
  return (Instr.Kind == Code::Replace ? Current.Committed : classify(Instr.Fields.front().Value)) >=
         (Count >= 2 ? Buildable::Copy : Buildable::Anything);
}

bool BytecodeVerifier::isActionSound(const DecodedInstr &Instr) const {
  const ArrayRef<DecodedField> Fields = Instr.Fields;
  switch (Instr.Kind) {
  case Code::SetSettingReg:
    return Target.Settings[Fields.back().Value].Kind == table::SettingKind::Register;
  case Code::SetTargetFlags:
    return Current.SetLocals[Fields.front().Value];
  case Code::Render:
    return Current.Slots[Fields.front().Value].FrameEnd != 0;
  case Code::CallSelectHook:
    return static_cast<ExprOp>(Fields.front().Value) == ExprOp::Hook;
  case Code::Build:
  case Code::Replace:
    return isBuildSound(Instr);
  default:
    return true;
  }
}

//===-- The pass -----------------------------------------------------------===//

bool BytecodeVerifier::isAllowed(Code Kind) const {
  switch (Kind) {
  case Code::Matcher:
    return false;
  case Code::Offer:
    return Current.Now == Phase::Matching && !Current.Selects;
  case Code::Commit:
    return Current.Now == Phase::Matching && !Current.Combines;
  case Code::Accept:
  case Code::AcceptAndDefer:
    return Current.Now == Phase::InMatcher;
  case Code::Replace:
  case Code::Done:
    return Current.Now == Phase::Rewriting;
  case Code::Return:
    return Current.Now == Phase::Deferred;
  default:
    if (Kind < Code::Commit || Kind >= Code::Is)
      return Current.Now <= Phase::InMatcher;
    return Kind <= Code::SetTargetFlags || Current.Now >= Phase::Rewriting;
  }
}

bool BytecodeVerifier::verifyInstr(const DecodedInstr &Instr) {
  // The rest may be empty, and so start after the last operand.
  if (!isAllowed(Instr.Kind) ||
      !areFieldsSound(ArrayRef(Instr.Fields).drop_back(endsInRest(Instr))))
    return false;
  const bool IsTest = Instr.Kind <= Code::Commit || Instr.Kind >= Code::Is;
  if (!(IsTest ? followTest(Instr) : isActionSound(Instr)))
    return false;
  if (!Instr.Fields.empty() && Instr.Fields.front().Letter == 'l')
    Current.SetLocals.set(Instr.Fields.front().Value);
  return !Instr.fallsThrough() || reach(Instr.End, Current);
}

/// A predicate is about no instruction, and one of the processor is about features alone.
bool BytecodeVerifier::verifyPredicate(const table::Predicate &Predicate) {
  Current = {.Slots = {{Contents::Operands}}};
  const std::optional<DecodedInstr> Value = decodeExpression(Target.Bytecode, Predicate.Code);
  return Value && areFieldsSound(Value->Fields) &&
         none_of(Value->Fields, [&](const DecodedField &Field) {
           return StringRef(Predicate.IsPerFunction ? "qo" : "qoGH").contains(Field.Letter);
         });
}

Error BytecodeVerifier::run() {
  if (Limits.NumSlots < FirstFreeSlot || Target.Roots.size() != Target.Instrs.size() ||
      Target.CombineRoots.size() != Target.Instrs.size())
    return createStringError("the bytecode does not fit the description");
  for (const table::Predicate &Predicate : Target.Predicates)
    if (!verifyPredicate(Predicate))
      return createStringError("the predicate '" + Target.str(Predicate.Name) + "' is invalid");
  for (const auto &[Opc, Start] : enumerate(Target.Roots)) {
    State Root = {.Limit = Limits.NumSlots,
                  .Selects = true,
                  .Slots = {{Contents::Instr}, {Contents::Operands}}};
    learn(Root.Slots[SubjectSlot], Query::Opcode, static_cast<int64_t>(Opc));
    if (Start && !reach(Start, Root))
      return createStringError("entry " + Twine(Opc) + " of Roots is invalid");
    std::swap(Root.Selects, Root.Combines);
    if (Target.CombineRoots[Opc] && !reach(Target.CombineRoots[Opc], Root))
      return createStringError("entry " + Twine(Opc) + " of CombineRoots is invalid");
  }
  while (!Pending.empty()) {
    auto Next = Pending.extract(Pending.begin());
    Address = Next.key();
    Current = std::move(Next.mapped());
    if (const std::optional<DecodedInstr> Instr = decodeInstr(Target.Bytecode, Address);
        !Instr || !verifyInstr(*Instr))
      return createStringError("the bytecode at address " + Twine(Address) + " is invalid");
  }
  return Error::success();
}

Error verifyBytecode(const TargetDescription &Target) { return BytecodeVerifier(Target).run(); }

} // namespace tessel
