#include "AMDGPUKnownBits.h"

#include "AMDGPULimits.h"

#include "tessel/Analysis/Transfer.h"

using namespace llvm;

namespace tessel {

using transfer::Sign;

static ValueFacts atMost(unsigned Width, uint32_t Max) {
  return ValueFacts::fitsUnsigned(Width, bit_width(Max));
}

// An intrinsic's arguments start at operand 2, after its result and its name.

/// Adds to its second argument a count of lower lanes, in one half of the wave.
static ValueFacts computeLaneCount(FactQuery &Query, bool IsLowHalf) {
  const unsigned MostLanes = IsLowHalf && findLimit(Query.MF, "waveSizes") != 32 ? 32 : 31;
  return transfer::add(atMost(Query.Width, MostLanes), Query.sameWidthOperand(3));
}

static ValueFacts computeMul24(FactQuery &Query, Sign Kind) {
  const auto Factor = [&](unsigned Index) {
    return transfer::extend(transfer::anyExtend(Query.operand(Index), 24), Query.Width, Kind);
  };
  const ValueFacts L = Factor(2);
  return transfer::mul(L, Factor(3));
}

static ValueFacts computeBitField(FactQuery &Query, Sign Kind) {
  const ValueFacts Size = Query.operand(4);
  // The scalar and the vector instruction read a larger size differently.
  const uint64_t MaxSize = Size.Bits.getMaxValue().getLimitedValue();
  if (!Query.isSettled() || MaxSize >= Query.Width || !isPowerOf2_32(Query.Width))
    return Query.unknown();
  // A signed field that runs past the top is filled with the sign, unlike that of G_SBFX.
  if (Kind == Sign::Signed)
    return ValueFacts::fitsSigned(Query.Width, MaxSize);
  const ValueFacts Value = Query.sameWidthOperand(2);
  const ValueFacts Offset =
      transfer::anyExtend(Query.operand(3), std::max(Log2_32(Query.Width), 1U));
  return transfer::extractField(Value, Offset, Size, Kind);
}

static ValueFacts computeIntrinsic(FactQuery &Query, StringRef Name) {
  if (!Name.consume_front("llvm.amdgcn."))
    return Query.unknown();
  if (Name.starts_with("workitem.id."))
    return atMost(Query.Width, 1023);
  if (Name == "mbcnt.lo" || Name == "mbcnt.hi")
    return computeLaneCount(Query, Name == "mbcnt.lo");
  if (Name == "groupstaticsize")
    return atMost(Query.Width, findLimit(Query.MF, "localMemoryBytes").value_or(~0U));
  if (Name == "mul.u24" || Name == "mul.i24")
    return computeMul24(Query, Name == "mul.i24" ? Sign::Signed : Sign::Unsigned);
  if (Name == "mulhi.u24")
    return ValueFacts::fitsUnsigned(Query.Width, 16);
  if (Name == "mulhi.i24")
    return ValueFacts::fitsSigned(Query.Width, 16);
  if (Name == "ubfe" || Name == "sbfe")
    return computeBitField(Query, Name == "sbfe" ? Sign::Signed : Sign::Unsigned);
  return Query.unknown();
}

static ValueFacts between(const ValueFacts &A, const ValueFacts &B, Sign Kind) {
  if (Kind == Sign::Signed)
    return ValueFacts::signedRange(APIntOps::smin(A.getSignedMin(), B.getSignedMin()),
                                   APIntOps::smax(A.getSignedMax(), B.getSignedMax()));
  return ValueFacts::unsignedRange(APIntOps::umin(A.Bits.getMinValue(), B.Bits.getMinValue()),
                                   APIntOps::umax(A.Bits.getMaxValue(), B.Bits.getMaxValue()));
}

static ValueFacts computeMedian(FactQuery &Query, Sign Kind) {
  const ValueFacts A = Query.sameWidthOperand(1);
  const ValueFacts B = Query.sameWidthOperand(2);
  const ValueFacts C = Query.sameWidthOperand(3);
  if (!Query.isReady())
    return Query.unknown();
  // The median is one of the three, and lies between any two.
  return A.either(B)
      .either(C)
      .both(between(A, B, Kind))
      .both(between(A, C, Kind))
      .both(between(B, C, Kind));
}

static ValueFacts computeFloatMedian(FactQuery &Query) {
  bool NeverNaN = true;
  for (const unsigned Index : {1, 2, 3})
    NeverNaN &= Query.operand(Index).isNeverNaN();
  ValueFacts Facts = Query.unknown();
  Facts.NeverNaN = Facts.NeverSNaN = NeverNaN;
  return Facts;
}

/// The position of the first one, or -1 if there is none.
static ValueFacts computeFindFirstBit(FactQuery &Query, bool FromTop) {
  const ValueFacts Value = Query.operand(1);
  const ValueFacts Position = FromTop ? transfer::countLeadingZeros(Value, Query.Width, true)
                                      : transfer::countTrailingZeros(Value, Query.Width, true);
  return Value.NeverZero ? Position
                         : Position.either(ValueFacts::constant(APInt::getAllOnes(Query.Width)));
}

static ValueFacts computeBufferLoad(const FactQuery &Query, StringRef Loaded) {
  if (Loaded == "UBYTE" || Loaded == "USHORT")
    return ValueFacts::fitsUnsigned(Query.Width, Loaded == "UBYTE" ? 8 : 16);
  if (Loaded == "SBYTE" || Loaded == "SSHORT")
    return ValueFacts::fitsSigned(Query.Width, Loaded == "SBYTE" ? 8 : 16);
  return Query.unknown();
}

static ValueFacts computeOpcode(FactQuery &Query, StringRef Name) {
  if (!Name.consume_front("G_AMDGPU_"))
    return Query.unknown();
  if (Name.consume_front("BUFFER_LOAD_") || Name.consume_front("S_BUFFER_LOAD_"))
    return computeBufferLoad(Query, Name);
  if (Name == "SMED3" || Name == "UMED3")
    return computeMedian(Query, Name == "SMED3" ? Sign::Signed : Sign::Unsigned);
  if (Name == "FMED3")
    return computeFloatMedian(Query);
  if (Name == "FFBH_U32" || Name == "FFBL_B32")
    return computeFindFirstBit(Query, Name == "FFBH_U32");
  return Query.unknown();
}

namespace {

class AMDGPUKnownBits final : public TargetKnownBits {
public:
  BooleanContents getBooleanContents(bool /*IsVector*/) const override {
    return BooleanContents::ZeroOrOne;
  }

  unsigned getStackAddressBits(const MachineFunction &MF) const override {
    return findLimit(MF, "privateAddressBits").value_or(32);
  }

  ValueFacts compute(FactQuery &Query) const override {
    const MachineInstr &MI = Query.MI;
    if (MI.getNumDefs() != 1 || MI.getNumOperands() < 2)
      return Query.unknown();
    if (const MachineOperand &First = MI.getOperand(1); First.Kind == OperandKind::Intrinsic)
      return computeIntrinsic(Query, Query.MF.getText(First.Id));
    return computeOpcode(Query, Query.MF.getOpcodeName(MI));
  }
};

} // namespace

const TargetKnownBits &getAMDGPUKnownBits() {
  static const AMDGPUKnownBits Hook;
  return Hook;
}

} // namespace tessel
