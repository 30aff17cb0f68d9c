#include "tessel/Semantics/Evaluator.h"

#include "llvm/Support/KnownBits.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;
using Arguments = ArrayRef<const ConcreteValue *>;

static uint64_t mix(uint64_t Seed, uint64_t Added) {
  const std::array Words = {Seed, Added};
  return xxh3_64bits({reinterpret_cast<const uint8_t *>(Words.data()), sizeof(Words)});
}

APInt scramble(uint64_t Seed, unsigned Width) {
  SmallVector<uint64_t, 2> Words;
  while (Words.size() != APInt::getNumWords(Width))
    Words.push_back(mix(Seed, Words.size()));
  return {Width, Words};
}

/// The sign and the payload.
static APInt getOpenBitsOfNaN(unsigned Width) {
  const unsigned Payload = Width == 16 ? 9 : Width == 32 ? 22 : 51;
  return APInt::getLowBitsSet(Width, Payload) | APInt::getSignMask(Width);
}

static bool isQuietNaN(const ConcreteValue &Value) {
  return (getOpenBitsOfNaN(Value.Bits.getBitWidth()) | (Value.Bits & ~Value.Undefined)).isAllOnes();
}

static KnownBits toKnownBits(const ConcreteValue &Value) {
  KnownBits Known(Value.Bits.getBitWidth());
  Known.One = Value.Bits & ~Value.Undefined;
  Known.Zero = ~(Value.Bits | Value.Undefined);
  return Known;
}

static APInt moveBits(const TermNode &Node, Arguments Operands, APInt ConcreteValue::*Mask) {
  return applyOperation(Node, {&(Operands.front()->*Mask), &(Operands.back()->*Mask)});
}

static APInt findUndefinedOfInteger(const TermNode &Node, const KnownBits &A, const KnownBits &B) {
  const auto Open = [](const KnownBits &Known) { return ~(Known.Zero | Known.One); };
  switch (Node.Op) {
  case Add:
    return Open(KnownBits::add(A, B));
  case Sub:
    return Open(KnownBits::sub(A, B));
  case Mul:
    return Open(KnownBits::mul(A, B));
  case And:
    return Open(A & B);
  case Or:
    return Open(A | B);
  case Xor:
    return Open(A ^ B);
  case Equal:
    return {1, !KnownBits::eq(A, B).has_value()};
  case ULess:
    return {1, !KnownBits::ult(A, B).has_value()};
  case SLess:
    return {1, !KnownBits::slt(A, B).has_value()};
  case Shl:
  case LShr:
  case AShr:
    if (const APInt Moved = Open(A); B.isConstant())
      return applyOperation(Node, {&Moved, &B.One});
    [[fallthrough]];
  default:
    return APInt::getAllOnes(Node.Width);
  }
}

static APInt findUndefined(const TermNode &Node, Arguments Operands) {
  const ConcreteValue &A = *Operands.front();
  if (Node.Op == Freeze)
    return A.Undefined | A.Poison;
  if (all_of(Operands, [](const ConcreteValue *Each) { return Each->Undefined.isZero(); }))
    return APInt::getZero(Node.Width);
  switch (Node.Op) {
  case Concat:
  case Extract:
  case SExt:
  case Reverse:
    return moveBits(Node, Operands, &ConcreteValue::Undefined);
  case PoisonIf:
    // What may be poison may be anything.
    return Operands[1]->Undefined.isZero() ? A.Undefined : APInt::getAllOnes(Node.Width);
  case Select:
    if (A.Undefined.isZero())
      return Operands[A.Bits.isZero() ? 2 : 1]->Undefined;
    return Operands[1]->Undefined | Operands[2]->Undefined | Operands[1]->Poison |
           Operands[2]->Poison | (Operands[1]->Bits ^ Operands[2]->Bits);
  default:
    if (Node.Op >= Add && Node.Op <= SLess)
      return findUndefinedOfInteger(Node, toKnownBits(A), toKnownBits(*Operands[1]));
    // No operation on floats tells one NaN from another.
    const bool ReadsFloats = Node.Op >= FAdd && Node.Op != SIntToFloat && Node.Op != UIntToFloat;
    const bool IsSettled =
        ReadsFloats && all_of(Operands, [](const ConcreteValue *Each) {
          return Each->Undefined.isZero() || (Each->Bits.getBitWidth() >= 16 && isQuietNaN(*Each));
        });
    return IsSettled ? APInt::getZero(Node.Width) : APInt::getAllOnes(Node.Width);
  }
}

