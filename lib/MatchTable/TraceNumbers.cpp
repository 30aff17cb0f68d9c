// Queries and expressions. While matching, a comparison with a constant becomes a guard, and so is
// a constant itself from there on.
#include "InlineQueries.h"
#include "Tracer.h"

using namespace llvm;

namespace tessel::trace {

using namespace bytecode;

namespace {

struct Ask : Guard {
  Listed About;
};
struct AskKnownBits : Ask {
  GISelKnownBits *KB;
  /// The combiner learns from the cache whom an edit concerns, so it needs all answers there.
  bool MayGlance;
};
struct Compare : Ask {
  Listed Other;
};
struct Operate : Guard {
  const Cell *Left;
  const Cell *Right;
};
struct ReadPredicate : Guard {
  const uint8_t *Holds;
};
struct ReadSetting : Guard {
  size_t Index;
};

} // namespace

/// Two jumps are predicted better than one whose target waits for the test.
#define TESSEL_YIELD(Found)                                                                        \
  S.Result->Own.Value = (Found);                                                                   \
  if (S.isInSpan(S.Result->Own.Value))                                                             \
    TESSEL_GO_TO(&S + 1);                                                                          \
  TESSEL_GO_TO(S.Else)

template <Query Q> static TESSEL_STEP(answer) {
  auto &S = *static_cast<std::conditional_t<asksKnownBits(Q), AskKnownBits, Ask> *>(Self);
  const MachineFunction &MF = Out.getFunction();
  int64_t Value = 0;
  if constexpr (isAboutInstr(Q)) {
    Value = answerForInstr(Q, MF, getOwner(S.About.List->Operands), Out.getRoot());
  } else if constexpr (Q == Query::IsInRootBlock) {
    const MachineInstr *Def = getDefThroughCopies(Regs, S.About.get());
    Value = Def && Def->getBlock() == Out.getRoot().getBlock();
  } else if constexpr (asksKnownBits(Q)) {
    const MachineOperand &Operand = S.About.get();
    if ((Q == Query::NumSignBits || Q == Query::SignBitIsZero) && S.MayGlance &&
        isWholeReg(Operand) && S.KB->hidesSign(Operand.getReg()))
      Value = Q == Query::NumSignBits;
    else
      Value = answerForOperand(Q, MF, Regs, S.KB, Operand);
  } else {
    Value = answerForOperand(Q, MF, Regs, nullptr, S.About.get());
  }
  TESSEL_YIELD(Value);
}

static TESSEL_STEP(answerKind) {
  auto &S = *static_cast<Ask *>(Self);
  const MachineOperand &Operand = S.About.get();
  TESSEL_YIELD(isWholeReg(Operand) ? Regs[Operand.Id].getKind() : 0);
}

static TESSEL_STEP(compareOperands) {
  auto &S = *static_cast<Compare *>(Self);
  TESSEL_YIELD(S.About.get().isIdenticalTo(S.Other.get()));
}

template <ExprOp Operator> static TESSEL_STEP(operate) {
  auto &S = *static_cast<Operate *>(Self);
  TESSEL_YIELD(applyOperator(Operator, S.Left->Own.Value, S.Right->Own.Value));
}

static TESSEL_STEP(readPredicate) {
  auto &S = *static_cast<ReadPredicate *>(Self);
  TESSEL_YIELD(*S.Holds);
}

static TESSEL_STEP(readSetting) {
  auto &S = *static_cast<ReadSetting *>(Self);
  TESSEL_YIELD(Out.getFunction().getSetting(S.Index));
}

#undef TESSEL_YIELD

Number Tracer::toNumber(Term *Value) const {
  const Bounds &Known = Value->Known.Value;
  return Known.Low == Known.High ? Number{nullptr, Known.Low} : Number{Value};
}

Term *Tracer::toTerm(Number Value) {
  if (Value.Varying)
    return Value.Varying;
  Term *Made = intern({.Of = Term::Constant, .Second = static_cast<uint64_t>(Value.Constant)});
  Made->Where->Own.Value = Value.Constant;
  return Made;
}

Number Tracer::askPredicate(unsigned Index) {
  if (!Target.Predicates[Index].IsPerFunction)
    return {nullptr, Executor.Predicates[Index]};
  Term *Holds = intern({.Of = Term::Predicate, .Index = Index});
  if (!isKnown(Holds))
    compute(Holds, ReadPredicate{{{&readPredicate}}, &Executor.Predicates[Index]}, Boolean);
  return toNumber(Holds);
}

/// Registers come in few kinds, and knowing the kind settles all tests of shape and bank.
unsigned Tracer::findKind(const Place &Operand) {
  if (Operand.Is != Place::InList)
    return 0;
  Term *Kind = intern({Term::ShapeAndBank, 0, static_cast<uint32_t>(Operand.Value), Operand.Base});
  if (!isKnown(Kind))
    compute(Kind, Ask{{{&answerKind}}, toListed(Operand)});
  return fix(Kind);
}

Number Tracer::ask(Query Q, BytecodeReader::Operand Field) {
  Place About = isAboutInstr(Q) ? Place{.Base = getSlot(Field.Slot).Instr} : getOperand(Field);
  if ((Q == Query::Shape || Q == Query::Bank) && IsMatching)
    return {nullptr, findKind(About) >> (Q == Query::Bank ? 8 : 0) & 0xff};
  if (Q == Query::Value && About.Is == Place::Immediate)
    return About.Base ? toNumber(About.Base) : Number{nullptr, About.Value};
  About = putInList(About);
  Term *Answer =
      intern({Term::Answer, to_underlying(Q), static_cast<uint32_t>(About.Value), About.Base});
  if (isKnown(Answer))
    return toNumber(Answer);
#define TESSEL_ANSWER(Name, Text) &answer<Query::Name>,
  static constexpr std::array Handlers = {TESSEL_QUERIES(TESSEL_ANSWER)};
#undef TESSEL_ANSWER
  const Ask Made = {{{Handlers[to_underlying(Q)]}}, toListed(About)};
  const Bounds Domain = isYesOrNo(Q) ? Boolean : Bounds();
  if (!asksKnownBits(Q))
    return {compute(Answer, Made, Domain)};
  const bool IsSelecting = Executor.Roots.data() == Target.Roots.data();
  return {compute(Answer, AskKnownBits{Made, &Executor.KB, IsSelecting}, Domain)};
}

/// None unless the operator asks whether a number lies in a constant range.
std::optional<bool> Tracer::compare(ExprOp Operator, Number Left, Number Right) {
  if (Left.Varying && Right.Varying)
    return std::nullopt;
  const bool IsSwapped = Right.Varying;
  const Number Value = IsSwapped ? Right : Left;
  const int64_t Bound = IsSwapped ? Left.Constant : Right.Constant;
  switch (Operator) {
  case ExprOp::Eq:
  case ExprOp::Ne:
    return equals(Value, Bound) == (Operator == ExprOp::Eq);
  case ExprOp::SLt:
  case ExprOp::SLe:
  case ExprOp::ULt:
  case ExprOp::ULe: {
    const int64_t Least = Operator >= ExprOp::ULt ? 0 : Bounds::Least;
    if (Bound < Least)
      return std::nullopt;
    // `k < x` is `!(x <= k)`, and `k <= x` is `!(x < k)`.
    const bool IsStrict = (Operator == ExprOp::SLt || Operator == ExprOp::ULt) != IsSwapped;
    return (!(IsStrict && Bound == Least) && isWithin(Value, Least, Bound - IsStrict)) != IsSwapped;
  }
  case ExprOp::FitsSigned:
  case ExprOp::FitsUnsigned:
    if (IsSwapped || Bound < 1 || Bound > 63)
      return std::nullopt;
    return Operator == ExprOp::FitsSigned
               ? isWithin(Value, minIntN(Bound), maxIntN(Bound))
               : isWithin(Value, 0, static_cast<int64_t>(maxUIntN(Bound)));
  default:
    return std::nullopt;
  }
}

[[gnu::noinline]] static int64_t fold(ExprOp Operator, int64_t Left, int64_t Right) {
  return applyOperator(Operator, Left, Right);
}

Number Tracer::apply(ExprOp Operator, Number Left, Number Right) {
  if (!Left.Varying && !Right.Varying)
    return {nullptr, fold(Operator, Left.Constant, Right.Constant)};
  if (!Right.Varying && Right.Constant == 0 &&
      is_contained({ExprOp::Add, ExprOp::Sub, ExprOp::Or, ExprOp::Xor, ExprOp::Shl}, Operator))
    return Left;
  if (IsMatching)
    if (const std::optional<bool> Holds = compare(Operator, Left, Right))
      return {nullptr, *Holds};
  Term *First = toTerm(Left);
  Term *Second = toTerm(Right);
  Term *Result = intern(
      {Term::Operation, to_underlying(Operator), 0, First, reinterpret_cast<uintptr_t>(Second)});
  if (isKnown(Result))
    return toNumber(Result);
  // The leaves and the lazy operators have no step of their own.
#define TESSEL_OPERATE(Name, Fields) &operate<std::max(ExprOp::Name, ExprOp::CountTrailingZeros)>,
  static constexpr std::array Handlers = {TESSEL_EXPR_OPS(TESSEL_OPERATE)};
#undef TESSEL_OPERATE
  const bool Compares = Operator >= ExprOp::Eq && Operator <= ExprOp::ULe;
  return {compute(Result,
                  Operate{{{Handlers[to_underlying(Operator)]}}, First->Where, Second->Where},
                  Compares ? Boolean : Bounds())};
}

/// Actions cannot branch, and so work out every operand. That is safe, since operators are total.
Number Tracer::takeLazyOperands(ExprOp Operator, Number First) {
  const Number Holds = apply(ExprOp::Ne, First);
  const auto TakeIf = [&](int64_t Wanted) -> Number {
    if (!Holds.Varying && Holds.Constant != Wanted)
      return In.skip(), Number();
    In.takeNumber();
    return takeExpression();
  };
  if (Operator == ExprOp::AndThen)
    return apply(ExprOp::And, apply(ExprOp::Ne, TakeIf(1)), Holds);
  if (Operator == ExprOp::OrElse)
    return apply(ExprOp::Or, apply(ExprOp::Ne, TakeIf(0)), Holds);
  const Number IfTrue = TakeIf(1);
  const Number IfFalse = TakeIf(0);
  if (!Holds.Varying)
    return Holds.Constant ? IfTrue : IfFalse;
  return apply(ExprOp::Add, apply(ExprOp::Mul, apply(ExprOp::Sub, IfTrue, IfFalse), Holds),
               IfFalse);
}

Number Tracer::takeExpression() {
  const auto Operator = In.takeByte<ExprOp>();
  switch (Operator) {
  case ExprOp::Int:
    return {nullptr, In.takeSigned()};
  case ExprOp::Query: {
    const auto Q = In.takeByte<Query>();
    return ask(Q, In.takeOperand());
  }
  case ExprOp::Feature:
    return {nullptr, Executor.Features[In.takeNumber()]};
  case ExprOp::Setting: {
    Term *Value = intern({.Of = Term::Setting, .Index = In.takeNumber()});
    if (!isKnown(Value))
      compute(Value, ReadSetting{{{&readSetting}}, Value->Id.Index});
    return toNumber(Value);
  }
  case ExprOp::Same: {
    const Place Left = putInList(takeOperand());
    const Place Right = putInList(takeOperand());
    Term *Same =
        intern({Term::Same, static_cast<uint16_t>(Left.Value), static_cast<uint32_t>(Right.Value),
                Left.Base, reinterpret_cast<uintptr_t>(Right.Base)});
    if (!isKnown(Same))
      compute(Same, Compare{{{{&compareOperands}}, toListed(Left)}, toListed(Right)}, Boolean);
    return toNumber(Same);
  }
  case ExprOp::Hook:
    return toNumber(takeHookCall(HookRole::Asks));
  default:
    const Number First = takeExpression();
    if (Operator <= ExprOp::IfElse)
      return takeLazyOperands(Operator, First);
    return apply(Operator, First, isUnary(Operator) ? Number() : takeExpression());
  }
}

} // namespace tessel::trace
