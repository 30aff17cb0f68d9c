// Evaluates terms on concrete values.
#pragma once

#include "tessel/Semantics/Term.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace tessel::semantics {

struct ConcreteValue {
  /// One outcome that the term allows, even where it is undefined or poison.
  llvm::APInt Bits;
  /// The bits that might have come out otherwise, such as a NaN's payload. It errs towards more.
  llvm::APInt Undefined;
  llvm::APInt Poison;

  bool isDefined() const { return Undefined.isZero() && Poison.isZero(); }
};

class Evaluator {
public:
  /// Gives the value of a Variable, and may read the values of earlier terms.
  using Inputs = llvm::function_ref<llvm::APInt(Term)>;

  /// Prepares to evaluate the roots and all that they are made of.
  Evaluator(const TermPool &Terms, llvm::ArrayRef<Term> Roots);

  /// The seed picks the undefined bits and the uninterpreted functions.
  void run(uint64_t Seed, Inputs GetInput);

  bool covers(Term T) const { return indexOf(T) < Slots.size() && Slots[indexOf(T)] != 0; }
  const ConcreteValue &operator[](Term T) const { return Values[Slots[indexOf(T)]]; }
  /// The terms that are evaluated, each after its operands.
  llvm::ArrayRef<Term> terms() const { return Order; }

private:
  const TermPool &Terms;
  std::vector<Term> Order;
  std::vector<uint32_t> Slots;
  std::vector<ConcreteValue> Values;
};

/// Bits that look random, and depend on the seed alone.
llvm::APInt scramble(uint64_t Seed, unsigned Width);

} // namespace tessel::semantics
