// Chooses the transfer function of each opcode, and reads the operands that it needs.
#include "InstrFacts.h"

#include "FactCache.h"

#include "tessel/Analysis/Transfer.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using namespace transfer;

static Promises getPromises(const FactQuery &Query) {
  const MachineInstr &MI = Query.MI;
  return {Query.TrustsWrapFlags && MI.getFlag(MachineInstr::NoUWrap),
          Query.TrustsWrapFlags && MI.getFlag(MachineInstr::NoSWrap),
          Query.TrustsWrapFlags && MI.getFlag(MachineInstr::IsExact)};
}

static Sign signedIf(bool IsSigned) { return IsSigned ? Sign::Signed : Sign::Unsigned; }

/// An immediate operand that counts bits, kept within the result's width.
static unsigned getBitCount(const FactQuery &Query, unsigned Index, unsigned AtLeast) {
  return std::clamp<int64_t>(Query.MI.getOperand(Index).Value, AtLeast, Query.Width);
}

static ValueFacts getBooleanFacts(FactQuery &Query, const TargetKnownBits &Target) {
  switch (Target.getBooleanContents(Query.Type.isVector())) {
  case BooleanContents::ZeroOrOne:
    return ValueFacts::fitsUnsigned(Query.Width, 1);
  case BooleanContents::ZeroOrAllOnes:
    return ValueFacts::fitsSigned(Query.Width, 1);
  case BooleanContents::Unknown:
    break;
  }
  return Query.unknown();
}

/// A phi or a select: one of the operands from First on, Step apart.
static ValueFacts computeChoice(FactQuery &Query, unsigned First, unsigned Step, bool IsPhi) {
  Alternatives Choices;
  for (unsigned Index = First; Index < Query.MI.getNumExplicitOperands(); Index += Step) {
    const bool IsAlike = Query.getOperandType(Index).getShape() == Query.Type.getShape();
    const ValueFacts Choice = IsAlike ? Query.operand(Index) : Query.unknown();
    Query.ReadPoison |= !IsAlike;
    // One unknown choice decides, and spares the walk around a loop. Waiting for each operand in
    // turn would be quadratic, so only the first gets that chance.
    if (Index == First && (Query.Waits || (Query.isSettled() && Choice.isUnknown())))
      return Query.unknown();
    if (!IsPhi || !std::exchange(Query.ReadUnreached, false))
      Choices.add(Choice);
  }
  Query.ReadUnreached |= Choices.empty() && Query.ReadCycle;
  return Choices.get(Query);
}

static ValueFacts applyBinary(const FactQuery &Query, Opcode Opc, Facts L, Facts R) {
  const Promises Flags = getPromises(Query);
  // clang-format off
  switch (Opc) {
  case G_ADD: return add(L, R, Flags);
  case G_SUB: return sub(L, R, Flags);
  case G_MUL: return mul(L, R, Flags);
  case G_AND: case G_VECREDUCE_AND: return bitAnd(L, R);
  case G_OR: case G_VECREDUCE_OR: return bitOr(L, R);
  case G_XOR: case G_VECREDUCE_XOR: return bitXor(L, R);
  case G_UADDO: case G_SADDO: case G_VECREDUCE_ADD: return add(L, R);
  case G_USUBO: case G_SSUBO: return sub(L, R);
  case G_UMULO: case G_SMULO: case G_VECREDUCE_MUL: return mul(L, R);
  case G_UMULH: case G_SMULH: return mulHigh(L, R, signedIf(Opc == G_SMULH));
  case G_UDIV: case G_SDIV: return div(L, R, signedIf(Opc == G_SDIV), Flags);
  case G_UREM: case G_SREM: return rem(L, R, signedIf(Opc == G_SREM));
  case G_UDIVREM: case G_SDIVREM:
    return Query.DefIndex == 0 ? div(L, R, signedIf(Opc == G_SDIVREM))
                               : rem(L, R, signedIf(Opc == G_SDIVREM));
  case G_UMIN: case G_VECREDUCE_UMIN: return min(L, R, Sign::Unsigned);
  case G_SMIN: case G_VECREDUCE_SMIN: return min(L, R, Sign::Signed);
  case G_UMAX: case G_VECREDUCE_UMAX: return max(L, R, Sign::Unsigned);
  case G_SMAX: case G_VECREDUCE_SMAX: return max(L, R, Sign::Signed);
  case G_ABDU: case G_ABDS: return absDifference(L, R, signedIf(Opc == G_ABDS));
  case G_UAVGFLOOR: case G_UAVGCEIL: return average(L, R, Sign::Unsigned, Opc == G_UAVGCEIL);
  case G_SAVGFLOOR: case G_SAVGCEIL: return average(L, R, Sign::Signed, Opc == G_SAVGCEIL);
  case G_UADDSAT: case G_SADDSAT: return addSaturating(L, R, signedIf(Opc == G_SADDSAT));
  case G_USUBSAT: case G_SSUBSAT: return subSaturating(L, R, signedIf(Opc == G_SSUBSAT));
  case G_UMULFIX: case G_UMULFIXSAT:
    return mulFixedPoint(L, R, Sign::Unsigned, getBitCount(Query, 3, 0));
  case G_SMULFIX: case G_SMULFIXSAT:
    return mulFixedPoint(L, R, Sign::Signed, getBitCount(Query, 3, 0));
  default: return ValueFacts(L.getWidth());
  }
  // clang-format on
}

