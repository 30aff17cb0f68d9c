#include "tessel/Semantics/Term.h"

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;

unsigned TermPool::NodeInfo::getHashValue(const TermNode &Node) {
  uint64_t Hash =
      uint64_t{Node.Width} << 40 ^ uint64_t { Node.Detail } << 8 ^ to_underlying(Node.Op);
  for (const Term Each : Node.Operands)
    Hash = densemap::detail::mix(Hash) + indexOf(Each);
  return densemap::detail::mix(Hash);
}

Term TermPool::append(const TermNode &Node) {
  Nodes.push_back(Node);
  return Term{static_cast<uint32_t>(Nodes.size() - 1)};
}

Term TermPool::intern(TermNode Node) {
  if (const auto Found = Known.find(Node); Found != Known.end())
    return Found->second;
  Node.Operands = Node.Operands.copy(OperandStorage);
  return Known[Node] = append(Node);
}

uint32_t TermPool::internName(StringRef Name) {
  const auto [Entry, IsNew] = KnownNames.try_emplace(Name, Names.size());
  if (IsNew)
    Names.push_back(Entry->first());
  return Entry->second;
}

Term TermPool::constant(const APInt &Value) {
  const auto [Entry, IsNew] = KnownConstants.try_emplace(Value);
  if (IsNew) {
    Entry->second =
        append({Constant, Value.getBitWidth(), static_cast<uint32_t>(Constants.size())});
    Constants.push_back(Entry->first);
  }
  return Entry->second;
}

Term TermPool::constant(unsigned Width, int64_t Value) {
  return constant(APInt(Width, Value, /*isSigned=*/true, /*implicitTrunc=*/true));
}

Term TermPool::variable(unsigned Width, StringRef Name) {
  return append({Variable, Width, internName(Name)});
}

Term TermPool::undefined(unsigned Width) { return append({Undefined, Width, 0}); }

Term TermPool::function(StringRef Name, unsigned Width, ArrayRef<Term> Operands) {
  return intern({Function, Width, internName(Name), Operands});
}

Term TermPool::make(TermOp Op, unsigned Width, ArrayRef<Term> Operands, uint32_t Detail) {
  SmallVector<const APInt *, 4> Values;
  for (const Term Each : Operands)
    Values.push_back(getConstant(Each));
  TermNode Node = {Op, Width, Detail, Operands};
  if (Op != PoisonIf && !is_contained(Values, nullptr)) {
    const APInt Folded = applyOperation(Node, Values);
    // A NaN is no one constant, for its payload is open.
    if (!yieldsFloat(Op) || Folded.shl(1).countl_one() < 6)
      return constant(Folded);
  }
  std::array<Term, 2> Swapped = {};
  if (is_contained({Add, Mul, And, Or, Xor, Equal}, Op) &&
      (Values[0] || (!Values[1] && Operands[0] > Operands[1]))) {
    Swapped = {Operands[1], Operands[0]};
    Node.Operands = Swapped;
  }
  const Term Simpler = simplify(Node);
  return Simpler != Term::None ? Simpler : intern(Node);
}

/// A constant operand of a commutative operation is the second.
Term TermPool::simplify(const TermNode &Node) {
  const Term A = Node.Operands.front();
  const Term B = Node.Operands[Node.Operands.size() > 1 ? 1 : 0];
  switch (Node.Op) {
  case Add:
  case Sub:
  case Xor:
  case Shl:
  case LShr:
  case AShr:
  case PoisonIf:
    return isZero(B) ? A : Term::None;
  case And:
    return isZero(B) ? B : isAllOnes(B) || A == B ? A : Term::None;
  case Or:
    return isAllOnes(B) ? B : isZero(B) || A == B ? A : Term::None;
  case Select:
    return isZero(A) ? Node.Operands[2] : isAllOnes(A) ? B : Term::None;
  case Extract:
    return simplifyExtract(A, Node.Detail, Node.Width);
  case Concat: {
    const TermNode Low = (*this)[A];
    const TermNode High = (*this)[B];
    const bool Adjoin = Low.Op == Extract && High.Op == Extract && Low.Operands == High.Operands &&
                        Low.Detail + Low.Width == High.Detail;
    return Adjoin ? extract(Low.Operands[0], Low.Detail, Node.Width) : Term::None;
  }
  default:
    return Term::None;
  }
}

