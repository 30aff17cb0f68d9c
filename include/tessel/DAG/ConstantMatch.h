// Questions about constants, splats and the elements of constant vectors.
#pragma once

#include "tessel/DAG/NodeKinds.h"

namespace tessel {

/// The value that every element of a BUILD_VECTOR has, or none. A scalar is its own.
SDValue getSplatValue(SDValue Value, bool AllowUndefs = false);

/// A constant, or the one that fills a vector, even behind copies between banks; or null.
ConstantSDNode *isConstOrConstSplat(SDValue Value, bool AllowUndefs = false);
ConstantFPSDNode *isConstOrConstSplatFP(SDValue Value, bool AllowUndefs = false);

bool isNullOrNullSplat(SDValue Value, bool AllowUndefs = false);
bool isOneOrOneSplat(SDValue Value, bool AllowUndefs = false);
bool isAllOnesOrAllOnesSplat(SDValue Value, bool AllowUndefs = false);

namespace ISD {

/// Whether Value is a constant, or a vector of them, that all pass. An undefined element that is
/// allowed is shown as null.
bool matchUnaryPredicate(SDValue Value, llvm::function_ref<bool(ConstantSDNode *)> Match,
                         bool AllowUndefs = false);
/// Likewise for the pairs of elements of two values.
bool matchBinaryPredicate(SDValue L, SDValue R,
                          llvm::function_ref<bool(ConstantSDNode *, ConstantSDNode *)> Match,
                          bool AllowUndefs = false);

} // namespace ISD
} // namespace tessel