static ValueFacts computeBinary(FactQuery &Query) {
  const ValueFacts L = Query.sameWidthOperand(Query.MI.getNumDefs());
  const ValueFacts R = Query.sameWidthOperand(Query.MI.getNumDefs() + 1);
  return Query.isReady() ? applyBinary(Query, Query.MI.getOpcode(), L, R) : Query.unknown();
}

static ValueFacts computeWithCarry(FactQuery &Query, bool Subtracts) {
  const ValueFacts L = Query.sameWidthOperand(2);
  const ValueFacts R = Query.sameWidthOperand(3);
  const ValueFacts Carry = Query.operand(4);
  return Subtracts ? subWithBorrow(L, R, Carry) : addWithCarry(L, R, Carry);
}

static ValueFacts computeShift(FactQuery &Query) {
  const ValueFacts Value = Query.sameWidthOperand(1);
  const ValueFacts Amount = Query.operand(2);
  if (!Query.isReady())
    return Query.unknown();
  const Opcode Opc = Query.MI.getOpcode();
  if (Opc == G_ROTL || Opc == G_ROTR)
    return rotate(Value, Amount, Opc == G_ROTL);
  Query.ReadPoison |= Amount.Bits.getMaxValue().uge(Query.Width);
  if (Opc == G_SHL)
    return shiftLeft(Value, Amount, getPromises(Query));
  if (Opc == G_LSHR || Opc == G_ASHR)
    return shiftRight(Value, Amount, signedIf(Opc == G_ASHR), getPromises(Query));
  return shiftLeftSaturating(Value, Amount, signedIf(Opc == G_SSHLSAT));
}

static ValueFacts computeTernary(FactQuery &Query) {
  const Opcode Opc = Query.MI.getOpcode();
  const bool IsFunnel = Opc == G_FSHL || Opc == G_FSHR;
  const ValueFacts First = Query.sameWidthOperand(1);
  const ValueFacts Second = IsFunnel ? Query.sameWidthOperand(2) : Query.operand(2);
  const ValueFacts Third = Query.operand(3);
  if (!Query.isReady())
    return Query.unknown();
  return IsFunnel ? funnelShift(First, Second, Third, Opc == G_FSHL)
                  : extractField(First, Second, Third, signedIf(Opc == G_SBFX));
}

