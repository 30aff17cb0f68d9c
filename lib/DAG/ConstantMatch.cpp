#include "tessel/DAG/ConstantMatch.h"

using namespace llvm;

namespace tessel {

static SDValue skipCopies(SDValue Value) {
  while (Value.getOpcode() == ISD::COPY &&
         Value.getOperand(0).getValueType().getLLT() == Value.getValueType().getLLT())
    Value = Value.getOperand(0);
  return Value;
}

SDValue getSplatValue(SDValue Value, bool AllowUndefs) {
  if (!Value.getValueType().isVector())
    return Value;
  if (Value.getOpcode() != ISD::BUILD_VECTOR)
    return {};
  SDValue Found;
  for (const SDValue Element : Value->ops()) {
    if (AllowUndefs && Element.getOpcode() == ISD::UNDEF)
      continue;
    if (Found && Found != Element)
      return {};
    Found = Element;
  }
  return Found;
}

template <typename Kind> static Kind *getSplatAs(SDValue Value, bool AllowUndefs) {
  const SDValue Splat = getSplatValue(Value, AllowUndefs);
  return Splat ? dyn_cast<Kind>(skipCopies(Splat).getNode()) : nullptr;
}

ConstantSDNode *isConstOrConstSplat(SDValue Value, bool AllowUndefs) {
  return getSplatAs<ConstantSDNode>(Value, AllowUndefs);
}

ConstantFPSDNode *isConstOrConstSplatFP(SDValue Value, bool AllowUndefs) {
  return getSplatAs<ConstantFPSDNode>(Value, AllowUndefs);
}

bool isNullOrNullSplat(SDValue Value, bool AllowUndefs) {
  const ConstantSDNode *Splat = isConstOrConstSplat(Value, AllowUndefs);
  return Splat && Splat->getAPIntValue().isZero();
}

bool isOneOrOneSplat(SDValue Value, bool AllowUndefs) {
  const ConstantSDNode *Splat = isConstOrConstSplat(Value, AllowUndefs);
  return Splat && Splat->getAPIntValue().isOne();
}

bool isAllOnesOrAllOnesSplat(SDValue Value, bool AllowUndefs) {
  const ConstantSDNode *Splat = isConstOrConstSplat(Value, AllowUndefs);
  return Splat && Splat->getAPIntValue().isAllOnes();
}

/// None if the element is neither a constant nor an undefined one that is allowed.
static std::optional<ConstantSDNode *> getConstantElement(SDValue Value, unsigned Index,
                                                          bool AllowUndefs) {
  if (Value.getOpcode() == ISD::BUILD_VECTOR && Index < Value->getNumOperands())
    Value = Value.getOperand(Index);
  auto *Found = dyn_cast<ConstantSDNode>(skipCopies(Value).getNode());
  if (Found || (AllowUndefs && Value.getOpcode() == ISD::UNDEF))
    return Found;
  return std::nullopt;
}

bool ISD::matchUnaryPredicate(SDValue Value, function_ref<bool(ConstantSDNode *)> Match,
                              bool AllowUndefs) {
  return matchBinaryPredicate(
      Value, Value, [&](ConstantSDNode *Each, ConstantSDNode *) { return Match(Each); },
      AllowUndefs);
}

bool ISD::matchBinaryPredicate(SDValue L, SDValue R,
                               function_ref<bool(ConstantSDNode *, ConstantSDNode *)> Match,
                               bool AllowUndefs) {
  const unsigned Count = L.getValueType().getVectorNumElements();
  if (Count != R.getValueType().getVectorNumElements())
    return false;
  for (unsigned Index = 0; Index != Count; ++Index) {
    const std::optional<ConstantSDNode *> A = getConstantElement(L, Index, AllowUndefs);
    const std::optional<ConstantSDNode *> B = getConstantElement(R, Index, AllowUndefs);
    if (!A || !B || !Match(*A, *B))
      return false;
  }
  return true;
}

} // namespace tessel
