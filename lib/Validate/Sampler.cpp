#include "Sampler.h"

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;

APInt Sampler::pickFloat(unsigned Width) {
  const fltSemantics &Format = Width == 16   ? APFloat::IEEEhalf()
                               : Width == 32 ? APFloat::IEEEsingle()
                                             : APFloat::IEEEdouble();
  const bool IsNegative = below(2) != 0;
  switch (below(16)) {
  case 0:
    return APFloat::getZero(Format, IsNegative).bitcastToAPInt();
  case 1:
    return APFloat::getInf(Format, IsNegative).bitcastToAPInt();
  case 2:
    return (below(2) ? APFloat::getQNaN(Format, IsNegative) : APFloat::getSNaN(Format, IsNegative))
        .bitcastToAPInt();
  default:
    // Eighths, so that rounding has ties to break.
    const APFloat Value(Format, below(below(2) ? 16 : 2048));
    return scalbn(IsNegative ? -Value : Value, -3, RoundingMode::TowardZero).bitcastToAPInt();
  }
}

APInt Sampler::pick(unsigned Width, Flavour Kind) {
  // A wide value is most likely a vector.
  if (Width > 64 || (Width == 64 && Kind == Flavour::Float && below(2))) {
    APInt Whole(alignTo(Width, 32), 0);
    for (unsigned LowBit = 0; LowBit < Width; LowBit += 32)
      Whole.insertBits(pick(32, Kind), LowBit);
    return Whole.trunc(Width);
  }
  const auto Cut = [&](uint64_t Bits) { return APInt(64, Bits).trunc(Width); };
  switch (Kind) {
  case Flavour::Tiny:
    return Cut(below(5) - 1);
  case Flavour::Small:
    return Cut(below(4) ? below(uint64_t{32} << below(8)) : -below(32));
  case Flavour::Word:
    return Cut(below(2) ? SignExtend64<32>(Random()) : Random() >> (32 + below(16)));
  case Flavour::Extreme:
    if (below(3) != 0)
      return APInt::getAllOnes(Width);
    return APInt::getSignMask(Width) - below(2);
  case Flavour::Edge: {
    const unsigned Bit = below(2) ? below(Width) : std::min(8U << below(4), Width) - below(2);
    const uint64_t Power = Bit == 64 ? 0 : uint64_t{1} << Bit;
    return Cut((below(2) ? Power : -Power) + below(3) - 1);
  }
  case Flavour::Float:
    if (is_contained({16U, 32U, 64U}, Width))
      return pickFloat(Width);
    [[fallthrough]];
  default:
    return Cut(Random());
  }
}

APInt Sampler::keepPromise(Term Variable, APInt Value) {
  const auto Found = Shared.Promises.find(Variable);
  if (Found == Shared.Promises.end())
    return Value;
  const Promise &Kept = Found->second;
  Value.clearLowBits(Kept.ZeroLowBits);
  if (Kept.Bits != 0) {
    const APInt Narrow = Value.trunc(Kept.Bits);
    Value.insertBits(Kept.IsSigned ? Narrow.sext(Kept.Width) : Narrow.zext(Kept.Width), 0);
  }
  if (Kept.Ranges.empty() || Kept.Width == 0)
    return Value;
  const auto Bound = [&](int64_t Given) { return APInt(64, Given).sextOrTrunc(Kept.Width); };
  for (unsigned LowBit = 0; LowBit + Kept.Width <= Value.getBitWidth(); LowBit += Kept.Width) {
    const ValueRange &Range = Kept.Ranges[RoundSeed % Kept.Ranges.size()];
    const APInt Size = Bound(Range.High) - Bound(Range.Low);
    const APInt Above = Value.extractBits(Kept.Width, LowBit) - Bound(Range.Low);
    if (!Size.isZero())
      Value.insertBits(Bound(Range.Low) + Above.urem(Size), LowBit);
  }
  return Value;
}

