// Which bits of each term can affect the terms that are observed.
#pragma once

#include "tessel/Semantics/Term.h"

#include <queue>

namespace tessel::semantics {

/// It errs towards more bits.
class Demand {
public:
  explicit Demand(const TermPool &Terms) : Terms(Terms), Masks(Terms.size()) {}

  /// Whatever is demanded of the Variable is demanded of the input too, as for a phi.
  void addFlow(Term Variable, Term Input) { Flows[Variable].push_back(Input); }
  void add(Term T, const llvm::APInt &Mask);
  void solve();

  llvm::APInt get(Term T) const {
    return Masks[indexOf(T)].value_or(llvm::APInt::getZero(Terms.getWidth(T)));
  }

private:
  void passToOperands(const TermNode &Node, const llvm::APInt &Mask);

  const TermPool &Terms;
  std::vector<std::optional<llvm::APInt>> Masks;
  llvm::DenseMap<Term, llvm::SmallVector<Term, 2>> Flows;
  std::priority_queue<Term> Pending;
};

/// All of T's bits, but for those that it plainly leaves undefined.
llvm::APInt getMeaningfulBits(const TermPool &Terms, Term T);

} // namespace tessel::semantics
