// Chooses the transfer function of each node.
#include "tessel/Analysis/Transfer.h"
#include "tessel/DAG/SelectionDAG.h"
#include "tessel/DAG/TargetLowering.h"

using namespace llvm;

namespace tessel {
namespace {

using namespace transfer;

/// A graph changes too often to cache facts, so each question has a budget of nodes instead.
class FactFinder {
public:
  explicit FactFinder(const TargetLowering &TLI) : TLI(TLI) {}

  ValueFacts find(SDValue Value, unsigned Depth);

private:
  static constexpr unsigned MaxDepth = 6;

  ValueFacts findForLeaf(SDValue Value, unsigned Width) const;
  ValueFacts findForOperation(SDValue Value, unsigned Width, unsigned Depth);

  const TargetLowering &TLI;
  unsigned Budget = 48;
};

} // namespace

static Sign signedIf(bool IsSigned) { return IsSigned ? Sign::Signed : Sign::Unsigned; }

ValueFacts FactFinder::findForLeaf(SDValue Value, unsigned Width) const {
  const unsigned Opc = Value.getOpcode();
  if (const auto *Known = dyn_cast<ConstantSDNode>(Value))
    return ValueFacts::constant(Known->getAPIntValue());
  if (const auto *Known = dyn_cast<ConstantFPSDNode>(Value))
    return ValueFacts::constant(Known->getValueAPF().bitcastToAPInt());
  if (const auto *Frame = dyn_cast<FrameIndexSDNode>(Value)) {
    const ArrayRef<StackObject> Objects = TLI.getMachineFunction().StackObjects;
    if (static_cast<uint64_t>(Frame->getIndex()) < Objects.size())
      return ValueFacts::aligned(Width, countr_zero(Objects[Frame->getIndex()].Alignment));
  }
  if (const auto *Load = dyn_cast<LoadSDNode>(Value); Load && Opc != ISD::LOAD) {
    const unsigned Loaded = Load->getMemOperand().MemoryType.getScalarSizeInBits();
    if (Loaded && !Value.getValueType().isVector())
      return extend(ValueFacts(Loaded), Width, signedIf(Opc == ISD::SEXTLOAD));
  }
  if (Opc == ISD::SETCC && (!Value.getValueType().isPlaced() ||
                            TLI.getKnownBits().getBooleanContents(
                                Value.getValueType().isVector()) == BooleanContents::ZeroOrOne))
    return ValueFacts::fitsUnsigned(Width, 1);
  return ValueFacts(Width);
}

ValueFacts FactFinder::findForOperation(SDValue Value, unsigned Width, unsigned Depth) {
  const unsigned Opc = Value.getOpcode();
  const auto Op = [&](unsigned Index) { return find(Value.getOperand(Index), Depth + 1); };
  // The operands are read in order, so that the budget is spent alike by every compiler.
  const auto Binary = [&](auto Transfer, auto... Rest) {
    const ValueFacts L = Op(0);
    return Transfer(L, Op(1), Rest...);
  };
  const auto BitCount = [&] { return Value.getOperand(1)->getLiteral().Value; };
  // A lifted operation may have been widened, and still have the flags of the narrow one.
  const SDNodeFlags Flags = Value.getValueType().isPlaced() ? SDNodeFlags() : Value->getFlags();
  const Promises Promised = {Flags.hasNoUnsignedWrap(), Flags.hasNoSignedWrap(), Flags.hasExact()};
  // clang-format off
  switch (Opc) {
  case ISD::ADD: return Binary(add, Promised);
  case ISD::SUB: return Binary(sub, Promised);
  case ISD::MUL: return Binary(mul, Promised);
  case ISD::MULHU: case ISD::MULHS: return Binary(mulHigh, signedIf(Opc == ISD::MULHS));
  case ISD::UDIV: case ISD::SDIV: return Binary(transfer::div, signedIf(Opc == ISD::SDIV), Promised);
  case ISD::UREM: case ISD::SREM: return Binary(rem, signedIf(Opc == ISD::SREM));
  case ISD::UMIN: case ISD::SMIN: return Binary(transfer::min, signedIf(Opc == ISD::SMIN));
  case ISD::UMAX: case ISD::SMAX: return Binary(transfer::max, signedIf(Opc == ISD::SMAX));
  case ISD::ABDU: case ISD::ABDS: return Binary(absDifference, signedIf(Opc == ISD::ABDS));
  case ISD::UADDSAT: case ISD::SADDSAT: return Binary(addSaturating, signedIf(Opc == ISD::SADDSAT));
  case ISD::USUBSAT: case ISD::SSUBSAT: return Binary(subSaturating, signedIf(Opc == ISD::SSUBSAT));
  case ISD::AND: return Binary(bitAnd);
  case ISD::OR: return Binary(bitOr);
  case ISD::XOR: return Binary(bitXor);
  case ISD::SHL: return Binary(shiftLeft, Promised);
  case ISD::SRL: case ISD::SRA: return Binary(shiftRight, signedIf(Opc == ISD::SRA), Promised);
  case ISD::ROTL: case ISD::ROTR: return Binary(transfer::rotate, Opc == ISD::ROTL);
  case ISD::ABS: return transfer::abs(Op(0));
  case ISD::BSWAP: return byteSwap(Op(0));
  case ISD::BITREVERSE: return transfer::reverseBits(Op(0));
  case ISD::CTPOP: return countOnes(Op(0), Width);
  case ISD::CTLZ: case ISD::CTLZ_ZERO_UNDEF: return countLeadingZeros(Op(0), Width, false);
  case ISD::CTTZ: case ISD::CTTZ_ZERO_UNDEF: return countTrailingZeros(Op(0), Width, false);
  case ISD::TRUNCATE: return transfer::truncate(Op(0), Width);
  case ISD::ANY_EXTEND: return anyExtend(Op(0), Width);
  case ISD::SIGN_EXTEND: return extend(Op(0), Width, Sign::Signed);
  case ISD::ZERO_EXTEND: case ISD::PTRTOINT: case ISD::INTTOPTR:
    return extend(Op(0), Width, Sign::Unsigned);
  case ISD::SIGN_EXTEND_INREG: return extendInPlace(Op(0), BitCount(), Sign::Signed);
  case ISD::AssertSext: return Op(0).both(ValueFacts::fitsSigned(Width, BitCount()));
  case ISD::AssertZext: return Op(0).both(ValueFacts::fitsUnsigned(Width, BitCount()));
  case ISD::PTRADD:
    return Binary([&](Facts L, Facts R) { return add(L, anyExtend(R, Width)); });
  case ISD::SELECT: {
    const ValueFacts IfTrue = Op(1);
    return IfTrue.isUnknown() ? IfTrue : IfTrue.either(Op(2));
  }
  case ISD::COPY:
    return Value.getOperand(0).getValueType().getLLT() == Value.getValueType().getLLT()
               ? Op(0) : ValueFacts(Width);
  case ISD::EXTRACT_VECTOR_ELT: case ISD::EXTRACT_SUBVECTOR: return anyExtend(Op(0), Width);
  case ISD::BUILD_VECTOR: case ISD::CONCAT_VECTORS: {
    ValueFacts Any = Op(0);
    for (unsigned Index = 1; Index != Value->getNumOperands() && !Any.isUnknown(); ++Index)
      Any = Any.either(Op(Index));
    return Any;
  }
  case ISD::MERGE_PARTS: {
    KnownBits Bits(Width);
    for (unsigned Index = 0; Index != Value->getNumOperands(); ++Index)
      Bits.insertBits(Op(Index).Bits, Index * (Width / Value->getNumOperands()));
    return ValueFacts(Bits);
  }
  case ISD::SPLIT_PARTS:
    if (Value.getOperand(0).getValueType().isVector() || Value.getValueType().isVector())
      return Value.getOperand(0).getValueType().getScalarSizeInBits() == Width
                 ? Op(0) : ValueFacts(Width);
    return extractBits(Op(0), Value.getResNo() * Width, Width);
  default: return findForLeaf(Value, Width);
  }
  // clang-format on
}

ValueFacts FactFinder::find(SDValue Value, unsigned Depth) {
  const unsigned Width = std::max(Value.getValueType().getScalarSizeInBits(), 1U);
  if (!Value.getValueType().getLLT().isValid())
    return ValueFacts(Width);
  if (Depth == MaxDepth || Budget == 0 || Value->getNumOperands() == 0)
    return findForLeaf(Value, Width);
  --Budget;
  return findForOperation(Value, Width, Depth);
}

ValueFacts SelectionDAG::computeFacts(SDValue Value) const {
  if (hasFailed())
    return ValueFacts(std::max(Value.getValueType().getScalarSizeInBits(), 1U));
  ValueFacts Found = FactFinder(TLI).find(Value, 0);
  Found.NeverPoison = isa<ConstantSDNode>(Value);
  return Found;
}

} // namespace tessel
