#include "Operations.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using namespace transfer;

std::optional<ValueFacts> Operation::compute() {
  const auto Input = [&](unsigned Index) {
    ValueFacts Found = Read(Index);
    if (Found.getWidth() != Width) {
      MakesPoison = true;
      Found = ValueFacts(Width);
    }
    return Found;
  };
  const auto Binary = [&](auto Transfer, auto... Rest) {
    const ValueFacts L = Input(0);
    return Transfer(L, Input(1), Rest...);
  };
  const auto WithCarry = [&](auto Transfer) {
    return Binary([&](Facts L, Facts R) { return Transfer(L, R, Read(2)); });
  };
  /// The second input has a width of its own.
  const auto Mixed = [&](auto Transfer, auto... Rest) {
    const ValueFacts Value = Input(0);
    return Transfer(Value, Read(1), Rest...);
  };
  const auto Shift = [&](auto Transfer, auto... Rest) {
    return Mixed([&](Facts Value, Facts Amount) {
      MakesPoison |= Amount.Bits.getMaxValue().uge(Width);
      return Transfer(Value, Amount, Rest...);
    });
  };
  const auto Narrowing = [&](auto Transfer, auto... Rest) {
    const ValueFacts Value = Read(0);
    return Value.getWidth() < Width ? ValueFacts(Width) : Transfer(Value, Width, Rest...);
  };
  const auto SignedIf = [&](Opcode Signed) {
    return Opc == Signed ? Sign::Signed : Sign::Unsigned;
  };
  const auto BitCount = [&](unsigned AtLeast) -> unsigned {
    return std::clamp<int64_t>(Immediate, AtLeast, Width);
  };
  if (ResultIndex != 0 && Opc != G_UDIVREM && Opc != G_SDIVREM)
    return std::nullopt;
  // clang-format off
  switch (Opc) {
  case G_ADD: return Binary(add, Flags);
  case G_SUB: return Binary(sub, Flags);
  case G_MUL: return Binary(mul, Flags);
  case G_UADDO: case G_SADDO: return Binary(add, Promises());
  case G_USUBO: case G_SSUBO: return Binary(sub, Promises());
  case G_UMULO: case G_SMULO: return Binary(mul, Promises());
  case G_UADDE: case G_SADDE: return WithCarry(addWithCarry);
  case G_USUBE: case G_SSUBE: return WithCarry(subWithBorrow);
  case G_UMULH: case G_SMULH: return Binary(mulHigh, SignedIf(G_SMULH));
  case G_UDIV: case G_SDIV: return Binary(transfer::div, SignedIf(G_SDIV), Flags);
  case G_UREM: case G_SREM: return Binary(rem, SignedIf(G_SREM));
  case G_UDIVREM: case G_SDIVREM:
    return ResultIndex == 0 ? Binary(transfer::div, SignedIf(G_SDIVREM), Promises())
                            : Binary(rem, SignedIf(G_SDIVREM));
  case G_UMIN: case G_SMIN: return Binary(transfer::min, SignedIf(G_SMIN));
  case G_UMAX: case G_SMAX: return Binary(transfer::max, SignedIf(G_SMAX));
  case G_ABS: return transfer::abs(Input(0));
  case G_ABDU: case G_ABDS: return Binary(absDifference, SignedIf(G_ABDS));
  case G_UAVGFLOOR: case G_SAVGFLOOR: return Binary(average, SignedIf(G_SAVGFLOOR), false);
  case G_UAVGCEIL: case G_SAVGCEIL: return Binary(average, SignedIf(G_SAVGCEIL), true);
  case G_UADDSAT: case G_SADDSAT: return Binary(addSaturating, SignedIf(G_SADDSAT));
  case G_USUBSAT: case G_SSUBSAT: return Binary(subSaturating, SignedIf(G_SSUBSAT));
  case G_UMULFIX: case G_UMULFIXSAT: return Binary(mulFixedPoint, Sign::Unsigned, BitCount(0));
  case G_SMULFIX: case G_SMULFIXSAT: return Binary(mulFixedPoint, Sign::Signed, BitCount(0));
  case G_UDIVFIX: case G_UDIVFIXSAT: return divFixedPoint(Input(0), Sign::Unsigned, BitCount(0));
  case G_SDIVFIX: case G_SDIVFIXSAT: return divFixedPoint(Input(0), Sign::Signed, BitCount(0));
  case G_SCMP: case G_UCMP: return ValueFacts::fitsSigned(Width, 2);
  // An offset or a mask may be narrower than the pointer, and then gives only its low bits.
  case G_PTR_ADD:
    return Mixed([&](Facts Base, Facts Offset) {
      return add(Base, anyExtend(Offset, Width), {.NoUnsignedWrap = Flags.NoUnsignedWrap});
    });
  case G_PTRMASK:
    return Mixed([&](Facts Base, Facts Mask) { return bitAnd(Base, anyExtend(Mask, Width)); });

  case G_AND: return Binary(bitAnd);
  case G_OR: return Binary(bitOr);
  case G_XOR: return Binary(bitXor);
  case G_SHL: return Shift(shiftLeft, Flags);
  case G_LSHR: case G_ASHR: return Shift(shiftRight, SignedIf(G_ASHR), Flags);
  case G_USHLSAT: case G_SSHLSAT: return Shift(shiftLeftSaturating, SignedIf(G_SSHLSAT));
  case G_ROTL: case G_ROTR: return Mixed(transfer::rotate, Opc == G_ROTL);
  case G_FSHL: case G_FSHR:
    return Binary([&](Facts High, Facts Low) { return funnelShift(High, Low, Read(2), Opc == G_FSHL); });
  case G_UBFX: case G_SBFX:
    return Mixed([&](Facts Value, Facts Offset) {
      return extractField(Value, Offset, Read(2), SignedIf(G_SBFX));
    });
  case G_BSWAP: return byteSwap(Input(0));
  case G_BITREVERSE: return transfer::reverseBits(Input(0));
  case G_CTLZ: case G_CTLZ_ZERO_UNDEF: return countLeadingZeros(Read(0), Width, Opc != G_CTLZ);
  case G_CTTZ: case G_CTTZ_ZERO_UNDEF: return countTrailingZeros(Read(0), Width, Opc != G_CTTZ);
  case G_CTPOP: return countOnes(Read(0), Width);

  case G_ANYEXT: return anyExtend(Read(0), Width);
  case G_SEXT: return extend(Read(0), Width, Sign::Signed);
  case G_ZEXT: case G_PTRTOINT: case G_INTTOPTR: {
    ValueFacts Value = Read(0);
    if (Opc == G_ZEXT && IsNonNegative)
      Value = Value.both(ValueFacts::fitsUnsigned(Value.getWidth(), Value.getWidth() - 1));
    return extend(Value, Width, Sign::Unsigned);
  }
  case G_TRUNC: return Narrowing(transfer::truncate, Flags);
  case G_TRUNC_SSAT_S: return Narrowing(truncateSaturating, Sign::Signed, Sign::Signed);
  case G_TRUNC_SSAT_U: return Narrowing(truncateSaturating, Sign::Signed, Sign::Unsigned);
  case G_TRUNC_USAT_U: return Narrowing(truncateSaturating, Sign::Unsigned, Sign::Unsigned);
  case G_SEXT_INREG: return extendInPlace(Input(0), BitCount(1), Sign::Signed);
  case G_ASSERT_SEXT: return Input(0).both(ValueFacts::fitsSigned(Width, BitCount(1)));
  case G_ASSERT_ZEXT: return Input(0).both(ValueFacts::fitsUnsigned(Width, BitCount(1)));
  case G_ASSERT_ALIGN:
    return Input(0).both(ValueFacts::aligned(Width, isPowerOf2_64(Immediate) ? Log2_64(Immediate) : 0));
  default: return std::nullopt;
  }
  // clang-format on
}

} // namespace tessel
