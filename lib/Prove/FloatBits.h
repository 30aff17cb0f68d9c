// Float operations spelled in bits, where the solver is quicker at those.
#pragma once

#include "Terms.h"

namespace tessel::prove {

unsigned getFractionWidth(unsigned FloatWidth);
Term isNaN(TermPool &Terms, Term Float);
/// The positive one without a payload.
Term getQuietNaN(TermPool &Terms, unsigned Width);

Term getRounding(TermPool &Terms, semantics::Rounding Mode);

/// The float, with undefined bits for the sign and the payload of a NaN.
Term openNaN(TermPool &Terms, Term Float);
/// FEqual or FLess.
Term compareFloats(TermPool &Terms, TermOp Op, Term A, Term B);
/// FloatToSInt or FloatToUInt. Conversions to several widths share most of their terms.
Term convertToInteger(TermPool &Terms, Term Float, Term Mode, unsigned Width, bool IsSigned);

} // namespace tessel::prove