/// An offset or a mask may be narrower than the pointer, and then gives only its low bits.
static ValueFacts computePointerOperation(FactQuery &Query) {
  const ValueFacts Pointer = Query.sameWidthOperand(1);
  const ValueFacts Integer = Query.operand(2);
  if (!Query.isReady())
    return Query.unknown();
  const ValueFacts Widened = anyExtend(Integer, Query.Width);
  if (Query.MI.getOpcode() == G_PTRMASK)
    return bitAnd(Pointer, Widened);
  return add(Pointer, Widened, {.NoUnsignedWrap = Query.TrustsWrapFlags && Query.MI.getFlag(MachineInstr::NoUWrap)});
}

static ValueFacts computeUnary(FactQuery &Query) {
  ValueFacts Value = Query.operand(1);
  if (!Query.isReady())
    return Query.unknown();
  const MachineInstr &MI = Query.MI;
  const Opcode Opc = MI.getOpcode();
  const unsigned Width = Query.Width;
  // clang-format off
  switch (Opc) {
  case G_ANYEXT: return anyExtend(Value, Width);
  case G_SEXT: return extend(Value, Width, Sign::Signed);
  case G_ZEXT:
    if (Query.TrustsWrapFlags && MI.getFlag(MachineInstr::NonNeg))
      return extend(Value.both(ValueFacts::fitsUnsigned(Value.getWidth(), Value.getWidth() - 1)),
                    Width, Sign::Unsigned);
    [[fallthrough]];
  case G_PTRTOINT: case G_INTTOPTR: return extend(Value, Width, Sign::Unsigned);
  case G_CTLZ: case G_CTLZ_ZERO_UNDEF: return countLeadingZeros(Value, Width, Opc != G_CTLZ);
  case G_CTTZ: case G_CTTZ_ZERO_UNDEF: return countTrailingZeros(Value, Width, Opc != G_CTTZ);
  case G_CTPOP: return countOnes(Value, Width);
  default: break;
  }
  if (Value.getWidth() < Width)
    return Query.unknown();
  switch (Opc) {
  case G_TRUNC: return truncate(Value, Width, getPromises(Query));
  case G_TRUNC_SSAT_S: return truncateSaturating(Value, Width, Sign::Signed, Sign::Signed);
  case G_TRUNC_SSAT_U: return truncateSaturating(Value, Width, Sign::Signed, Sign::Unsigned);
  case G_TRUNC_USAT_U: return truncateSaturating(Value, Width, Sign::Unsigned, Sign::Unsigned);
  default: break;
  }
  if (Value.getWidth() != Width)
    return Query.unknown();
  switch (Opc) {
  case G_ABS: return transfer::abs(Value);
  case G_BSWAP: return byteSwap(Value);
  case G_BITREVERSE: return reverseBits(Value);
  case G_SEXT_INREG: return extendInPlace(Value, getBitCount(Query, 2, 1), Sign::Signed);
  case G_ASSERT_SEXT: return Value.both(ValueFacts::fitsSigned(Width, getBitCount(Query, 2, 1)));
  case G_ASSERT_ZEXT: return Value.both(ValueFacts::fitsUnsigned(Width, getBitCount(Query, 2, 1)));
  case G_ASSERT_ALIGN:
    if (const uint64_t Alignment = MI.getOperand(2).Value; isPowerOf2_64(Alignment))
      return Value.both(ValueFacts::aligned(Width, Log2_64(Alignment)));
    return Value;
  case G_UDIVFIX: case G_UDIVFIXSAT:
    return divFixedPoint(Value, Sign::Unsigned, getBitCount(Query, 3, 0));
  case G_SDIVFIX: case G_SDIVFIXSAT:
    return divFixedPoint(Value, Sign::Signed, getBitCount(Query, 3, 0));
  default: return Query.unknown();
  }
  // clang-format on
}

static ValueFacts computeReduction(FactQuery &Query) {
  const LLT Vector = Query.getOperandType(1);
  if (Vector.isScalable() || !isAnalysed(Vector))
    return Query.unknown();
  ValueFacts Total = Query.element(1, 0);
  for (unsigned Lane = 1; Lane != Vector.getNumElements(); ++Lane)
    Total = applyBinary(Query, Query.MI.getOpcode(), Total, Query.element(1, Lane));
  return anyExtend(Total, Query.Width);
}

