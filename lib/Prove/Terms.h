// The prover's names for terms.
#pragma once

#include "tessel/Semantics/Term.h"

namespace tessel::prove {

using semantics::Term;
using semantics::TermOp;
using semantics::TermPool;

} // namespace tessel::prove
