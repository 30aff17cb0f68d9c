// Computes an operation from simpler ones of the same type.
//
// No expansion leads back to its own opcode, so that any table brings them to an end.
#include "Expansions.h"

using namespace llvm;

namespace tessel {

/// Runs of Size ones and Size zeros, from the lowest bit on.
static IntValue getStripes(IntValue Model, unsigned Size) {
  return Model.like(APInt::getSplat(Model.width(), APInt::getLowBitsSet(2 * Size, Size)));
}

/// Exchanges neighbouring fields of every size from Smallest up. The width is a power of two.
static IntValue reverseFields(IntValue X, unsigned Smallest, unsigned Limit) {
  for (unsigned Size = Smallest; Size < Limit; Size *= 2) {
    const IntValue Mask = getStripes(X, Size);
    const IntValue Down = X >> Size & Mask;
    X = Down | (X & Mask) << Size;
  }
  return X;
}

static IntValue addUpBits(IntValue X) {
  X = X - (X >> 1 & getStripes(X, 1));
  const IntValue Even = X & getStripes(X, 2);
  X = Even + (X >> 2 & getStripes(X, 2));
  X = (X + (X >> 4)) & getStripes(X, 4);
  for (unsigned Size = 8; Size < X.width(); Size *= 2)
    X = X + (X >> Size);
  return X & 0xff;
}

static IntValue multiplyHigh(IntValue A, IntValue B) {
  const unsigned Half = A.width() / 2;
  const IntValue Mask = getStripes(A, Half);
  const IntValue A0 = A & Mask, A1 = A >> Half, B0 = B & Mask, B1 = B >> Half;
  const IntValue Carried = A0 * B0 >> Half;
  const IntValue Middle = Carried + A1 * B0;
  const IntValue OfMiddle = Middle & Mask;
  const IntValue Other = (OfMiddle + A0 * B1) >> Half;
  const IntValue Top = A1 * B1;
  return Top + (Middle >> Half) + Other;
}

static IntValue multiplyByShifts(IntValue A, IntValue B) {
  const KnownBits Bits = B.knownBits();
  IntValue Sum = A.like(0);
  for (unsigned Bit = 0; Bit != A.width(); ++Bit) {
    if (Bits.Zero[Bit])
      continue;
    const IntValue Shifted = A << Bit;
    Sum = Sum + (Bits.One[Bit] ? Shifted : Shifted & (B << (A.width() - 1 - Bit)).sign());
  }
  return Sum;
}

static IntValue funnel(IntValue High, IntValue Low, IntValue Amount, bool IsLeft) {
  const unsigned Width = High.width();
  // The amount's own type may be too narrow to hold the width.
  Amount = Amount.zext(EVT::getIntegerVT(std::max({Amount.width(), Log2_32(Width) + 1})));
  Amount = (isPowerOf2_32(Width) ? Amount & (Width - 1) : Amount.apply(ISD::UREM, Width))
               .zext(High.type());
  if (Width == 1)
    return IsLeft ? High : Low;
  const IntValue Rest = High.like(Width - 1) - Amount;
  const IntValue Upper = IsLeft ? High << Amount : High << 1 << Rest;
  return Upper | (IsLeft ? Low >> 1 >> Rest : Low >> Amount);
}

/// The result and, as an i1, whether it overflowed.
static std::pair<IntValue, IntValue> computeOverflow(unsigned Opc, IntValue A, IntValue B) {
  if (Opc == ISD::UMULO || Opc == ISD::SMULO) {
    const IntValue Product = A * B;
    const IntValue High = A.apply(Opc == ISD::UMULO ? ISD::MULHU : ISD::MULHS, B);
    return {Product, High.is(ISD::SETNE, Opc == ISD::UMULO ? A.like(0) : Product.sign())};
  }
  const bool Adds = Opc == ISD::UADDO || Opc == ISD::SADDO;
  const IntValue Result = Adds ? A + B : A - B;
  if (Opc == ISD::UADDO || Opc == ISD::USUBO)
    return {Result, Adds ? Result.is(ISD::SETULT, A) : A.is(ISD::SETULT, B)};
  const IntValue Flipped = Result ^ A;
  return {Result, (Flipped & (Adds ? Result ^ B : A ^ B)).isNegative()};
}

static Replacement expandPair(SelectionDAG &DAG, SDNode &N) {
  const unsigned Opc = N.getOpcode();
  const auto Op = [&](unsigned Index) { return IntValue(DAG, N.getOperand(Index)); };
  // clang-format off
  switch (Opc) {
  case ISD::UADDO: case ISD::SADDO: case ISD::USUBO: case ISD::SSUBO: case ISD::UMULO:
  case ISD::SMULO: {
    const auto [Result, Overflows] = computeOverflow(Opc, Op(0), Op(1));
    return {Result, Overflows.zext(N.getValueType(1))};
  }
  case ISD::UADDO_CARRY: case ISD::USUBO_CARRY: {
    const unsigned Step = Opc == ISD::UADDO_CARRY ? ISD::UADDO : ISD::USUBO;
    const auto [Partial, First] = computeOverflow(Step, Op(0), Op(1));
    const auto [Result, Second] = computeOverflow(Step, Partial, Op(2).zext(Partial.type()));
    return {Result, (First | Second).zext(N.getValueType(1))};
  }
  case ISD::UDIVREM: case ISD::SDIVREM: {
    const IntValue Quotient = Op(0).apply(Opc == ISD::UDIVREM ? ISD::UDIV : ISD::SDIV, Op(1));
    return {Quotient, Op(0) - Quotient * Op(1)};
  }
  case ISD::SPLIT_PARTS: {
    const EVT Part = N.getValueType(0);
    Replacement Parts;
    for (unsigned Index = 0; Op(0).type().isScalarInteger() && Index != N.getNumValues(); ++Index)
      Parts.push_back((Op(0) >> Index * Part.getSizeInBits()).zext(Part));
    return Parts;
  }
  default:
    return {};
  }
  // clang-format on
}

/// What only moves or changes bits, on floats and pointers, is done on integers.
static SDValue expandAsBits(SelectionDAG &DAG, SDNode &N) {
  const EVT VT = N.getValueType(0);
  const auto Bits = [&](unsigned Index) {
    const SDValue Op = N.getOperand(Index);
    return IntValue(DAG, DAG.getBitcast(EVT::getIntegerVT(Op.getValueSizeInBits()), Op));
  };
  const auto SignMask = [&] { return Bits(0).like(APInt::getSignMask(VT.getSizeInBits())); };
  // clang-format off
  switch (N.getOpcode()) {
  case ISD::FNEG: return DAG.getBitcast(VT, Bits(0) ^ SignMask());
  case ISD::FABS: return DAG.getBitcast(VT, Bits(0) & ~SignMask());
  case ISD::FCOPYSIGN: {
    const IntValue Sign = Bits(1).sign().sext(Bits(0).type()) & SignMask();
    return DAG.getBitcast(VT, (Bits(0) & ~SignMask()) | Sign);
  }
  case ISD::FSUB:
    return DAG.getNode(ISD::FADD, VT, N.getOperand(0), DAG.getNode(ISD::FNEG, VT, N.getOperand(1)),
                       N.getFlags());
  case ISD::PTRADD: return DAG.getBitcast(VT, Bits(0) + Bits(1));
  case ISD::SELECT: {
    const IntValue IfTrue = Bits(1);
    return DAG.getBitcast(VT, Bits(0).pick(IfTrue, Bits(2)));
  }
  default: return {};
  }
  // clang-format on
}

static SDValue expandIntegerOperation(SelectionDAG &DAG, SDNode &N) {
  const unsigned Opc = N.getOpcode();
  const EVT VT = N.getValueType(0);
  const unsigned Width = VT.getSizeInBits();
  IntValue A(DAG, N.getOperand(0));
  const IntValue B(DAG, N.getOperand(std::min(N.getNumOperands() - 1, 1U)));
  const auto Third = [&] { return IntValue(DAG, N.getOperand(2)); };
  const auto Keep = [&](ISD::CondCode Condition) { return A.is(Condition, B).pick(A, B); };
  // clang-format off
  switch (Opc) {
  case ISD::AssertSext: case ISD::AssertZext: return A;
  case ISD::MUL: return multiplyByShifts(A, B);
  case ISD::MULHU: return multiplyHigh(A, B);
  case ISD::MULHS: return A.apply(ISD::MULHU, B) - (A.sign() & B) - (B.sign() & A);
  case ISD::UDIV: case ISD::SDIV: case ISD::UREM: case ISD::SREM:
    return expandDivision(DAG, Opc, A, B);
  case ISD::UMIN: return Keep(ISD::SETULT);
  case ISD::UMAX: return Keep(ISD::SETUGT);
  case ISD::SMIN: return Keep(ISD::SETLT);
  case ISD::SMAX: return Keep(ISD::SETGT);
  case ISD::ABS: return (A ^ A.sign()) - A.sign();
  case ISD::ABDU: return A.apply(ISD::UMAX, B) - A.apply(ISD::UMIN, B);
  case ISD::ABDS: return A.apply(ISD::SMAX, B) - A.apply(ISD::SMIN, B);
  case ISD::AVGFLOORU: return (A & B) + ((A ^ B) >> 1);
  case ISD::AVGFLOORS: return (A & B) + (A ^ B).apply(ISD::SRA, 1);
  case ISD::AVGCEILU: return (A | B) - ((A ^ B) >> 1);
  case ISD::AVGCEILS: return (A | B) - (A ^ B).apply(ISD::SRA, 1);
  case ISD::UADDSAT: return A + (~A).apply(ISD::UMIN, B);
  case ISD::USUBSAT: return A - A.apply(ISD::UMIN, B);
  case ISD::SADDSAT: case ISD::SSUBSAT: {
    const auto [Result, Overflows] =
        computeOverflow(Opc == ISD::SADDSAT ? ISD::SADDO : ISD::SSUBO, A, B);
    return Overflows.pick(A.sign() ^ A.like(APInt::getSignedMaxValue(Width)), Result);
  }
  case ISD::SCMP: return A.is(ISD::SETGT, B).zext(VT) - A.is(ISD::SETLT, B).zext(VT);
  case ISD::UCMP: return A.is(ISD::SETUGT, B).zext(VT) - A.is(ISD::SETULT, B).zext(VT);
  case ISD::ROTL: case ISD::ROTR: return funnel(A, A, B, Opc == ISD::ROTL);
  case ISD::FSHL: case ISD::FSHR: return funnel(A, B, Third(), Opc == ISD::FSHL);
  case ISD::BSWAP: return reverseFields(A, 8, Width);
  case ISD::BITREVERSE: return reverseFields(Width > 8 ? A.apply(ISD::BSWAP) : A, 1, 8);
  case ISD::CTPOP: return addUpBits(A);
  case ISD::CTLZ_ZERO_UNDEF: return A.apply(ISD::CTLZ);
  case ISD::CTTZ_ZERO_UNDEF: return A.apply(ISD::CTTZ);
  case ISD::CTTZ: return (~A & (A - 1)).apply(ISD::CTPOP);
  case ISD::CTLZ:
    for (unsigned Size = 1; Size < Width; Size *= 2)
      A = A | A >> Size;
    return (~A).apply(ISD::CTPOP);
  case ISD::SIGN_EXTEND_INREG: {
    const int64_t Spare = Width - N.getOperand(1)->getLiteral().Value;
    return (A << Spare).apply(ISD::SRA, Spare);
  }
  case ISD::SELECT: return Third() ^ ((B ^ Third()) & -A.zext(VT));
  case ISD::MERGE_PARTS: {
    IntValue Whole = A.zext(VT);
    for (unsigned Index = 1; Index != N.getNumOperands(); ++Index)
      Whole = Whole | IntValue(DAG, N.getOperand(Index)).zext(VT) << Index * A.width();
    return Whole;
  }
  default: return {};
  }
  // clang-format on
}

Replacement expandOperation(SelectionDAG &DAG, SDNode &N) {
  const EVT VT = N.getValueType(0);
  if (N.getNumOperands() == 0 || !VT.isData() || VT.isVector())
    return {};
  if (N.getNumValues() != 1)
    return expandPair(DAG, N);
  return replaceBy(VT.isInteger() ? expandIntegerOperation(DAG, N) : expandAsBits(DAG, N));
}

} // namespace tessel
