// The values of the matched instructions, and what may be assumed of them.
#include "Encoder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::prove {

using bytecode::Query;
using enum TermOp;

void Encoder::assume(Term Condition) {
  Condition = implies(Reached, Condition);
  if (Terms.isZero(Condition))
    throw Impossible();
  if (!Terms.isAllOnes(Condition))
    Result.Premises.push_back(Condition);
}

void Encoder::assumeNoPoison(Term Value) {
  assume(Terms.invert(Terms.isNonZero(Terms.getPoison(Value))));
}

void Encoder::encodeInput() {
  Scope &Whole = Input.getScope();
  for (const table::Refusal &Each : Target.Refusals)
    if (Target.Predicates[Each.Predicate].IsPerFunction)
      assume(
          Terms.invert(isTrue(evaluate(*Whole.Top, form::getCondition(Target, Each.Predicate)))));
  for (const auto &[Setting, Value] : zip(Target.Settings, On.Settings))
    Result.Preferences.push_back(Terms.binary(Equal, Value, integer(Setting.Default)));
  encodeScope(Whole);
  execute(*Whole.Top->Instr);
}

void Encoder::encodeScope(Scope &Matched) {
  // Of two names for one register, one that says nothing of its value takes that of the other.
  SmallVector<std::pair<MatchedOperand *, MatchedOperand *>> Equated;
  for (const auto &[First, Second] : Matched.Identical) {
    MatchedOperand *A = &findRepresentative(*First);
    MatchedOperand *B = &findRepresentative(*Second);
    if (B->Def || B->CopyOf)
      std::swap(A, B);
    if (B->Def || B->CopyOf)
      Equated.emplace_back(A, B);
    else if (A != B)
      Representatives[B] = A;
  }
  for (const auto &[In, Test] : Matched.Guards) {
    const Term Value = evaluate(*In, Test.Subject);
    assume(Test.Values.empty() ? isTrue(Value) : isOneOf(Value, Test.Values));
  }
  for (const auto &[A, B] : Equated) {
    const Term First = getValue(*A);
    assume(Terms.binary(Equal, First, getValue(*B)));
  }
}

/// Gives the condition under which each alternative is taken.
ArrayRef<Term> Encoder::encodeMergedCall(MatcherCall &Call) {
  const auto [Entry, IsNew] = Selections.try_emplace(&Call);
  if (!IsNew)
    return Entry->second;
  const size_t Count = Call.Alternatives.size();
  const unsigned Width = Log2_64(Count) + 1;
  const Term Selector = Terms.variable(Width, CaseName);
  assume(Terms.binary(ULess, Selector, Terms.constant(Width, Count)));
  for (const auto &[Index, Alternative] : enumerate(Call.Alternatives)) {
    Entry->second.push_back(Terms.binary(Equal, Selector, Terms.constant(Width, Index)));
    const SaveAndRestore Within(Reached, both(Reached, Entry->second.back()));
    encodeScope(*Alternative);
    getValue(*Alternative->Top->OwnSubject);
  }
  return Entry->second;
}

MatchedOperand &Encoder::findRepresentative(MatchedOperand &Register) {
  MatchedOperand *Next = Representatives.lookup(&Register);
  return Next ? findRepresentative(*Next) : Register;
}

Term Encoder::getValue(MatchedOperand &Named) {
  MatchedOperand &Register = findRepresentative(Named);
  if (const auto [Entry, IsNew] = Values.try_emplace(&Register, Term::None); !IsNew) {
    if (Entry->second == Term::None)
      throw Unmodelled("it matches a value that is defined by itself");
    return Entry->second;
  }
  Term Value = Term::None;
  if (Register.CopyOf) {
    Value = getValue(*Register.CopyOf);
  } else if (Register.Def && Register.Def->Opc) {
    Value = execute(*Register.Def).Results.front();
  } else if (MatcherCall *Call = Register.MergedCall) {
    for (const auto &[Taken, Alternative] : zip(encodeMergedCall(*Call), Call->Alternatives)) {
      const Term Own = getValue(*Alternative->Top->OwnSubject);
      Value = Value == Term::None ? Own : Terms.select(Taken, Own, Value);
    }
  } else {
    Value = Terms.variable(Register.size(), "register");
  }
  return Values[&Register] = Value;
}

