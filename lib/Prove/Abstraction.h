// Hides what operations do.
#pragma once

#include "TermRewriting.h"

namespace tessel::prove {

/// Conditions in which a variable stands for each of some operations. All that is left of them is
/// that equal operands give equal results.
class Abstraction {
public:
  struct Application {
    Term Original;
    llvm::SmallVector<Term, 4> Operands;
    Term Result;
  };

  Abstraction(TermPool &Terms, llvm::ArrayRef<Term> Exact, llvm::function_ref<bool(Term)> IsHidden);

  llvm::SmallVector<Term, 16> Conditions;
  std::vector<Application> Applications;

private:
  Term hide(Term Original, llvm::ArrayRef<Term> Operands);
  Term areEqual(llvm::ArrayRef<Term> A, llvm::ArrayRef<Term> B);

  TermPool &Terms;
};

} // namespace tessel::prove
