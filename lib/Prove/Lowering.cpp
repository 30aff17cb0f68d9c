#include "Lowering.h"

#include "FloatBits.h"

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
  return Node.Op >= FAdd ? lowerFloat(Old, Operands) : rebuild(Terms, Old, Operands);
}

/// Narrows the arithmetic, so that a wide product and a narrow one are seen to be the same.
Term Lowering::truncate(Term T, unsigned Width) {
  const semantics::TermNode Node = Terms[T];
  if (is_contained({Concat, SExt}, Node.Op) && Width <= Terms.getWidth(Node.Operands[0]))
    return truncate(Node.Operands[0], Width);
  if (Width == Node.Width || !is_contained({Add, Sub, Mul}, Node.Op))
    return Terms.extract(T, 0, Width);
  if (const Term Known = Truncated.lookup({T, Width}); Known != Term::None)
    return Known;
  const Term First = truncate(Node.Operands[0], Width);
  const Term Narrow = Terms.binary(Node.Op, First, truncate(Node.Operands[1], Width));
  return Truncated[{T, Width}] = Narrow;
}

Term Lowering::lowerFloat(Term Old, ArrayRef<Term> Given) {
  const semantics::TermNode Node = Terms[Old];
  if (Node.Op == FEqual || Node.Op == FLess)
    return compareFloats(Terms, Node.Op, Given[0], Given[1]);
  // Each rounding gets one number, so that equal operations are seen to be so.
  SmallVector<Term, 4> Operands(Given);
  const Term Last = getRounding(Terms, semantics::Rounding::NearestAway);
  const Term IsOther = Terms.binary(ULess, Last, Given.back());
  Operands.back() =
      Terms.select(IsOther, getRounding(Terms, semantics::Rounding::NearestEven), Given.back());
  if (!yieldsFloat(Node.Op))
    return convertToInteger(Terms, Operands[0], Operands[1], Node.Width, Node.Op == FloatToSInt);
  const Term New = foldNaN(Terms, rebuild(Terms, Old, Operands));
  return Node.Op >= SIntToFloat ? New : openNaN(Terms, New);
}

} // namespace tessel::prove
