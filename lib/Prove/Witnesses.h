// Guesses how the input should choose its undefined bits to agree with the output.
#pragma once

#include "TermRewriting.h"

#include "llvm/ADT/DenseSet.h"

namespace tessel::prove {

/// Any guess is sound, since the input may choose as it likes. A good one saves a search.
class WitnessFinder {
public:
  WitnessFinder(TermPool &Terms, llvm::ArrayRef<Term> Open);

  /// Picks the open bits that T passes on so that they equal those of Wanted.
  void aim(Term T, Term Wanted);
  /// A term without open bits for each of them. Those in the roots that nothing has aimed at make
  /// the two arms of a choice agree, or else are zero.
  TermMap finish(llvm::ArrayRef<Term> Roots);

private:
  bool hasOpenBits(Term T);
  Term resolve(Term T);

  TermPool &Terms;
  llvm::ArrayRef<Term> Open;
  llvm::DenseMap<Term, bool> HasOpenBits;
  llvm::DenseSet<Term> Aimed;
  TermMap Guesses, Resolved;
};

} // namespace tessel::prove
