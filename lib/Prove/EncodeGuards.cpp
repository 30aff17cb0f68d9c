// The expressions of the normal form, as terms of 64 bits.
#include "Encoder.h"

#include "tessel/MIR/MachineInstr.h"

using namespace llvm;

namespace tessel::prove {

using bytecode::ExprOp;
using bytecode::Query;
using form::ExprKind;
using enum TermOp;

Term Encoder::isTrue(Term Integer) {
  const semantics::TermNode Node = Terms[Integer];
  const bool IsExtended = Node.Op == Concat && Terms.isZero(Node.Operands[1]);
  return Terms.isNonZero(IsExtended ? Node.Operands[0] : Integer);
}

Term Encoder::isOneOf(Term Value, ArrayRef<int64_t> Values) {
  Term Any = Terms.boolean(false);
  for (const int64_t Each : Values)
    Any = Terms.binary(Or, Any, Terms.binary(Equal, Value, integer(Each)));
  return Any;
}

Encoder::Operand Encoder::getMatched(MatchedOperand &Matched) {
  if (Matched.Form == MatchedOperand::Register)
    return {.Form = Operand::Matched, .Register = &Matched};
  return {.Form = Operand::Immediate,
          .Value = getImmediate(Matched),
          .IsSymbol = yieldsSymbol(*Matched.Owner->Opc)};
}

static MatchedInstr &getInstr(Frame &In, form::Expr Slot) {
  MatchedInstr *Filled = In.Slots.lookup(Slot.id()).Instr;
  return Filled ? *Filled : *In.Instr;
}

Encoder::Operand Encoder::getOperand(Frame &In, form::Expr Place) {
  const form::Expr Slot = Place.arg(0);
  const size_t Index = Place.value();
  const Frame::Slot Filled = In.Slots.lookup(Slot.id());
  if (Slot.is(ExprKind::Locals))
    return getLocal(In, Index);
  if (Slot.is(ExprKind::Source))
    return Filled.Source ? getMatched(*Filled.Source) : getOperand(In, Slot.arg(0));
  if (Slot.is(ExprKind::Subject) && In.Call)
    return In.OwnSubject ? getMatched(*In.OwnSubject)
                         : getOperand(*In.Call->Caller, In.Call->Callee.arg(0));
  if (!Filled.Call) {
    const ArrayRef<MatchedOperand *> All = getInstr(In, Slot).Operands;
    if (Index >= All.size())
      throw Unmodelled("it reads an operand that it does not describe");
    return getMatched(*All[Index]);
  }
  if (Filled.Call->Chosen)
    return getLocal(*Filled.Call->Chosen, Index);
  Operand Merged = {Operand::Choice};
  for (const auto &[Taken, Each] : zip(encodeMergedCall(*Filled.Call), Filled.Call->Alternatives))
    Merged.Arms.push_back({Taken, getLocal(*Each->Top, Index)});
  return Merged;
}

Term Encoder::evaluate(Frame &In, form::Expr Value) {
  switch (Value.kind()) {
  case ExprKind::Int:
    return integer(Value.value());
  case ExprKind::Ask:
    if (bytecode::isAboutInstr(Value.query()))
      return ask(Value.query(), getInstr(In, Value.arg(0)));
    return ask(Value.query(), getOperand(In, Value.arg(0)));
  case ExprKind::Predicate:
    return Terms.zext(isTrue(evaluate(In, form::getCondition(Target, Value.value()))), 64);
  case ExprKind::Feature:
    return integer(On.hasFeature(Value.value()) ? 1 : 0);
  case ExprKind::Setting:
    return On.Settings[Value.value()];
  case ExprKind::Same: {
    const Operand First = getOperand(In, Value.arg(0));
    return Terms.zext(areSame(First, getOperand(In, Value.arg(1))), 64);
  }
  case ExprKind::Hook:
    return Terms.zext(callHook(In, Value), 64);
  default:
    if (is_contained({ExprOp::AndThen, ExprOp::OrElse, ExprOp::IfElse}, Value.op()))
      return evaluateLazy(In, Value);
    const Term First = evaluate(In, Value.arg(0));
    return applyOperator(Value.op(), First,
                         Value.numArgs() == 1 ? First : evaluate(In, Value.arg(1)));
  }
}

/// What a constant condition skips is not looked at, so the proof does not depend on it.
Term Encoder::evaluateLazy(Frame &In, form::Expr Operation) {
  const Term Condition = isTrue(evaluate(In, Operation.arg(0)));
  if (Operation.op() == ExprOp::IfElse) {
    if (Terms.getConstant(Condition))
      return evaluate(In, Operation.arg(Terms.isZero(Condition) ? 2 : 1));
    const Term IfTrue = evaluate(In, Operation.arg(1));
    return Terms.select(Condition, IfTrue, evaluate(In, Operation.arg(2)));
  }
  const bool IsAnd = Operation.op() == ExprOp::AndThen;
  if (IsAnd ? Terms.isZero(Condition) : Terms.isAllOnes(Condition))
    return Terms.zext(Condition, 64);
  return Terms.zext(
      Terms.binary(IsAnd ? And : Or, Condition, isTrue(evaluate(In, Operation.arg(1)))), 64);
}

/// As bytecode::applyOperator.
Term Encoder::applyOperator(ExprOp Op, Term A, Term B) {
  const auto Apply = [&](TermOp Kind) { return Terms.zext(Terms.binary(Kind, A, B), 64); };
  const auto Negate = [&](TermOp Kind) {
    return Terms.zext(Terms.invert(Terms.binary(Kind, B, A)), 64);
  };
  const auto UnlessByZero = [&](Term Value) { return Terms.select(isTrue(B), Value, integer(0)); };
  const auto Extend = [&](TermOp ShiftBack) {
    const Term Spare = Terms.select(Terms.binary(ULess, B, integer(64)),
                                    Terms.binary(Sub, integer(64), B), integer(0));
    return Terms.binary(ShiftBack, Terms.binary(Shl, A, Spare), Spare);
  };
  switch (Op) {
    // clang-format off
  case ExprOp::CountTrailingZeros: return Terms.make(TrailingZeros, 64, {A});
  case ExprOp::CountLeadingZeros: return Terms.make(LeadingZeros, 64, {A});
  case ExprOp::CountOnes: return Terms.make(CountOnes, 64, {A});
  case ExprOp::Add: return Apply(Add);
  case ExprOp::Sub: return Apply(Sub);
  case ExprOp::Mul: return Apply(Mul);
  case ExprOp::SDiv: return UnlessByZero(Apply(SDiv));
  case ExprOp::SRem: return UnlessByZero(Apply(SRem));
  case ExprOp::UDiv: return UnlessByZero(Apply(UDiv));
  case ExprOp::URem: return UnlessByZero(Apply(URem));
  case ExprOp::And: return Apply(And);
  case ExprOp::Or: return Apply(Or);
  case ExprOp::Xor: return Apply(Xor);
  case ExprOp::Shl: return Apply(Shl);
  case ExprOp::AShr: return Apply(AShr);
  case ExprOp::LShr: return Apply(LShr);
  case ExprOp::Eq: return Apply(Equal);
  case ExprOp::Ne: return Negate(Equal);
  case ExprOp::SLt: return Apply(SLess);
  case ExprOp::SLe: return Negate(SLess);
  case ExprOp::ULt: return Apply(ULess);
  case ExprOp::ULe: return Negate(ULess);
  case ExprOp::SignExtend: return Extend(AShr);
  case ExprOp::ZeroExtend: return Extend(LShr);
  case ExprOp::FitsSigned: return applyOperator(ExprOp::Eq, A, Extend(AShr));
  case ExprOp::FitsUnsigned: return applyOperator(ExprOp::Eq, A, Extend(LShr));
  case ExprOp::Fraction:
    return Terms.select(Terms.binary(ULess, A, B), Terms.extract(Terms.binary(UDiv,
        Terms.binary(Shl, Terms.zext(A, 128), Terms.constant(128, 64)), Terms.zext(B, 128)), 0, 64),
        integer(0));
  default: return integer(0);
    // clang-format on
  }
}

Term Encoder::callHook(Frame &In, form::Expr Call) {
  const Term Holds = Terms.variable(1, "hook");
  MatchedInstr &Root = *Input.getScope().Top->Instr;
  const std::optional<Term> Mask =
      !In.Call && Call.arg(0).is(ExprKind::Subject) && Root.NumDefs != 0
          ? applyContract(Call.value(), Root.Operands[0]->size(), {})
          : std::nullopt;
  if (!Mask) {
    Result.Doubts.push_back(
        {Terms.invert(Reached),
         ("it may rely on the hook " + Target.str(Target.Hooks[Call.value()])).str()});
    return Holds;
  }
  const Term Others = Demanded != Term::None ? Demanded : Terms.constant(Terms.getWidth(*Mask), -1);
  Demanded = Terms.select(Holds, both(*Mask, Others), Others);
  return Holds;
}

/// Identical operands have one value, but equal ones need not be identical.
Term Encoder::areSame(const Operand &A, const Operand &B) {
  const Term Holds = Terms.variable(1, "same");
  if (A.Form == Operand::Immediate && B.Form == Operand::Immediate)
    return both(Holds, Terms.binary(Equal, A.Value, B.Value));
  if (A.Form != Operand::Matched || B.Form != Operand::Matched) {
    Result.Doubts.push_back({Terms.invert(Holds), "it may rely on two operands being the same"});
    return Holds;
  }
  if (A.Register->shape() != B.Register->shape())
    return Terms.boolean(false);
  const Term First = getValue(*A.Register);
  return both(Holds, Terms.binary(Equal, First, getValue(*B.Register)));
}

Term Encoder::getFlags(MatchedInstr &Instr) {
  return getUnknown(&Instr, Query::Flags, [&] {
    const Term Flags = Terms.variable(bit_width<uint32_t>(MachineInstr::SpelledFlags), "flags");
    Result.Preferences.push_back(Terms.invert(Terms.isNonZero(Flags)));
    return Terms.zext(Flags, 32);
  });
}

Term Encoder::ask(Query Q, MatchedInstr &Instr) {
  const auto Any = [&](unsigned Width) {
    return getUnknown(&Instr, Q, [&] { return Terms.zext(Terms.variable(Width, "answer"), 64); });
  };
  const auto KnownOrAny = [&](const auto &Known) { return Known ? integer(*Known) : Any(64); };
  switch (Q) {
  case Query::Opcode:
    return KnownOrAny(Instr.Opc);
  case Query::Intrinsic:
    return KnownOrAny(Instr.Intrinsic);
  case Query::NumDefs:
    return Instr.Opc ? integer(Instr.NumDefs) : Any(8);
  case Query::NumOperands:
    return Instr.Opc ? integer(static_cast<int64_t>(Instr.Operands.size())) : Any(8);
  case Query::Flags:
    return Terms.zext(getFlags(Instr), 64);
  case Query::MemorySize:
    return KnownOrAny(Instr.MemorySize);
  case Query::MemoryAddressSpace:
    return KnownOrAny(Instr.MemorySpace);
  case Query::MemoryAlign:
    return getUnknown(&Instr, Q, [&] {
      return Terms.binary(Shl, integer(1), Terms.zext(Terms.variable(5, "alignment"), 64));
    });
  case Query::MemoryOrdering:
    return Any(3);
  case Query::IsNarrowAccess:
    if (!Instr.MemorySize || Instr.Operands.empty())
      return Any(1);
    return integer(
        *Instr.MemorySize <
        Instr.Operands[Instr.Opc == TargetOpcode::G_INDEXED_STORE && Instr.Operands.size() > 1]
            ->size());
  default:
    return Any(64);
  }
}

Term Encoder::ask(Query Q, const Operand &Asked) {
  if (Q == Query::OptimizesForSize)
    return getUnknown(nullptr, Q, [&] { return Terms.zext(Terms.variable(1, "answer"), 64); });
  if (Asked.Form == Operand::Matched)
    return askRegister(Q, *Asked.Register);
  if (Asked.Form == Operand::Choice) {
    Term Answer = Term::None;
    for (const auto &[Condition, Taken] : Asked.Arms) {
      const Term Own = ask(Q, Taken);
      Answer = Answer == Term::None || Answer == Own ? Own : Terms.select(Condition, Own, Answer);
    }
    return Answer;
  }
  if (Asked.Form == Operand::Immediate && Q == Query::Value)
    return Asked.Value;
  if (Asked.Form == Operand::Immediate && Q == Query::IsImm)
    return integer(Asked.IsSymbol ? 0 : 1);
  if (Q == Query::OperandKind || Q == Query::PhysicalRegister)
    return Terms.variable(64, "answer");
  if (Asked.IsSymbol && Q == Query::SymbolTraits)
    return Terms.function("symbol traits", 64, {Asked.Value});
  return integer(Q == Query::AddressSpace ? -1 : Q == Query::VectorFill);
}

Term Encoder::askRegister(Query Q, MatchedOperand &Register) {
  MatchedOperand &Origin = Register.origin();
  const auto Any = [&](const MatchedOperand &About, unsigned Width) {
    return getUnknown(&About, Q, [&] { return Terms.zext(Terms.variable(Width, "answer"), 64); });
  };
  switch (Q) {
  case Query::Shape:
    return integer(Target.findShape(Register.shape()));
  case Query::SizeInBits:
    return integer(Register.size());
  case Query::NumElements:
    return integer(Register.shape().getNumElements());
  case Query::AddressSpace:
    return Register.type().AddressSpace ? integer(*Register.type().AddressSpace)
                                        : Any(Register, 64);
  case Query::Bank:
    return getUnknown(&Register, Q, [&] {
      const BankSet Banks = On.findHolders(Register.Banks, Register.size());
      if (has_single_bit(Banks))
        return integer(countr_zero(Banks));
      const Term Bank = Terms.zext(Terms.variable(5, "bank"), 64);
      assume(Terms.extract(Terms.binary(LShr, integer(Banks), Bank), 0, 1));
      return Bank;
    });
  case Query::IsImm:
  case Query::Value:
  case Query::SymbolTraits:
    return integer(0);
  case Query::DefFlags:
    return Origin.Def ? ask(Query::Flags, *Origin.Def) : Any(Origin, 32);
  case Query::DefOpcode:
    if (Origin.Def && Origin.Def->Opc && Origin.Def->Opc != TargetOpcode::COPY)
      return integer(*Origin.Def->Opc);
    return getUnknown(&Origin, Q, [&] {
      const Term Opc = Terms.variable(16, "opcode");
      Result.Doubts.push_back(
          {Terms.invert(Terms.isNonZero(Opc)),
           "it may rely on the opcode of an instruction that it does not match"});
      return Terms.zext(Opc, 64);
    });
  case Query::VectorFill:
    return getUnknown(&Origin, Q, [&] {
      const Term Value = getValue(Register);
      const Term Fill = Terms.variable(1, "fill");
      const Term IsFilled = both(Terms.variable(1, "is filled"),
                                 Terms.binary(Equal, Value, Terms.sext(Fill, Register.size())));
      return Terms.select(IsFilled, Terms.sext(Fill, 64), integer(1));
    });
  default:
    if (bytecode::asksKnownBits(Q))
      return getUnknown(&Register, Q, [&] { return askKnownBits(Q, Register); });
    return Any(Register, 32);
  }
}

} // namespace tessel::prove
