// The operators and built-in functions of the semantics language.
#include "Interpreter.h"

#include "tessel/MIR/MachineInstr.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace llvm;

namespace tessel::semantics {

Term Interpreter::bits(const Value &Given) {
  if (Given.Bits == Term::None)
    fail("a string or a statement stands where a value must");
  return Given.Bits;
}

StringRef Interpreter::text(const Value &Given) {
  if (Given.Text.empty())
    fail("a string is missing");
  return Given.Text;
}

Term Interpreter::fit(const Value &Given, unsigned Width) {
  if (!Given.IsFlexible && widthOf(Given) != Width)
    fail("a value of " + Twine(widthOf(Given)) + " bits stands where one of " + Twine(Width) +
         " must");
  return Terms.sext(Given.Bits, Width);
}

unsigned Interpreter::getCommonWidth(const Value &A, const Value &B) const {
  return widthOf(A.IsFlexible ? B : A);
}

unsigned Interpreter::getStatic(const Value &Given, unsigned Least, unsigned Most,
                                StringRef What) const {
  const APInt *Known = Terms.getConstant(bits(Given));
  if (!Known)
    fail(What + " must be a constant");
  if (Known->ult(Least) || Known->ugt(Most))
    fail(What + " must be from " + Twine(Least) + " to " + Twine(Most));
  return Known->getZExtValue();
}

unsigned Interpreter::getWidthArgument(Values Args, size_t Index) const {
  if (Index < Args.size())
    return getStatic(Args[Index], 1, TermPool::MaxWidth, "a width");
  if (Instr.NumResults == 0)
    fail("a width is left out, but there is no result to take it from");
  return Operands[0].ResultWidth;
}

Interpreter::Value Interpreter::applyArithmetic(TermOp Op, const Value &A, const Value &B) {
  const unsigned Width = getCommonWidth(A, B);
  return {Terms.binary(Op, fit(A, Width), fit(B, Width)), A.IsFlexible && B.IsFlexible};
}

/// The amount may have any width.
Interpreter::Value Interpreter::applyShift(TermOp Op, const Value &A, const Value &Amount) {
  const unsigned Width = widthOf(A);
  Term Count = bits(Amount);
  if (const unsigned Wider = widthOf(Amount); Wider > Width) {
    const Term Limit = Terms.constant(Wider, Width);
    Count = Terms.select(Terms.binary(TermOp::ULess, Count, Limit), Count, Limit);
  }
  return {Terms.binary(Op, A.Bits, Terms.zext(Count, Width)), A.IsFlexible};
}

Interpreter::Value Interpreter::applyComparison(Builtin Op, Value A, Value B) {
  using enum Builtin;
  const bool IsSigned = Op >= SLt;
  // A number that is too large for the other side is not cut down to it.
  for (const auto &[Number, Other] : {std::pair(&A, &B), std::pair(&B, &A)}) {
    const APInt *Known = Number->IsFlexible ? Terms.getConstant(Number->Bits) : nullptr;
    const unsigned Width = widthOf(*Other);
    if (Known && !Known->isSignedIntN(Width) && !Known->isIntN(Width))
      Other->Bits = IsSigned ? Terms.sext(Other->Bits, 64) : Terms.zext(Other->Bits, 64);
  }
  if (is_contained({ULe, UGt, SLe, SGt}, Op))
    std::swap(A, B);
  const TermOp Test = Op <= Ne ? TermOp::Equal : IsSigned ? TermOp::SLess : TermOp::ULess;
  const Term Holds = applyArithmetic(Test, A, B).Bits;
  return {is_contained({Ne, ULe, UGe, SLe, SGe}, Op) ? Terms.invert(Holds) : Holds};
}

Interpreter::Value Interpreter::applySlice(Values Args) {
  const unsigned Top = widthOf(Args[0]) - 1;
  if (Args.size() == 2 && !Terms.getConstant(bits(Args[1])))
    return {Terms.extract(applyShift(TermOp::LShr, Args[0], Args[1]).Bits, 0, 1)};
  const unsigned High = getStatic(Args[1], 0, Top, "the index of a bit");
  const unsigned Low = getStatic(Args.back(), 0, High, "the low end of a slice");
  return {Terms.extract(Args[0].Bits, Low, High - Low + 1)};
}

Interpreter::Value Interpreter::applyToBits(Builtin Op, Values Args) {
  const auto Unary = [&](TermOp Kind) {
    return Value{Terms.make(Kind, widthOf(Args[0]), {Args[0].Bits})};
  };
  switch (Op) {
  case Builtin::ZExt:
  case Builtin::Trunc:
    return {Terms.zext(bits(Args[0]), getWidthArgument(Args, 1))};
  case Builtin::SExt:
    return {Terms.sext(bits(Args[0]), getWidthArgument(Args, 1))};
  case Builtin::AnyExt:
    return {Terms.anyext(bits(Args[0]), getWidthArgument(Args, 1))};
  case Builtin::Concat: {
    Term Whole = Term::None;
    for (const Value &Part : reverse(Args))
      Whole = Terms.concat(Whole, bits(Part));
    if (Terms.getWidth(Whole) > TermPool::MaxWidth)
      fail("a value is too wide");
    return {Whole};
  }
  case Builtin::Insert:
    if (widthOf(Args[1]) > widthOf(Args[0]))
      fail("a part is wider than the whole");
    return {Terms.insert(Args[0].Bits, Args[1].Bits,
                         getStatic(Args[2], 0, widthOf(Args[0]) - widthOf(Args[1]), "an offset"))};
  case Builtin::Clz:
    return Unary(TermOp::LeadingZeros);
  case Builtin::Ctz:
    return Unary(TermOp::TrailingZeros);
  case Builtin::Popcount:
    return Unary(TermOp::CountOnes);
  case Builtin::Reverse:
    return Unary(TermOp::Reverse);
  case Builtin::Freeze:
    return Unary(TermOp::Freeze);
  case Builtin::Undef:
    return {Terms.undefined(getWidthArgument(Args, 0))};
  default:
    if (const FunctionSyntax *Concrete = findConcrete(text(Args[0])))
      return {fit(call(*Concrete, Args.drop_front(2)), getWidthArgument(Args, 1))};
    const auto Inputs = to_vector(map_range(Args.drop_front(2), bits));
    return {Terms.function(text(Args[0]), getWidthArgument(Args, 1), Inputs)};
  }
}

Interpreter::Value Interpreter::applyToFloats(Builtin Op, Values Args) {
  using enum Builtin;
  // The two lists are in one order.
  const auto Kind =
      static_cast<TermOp>(to_underlying(TermOp::FAdd) + to_underlying(Op) - to_underlying(FAdd));
  const bool Converts = Op >= FConvert && Op <= FPToUI;
  const size_t NumInputs = Op == Fma ? 3 : Op >= FSqrt && Op <= FPToUI ? 1 : 2;
  const Values Sources = Args.take_front(NumInputs);
  const auto *Sized = find_if(Sources, [](const Value &Each) { return !Each.IsFlexible; });
  const unsigned InputWidth = widthOf(Sized == Sources.end() ? Args[0] : *Sized);
  const unsigned ResultWidth = Converts ? getWidthArgument(Args, 1) : Op >= FEq ? 1 : InputWidth;
  const auto CheckFormat = [](unsigned Bits) {
    if (Bits != 16 && Bits != 32 && Bits != 64)
      fail("there is no float of " + Twine(Bits) + " bits");
  };
  if (Op != SIToFP && Op != UIToFP)
    CheckFormat(InputWidth);
  if (yieldsFloat(Kind))
    CheckFormat(ResultWidth);
  SmallVector<Term, 4> Parts;
  for (const Value &Each : Sources)
    Parts.push_back(fit(Each, InputWidth));
  const bool HasMode = Args.size() > NumInputs + (Converts ? 1 : 0);
  if (Op < FEq)
    Parts.push_back(Terms.zext(bits(HasMode ? Args.back() : number(0)), RoundingWidth));
  return {Terms.make(Kind, ResultWidth, Parts)};
}

Interpreter::Value Interpreter::applyQuery(Builtin Op, Values Args) {
  switch (Op) {
  case Builtin::Operand:
    if (Operands.empty())
      fail("there are no operands");
    return readOperand(getStatic(Args[0], 0, Operands.size() - 1, "the index of an operand"));
  case Builtin::OperandCount:
    return number(static_cast<int64_t>(Operands.size()));
  case Builtin::Registers: {
    Term Whole = Term::None;
    for (const semantics::Operand &Each : ArrayRef(Instr.Operands).drop_front(Instr.NumResults))
      if (Each.Value != Term::None && !Each.IsImmediate)
        Whole =
            Terms.concat(Whole, Terms.anyext(Each.Value, alignTo(Terms.getWidth(Each.Value), 32)));
    if (Whole == Term::None)
      fail("no input is a register");
    return {Whole};
  }
  case Builtin::Inputs: {
    Term Whole = Term::None;
    for (size_t Index = Instr.NumResults; Index != Operands.size(); ++Index) {
      const Term Part = readOperand(Index).Bits;
      Whole =
          Terms.concat(Whole, Args.empty() ? Part : Terms.zext(Part, getWidthArgument(Args, 0)));
    }
    return {Whole};
  }
  case Builtin::Results: {
    if (!Terms.isAllOnes(Reached))
      fail("an assignment depends on a value");
    unsigned LowBit = 0;
    for (Operand &Each : MutableArrayRef(Operands).take_front(Instr.NumResults)) {
      if (LowBit + Each.ResultWidth > widthOf(Args[0]))
        fail("the results are wider than their source");
      Each.Value = Terms.extract(Args[0].Bits, LowBit, Each.ResultWidth);
      LowBit += Each.ResultWidth;
    }
    return {};
  }
  case Builtin::Flag: {
    const uint32_t Mask = StringSwitch<uint32_t>(text(Args[0]))
#define TESSEL_FLAG(Name, Spelling) .Case(Spelling, MachineInstr::Name)
                              TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
                                  .Default(0);
    if (Mask == 0)
      fail("there is no flag '" + Args[0].Text + "'");
    return {Terms.extract(numberOr0(Instr.Flags).Bits, Log2_32(Mask), 1)};
  }
  case Builtin::SubRegOffset:
  case Builtin::SubRegSize: {
    if (Op == Builtin::SubRegOffset && Terms.isZero(bits(Args[0])))
      return number(0);
    const ArrayRef<table::SubRegIndex> All = Machine.Defs.Target.SubRegIndices;
    const table::SubRegIndex &Index =
        All[getStatic(Args[0], 1, All.size() - 1, "a subregister index")];
    return number(Op == Builtin::SubRegSize ? Index.Size : Index.Offset);
  }
  case Builtin::MemoryBits:
    return number(Instr.MemoryBits);
  case Builtin::MemorySpace:
    return number(Instr.MemorySpace);
  case Builtin::MemoryAlign:
    return numberOr0(Instr.MemoryAlign);
  case Builtin::MemoryOrdering:
    return numberOr0(Instr.MemoryOrdering);
  default:
    return {};
  }
}

Effect &Interpreter::startEffect(StringRef Name) {
  if (!Terms.isAllOnes(Reached))
    fail("an effect depends on a value");
  if (!Result.Observed)
    Result.Observed = Effect{.Name = Name};
  else if (Result.Observed->Name != Name)
    fail("an instruction may have only one effect");
  return *Result.Observed;
}

/// From an AtomicOrdering to the bits of Effect::Ordering.
static Term getOrderingBits(TermPool &Terms, Term Ordering) {
  Term Bits = Terms.constant(Effect::OrderingWidth, 0);
  using enum AtomicOrdering;
  for (const AtomicOrdering Each : {Acquire, Release, AcquireRelease, SequentiallyConsistent}) {
    const int Set = (isAcquireOrStronger(Each) ? Effect::Acquires : 0) |
                    (isReleaseOrStronger(Each) ? Effect::Releases : 0);
    const Term IsThis =
        Terms.binary(TermOp::Equal, Ordering, Terms.constant(64, to_underlying(Each)));
    Bits = Terms.select(IsThis, Terms.constant(Effect::OrderingWidth, Set), Bits);
  }
  return Bits;
}

Effect &Interpreter::startAccess(const Value &Space, unsigned Width) {
  Effect &Access = startEffect("");
  const Term Wide = Terms.zext(bits(Space), 64);
  if (Width % 8 != 0)
    fail("an access of " + Twine(Width) + " bits is no whole number of bytes");
  if (Access.Space != Term::None && Access.Space != Wide)
    fail("the parts of an access must be in one address space");
  if (Access.Space == Term::None)
    Access.Ordering = getOrderingBits(Terms, numberOr0(Instr.MemoryOrdering).Bits);
  Access.Space = Wide;
  return Access;
}

Interpreter::Value Interpreter::applyStatement(const Syntax &Node, Values Args) {
  if (Terms.isZero(Reached))
    return {};
  const auto IfReached = [&](Term Holds) {
    return Terms.binary(TermOp::Or, Terms.invert(Reached), Holds);
  };
  switch (Node.Operation) {
  case Builtin::Poison:
    IsPoison =
        Terms.binary(TermOp::Or, IsPoison, Terms.binary(TermOp::And, Reached, truth(Args[0])));
    return {};
  case Builtin::Assume:
    Result.Assumed = Terms.binary(TermOp::And, Result.Assumed, IfReached(truth(Args[0])));
    return {};
  case Builtin::Require:
    if (const Term Holds = IfReached(truth(Args[0])); !Terms.isAllOnes(Holds))
      Result.Required.push_back(
          {Holds, Args.size() == 2 ? text(Args[1]) : "the instruction's condition must hold"});
    return {};
  case Builtin::Load: {
    const Term Loaded = Terms.variable(getWidthArgument(Args, 2), "loaded");
    startAccess(Args[0], Terms.getWidth(Loaded)).Loads.push_back({bits(Args[1]), Loaded});
    return {Loaded};
  }
  case Builtin::Store:
    startAccess(Args[0], widthOf(Args[2])).Stores.push_back({bits(Args[1]), Args[2].Bits});
    return {};
  case Builtin::Ordered:
    if (!Result.Observed || !Result.Observed->isAccess())
      fail("'ordered' must follow an access");
    Result.Observed->Ordering = getOrderingBits(Terms, Terms.zext(bits(Args[0]), 64));
    return {};
  case Builtin::Effect:
    append_range(startEffect(text(Args[0])).Arguments, map_range(Args.drop_front(), bits));
    return {};
  case Builtin::EffectValue: {
    Effect &Event = startEffect(text(Args[0]));
    append_range(Event.Arguments, map_range(Args.drop_front(2), bits));
    return {Event.Results.emplace_back(Terms.variable(getWidthArgument(Args, 1), Event.Name))};
  }
  case Builtin::Branch:
    if (Result.BranchIf != Term::None)
      fail("an instruction may have only one branch");
    Result.BranchIf = Terms.binary(TermOp::And, Reached, truth(Args[0]));
    Result.BranchTarget = fit(Args[1], 64);
    return {};
  default:
    fail(text(Args[0]) + " is not modelled");
  }
}

Interpreter::Value Interpreter::applyBuiltin(const Syntax &Node, Values Args) {
  using enum Builtin;
  const Builtin Op = Node.Operation;
  static constexpr std::array Binary = {
      TermOp::Add, TermOp::Sub, TermOp::Mul, TermOp::UDiv, TermOp::URem, TermOp::SDiv, TermOp::SRem,
      TermOp::And, TermOp::Or,  TermOp::Xor, TermOp::Shl,  TermOp::LShr, TermOp::AShr};
  // Each topic is one run of TESSEL_SEMANTIC_BUILTINS.
  if (Op <= Xor)
    return applyArithmetic(Binary[to_underlying(Op)], Args[0], Args[1]);
  if (Op <= AShr)
    return applyShift(Binary[to_underlying(Op)], Args[0], Args[1]);
  if (Op <= SGe)
    return applyComparison(Op, Args[0], Args[1]);
  if (Op == Negate)
    return applyArithmetic(TermOp::Sub, number(0), Args[0]);
  if (Op == Invert)
    return applyArithmetic(TermOp::Xor, number(-1), Args[0]);
  if (Op == Not)
    return {Terms.invert(truth(Args[0]))};
  if (Op == Slice)
    return applySlice(Args);
  if (Op <= Unknown)
    return applyToBits(Op, Args);
  if (Op <= FLt)
    return applyToFloats(Op, Args);
  return Op <= MemoryOrdering ? applyQuery(Op, Args) : applyStatement(Node, Args);
}

} // namespace tessel::semantics
