// Decides an obligation.
#pragma once

#include "Lowering.h"
#include "Obligation.h"
#include "Solver.h"

namespace tessel::prove {

/// For all inputs, and however the output chooses its undefined bits, the input must be able to
/// choose its own so that each goal holds.
class Refinement {
public:
  Refinement(const Obligation &Claim, TermPool &Terms, Solver &Decider);

  /// Whether the premises can hold.
  Answer checkApplicable();
  /// Whether a goal can fail.
  Answer checkGoals();
  /// The same under more premises. It keeps the counterexample for the functions below.
  Answer findCounterexample(llvm::ArrayRef<Term> More);

  /// Looks for one that also has as many of the obligation's preferences as it can.
  void simplifyCounterexample(llvm::ArrayRef<Term> More);

  const Goal &getFailedGoal();
  llvm::APInt getValue(Term T);
  llvm::APInt getExpected(const Goal &Failed);

private:
  Term getViolation(const Goal &Wanted);
  Term fixInputs(Term T, bool KeepsOpen);

  const Obligation &Claim;
  TermPool &Terms;
  Solver &Decider;
  Lowering InputSide, OutputSide;
  llvm::SmallVector<Term, 16> Premises;
  /// By goal.
  llvm::SmallVector<Term, 8> Violations;
  /// For some of them, the same as if the input were never poison.
  TermMap DespitePoison;
  /// For those of vectors, one for each element.
  llvm::DenseMap<Term, llvm::SmallVector<Term, 0>> ByElement;
  /// The undefined bits that the input chooses.
  llvm::SmallVector<Term, 4> Open;
  TermMap Witnesses, Model;
};

} // namespace tessel::prove
