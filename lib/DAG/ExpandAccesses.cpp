// Rewrites scalar loads and stores. The low bytes of a value come first in memory.
#include "Expansions.h"

using namespace llvm;

namespace tessel {

MachineMemOperand getPartOfAccess(MachineMemOperand Whole, uint64_t Offset, LLT Part) {
  Whole.Text = {};
  Whole.Ranges = {};
  Whole.MemoryType = Part;
  Whole.LogAlign = std::min<unsigned>(Whole.LogAlign, countr_zero(Offset));
  return Whole;
}

/// The narrowest legal type that holds so many bits, or else a power of two.
static EVT getHolder(const TargetLowering &TLI, unsigned Bits) {
  const auto *Next = lower_bound(TLI.getLegalWidths(), Bits);
  return EVT::getIntegerVT(Next != TLI.getLegalWidths().end() ? *Next : PowerOf2Ceil(Bits));
}

/// A relaxed access, with fences that give it its ordering.
static Replacement orderByFences(SelectionDAG &DAG, MemSDNode &N) {
  constexpr int64_t SystemScope = 1;
  const auto Fence = [&](SDValue Chain, AtomicOrdering Ordering) {
    return DAG.getNode(ISD::ATOMIC_FENCE, MVT::Other,
                       {Chain, DAG.getTargetConstant(static_cast<int64_t>(Ordering)),
                        DAG.getTargetConstant(SystemScope)});
  };
  MachineMemOperand Access = getPartOfAccess(N.getMemOperand(), 0, N.getMemOperand().MemoryType);
  const bool IsTotal = std::exchange(Access.Ordering, AtomicOrdering::Monotonic) ==
                       AtomicOrdering::SequentiallyConsistent;
  constexpr AtomicOrdering Total = AtomicOrdering::SequentiallyConsistent;
  if (const auto *Store = dyn_cast<StoreSDNode>(&N)) {
    const SDValue Done = DAG.getStore(Fence(N.getChain(), AtomicOrdering::Release),
                                      Store->getValue(), Store->getBasePtr(), Access);
    return {IsTotal ? Fence(Done, Total) : Done};
  }
  const SDValue Value =
      DAG.getExtLoad(N.getOpcode(), N.getValueType(0),
                     IsTotal ? Fence(N.getChain(), Total) : N.getChain(), N.getOperand(1), Access);
  return {Value, Fence(Value.getValue(1), AtomicOrdering::Acquire)};
}

/// The bits of the first of two accesses, or zero if the access must stay whole.
static unsigned findSplit(const MemSDNode &N) {
  const unsigned Bits = N.getMemorySizeInBits();
  return N.isAtomic() || Bits <= 8 ? 0 : bit_floor(Bits - 1);
}

static Replacement expandLoad(SelectionDAG &DAG, LoadSDNode &N) {
  const unsigned Opc = N.getOpcode();
  const EVT VT = N.getValueType(0);
  const unsigned Bits = N.getMemorySizeInBits();
  const MachineMemOperand &Access = N.getMemOperand();
  const auto Load = [&](unsigned Kind, EVT As, const MachineMemOperand &Part) {
    return DAG.getExtLoad(Kind, As, N.getChain(), N.getBasePtr(), Part);
  };
  const auto Extended = [&](SDValue Value) {
    return DAG.getExtOrTrunc(Opc == ISD::SEXTLOAD   ? ISD::SIGN_EXTEND
                             : Opc == ISD::ZEXTLOAD ? ISD::ZERO_EXTEND
                                                    : ISD::ANY_EXTEND,
                             Value, VT);
  };
  if (!VT.isInteger()) {
    const SDValue Value = Load(Opc, EVT::getIntegerVT(Bits), Access);
    return {DAG.getBitcast(VT, Value), Value.getValue(1)};
  }
  if (Bits % 8 != 0) {
    const LLT Bytes = LLT::scalar(alignTo(Bits, 8));
    const SDValue Value =
        Load(ISD::LOAD, EVT(EVT::Integer, Bytes), getPartOfAccess(Access, 0, Bytes));
    return {Extended(DAG.getAnyExtOrTrunc(Value, EVT::getIntegerVT(Bits))), Value.getValue(1)};
  }
  if (const EVT Holder = getHolder(DAG.getTargetLoweringInfo(), Bits); Holder != VT) {
    const SDValue Value = Load(Opc == ISD::LOAD ? ISD::ZEXTLOAD : Opc, Holder, Access);
    return {Extended(Value), Value.getValue(1)};
  }
  const unsigned LowBits = findSplit(N);
  if (!LowBits)
    return {};
  const bool AreHalves = 2 * LowBits == VT.getSizeInBits() &&
                         LowBits >= DAG.getTargetLoweringInfo().getLegalWidths().front();
  const EVT PartVT = AreHalves ? EVT::getIntegerVT(LowBits) : VT;
  const SDValue Low = Load(ISD::ZEXTLOAD, PartVT, getPartOfAccess(Access, 0, LLT::scalar(LowBits)));
  const SDValue High =
      DAG.getExtLoad(Opc, PartVT, N.isVolatile() ? Low.getValue(1) : N.getChain(),
                     DAG.getMemBasePlusOffset(N.getBasePtr(), LowBits / 8),
                     getPartOfAccess(Access, LowBits / 8, LLT::scalar(Bits - LowBits)));
  return {AreHalves ? DAG.getJoined(VT, {Low, High}) : IntValue(DAG, High) << LowBits | Low,
          DAG.getTokenFactor({Low.getValue(1), High.getValue(1)})};
}

static SDValue expandStore(SelectionDAG &DAG, StoreSDNode &N) {
  const unsigned Bits = N.getMemorySizeInBits();
  const MachineMemOperand &Access = N.getMemOperand();
  const IntValue Value(DAG, N.getValue());
  const auto Store = [&](SDValue Stored, const MachineMemOperand &Part) {
    return DAG.getStore(N.getChain(), Stored, N.getBasePtr(), Part);
  };
  if (!Value.type().isInteger())
    return Store(DAG.getBitcast(EVT::getIntegerVT(Bits), Value), Access);
  if (Bits % 8 != 0) {
    const EVT Bytes = EVT::getIntegerVT(alignTo(Bits, 8));
    return Store(Value.zext(EVT::getIntegerVT(Bits)).zext(Bytes),
                 getPartOfAccess(Access, 0, Bytes.getLLT()));
  }
  if (const EVT Holder = getHolder(DAG.getTargetLoweringInfo(), Bits); Holder != Value.type())
    return Store(Value.anyext(Holder), Access);
  const unsigned LowBits = findSplit(N);
  if (!LowBits)
    return {};
  const bool AreHalves = 2 * LowBits == Value.width() &&
                         LowBits >= DAG.getTargetLoweringInfo().getLegalWidths().front();
  const Replacement Parts = AreHalves ? DAG.getParts(Value, EVT::getIntegerVT(LowBits))
                                      : Replacement{Value, Value >> LowBits};
  const SDValue Low = Store(Parts[0], getPartOfAccess(Access, 0, LLT::scalar(LowBits)));
  return DAG.getStore(Low, Parts[1], DAG.getMemBasePlusOffset(N.getBasePtr(), LowBits / 8),
                      getPartOfAccess(Access, LowBits / 8, LLT::scalar(Bits - LowBits)));
}

Replacement expandAccess(SelectionDAG &DAG, MemSDNode &N) {
  auto *Store = dyn_cast<StoreSDNode>(&N);
  const Replacement New =
      Store ? replaceBy(expandStore(DAG, *Store)) : expandLoad(DAG, cast<LoadSDNode>(N));
  return New.empty() && isStrongerThanMonotonic(N.getMemOperand().Ordering) ? orderByFences(DAG, N)
                                                                            : New;
}

} // namespace tessel