/// Whether the result is poison only if an operand that its query reads is.
static bool onlyPassesPoisonOn(const MachineInstr &MI) {
  if (MI.getFlag(MachineInstr::PoisonFlags | MachineInstr::FmNoNans | MachineInstr::FmNoInfs))
    return false;
  // clang-format off
  switch (MI.getOpcode()) {
  case G_CONSTANT: case G_FCONSTANT: case G_FRAME_INDEX: case G_GLOBAL_VALUE: case G_FREEZE:
  case COPY: case PHI: case G_PHI: case G_BITCAST: case G_CONSTANT_FOLD_BARRIER:
  case G_ADD: case G_SUB: case G_MUL: case G_UMULH: case G_SMULH: case G_AND: case G_OR: case G_XOR:
  case G_UMIN: case G_UMAX: case G_SMIN: case G_SMAX: case G_ABS: case G_PTR_ADD: case G_PTRMASK:
  case G_SHL: case G_LSHR: case G_ASHR: case G_ROTL: case G_ROTR: case G_FSHL: case G_FSHR:
  case G_CTLZ: case G_CTTZ: case G_CTPOP: case G_BSWAP: case G_BITREVERSE:
  case G_ANYEXT: case G_ZEXT: case G_SEXT: case G_SEXT_INREG: case G_TRUNC: case G_PTRTOINT:
  case G_INTTOPTR: case G_MERGE_VALUES: case G_UNMERGE_VALUES: case G_BUILD_VECTOR:
  case G_BUILD_VECTOR_TRUNC: case G_CONCAT_VECTORS: case G_SPLAT_VECTOR: case G_SHUFFLE_VECTOR:
  case G_EXTRACT_VECTOR_ELT: case G_INSERT_VECTOR_ELT:
    return true;
  default:
    return false;
  }
  // clang-format on
}

static ValueFacts computeFreeze(FactQuery &Query) {
  const ValueFacts Value = Query.sameWidthOperand(1);
  Query.ReadPoison = false;
  // Poison has every fact, and freezes to a value that need have none.
  return Value.NeverPoison ? Value : Query.unknown();
}

