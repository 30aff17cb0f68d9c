// What is known of the values of a graph.
#include "Analysis/Operations.h"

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
      return extend(ValueFacts(Loaded), Width,
                    Opc == ISD::SEXTLOAD ? Sign::Signed : Sign::Unsigned);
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
  // A lifted operation may have been widened, and still have the flags of the narrow one.
  const SDNodeFlags Flags = Value.getValueType().isPlaced() ? SDNodeFlags() : Value->getFlags();
  Operation Asked = {
      .Opc = static_cast<Opcode>(Opc),
      .Width = Width,
      .Read = Op,
      .Immediate = Value.getOperand(Value->getNumOperands() - 1)->getLiteral().Value,
      .Flags = {Flags.hasNoUnsignedWrap(), Flags.hasNoSignedWrap(), Flags.hasExact()},
      .ResultIndex = Value.getResNo()};
  if (std::optional<ValueFacts> Found = Opc == Asked.Opc ? Asked.compute() : std::nullopt)
    return *Found;
  // clang-format off
  switch (Opc) {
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
