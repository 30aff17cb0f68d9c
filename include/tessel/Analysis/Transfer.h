// The facts of an operation's result, from those of its operands. Nothing here knows an IR.
//
// Operands have the result's width, except for amounts and where a width is given. Whether a result
// may be poison is for the caller to say: the NeverPoison of what these return means nothing.
#pragma once

#include "tessel/Analysis/ValueFacts.h"

namespace tessel::transfer {

using Facts = const ValueFacts &;

/// What an operation promises, on pain of poison.
struct Promises {
  bool NoUnsignedWrap = false;
  bool NoSignedWrap = false;
  bool Exact = false;
};

enum class Sign : bool { Unsigned, Signed };

// Arithmetic.

ValueFacts add(Facts L, Facts R, Promises Flags = {});
ValueFacts sub(Facts L, Facts R, Promises Flags = {});
/// The lowest bit of Carry or Borrow counts.
ValueFacts addWithCarry(Facts L, Facts R, Facts Carry);
ValueFacts subWithBorrow(Facts L, Facts R, Facts Borrow);
ValueFacts mul(Facts L, Facts R, Promises Flags = {});
ValueFacts mulHigh(Facts L, Facts R, Sign Kind);
ValueFacts div(Facts L, Facts R, Sign Kind, Promises Flags = {});
ValueFacts rem(Facts L, Facts R, Sign Kind);
ValueFacts min(Facts L, Facts R, Sign Kind);
ValueFacts max(Facts L, Facts R, Sign Kind);
ValueFacts abs(Facts Value);
ValueFacts absDifference(Facts L, Facts R, Sign Kind);
ValueFacts average(Facts L, Facts R, Sign Kind, bool RoundsUp);
ValueFacts addSaturating(Facts L, Facts R, Sign Kind);
ValueFacts subSaturating(Facts L, Facts R, Sign Kind);
/// These two hold with or without saturation, and for either direction of rounding.
ValueFacts mulFixedPoint(Facts L, Facts R, Sign Kind, unsigned Scale);
ValueFacts divFixedPoint(Facts L, Sign Kind, unsigned Scale);

// Logic, shifts and counts.

ValueFacts bitAnd(Facts L, Facts R);
ValueFacts bitOr(Facts L, Facts R);
ValueFacts bitXor(Facts L, Facts R);
ValueFacts shiftLeft(Facts Value, Facts Amount, Promises Flags = {});
ValueFacts shiftRight(Facts Value, Facts Amount, Sign Kind, Promises Flags = {});
ValueFacts shiftLeftSaturating(Facts Value, Facts Amount, Sign Kind);
ValueFacts funnelShift(Facts High, Facts Low, Facts Amount, bool IsLeft);
ValueFacts rotate(Facts Value, Facts Amount, bool IsLeft);
ValueFacts extractField(Facts Value, Facts Offset, Facts Size, Sign Kind);
ValueFacts byteSwap(Facts Value);
ValueFacts reverseBits(Facts Value);
ValueFacts countLeadingZeros(Facts Value, unsigned Width, bool ZeroIsPoison);
ValueFacts countTrailingZeros(Facts Value, unsigned Width, bool ZeroIsPoison);
ValueFacts countOnes(Facts Value, unsigned Width);

// Changes of width. Each truncates if Width is the narrower.

ValueFacts extend(Facts Value, unsigned Width, Sign Kind);
ValueFacts anyExtend(Facts Value, unsigned Width);
/// Width must not exceed that of Value, here and below.
ValueFacts truncate(Facts Value, unsigned Width, Promises Flags = {});
ValueFacts truncateSaturating(Facts Value, unsigned Width, Sign From, Sign To);
ValueFacts extractBits(Facts Value, unsigned Offset, unsigned Width);
/// Extends the low FromBits bits over the rest.
ValueFacts extendInPlace(Facts Value, unsigned FromBits, Sign Kind);

} // namespace tessel::transfer