static ValueFacts dispatch(FactQuery &Query, const TargetKnownBits &Target) {
  const Opcode Opc = Query.MI.getOpcode();
  // clang-format off
  switch (Opc) {
  case G_CONSTANT: case G_FCONSTANT: case G_VSCALE: case G_STEP_VECTOR: case G_FRAME_INDEX:
  case G_GLOBAL_VALUE: case G_DYN_STACKALLOC: case G_LOAD: case G_ZEXTLOAD: case G_SEXTLOAD:
  case G_INDEXED_LOAD: case G_INDEXED_ZEXTLOAD: case G_INDEXED_SEXTLOAD:
    return computeSourceFacts(Query, Target);
  case COPY: case G_BITCAST: case G_CONSTANT_FOLD_BARRIER: case G_MERGE_VALUES: case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS: case G_UNMERGE_VALUES: case G_EXTRACT: case G_INSERT:
  case G_BUILD_VECTOR_TRUNC: case G_SPLAT_VECTOR: case G_EXTRACT_VECTOR_ELT:
  case G_INSERT_VECTOR_ELT: case G_SHUFFLE_VECTOR: case G_EXTRACT_SUBVECTOR:
  case G_INSERT_SUBVECTOR: case G_VECTOR_COMPRESS:
    return computeLayoutFacts(Query);
  case PHI: case G_PHI:
    return computeChoice(Query, 1, 2, true);
  case G_SELECT:
    return computeChoice(Query, 2, 1, false);
  case G_FREEZE:
    return computeFreeze(Query);
  case G_ADD: case G_SUB: case G_MUL: case G_AND: case G_OR: case G_XOR: case G_UMULH: case G_SMULH:
  case G_UDIV: case G_SDIV: case G_UREM: case G_SREM: case G_UDIVREM: case G_SDIVREM:
  case G_UMIN: case G_SMIN: case G_UMAX: case G_SMAX: case G_ABDU: case G_ABDS:
  case G_UAVGFLOOR: case G_UAVGCEIL: case G_SAVGFLOOR: case G_SAVGCEIL:
  case G_UADDSAT: case G_SADDSAT: case G_USUBSAT: case G_SSUBSAT:
  case G_UMULFIX: case G_UMULFIXSAT: case G_SMULFIX: case G_SMULFIXSAT:
    return computeBinary(Query);
  case G_UADDO: case G_SADDO: case G_USUBO: case G_SSUBO: case G_UMULO: case G_SMULO:
    return Query.DefIndex == 0 ? computeBinary(Query) : getBooleanFacts(Query, Target);
  case G_UADDE: case G_SADDE: case G_USUBE: case G_SSUBE:
    return Query.DefIndex == 0 ? computeWithCarry(Query, Opc == G_USUBE || Opc == G_SSUBE)
                               : getBooleanFacts(Query, Target);
  case G_ICMP: case G_FCMP: case G_IS_FPCLASS:
    return getBooleanFacts(Query, Target);
  case G_SCMP: case G_UCMP:
    return ValueFacts::fitsSigned(Query.Width, 2);
  case G_SHL: case G_LSHR: case G_ASHR: case G_USHLSAT: case G_SSHLSAT: case G_ROTL: case G_ROTR:
    return computeShift(Query);
  case G_FSHL: case G_FSHR: case G_UBFX: case G_SBFX:
    return computeTernary(Query);
  case G_PTR_ADD: case G_PTRMASK:
    return computePointerOperation(Query);
  case G_ANYEXT: case G_SEXT: case G_ZEXT: case G_PTRTOINT: case G_INTTOPTR: case G_TRUNC:
  case G_TRUNC_SSAT_S: case G_TRUNC_SSAT_U: case G_TRUNC_USAT_U: case G_SEXT_INREG:
  case G_CTLZ: case G_CTLZ_ZERO_UNDEF: case G_CTTZ: case G_CTTZ_ZERO_UNDEF: case G_CTPOP:
  case G_ABS: case G_BSWAP: case G_BITREVERSE: case G_ASSERT_SEXT: case G_ASSERT_ZEXT:
  case G_ASSERT_ALIGN: case G_UDIVFIX: case G_UDIVFIXSAT: case G_SDIVFIX: case G_SDIVFIXSAT:
    return computeUnary(Query);
  case G_VECREDUCE_ADD: case G_VECREDUCE_MUL: case G_VECREDUCE_AND: case G_VECREDUCE_OR:
  case G_VECREDUCE_XOR: case G_VECREDUCE_SMAX: case G_VECREDUCE_SMIN: case G_VECREDUCE_UMAX:
  case G_VECREDUCE_UMIN:
    return computeReduction(Query);
  case G_INTRINSIC: case G_INTRINSIC_W_SIDE_EFFECTS: case G_INTRINSIC_CONVERGENT:
  case G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: case UndescribedGeneric:
    return Target.compute(Query);
  default:
    if (Opc < FirstTargetOpcode)
      return computeFloatFacts(Query);
    return Query.MF.getDesc(Query.MI).is(table::IsGeneric) ? Target.compute(Query)
                                                           : Query.unknown();
  }
  // clang-format on
}

ValueFacts computeFacts(FactQuery &Query, const TargetKnownBits &Target) {
  Query.TrustsWrapFlags = Target.trustsWrapFlags();
  ValueFacts Result = dispatch(Query, Target);
  if (!Query.isReady() || Result.getWidth() != Query.Width)
    Result = Query.unknown();
  Result.NeverPoison = Query.isReady() && !Query.ReadPoison && onlyPassesPoisonOn(Query.MI);
  if (Query.MI.getFlag(MachineInstr::FmNoNans))
    Result.NeverNaN = Result.NeverSNaN = true;
  return Result;
}

} // namespace tessel
