#include "Witnesses.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;

WitnessFinder::WitnessFinder(TermPool &Terms, ArrayRef<Term> Open) : Terms(Terms), Open(Open) {
  for (const Term Each : Open)
    HasOpenBits[Each] = true;
}

bool WitnessFinder::hasOpenBits(Term T) {
  if (const auto Known = HasOpenBits.find(T); Known != HasOpenBits.end())
    return Known->second;
  const bool Found = any_of(Terms[T].Operands, [&](Term Each) { return hasOpenBits(Each); });
  return HasOpenBits[T] = Found;
}

void WitnessFinder::aim(Term T, Term Wanted) {
  if (T == Wanted || !hasOpenBits(T) || !Aimed.insert(T).second)
    return;
  const semantics::TermNode Node = Terms[T];
  const ArrayRef<Term> Parts = Node.Operands;
  switch (Node.Op) {
  case Undefined:
    Guesses[T] = Wanted;
    return;
  case Concat: {
    const unsigned Low = Terms.getWidth(Parts[0]);
    aim(Parts[0], Terms.extract(Wanted, 0, Low));
    return aim(Parts[1], Terms.extract(Wanted, Low, Node.Width - Low));
  }
  case Extract: {
    const unsigned Width = Terms.getWidth(Parts[0]);
    if (Terms[Parts[0]].Op == Undefined) {
      const Term SoFar = Guesses.lookup_or(Parts[0], Terms.constant(Width, 0));
      Guesses[Parts[0]] = Terms.insert(SoFar, Wanted, Node.Detail);
    }
    return;
  }
  case Select:
    if (Terms[Parts[0]].Op == Undefined)
      aim(Parts[0], Terms.binary(Equal, Parts[1], Wanted));
    aim(Parts[1], Wanted);
    return aim(Parts[2], Wanted);
  case And:
  case Or:
    aim(Parts[0], Wanted);
    return aim(Parts[1], Wanted);
  case Xor: {
    const bool Last = hasOpenBits(Parts[1]);
    return aim(Parts[Last ? 1 : 0], Terms.binary(Xor, Wanted, Parts[Last ? 0 : 1]));
  }
  default:
    return;
  }
}

/// A guess may hold other open bits. Where it comes round to itself, zero stands in.
Term WitnessFinder::resolve(Term T) {
  return rewrite(Terms, T, Resolved, [&](Term Old, ArrayRef<Term> Operands) {
    if (Terms[Old].Op != Undefined || !hasOpenBits(Old))
      return rebuild(Terms, Old, Operands);
    const Term Zero = Resolved[Old] = Terms.constant(Terms.getWidth(Old), 0);
    return resolve(Guesses.lookup_or(Old, Zero));
  });
}

TermMap WitnessFinder::finish(ArrayRef<Term> Roots) {
  for (const Term Each : listParts(Terms, Roots))
    if (const semantics::TermNode Node = Terms[Each]; Node.Op == Select)
      aim(Node.Operands[1], Node.Operands[2]);
  TermMap Witnesses;
  for (const Term Each : Open)
    Witnesses[Each] = resolve(Each);
  return Witnesses;
}

} // namespace tessel::prove
