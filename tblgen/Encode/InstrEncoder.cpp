#include "InstrEncoder.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

uint8_t InstrEncoder::getSlot(const Expr *Slot) const {
  return Slot->K == Expr::Subject  ? SubjectSlot
         : Slot->K == Expr::Locals ? LocalsSlot
                                   : Slots.at(Slot);
}

void InstrEncoder::putSlot(const Expr *Slot) { put(getSlot(Slot)); }

void InstrEncoder::putOperand(const Expr *Operand) {
  if (Operand->isSlot()) {
    putSlot(Operand);
    return put(uint8_t{0});
  }
  const Expr *Slot = Operand->Args.front();
  // A matcher's results are the first locals of its frame.
  const bool IsResult = Slot->K == Expr::Matcher || Slot->K == Expr::MatcherHook;
  put(static_cast<uint8_t>(getSlot(Slot) + (IsResult ? LocalsSlot : 0)));
  put(static_cast<uint8_t>(Operand->Value));
}

void InstrEncoder::putInt(int64_t Value) {
  put(isInt<8>(Value) ? ExprOp::SmallInt : ExprOp::Int);
  isInt<8>(Value) ? put(static_cast<int8_t>(Value)) : put(Value);
}

void InstrEncoder::putSkippable(const Expr *Value) {
  const size_t Place = Bytes.size();
  put(uint16_t{0});
  putExpr(Value);
  const size_t Size = Bytes.size() - Place - sizeof(uint16_t);
  if (!isUInt<16>(Size))
    fail("a guard needs more than 64 KiB of bytecode");
  std::memcpy(&Bytes[Place], &Size, sizeof(uint16_t));
}

/// A bound on a count of conditions, such as `(a == b) + (c < d)`. None for any other value.
static std::optional<int64_t> getLargestCount(const Expr *Value) {
  if (Value->K != Expr::Operator)
    return std::nullopt;
  const auto Operator = static_cast<ExprOp>(Value->Value);
  if (Operator >= ExprOp::Eq && Operator <= ExprOp::ULe)
    return 1;
  if (Operator != ExprOp::Add && Operator != ExprOp::SignExtend)
    return std::nullopt;
  const std::optional<int64_t> First = getLargestCount(Value->Args.front());
  const Expr *Second = Value->Args.back();
  if (Operator == ExprOp::SignExtend)
    return First && Second->K == Expr::Int && Second->Value >= 32 ? First : std::nullopt;
  const std::optional<int64_t> Other = First ? getLargestCount(Second) : std::nullopt;
  return Other ? std::optional(*First + *Other) : std::nullopt;
}

void InstrEncoder::putExpr(const Expr *Value) {
  // C++ adds conditions as `int`s, and such a sum cannot wrap.
  if (Value->isOperator(ExprOp::SignExtend) && getLargestCount(Value))
    return putExpr(Value->Args.front());
  switch (Value->K) {
  case Expr::Int:
    return putInt(Value->Value);
  case Expr::Ask:
    put(ExprOp::Query);
    put(static_cast<Query>(Value->Value));
    return putOperand(Value->Args.front());
  case Expr::Feature:
    put(ExprOp::Feature);
    return put(static_cast<uint16_t>(Value->Value));
  case Expr::Setting:
    put(ExprOp::Setting);
    return put(static_cast<uint8_t>(Value->Value));
  case Expr::Same:
    put(ExprOp::Same);
    putOperand(Value->Args[0]);
    return putOperand(Value->Args[1]);
  case Expr::Hook:
    put(ExprOp::Hook);
    put(static_cast<uint16_t>(Value->Value));
    putSlot(Value->Args.front());
    put(static_cast<uint8_t>(Value->Args.size() - 1));
    for (const Expr *Operand : drop_begin(Value->Args))
      putOperand(Operand);
    return;
  default:
    const auto Operator = static_cast<ExprOp>(Value->Value);
    put(Operator);
    putExpr(Value->Args.front());
    for (const Expr *Arg : drop_begin(Value->Args))
      Operator <= ExprOp::IfElse ? putSkippable(Arg) : putExpr(Arg);
  }
}

void InstrEncoder::putFields(StringRef Letters, ArrayRef<Field> Fields) {
  for (const auto &[Letter, Each] : zip(Letters, Fields)) {
    if (Letter == 's')
      putSlot(Each.Value);
    else if (Letter == 'o')
      putOperand(Each.Value);
    else if (Letter == 'e')
      putExpr(Each.Value);
    else if (getFieldSize(Letter) == 1)
      put(static_cast<uint8_t>(Each.Number));
    else
      put(static_cast<uint16_t>(Each.Number));
  }
}

void InstrEncoder::putAction(Code Kind, ArrayRef<Field> Fields) {
  put(Kind);
  putFields(CodeFields[to_underlying(Kind)], Fields);
}

void InstrEncoder::putSetImm(const Field &Local, const Expr *Value) {
  if (Value->K == Expr::Int && isInt<8>(Value->Value))
    putAction(Code::SetSmallImm, {Local, Value->Value});
  else if (Value->isAsk(Query::Value))
    putAction(Code::SetValueOf, {Local, Value->Args.front()});
  else
    putAction(Code::SetImm, {Local, Value});
}

static bool isOfSubject(const Expr *Operand) { return Operand->Args.front()->K == Expr::Subject; }

