// The actions of combine rules, whose output is generic. The combiner declines an output that is
// invalid, so a proof leaves those out.
#include "Encoder.h"

#include "tessel/Table/GenericOperands.h"

using namespace llvm;

namespace tessel::prove {

LLT Encoder::getType(const Operand &Register) {
  if (Register.Form == Operand::Matched)
    return Register.Register->shape();
  if (Register.Form != Operand::New)
    throw Impossible();
  return Register.Made->Type;
}

static LLT getScalar(const TermPool &Terms, Term Width) {
  const APInt *Bits = Terms.getConstant(Width);
  if (!Bits)
    throw Unmodelled("the width of a new value depends on more than types");
  if (Bits->isZero() || Bits->ugt(LLT::MaxScalarBits))
    throw Impossible();
  return LLT::scalar(Bits->getZExtValue());
}

void Encoder::runCombineAction(Frame &In, form::Action Action) {
  const auto Get = [&](unsigned Field) { return getOperand(In, Action.expr(Field)); };
  switch (Action.kind()) {
  case bytecode::Op::NewValue: {
    const Operand Model = Get(1);
    const LLT Type = Action.number(3)                   ? Target.Shapes[Action.number(3)]
                     : Model.Form == Operand::Immediate ? getScalar(Terms, Model.Value)
                                                        : getType(Model);
    if (Type.isScalable())
      throw Unmodelled("it builds a scalable vector");
    getLocal(In, Action.number(0)) = {
        .Form = Operand::New,
        .Made = &NewRegisters.emplace_back(NewRegister{Type.getSizeInBits(), Type})};
    return;
  }
  case bytecode::Op::AddOffset: {
    Operand Symbol = Get(1);
    if (Symbol.Form != Operand::Immediate)
      throw Impossible();
    Symbol.Value = Terms.binary(TermOp::Add, Symbol.Value, ask(bytecode::Query::Value, Get(2)));
    getLocal(In, Action.number(0)) = Symbol;
    return;
  }
  case bytecode::Op::BuildGeneric:
    return buildGeneric(In, Action);
  case bytecode::Op::ReplaceReg: {
    NewRegister *Old = findNewRegister(Get(0));
    if (!Old || Old->Type != getType(Get(1)))
      throw Impossible();
    Old->Value = read(Get(1), 0, /*IsGeneric=*/true).Value;
    Old->IsGeneric = true;
    return;
  }
  default:
    return;
  }
}

/// Types has one for each operand, and none that is valid for an immediate.
void Encoder::assumeValid(const semantics::Instance &Instr, ArrayRef<LLT> Types) {
  std::deque<MatchedOperand> Operands;
  MatchedInstr Built = {.Opc = Instr.Opc, .NumDefs = Instr.NumResults};
  SmallDenseMap<unsigned, LLT> OfIndex;
  for (const auto &[Index, Type] : enumerate(Types)) {
    Built.Operands.push_back(&Operands.emplace_back(MatchedOperand{
        .Form = Type.isValid() ? MatchedOperand::Register : MatchedOperand::Immediate,
        .Owner = &Built,
        .OwnType = {.Shape = Type}}));
    if (const unsigned Tied = getOperandDesc(Target, Instr.Opc, Instr.NumResults, Index).TypeIndex;
        Tied != table::Operand::None && OfIndex.try_emplace(Tied, Type).first->second != Type)
      throw Impossible();
  }
  if (Types.empty())
    return;
  if (Instr.MemoryBits)
    Built.MemorySize = Instr.MemoryBits;
  if (!hasValidTypes(Built, On.STI))
    throw Impossible();
  for (const auto &[Described, Given] : zip(Operands, Instr.Operands))
    if (Given.IsImmediate)
      constrainImmediate(Described, Given.Value);
}

/// A vector has the value in each element.
static Term makeConstant(TermPool &Terms, LLT Type, Term Value) {
  const unsigned Bits = Type.getScalarSizeInBits();
  const Term Element = Terms.extract(Terms.sext(Value, std::max(Bits, 64U)), 0, Bits);
  Term Whole = Element;
  for (unsigned Count = 1; Count != Type.getNumElements(); ++Count)
    Whole = Terms.concat(Whole, Element);
  return Whole;
}

void Encoder::buildGeneric(Frame &In, form::Action Build) {
  semantics::Instance Instr = {.Opc = static_cast<Opcode>(Build.number(0))};
  SmallVector<NewRegister *, 2> Defined;
  SmallVector<LLT, 4> Types;
  for (const form::Item Each : Build.items()) {
    if (Each.kind() == bytecode::Item::RestOf)
      throw Unmodelled("it passes on any number of operands");
    if (Each.kind() == bytecode::Item::Intrinsic) {
      Instr.Intrinsic = Target.str(Target.Intrinsics[Each.number(0)]);
      continue;
    }
    const Operand Given = getOperand(In, Each.expr(0));
    const LLT Type = Types.emplace_back(Given.Form == Operand::Immediate ? LLT() : getType(Given));
    if (Each.kind() == bytecode::Item::Use) {
      Instr.Operands.push_back(read(Given, 0, /*IsGeneric=*/true));
      continue;
    }
    if (!Defined.emplace_back(findNewRegister(Given)))
      throw Impossible();
    Defined.back()->IsGeneric = true;
    Instr.Operands.push_back(
        semantics::Operand::result(Type.getSizeInBits(), Type.getNumElements()));
  }
  if (Instr.Opc == TargetOpcode::G_CONSTANT && Defined.size() == 1 && Types.size() == 2) {
    Defined.front()->Value = makeConstant(Terms, Types.front(), Instr.Operands.back().Value);
    return;
  }
  Instr.NumResults = Defined.size();
  Instr.Flags = Terms.extract(ask(bytecode::Query::Value, getOperand(In, Build.expr(1))), 0, 32);
  if (Access && Build.number(2))
    addMemoryOperand(*Access, Instr);
  assumeValid(Instr, Types);
  const semantics::Outcome Done = valueOrUnmodelled(On.Executor.execute(Instr, State));
  for (const auto &[Made, Value] : zip(Defined, Done.Results))
    Made->Value = Value;
  noteOutcome(Done, Target.str(Target.Instrs[Instr.Opc].Name));
}

} // namespace tessel::prove
