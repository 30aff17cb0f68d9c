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

void InstrEncoder::putExpr(const Expr *Value) {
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

static ItemCode chooseCode(const BuildItem &Operand, bool HasClass) {
  const Field &First = Operand.Fields.front();
  switch (Operand.Kind) {
  case Item::Def:
    if (HasClass && First.Value->Value == 0 && First.Value->Args.front()->K == Expr::Subject)
      return ItemCode::ResultIn;
    return HasClass ? ItemCode::DefIn : ItemCode::Def;
  case Item::DeadDef:
    return HasClass ? ItemCode::DeadDefIn : ItemCode::DeadDef;
  case Item::PhysDef:
    return ItemCode::PhysDef;
  case Item::Use:
    return HasClass ? ItemCode::UseIn : ItemCode::Use;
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
    break;
  }
  fail("variable_ops must be the last operand of an output");
}

void InstrEncoder::putBuild(const Action &Build, const Instruction &Instr) {
  if (Instr.is(table::IsDebug))
    fail("an output cannot hold the debug instruction " + Instr.Name);
  const bool HasRest = !Build.Items.empty() && Build.Items.back().Kind == Item::Rest;
  const auto Items = ArrayRef(Build.Items).drop_back(HasRest);
  putAction(HasRest ? Code::BuildWithRest : Code::Build, Build.Fields);
  put(static_cast<uint8_t>(Items.size()));
  for (const auto &[Index, Operand] : enumerate(Items)) {
    const ItemCode Kind = chooseCode(Operand, Instr.hasClassAt(Index));
    put(Kind);
    putFields(ItemCodeFields[to_underlying(Kind)], Operand.Fields);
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
      putBuild(Each, Instrs.Instrs[Each.Fields.front().Number]);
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
    }
  }
}

} // namespace tessel::tblgen