static ItemCode chooseCode(const BuildItem &Operand, int64_t Place, const Instruction &Instr) {
  const Field &First = Operand.Fields.front();
  const bool HasClass = Instr.hasClassAt(Place);
  const bool Stays = First.Value && isOfSubject(First.Value) && First.Value->Value == Place;
  switch (Operand.Kind) {
  case Item::Def:
    if (Stays && Place == 0)
      return HasClass ? ItemCode::ResultIn : ItemCode::Result;
    return HasClass ? ItemCode::DefIn : ItemCode::Def;
  case Item::DeadDef:
    return HasClass ? ItemCode::DeadDefIn : ItemCode::DeadDef;
  case Item::PhysDef:
    return ItemCode::PhysDef;
  case Item::Use:
    return !HasClass ? ItemCode::Use : Stays ? ItemCode::KeptIn : ItemCode::UseIn;
  case Item::UseSubReg:
    return ItemCode::UseSubReg;
  case Item::PhysUse:
    return ItemCode::PhysUse;
  case Item::ValueOf:
    return ItemCode::ValueOf;
  case Item::SmallImm:
    return First.Number == 0 ? ItemCode::Zero : ItemCode::SmallImm;
  case Item::SubRegIndex:
    return ItemCode::SubRegIndex;
  case Item::Rest:
  case Item::Intrinsic:
  case Item::RestOf:
    break;
  }
  fail("variable_ops must be the last operand of an output");
}

/// Whether Root can be overwritten with the instruction, an operand at a time.
static bool fitsInPlace(const Action &Build, const Instruction &Instr, const Instruction &Root) {
  if (!Instr.ImplicitDefs.empty() || !Instr.ImplicitUses.empty() || Instr.is(table::IsCall) ||
      Build.Items.size() > (Root.Slots.size() | 1) ||
      any_of(Instr.Slots, [](const MachineSlot &Each) { return Each.IsEarlyClobber; }))
    return false;
  for (const auto &[Place, Operand] : enumerate(Build.Items)) {
    if (Operand.Kind == Item::Rest)
      return false;
    const ItemCode Kind = chooseCode(Operand, static_cast<int64_t>(Place), Instr);
    if (Kind == ItemCode::ResultIn || Kind == ItemCode::Result)
      continue;
    // What copies bring to an operand may be that operand itself.
    const Expr *Read = Operand.Fields.front().Value;
    while (Read && Read->Args.front()->K == Expr::Source)
      Read = Read->Args.front()->Args.front();
    if (!canBeSetInPlace(Kind) || (Read && isOfSubject(Read) && std::cmp_less(Read->Value, Place)))
      return false;
  }
  return true;
}

void InstrEncoder::putBuild(Code Kind, const Action &Build, const Instruction &Instr) {
  if (Instr.is(table::IsDebug))
    fail("an output cannot hold the debug instruction " + Instr.Name);
  const bool HasRest = !Build.Items.empty() && Build.Items.back().Kind == Item::Rest;
  const auto Items = ArrayRef(Build.Items).drop_back(HasRest);
  putAction(HasRest ? Code::BuildWithRest : Kind, Build.Fields);
  put(static_cast<uint8_t>(Items.size()));
  for (const auto &[Index, Operand] : enumerate(Items)) {
    const ItemCode Chosen = chooseCode(Operand, static_cast<int64_t>(Index), Instr);
    put(Chosen);
    putFields(ItemCodeFields[to_underlying(Chosen)], Operand.Fields);
  }
  if (HasRest)
    putOperand(Build.Items.back().Fields.front().Value);
}

void InstrEncoder::putActions(ArrayRef<Action> Actions, const InstrModel &Instrs) {
  for (const Action &Each : Actions) {
    switch (Each.Kind) {
    case Op::SetImm:
      putSetImm(Each.Fields.front(), Each.Fields.back().Value);
      break;
    case Op::Build:
      putBuild(Code::Build, Each, Instrs.Instrs[Each.Fields.front().Number]);
      break;
#define TESSEL_AS_IS(Name)                                                                         \
  case Op::Name:                                                                                   \
    putAction(Code::Name, Each.Fields);                                                            \
    break;
      TESSEL_AS_IS(SetOperand)
      TESSEL_AS_IS(SetPhysReg)
      TESSEL_AS_IS(SetSettingReg)
      TESSEL_AS_IS(SetTargetFlags)
      TESSEL_AS_IS(Render)
      TESSEL_AS_IS(NewReg)
      TESSEL_AS_IS(NewRegLike)
      TESSEL_AS_IS(Constrain)
      TESSEL_AS_IS(ConstrainToSubReg)
      TESSEL_AS_IS(Absorb)
      TESSEL_AS_IS(CallRenderHook)
      TESSEL_AS_IS(CallSelectHook)
      TESSEL_AS_IS(Refuse)
#undef TESSEL_AS_IS
    default:
      llvm_unreachable("the combiner reads this action from the normal form");
    }
  }
}

void InstrEncoder::putRewrite(const Rule &Matched, const InstrModel &Instrs) {
  const ArrayRef<Action> Actions = Matched.Actions;
  const auto Root = find_if(Matched.Tests, [](const Test &Each) {
    return Each.Subject->isAsk(Query::Opcode) && isOfSubject(Each.Subject);
  });
  if (!Actions.empty() && Actions.back().Kind == Op::Build) {
    const Instruction &Last = Instrs.Instrs[Actions.back().Fields.front().Number];
    if (fitsInPlace(Actions.back(), Last, Instrs.Instrs[Root->Values.front()])) {
      putActions(Actions.drop_back(), Instrs);
      Action InPlace = Actions.back();
      InPlace.Fields.back() = !InPlace.Items.empty() && InPlace.Items.front().Kind == Item::Def;
      return putBuild(Code::Replace, InPlace, Last);
    }
  }
  putActions(Actions, Instrs);
  put(Code::Done);
}

} // namespace tessel::tblgen
