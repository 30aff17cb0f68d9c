// Rewrites terms so that they mean their bits and nothing more.
#pragma once

#include "TermRewriting.h"

namespace tessel::prove {

/// Takes out poison, and makes undefined bits of what a Freeze or a NaN leaves open. Each side of a
/// comparison has its own, since each makes its own choices.
class Lowering {
public:
  Lowering(TermPool &Terms, TermMap Replacements) : Terms(Terms), Done(std::move(Replacements)) {}

  Term getBits(Term T);
  Term getPoison(Term T) { return getBits(Terms.getPoison(T)); }

private:
  Term lower(Term Old, llvm::ArrayRef<Term> Operands);
  Term truncate(Term T, unsigned Width);
  Term lowerFloat(Term Old, llvm::ArrayRef<Term> Operands);

  TermPool &Terms;
  TermMap Done;
  llvm::DenseMap<std::pair<Term, unsigned>, Term> Truncated;
};

} // namespace tessel::prove