void Sampler::run(function_ref<APInt(Term)> Choose) {
  Values.run(RoundSeed, [&](Term T) {
    const auto Link = Shared.Links.find(T);
    if (Link == Shared.Links.end())
      return keepPromise(T, Choose(T));
    const APInt &Source = Values[Link->second.Expected].Bits;
    const unsigned Width = Terms.getWidth(T);
    const unsigned Given = std::min(Width, Source.getBitWidth() - Link->second.LowBit);
    if (Given == Width)
      return Source.extractBits(Width, Link->second.LowBit);
    return scramble(RoundSeed, Width - Given)
        .concat(Source.extractBits(Given, Link->second.LowBit));
  });
  Claims.clear();
}

/// Every other round has one flavour throughout, which keeps long computations in range.
void Sampler::runFresh() {
  constexpr auto Count = static_cast<unsigned>(Flavour::Count);
  const unsigned Round = NumFresh++;
  RoundSeed = Random();
  run([&](Term T) {
    return pick(Terms.getWidth(T),
                static_cast<Flavour>(Round % 2 ? below(Count) : Round / 2 % Count));
  });
}

void Sampler::runSteered() {
  run([&](Term T) {
    const auto Found = Claims.find(T);
    const APInt &Last = Values[T].Bits;
    return Found == Claims.end() ? Last : (Last & ~Found->second.Mask) | Found->second.Bits;
  });
}

bool Sampler::steer(Term T, const APInt &Wanted) {
  constexpr unsigned MaxSteps = 100;
  StepsLeft = MaxSteps;
  return pushWhole(T, Wanted);
}

APInt Sampler::pushIntoVariable(Term T, const APInt &Wanted, const APInt &Mask) {
  const unsigned Width = Terms.getWidth(T);
  if (const auto Link = Shared.Links.find(T); Link != Shared.Links.end()) {
    const auto [Source, Own, LowBit] = Link->second;
    const unsigned Whole = Terms.getWidth(Source);
    return push(Source, Wanted.zextOrTrunc(Whole).shl(LowBit), Mask.zextOrTrunc(Whole).shl(LowBit))
        .lshr(LowBit)
        .zextOrTrunc(Width);
  }
  const APInt Zero = APInt::getZero(Width);
  Claim &Made = Claims.try_emplace(T, Claim{Zero, Zero}).first->second;
  Made.Bits |= Wanted & Mask & ~Made.Mask;
  Made.Mask |= Mask;
  return Mask & ~(Made.Bits ^ Wanted);
}

APInt Sampler::pushThroughArithmetic(const TermNode &Node, const APInt &Wanted, const APInt &Mask) {
  const bool IntoSecond = Terms.getConstant(Node.Operands[0]) ||
                          (!Terms.getConstant(Node.Operands[1]) && below(2) != 0);
  const Term Changed = Node.Operands[IntoSecond ? 1 : 0];
  const APInt &Other = Values[Node.Operands[IntoSecond ? 0 : 1]].Bits;
  if (Node.Op == Xor)
    return push(Changed, Wanted ^ Other, Mask);
  APInt Needed = Node.Op == Add ? Wanted - Other : IntoSecond ? Other - Wanted : Wanted + Other;
  APInt Low = APInt::getLowBitsSet(Node.Width, Mask.getActiveBits());
  if (Node.Op == Mul) {
    const unsigned Twos = Other.countr_zero();
    if (Other.isZero() || Wanted.countr_zero() < Twos)
      return APInt::getZero(Node.Width);
    Needed = Wanted.ashr(Twos) * Other.ashr(Twos).multiplicativeInverse();
  }
  return push(Changed, Needed, Low) == Low ? Mask : APInt::getZero(Node.Width);
}

/// A bit that one operand can force is asked of either, and any other of both.
APInt Sampler::pushThroughLogic(const TermNode &Node, const APInt &Wanted, const APInt &Mask) {
  const bool SecondFirst = Terms.getConstant(Node.Operands[1]) || below(2) != 0;
  const APInt Forced = Mask & (Node.Op == Or ? Wanted : ~Wanted);
  const APInt First = push(Node.Operands[SecondFirst ? 1 : 0], Wanted, Mask);
  const APInt Second = push(Node.Operands[SecondFirst ? 0 : 1], Wanted, Mask & ~(First & Forced));
  return (First & Second) | ((First | Second) & Forced);
}