Term TermPool::simplifyExtract(Term From, unsigned LowBit, unsigned Width) {
  const Term Start = From;
  for (;;) {
    const TermNode &Node = (*this)[From];
    if (Width == Node.Width)
      return From;
    if (Node.Op == Extract) {
      LowBit += Node.Detail;
      From = Node.Operands[0];
    } else if ((Node.Op == Concat || Node.Op == SExt) &&
               LowBit + Width <= getWidth(Node.Operands[0])) {
      From = Node.Operands[0];
    } else if (Node.Op == Concat && LowBit >= getWidth(Node.Operands[0])) {
      LowBit -= getWidth(Node.Operands[0]);
      From = Node.Operands[1];
    } else {
      return From == Start ? Term::None : extract(From, LowBit, Width);
    }
  }
}

Term TermPool::isNonZero(Term A) {
  return getWidth(A) == 1 ? A : invert(binary(Equal, A, constant(getWidth(A), 0)));
}

Term TermPool::concat(Term Low, Term High) {
  return Low == Term::None ? High : make(Concat, getWidth(Low) + getWidth(High), {Low, High});
}

Term TermPool::insert(Term Whole, Term Part, unsigned LowBit) {
  const unsigned End = LowBit + getWidth(Part);
  const Term Low = concat(LowBit != 0 ? extract(Whole, 0, LowBit) : Term::None, Part);
  return End == getWidth(Whole) ? Low : concat(Low, extract(Whole, End, getWidth(Whole) - End));
}

Term TermPool::zext(Term A, unsigned Width) {
  return Width <= getWidth(A) ? extract(A, 0, Width) : concat(A, constant(Width - getWidth(A), 0));
}

Term TermPool::sext(Term A, unsigned Width) {
  return Width <= getWidth(A) ? extract(A, 0, Width) : make(SExt, Width, {A});
}

Term TermPool::anyext(Term A, unsigned Width) {
  return Width <= getWidth(A) ? extract(A, 0, Width) : concat(A, undefined(Width - getWidth(A)));
}

Term TermPool::spreadPoison(const TermNode &Node) {
  SmallVector<Term, 4> Masks;
  for (const Term Each : Node.Operands)
    Masks.push_back(Poisons.lookup(Each));
  switch (Node.Op) {
  case Freeze:
    return constant(Node.Width, 0);
  case Concat:
  case Extract:
  case SExt:
  case Reverse:
    return make(Node.Op, Node.Width, Masks, Node.Detail);
  case And:
  case Or:
  case Xor:
    return binary(Or, Masks[0], Masks[1]);
  case Select:
    return binary(Or, sext(Masks[0], Node.Width),
                  Masks[1] == Masks[2] ? Masks[1] : select(Node.Operands[0], Masks[1], Masks[2]));
  case PoisonIf:
    return binary(Or, Masks[0], sext(binary(Or, Masks[1], Node.Operands[1]), Node.Width));
  default:
    Term Any = boolean(false);
    for (const Term Mask : Masks)
      Any = binary(Or, Any, isNonZero(Mask));
    return sext(Any, Node.Width);
  }
}

Term TermPool::getPoison(Term T) {
  for (SmallVector<Term> Pending = {T}; !Pending.empty();) {
    const Term Next = Pending.back();
    const TermNode Node = (*this)[Next];
    const size_t Before = Pending.size();
    copy_if(Node.Operands, std::back_inserter(Pending),
            [&](Term Each) { return !Poisons.contains(Each); });
    if (Pending.size() != Before)
      continue;
    const Term Mask = spreadPoison(Node);
    Poisons[Next] = Mask;
    Pending.pop_back();
  }
  return Poisons.lookup(T);
}

} // namespace tessel::semantics
