#include "InstrEncoder.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace bytecode;

unsigned InstrEncoder::getSlot(const Expr *Slot) const {
  return Slot->K == Expr::Subject  ? SubjectSlot
         : Slot->K == Expr::Locals ? LocalsSlot
                                   : Slots.at(Slot);
}

void InstrEncoder::putSlot(const Expr *Slot) { putNumber(getSlot(Slot)); }

void InstrEncoder::putOperand(const Expr *Operand) {
  if (Operand->isSlot())
    return putNumber(getSlot(Operand) << IndexBits);
  const Expr *Slot = Operand->Args.front();
  // A matcher's results are the first locals of its frame.
  const bool IsResult = Slot->K == Expr::Matcher || Slot->K == Expr::MatcherHook;
  const auto Index = static_cast<unsigned>(Operand->Value);
  putNumber((getSlot(Slot) + (IsResult ? LocalsSlot : 0)) << IndexBits |
            std::min(Index, LargestIndex));
  if (Index >= LargestIndex)
    putNumber(Index - LargestIndex);
}

void InstrEncoder::putSkippable(const Expr *Value) {
  InstrEncoder Inner(Slots);
  Inner.putExpr(Value);
  if (!isUInt<16>(Inner.Bytes.size()))
    fail("a guard needs more than 64 KiB of bytecode");
  putNumber(Inner.Bytes.size());
  Bytes += Inner.Bytes;
}

void InstrEncoder::putExpr(const Expr *Value) {
  switch (Value->K) {
  case Expr::Int:
    putByte(ExprOp::Int);
    return putSigned(Value->Value);
  case Expr::Ask:
    putByte(ExprOp::Query);
    putByte(Value->Value);
    return putOperand(Value->Args.front());
  case Expr::Feature:
  case Expr::Setting:
    putByte(Value->K == Expr::Feature ? ExprOp::Feature : ExprOp::Setting);
    return putNumber(Value->Value);
  case Expr::Same:
    putByte(ExprOp::Same);
    putOperand(Value->Args[0]);
    return putOperand(Value->Args[1]);
  case Expr::Hook:
    putByte(ExprOp::Hook);
    putNumber(Value->Value);
    putSlot(Value->Args.front());
    putNumber(Value->Args.size() - 1);
    for (const Expr *Operand : drop_begin(Value->Args))
      putOperand(Operand);
    return;
  default:
    const auto Operator = static_cast<ExprOp>(Value->Value);
    putByte(Operator);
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
    else if (Letter == 'k')
      putSigned(Each.Number);
    else
      putNumber(Each.Number);
  }
}

void InstrEncoder::putAction(Code Kind, ArrayRef<Field> Fields) {
  putByte(Kind);
  putFields(CodeFields[to_underlying(Kind)], Fields);
}

void InstrEncoder::putBuild(Code Kind, const Action &Build, const InstrModel &Instrs) {
  if (const Instruction &Instr = Instrs.Instrs[Build.Fields.front().Number];
      Instr.is(table::IsDebug))
    fail("an output cannot hold the debug instruction " + Instr.Name);
  putAction(Kind, ArrayRef(Build.Fields).drop_front(Kind == Code::Replace));
  putNumber(Build.Items.size());
  for (const BuildItem &Operand : Build.Items) {
    if (Operand.Kind == Item::Rest && &Operand != &Build.Items.back())
      fail("variable_ops must be the last operand of an output");
    putByte(Operand.Kind);
    putFields(ItemFields[to_underlying(Operand.Kind)], Operand.Fields);
  }
}

void InstrEncoder::putActions(ArrayRef<Action> Actions, const InstrModel &Instrs) {
  for (const Action &Each : Actions) {
    switch (Each.Kind) {
    case Op::Build:
      putBuild(Code::Build, Each, Instrs);
      break;
#define TESSEL_AS_IS(Name)                                                                         \
  case Op::Name:                                                                                   \
    putAction(Code::Name, Each.Fields);                                                            \
    break;
      TESSEL_AS_IS(SetOperand)
      TESSEL_AS_IS(SetImm)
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

Opcode InstrEncoder::putRewrite(ArrayRef<Action> Actions, const InstrModel &Instrs) {
  const bool EndsInBuild = !Actions.empty() && Actions.back().Kind == Op::Build;
  putActions(Actions.drop_back(EndsInBuild), Instrs);
  if (!EndsInBuild) {
    putByte(Code::Done);
    return 0;
  }
  putBuild(Code::Replace, Actions.back(), Instrs);
  return Actions.back().Fields.front().Number;
}

} // namespace tessel::tblgen