Term Encoder::getImmediate(MatchedOperand &Immediate) {
  if (const Term Known = Values.lookup(&Immediate); Known != Term::None)
    return Known;
  const Opcode Opc = *Immediate.Owner->Opc;
  const bool IsSigned = Opc == TargetOpcode::G_CONSTANT;
  const bool HasType = IsSigned || Opc == TargetOpcode::G_FCONSTANT || yieldsSymbol(Opc);
  const unsigned Width = HasType ? std::min(Immediate.Owner->Operands[0]->size(), 64U) : 64;
  const Term Bits = Immediate.Literal ? Terms.constant(Width, *Immediate.Literal)
                                      : Terms.variable(Width, ImmediateName);
  const Term Value = IsSigned ? Terms.sext(Bits, 64) : Terms.zext(Bits, 64);
  Values[&Immediate] = Value;
  constrainImmediate(Immediate, Value);
  return Value;
}

/// What the verifier demands of it.
void Encoder::constrainImmediate(MatchedOperand &Immediate, Term Value) {
  const auto AssumeWithin = [&](int64_t First, int64_t Last) {
    assume(
        Terms.binary(ULess, Terms.binary(Sub, Value, integer(First)), integer(Last - First + 1)));
  };
  switch (*Immediate.Owner->Opc) {
  case TargetOpcode::G_ICMP:
    return AssumeWithin(32, 41);
  case TargetOpcode::G_FCMP:
    return AssumeWithin(0, 15);
  case TargetOpcode::G_IS_FPCLASS:
    return AssumeWithin(0, 1023);
  case TargetOpcode::G_SEXT_INREG:
  case TargetOpcode::G_ASSERT_SEXT:
  case TargetOpcode::G_ASSERT_ZEXT:
    return AssumeWithin(1, Immediate.Owner->Operands[0]->shape().getScalarSizeInBits() - 1);
  default:
    return;
  }
}

void Encoder::addMemoryOperand(MatchedInstr &From, semantics::Instance &To) {
  To.MemoryBits = From.MemorySize.value_or(0);
  To.MemorySpace = From.MemorySpace.value_or(0);
  To.MemoryAlign = ask(Query::MemoryAlign, From);
  To.MemoryOrdering = ask(Query::MemoryOrdering, From);
}

const semantics::Outcome &Encoder::execute(MatchedInstr &Instr) {
  if (const auto Found = Outcomes.find(&Instr); Found != Outcomes.end())
    return Found->second;
  semantics::Instance Described = {.Opc = *Instr.Opc, .NumResults = Instr.NumDefs};
  if (Instr.Intrinsic && *Instr.Intrinsic < Target.Intrinsics.size())
    Described.Intrinsic = Target.str(Target.Intrinsics[*Instr.Intrinsic]);
  for (const auto &[Index, Each] : enumerate(Instr.Operands)) {
    const unsigned Elements = Each->shape().getNumElements();
    if (Index < Instr.NumDefs)
      Described.Operands.push_back(semantics::Operand::result(Each->size(), Elements));
    else if (Each->Form == MatchedOperand::Register)
      Described.Operands.push_back(semantics::Operand::value(getValue(*Each), Elements));
    else if (!isIntrinsic(*Instr.Opc) || Index != Instr.NumDefs)
      Described.Operands.push_back(semantics::Operand::immediate(getImmediate(*Each)));
  }
  Described.Flags = getFlags(Instr);
  if (Instr.MemorySize) {
    addMemoryOperand(Instr, Described);
    Access = &Instr;
  }
  semantics::PhysicalState Before;
  semantics::Outcome Done;
  if (Error Failed = On.Executor.execute(Described, Before).moveInto(Done)) {
    const bool IsOfGuessedType =
        Terms.isAllOnes(Reached) && On.Executor.hasMeaning(Described) &&
        any_of(Instr.Operands, [](MatchedOperand *Each) { return Each->type().IsGuessed; });
    throw Unmodelled(toString(std::move(Failed)), IsOfGuessedType);
  }
  assume(Done.Assumed);
  for (const semantics::Outcome::Requirement &Each : Done.Required)
    assume(Each.Holds);
  // A combine rule leaves an effect below its root alone, unless it says that it takes it over.
  const Frame &Top = *Input.getScope().Top;
  const bool IsReplaced = !Top.Form.rewrites() || &Instr == Top.Instr ||
                          any_of(Top.Form.actions(), [](form::Action Each) {
                            return Each.kind() == bytecode::Op::AbsorbDef;
                          });
  if (Done.Observed && IsReplaced)
    InputEffects.push_back(*Done.Observed);
  return Outcomes[&Instr] = std::move(Done);
}