APInt Sampler::pushThroughMove(const TermNode &Node, const APInt &Wanted, const APInt &Mask) {
  const Term A = Node.Operands.front();
  const Term B = Node.Operands.back();
  const unsigned Width = Terms.getWidth(A);
  const APInt &Amount = Values[B].Bits;
  // Bits that are shifted in or extended are as wanted if they agree with what fills them.
  const auto Filled = [&](const APInt &Result) { return Mask & ~(Wanted ^ Result); };
  switch (Node.Op) {
  case Concat: {
    const unsigned High = Node.Width - Width;
    const APInt Low = push(A, Wanted.trunc(Width), Mask.trunc(Width));
    return push(B, Wanted.extractBits(High, Width), Mask.extractBits(High, Width)).concat(Low);
  }
  case Extract:
    return push(A, Wanted.zext(Width).shl(Node.Detail), Mask.zext(Width).shl(Node.Detail))
        .extractBits(Node.Width, Node.Detail);
  case SExt: {
    APInt Narrow = Wanted.trunc(Width);
    APInt Asked = Mask.trunc(Width);
    if (!Asked.isSignBitSet() && Mask.getActiveBits() > Width) {
      Asked.setSignBit();
      Narrow.setBitVal(Width - 1, Wanted[Mask.getActiveBits() - 1]);
    }
    return push(A, Narrow, Asked).sext(Node.Width) & Filled(Narrow.sext(Node.Width));
  }
  case Shl:
    return ~(~push(A, Wanted.lshr(Amount), Mask.lshr(Amount))).shl(Amount) &
           Filled(Wanted.lshr(Amount).shl(Amount));
  case LShr:
    return ~(~push(A, Wanted.shl(Amount), Mask.shl(Amount))).lshr(Amount) &
           Filled(Wanted.shl(Amount).lshr(Amount));
  default:
    return push(A, Wanted.shl(Amount), Mask.shl(Amount)).ashr(Amount) &
           Filled(Wanted.shl(Amount).ashr(Amount));
  }
}

bool Sampler::pushThroughComparison(const TermNode &Node, bool Wanted) {
  const Term A = Node.Operands[0];
  const Term B = Node.Operands[1];
  const bool IsEquality = Node.Op == Equal || Node.Op == FEqual;
  const unsigned Gap = IsEquality == Wanted ? 0 : 1;
  const bool SecondFirst = below(2) != 0;
  for (const bool IntoSecond : {SecondFirst, !SecondFirst})
    if (IntoSecond ? pushWhole(B, Values[A].Bits + Gap) : pushWhole(A, Values[B].Bits - Gap))
      return true;
  return IsEquality && !Wanted && pushWhole(A, Values[B].Bits + 1);
}

APInt Sampler::push(Term T, const APInt &Wanted, const APInt &Mask) {
  const TermNode &Node = Terms[T];
  APInt AsItIs = Mask & ~(Values[T].Bits ^ Wanted);
  if (Node.Op == Variable && !Mask.isZero())
    return pushIntoVariable(T, Wanted, Mask);
  if (AsItIs == Mask || StepsLeft == 0)
    return AsItIs;
  --StepsLeft;
  switch (Node.Op) {
  case Add:
  case Sub:
  case Mul:
  case Xor:
    return pushThroughArithmetic(Node, (Wanted & Mask) | (Values[T].Bits & ~Mask), Mask);
  case And:
  case Or:
    return pushThroughLogic(Node, Wanted, Mask);
  case Shl:
  case LShr:
  case AShr:
  case Concat:
  case Extract:
  case SExt:
    return pushThroughMove(Node, Wanted, Mask);
  case Equal:
  case ULess:
  case SLess:
  case FEqual:
  case FLess:
    return {1, pushThroughComparison(Node, Wanted.isOne())};
  case Select: {
    const APInt &Condition = Values[Node.Operands[0]].Bits;
    APInt Reached = push(Node.Operands[Condition.isOne() ? 1 : 2], Wanted, Mask);
    if (Reached != Mask && push(Node.Operands[Condition.isOne() ? 2 : 1], Wanted, Mask) == Mask &&
        pushWhole(Node.Operands[0], ~Condition))
      return Mask;
    return Reached;
  }
  case PoisonIf:
  case Freeze:
  case URem:
  case SRem:
    return push(Node.Operands[0], Wanted, Mask);
  default:
    return AsItIs;
  }
}

} // namespace tessel::semantics