/// As TermPool::getPoison, except that a condition that is undefined poisons nothing.
static APInt findPoison(const TermNode &Node, Arguments Operands) {
  const ConcreteValue &A = *Operands.front();
  const ConcreteValue &B = *Operands.back();
  const auto AllIf = [&](bool Holds) {
    return Holds ? APInt::getAllOnes(Node.Width) : APInt::getZero(Node.Width);
  };
  if (Node.Op == PoisonIf)
    return A.Poison | AllIf(!B.Poison.isZero() || (B.Bits.isOne() && B.Undefined.isZero()));
  if (Node.Op == Freeze ||
      all_of(Operands, [](const ConcreteValue *Each) { return Each->Poison.isZero(); }))
    return AllIf(false);
  switch (Node.Op) {
  case Concat:
  case Extract:
  case SExt:
  case Reverse:
    return moveBits(Node, Operands, &ConcreteValue::Poison);
  case And:
  case Or:
  case Xor:
    return A.Poison | B.Poison;
  case Select:
    return Operands[A.Bits.isZero() ? 2 : 1]->Poison | AllIf(!A.Poison.isZero());
  default:
    return AllIf(true);
  }
}

Evaluator::Evaluator(const TermPool &Terms, ArrayRef<Term> Roots)
    : Terms(Terms), Slots(Terms.size()), Values(1) {
  for (const Term Root : Roots)
    Slots[indexOf(Root)] = Root != Term::None ? 1 : 0;
  for (uint32_t Index = Slots.size(); --Index != 0;)
    if (Slots[Index] != 0)
      for (const Term Each : Terms[Term{Index}].Operands)
        Slots[indexOf(Each)] = 1;
  for (uint32_t Index = 1; Index != Slots.size(); ++Index) {
    if (Slots[Index] == 0)
      continue;
    const Term T{Index};
    Slots[Index] = Values.size();
    Order.push_back(T);
    const APInt Zero = APInt::getZero(Terms.getWidth(T));
    Values.push_back({Terms.getConstant(T) ? *Terms.getConstant(T) : Zero,
                      Terms[T].Op == Undefined ? ~Zero : Zero, Zero});
  }
}

static APInt applyFunction(uint64_t Seed, StringRef Name, unsigned Width, Arguments Operands) {
  Seed = mix(Seed, xxh3_64bits(Name));
  for (const ConcreteValue *Each : Operands)
    for (const uint64_t Word : ArrayRef(Each->Bits.getRawData(), Each->Bits.getNumWords()))
      Seed = mix(Seed, Word);
  return scramble(Seed, Width);
}

void Evaluator::run(uint64_t Seed, Inputs GetInput) {
  SmallVector<const ConcreteValue *, 4> Operands;
  SmallVector<const APInt *, 4> Bits;
  for (const Term T : Order) {
    const TermNode &Node = Terms[T];
    ConcreteValue &Value = Values[Slots[indexOf(T)]];
    if (Node.Op == Variable)
      Value.Bits = GetInput(T);
    if (Node.Op == Undefined)
      Value.Bits = scramble(mix(Seed, indexOf(T)), Node.Width);
    if (Node.Op < Function)
      continue;
    Operands.clear();
    Bits.clear();
    bool IsPlain = Node.Op != PoisonIf;
    for (const Term Each : Node.Operands) {
      Operands.push_back(&(*this)[Each]);
      Bits.push_back(&Operands.back()->Bits);
      IsPlain &= Operands.back()->isDefined();
    }
    Value.Bits = Node.Op == Function ? applyFunction(Seed, Terms.getName(T), Node.Width, Operands)
                                     : applyOperation(Node, Bits);
    if (IsPlain) {
      Value.Undefined.clearAllBits();
      Value.Poison.clearAllBits();
    } else {
      Value.Undefined = findUndefined(Node, Operands);
      Value.Poison = findPoison(Node, Operands);
    }
    if (yieldsFloat(Node.Op) && isQuietNaN(Value))
      Value.Undefined |= getOpenBitsOfNaN(Node.Width);
  }
}

} // namespace tessel::semantics