Term Encoder::getUnknown(const void *About, Query Q, function_ref<Term()> Make) {
  if (const Term Known = Unknowns.lookup({About, Q}); Known != Term::None)
    return Known;
  const Term Made = Make();
  return Unknowns[{About, Q}] = Made;
}

/// Whether Answer, to a question about known bits, is true of one element.
static Term isTrueOf(TermPool &Terms, Query Q, Term Answer, Term Element) {
  const unsigned Width = Terms.getWidth(Element);
  const auto IsZero = [&](Term Value) { return Terms.invert(Terms.isNonZero(Value)); };
  const auto OnlyIf = [&](Term Fact) { return Terms.binary(Or, Terms.invert(Answer), Fact); };
  switch (Q) {
  case Query::KnownZeros:
    return IsZero(Terms.binary(And, Terms.zext(Answer, Width), Element));
  case Query::KnownOnes:
    return IsZero(Terms.binary(And, Terms.zext(Answer, Width), Terms.invert(Element)));
  case Query::SignBitIsZero:
    return OnlyIf(Terms.invert(Terms.extract(Element, Width - 1, 1)));
  case Query::IsNeverZero:
    return OnlyIf(Terms.isNonZero(Element));
  case Query::IsNeverNaN:
  case Query::IsNeverSNaN: {
    if (Width != 16 && Width != 32 && Width != 64)
      return Terms.boolean(true);
    const Term IsNumber = Terms.make(FEqual, 1, {Element, Element});
    const Term IsQuiet = Terms.extract(Element, Width == 16 ? 9 : Width == 32 ? 22 : 51, 1);
    return OnlyIf(Q == Query::IsNeverNaN ? IsNumber : Terms.binary(Or, IsNumber, IsQuiet));
  }
  default: {
    const unsigned Wide = std::max(Width, Terms.getWidth(Answer));
    const Term Others = Terms.binary(Sub, Terms.constant(Wide, Width), Terms.zext(Answer, Wide));
    const Term Top = Terms.binary(AShr, Terms.sext(Element, Wide), Others);
    return Terms.binary(And, Terms.binary(ULess, Others, Terms.constant(Wide, Width)),
                        Terms.binary(Or, IsZero(Top), IsZero(Terms.invert(Top))));
  }
  }
}

/// The answer is any that is true of the value, and any at all for poison.
Term Encoder::askKnownBits(Query Q, MatchedOperand &Register) {
  const Term Value = getValue(Register);
  const unsigned Width = Register.shape().getScalarSizeInBits();
  const bool IsMask = Q == Query::KnownZeros || Q == Query::KnownOnes;
  const Term Answer = Terms.variable(IsMask                    ? std::min(Width, 64U)
                                     : Q == Query::NumSignBits ? Log2_32(Width) + 1
                                                               : 1,
                                     "known");
  for (unsigned LowBit = 0; LowBit != Register.size(); LowBit += Width) {
    const Term Element = Terms.extract(Value, LowBit, Width);
    const Term IsPoison = Terms.isNonZero(Terms.getPoison(Element));
    assume(Terms.binary(Or, IsPoison, isTrueOf(Terms, Q, Answer, Element)));
  }
  return Terms.zext(Answer, 64);
}

} // namespace tessel::prove
