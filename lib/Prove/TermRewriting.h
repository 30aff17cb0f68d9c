// Walks over terms, and makes new ones from them.
#pragma once

#include "Terms.h"

namespace tessel::prove {

using TermMap = llvm::DenseMap<Term, Term>;

/// Every term that the roots are made of, each after its operands.
std::vector<Term> listParts(const TermPool &Terms, llvm::ArrayRef<Term> Roots);

/// Makes the result for a term, given the results for its operands.
using RewriteStep = llvm::function_ref<Term(Term, llvm::ArrayRef<Term>)>;
/// Done holds the results so far, and may start with replacements.
Term rewrite(TermPool &Terms, Term Root, TermMap &Done, RewriteStep Step);
/// The same operation on other operands.
Term rebuild(TermPool &Terms, Term Old, llvm::ArrayRef<Term> Operands);
/// The pool does not fold an operation on constants that gives a NaN, for its payload is open. This
/// does, for terms in which Lowering spells that out.
Term foldNaN(TermPool &Terms, Term T);
/// Also replaces what turns into a key once its operands are replaced.
Term substitute(TermPool &Terms, Term Root, const TermMap &Replacements);

inline bool isLeaf(const TermPool &Terms, Term T) {
  return Terms[T].Op == TermOp::Variable || Terms[T].Op == TermOp::Undefined;
}

/// Splits conditions into groups that have no unknown in common. Both keep their order.
std::vector<llvm::SmallVector<Term, 4>> splitIndependent(const TermPool &Terms,
                                                         llvm::ArrayRef<Term> Conditions);

} // namespace tessel::prove
