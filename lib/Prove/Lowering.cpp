#include "Lowering.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;

Term Lowering::getBits(Term T) {
  return rewrite(Terms, T, Done,
                 [&](Term Old, ArrayRef<Term> Operands) { return lower(Old, Operands); });
}

Term Lowering::lower(Term Old, ArrayRef<Term> Operands) {
  const semantics::TermNode Node = Terms[Old];
  switch (Node.Op) {
  case PoisonIf:
    return Operands[0];
  case Freeze: {
    const Term Poison = getPoison(Node.Operands[0]);
    return Terms.binary(Xor, Operands[0], Terms.binary(And, Terms.undefined(Node.Width), Poison));
  }
  case FEqual:
  case FLess:
    return compareFloats(Node.Op, Operands[0], Operands[1]);
  case Extract:
    if (Node.Detail == 0)
      return truncate(Operands[0], Node.Width);
    break;
  case Shl:
    if (const APInt *Amount = Terms.getConstant(Operands[1]);
        Amount && !Amount->isZero() && Amount->ult(Node.Width)) {
      const unsigned Count = Amount->getZExtValue();
      const Term Kept = truncate(Operands[0], Node.Width - Count);
      return Terms.concat(Terms.constant(Count, 0), Kept);
    }
    break;
  case Select:
    if (Operands[1] == Operands[2])
      return Operands[1];
    break;
  default:
    break;
  }
  const Term New = rebuild(Terms, Old, Operands);
  return yieldsFloat(Node.Op) && yieldsFloat(Terms[New].Op) ? openNaN(New) : New;
}

/// Narrows the arithmetic, so that a wide product and a narrow one are seen to be the same.
Term Lowering::truncate(Term T, unsigned Width) {
  const semantics::TermNode Node = Terms[T];
  if (Width == Node.Width || !is_contained({Add, Sub, Mul}, Node.Op))
    return Terms.extract(T, 0, Width);
  if (const Term Known = Truncated.lookup({T, Width}); Known != Term::None)
    return Known;
  const Term First = truncate(Node.Operands[0], Width);
  const Term Narrow = Terms.binary(Node.Op, First, truncate(Node.Operands[1], Width));
  return Truncated[{T, Width}] = Narrow;
}

Term Lowering::compareFloats(TermOp Op, Term A, Term B) {
  const unsigned Width = Terms.getWidth(A);
  // A signed integer that has the float's place in the order, with both zeros at zero.
  const auto GetRank = [&](Term Float) {
    const Term Magnitude = Terms.zext(Terms.extract(Float, 0, Width - 1), Width);
    const Term Negated = Terms.binary(Sub, Terms.constant(Width, 0), Magnitude);
    return Terms.select(Terms.extract(Float, Width - 1, 1), Negated, Magnitude);
  };
  const std::array Ranks = {GetRank(A), GetRank(B)};
  const std::array NaNs = {isNaN(Terms, A), isNaN(Terms, B)};
  const Term Ordered = Terms.invert(Terms.make(Or, 1, NaNs));
  return Terms.binary(And, Ordered, Terms.make(Op == FEqual ? Equal : SLess, 1, Ranks));
}

Term Lowering::openNaN(Term Float) {
  const unsigned Width = Terms.getWidth(Float);
  const unsigned Payload = getFractionWidth(Width) - 1;
  const Term Low = Terms.undefined(Payload);
  const Term Quiet = Terms.concat(Low, Terms.constant(Width - 1 - Payload, -1));
  const Term AnyNaN = Terms.concat(Quiet, Terms.undefined(1));
  return Terms.select(isNaN(Terms, Float), AnyNaN, Float);
}

} // namespace tessel::prove
