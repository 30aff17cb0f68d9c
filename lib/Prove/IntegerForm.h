// States conditions on bits as conditions on whole numbers, for Z3.
//
// To compare two ways to multiply or divide bit by bit is hopeless beyond a few bits. Here each
// value is a polynomial, products are multiplied out, and each product of unknowns becomes an
// unknown of its own. What is left is linear. It says less than the conditions do: if it cannot
// hold then neither can they, but a model of it means nothing.
#pragma once

#include "TermRewriting.h"

#include <z3++.h>

namespace tessel::prove {

/// Nothing if the polynomials grow too large.
std::optional<z3::expr_vector> stateAsIntegers(z3::context &Context, const TermPool &Terms,
                                               llvm::ArrayRef<Term> Conditions);

} // namespace tessel::prove
