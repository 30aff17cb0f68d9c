#include "Refinement.h"

#include "Witnesses.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;

Refinement::Refinement(const Obligation &Claim, TermPool &Terms, Solver &Decider)
    : Claim(Claim), Terms(Terms), Decider(Decider), InputSide(Terms, TermMap()),
      OutputSide(Terms, Claim.SharedInputs) {
  for (const Term Each : Claim.Premises)
    Premises.push_back(OutputSide.getBits(Each));
  SmallVector<Term, 16> Given = Premises;
  for (const Goal &Each : Claim.Goals) {
    Violations.push_back(getViolation(Each));
    Given.push_back(OutputSide.getBits(Each.Actual));
    Given.push_back(OutputSide.getPoison(Each.Actual));
  }
  // Undefined bits that the output or a guard sees have been chosen already.
  copy_if(listParts(Terms, Violations), std::back_inserter(Open),
          [&](Term T) { return Terms[T].Op == Undefined; });
  if (!Open.empty())
    for (const Term Each : listParts(Terms, Given))
      if (Terms[Each].Op == Undefined)
        erase(Open, Each);
  if (Open.empty())
    return;
  WitnessFinder Finder(Terms, Open);
  SmallVector<Term, 8> Expected;
  for (const Goal &Each : Claim.Goals)
    Finder.aim(Expected.emplace_back(InputSide.getBits(Each.Expected)),
               OutputSide.getBits(Each.Actual));
  Witnesses = Finder.finish(Expected);
}

static Term getWrongBits(TermPool &Terms, Term Expected, Term Actual) {
  return Expected == Actual ? Terms.constant(Terms.getWidth(Actual), 0)
                            : Terms.binary(Xor, Expected, Actual);
}

Term Refinement::getViolation(const Goal &Wanted) {
  const Term Expected = InputSide.getBits(Wanted.Expected);
  Term Wrong = getWrongBits(Terms, Expected, OutputSide.getBits(Wanted.Actual));
  Wrong = Terms.binary(Or, Wrong, OutputSide.getPoison(Wanted.Actual));
  if (Wanted.Demanded != Term::None)
    Wrong = Terms.binary(And, Wrong, OutputSide.getBits(Wanted.Demanded));
  if (Terms.isZero(Wrong))
    return Terms.boolean(false);
  // Whether a product overflows is costly to know, and seldom matters.
  const Term Poison = InputSide.getPoison(Wanted.Expected);
  const Term Faulty = Terms.binary(And, Wrong, Terms.invert(Poison));
  const Term Violation = Terms.isNonZero(Faulty);
  const unsigned Size = Terms.getWidth(Faulty) / Wanted.NumElements;
  for (unsigned Index = 0; Wanted.NumElements > 1 && Index != Wanted.NumElements; ++Index)
    ByElement[Violation].push_back(Terms.isNonZero(Terms.extract(Faulty, Index * Size, Size)));
  if (any_of(listParts(Terms, Poison), [&](Term T) { return Terms[T].Op == Mul; }))
    DespitePoison[Violation] = Terms.isNonZero(Wrong);
  return Violation;
}

Answer Refinement::checkApplicable() {
  Answer All = Answer::Satisfiable;
  for (const ArrayRef<Term> Group : splitIndependent(Terms, Premises)) {
    const Answer Found = Decider.check(Group);
    if (Found == Answer::Unsatisfiable)
      return Found;
    All = std::max(All, Found);
  }
  return All;
}

/// Each goal is tried alone, with the premises that bear on it. Many rules then ask the same.
Answer Refinement::checkGoals() {
  const auto Check = [&](Term Violation) {
    SmallVector<Term, 16> Conditions = {Open.empty() ? Violation
                                                     : substitute(Terms, Violation, Witnesses)};
    Conditions.append(Premises);
    return Decider.check(splitIndependent(Terms, Conditions).front());
  };
  for (const Term Violation : Violations) {
    if (Terms.isZero(Violation))
      continue;
    const Term Cheaper = DespitePoison.lookup(Violation);
    Answer Found = Cheaper == Term::None ? Answer::Satisfiable : Check(Cheaper);
    if (Found == Answer::Satisfiable)
      for (const Term Part : ByElement.lookup_or(Violation, SmallVector<Term, 0>{Violation}))
        if (Found = Check(Part); Found != Answer::Unsatisfiable)
          break;
    if (Found == Answer::Unsatisfiable)
      continue;
    if (checkApplicable() == Answer::Unsatisfiable)
      return Answer::Unsatisfiable;
    return Found == Answer::Unknown ? Found : findCounterexample({});
  }
  return Answer::Unsatisfiable;
}

/// What the model does not mention is zero.
Term Refinement::fixInputs(Term T, bool KeepsOpen) {
  TermMap Fixed = Model;
  for (const Term Each : listParts(Terms, T))
    if (isLeaf(Terms, Each) && !(KeepsOpen && is_contained(Open, Each)))
      Fixed.try_emplace(Each, Terms.constant(Terms.getWidth(Each), 0));
  return substitute(Terms, T, Fixed);
}

/// A candidate stands if no choice of the input mends it. One that does is tried on all inputs too.
Answer Refinement::findCounterexample(ArrayRef<Term> More) {
  constexpr unsigned MaxCandidates = 8;
  Term Any = Terms.boolean(false);
  for (const Term Violation : Violations)
    Any = Terms.binary(Or, Any, Violation);
  SmallVector<Term, 16> Conditions = Premises;
  for (const Term Each : More)
    Conditions.push_back(OutputSide.getBits(Each));
  Conditions.push_back(substitute(Terms, Any, Witnesses));
  for (unsigned Count = 0; Count != MaxCandidates; ++Count) {
    if (const Answer Found = Decider.findModel(Conditions, Model);
        Found != Answer::Satisfiable || Open.empty())
      return Found;
    TermMap Mending;
    const Answer Mends = Decider.findModel(Terms.invert(fixInputs(Any, true)), Mending);
    if (Mends != Answer::Satisfiable)
      return Mends == Answer::Unknown ? Mends : Answer::Satisfiable;
    TermMap Choice;
    for (const Term Each : Open)
      Choice[Each] = Mending.lookup_or(Each, Terms.constant(Terms.getWidth(Each), 0));
    Conditions.push_back(substitute(Terms, Any, Choice));
  }
  return Answer::Unknown;
}

void Refinement::simplifyCounterexample(ArrayRef<Term> More) {
  SmallVector<Term> Kept(More);
  for (const Term Each : Claim.Preferences) {
    const TermMap Best = Model;
    Kept.push_back(Each);
    if (getValue(Each).isZero() && findCounterexample(Kept) != Answer::Satisfiable) {
      Kept.pop_back();
      Model = Best;
    }
  }
}

static APInt toValue(const TermPool &Terms, Term T) {
  return Terms.getConstant(T) ? *Terms.getConstant(T) : APInt::getZero(Terms.getWidth(T));
}

const Goal &Refinement::getFailedGoal() {
  for (const auto &[Each, Violation] : zip(Claim.Goals, Violations))
    if (Terms.isAllOnes(fixInputs(substitute(Terms, Violation, Witnesses), false)))
      return Each;
  return Claim.Goals.front();
}

APInt Refinement::getValue(Term T) {
  return toValue(Terms, fixInputs(OutputSide.getBits(T), false));
}

APInt Refinement::getExpected(const Goal &Failed) {
  const Term Chosen = substitute(Terms, InputSide.getBits(Failed.Expected), Witnesses);
  return toValue(Terms, fixInputs(Chosen, false));
}

} // namespace tessel::prove
