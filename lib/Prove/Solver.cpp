#include "Solver.h"

#include "Abstraction.h"
#include "Obligation.h"

#include "tessel/Semantics/Evaluator.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tessel::prove {

using enum TermOp;
using semantics::TermNode;

std::optional<Answer> AnswerCache::find(Key Query) {
  const std::scoped_lock Held(Lock);
  const auto Found = Answers.find(Query);
  return Found == Answers.end() ? std::nullopt : std::optional(Found->second);
}

void AnswerCache::add(Key Query, Answer Found) {
  const std::scoped_lock Held(Lock);
  Answers.emplace(Query, Found);
}

static AnswerCache::Key hashQuery(const TermPool &Terms, ArrayRef<Term> Conditions) {
  std::vector<uint32_t> Places(Terms.size());
  std::vector<uint64_t> Words;
  for (const auto &[Place, T] : enumerate(listParts(Terms, Conditions))) {
    const TermNode &Node = Terms[T];
    Places[indexOf(T)] = Place;
    Words.push_back(uint64_t{Node.Width} << 32 | Node.Operands.size() << 8 |
                    to_underlying(Node.Op));
    if (const APInt *Value = Terms.getConstant(T))
      append_range(Words, ArrayRef(Value->getRawData(), Value->getNumWords()));
    else if (Node.Op == Function || Node.Op == Extract)
      Words.push_back(Node.Op == Extract ? Node.Detail : xxh3_64bits(Terms.getName(T)));
    for (const Term Each : Node.Operands)
      Words.push_back(Places[indexOf(Each)]);
  }
  for (const Term Each : Conditions)
    Words.push_back(Places[indexOf(Each)]);
  const XXH128_hash_t Hash = xxh3_128bits(
      {reinterpret_cast<const uint8_t *>(Words.data()), Words.size() * sizeof(uint64_t)});
  return {Hash.low64, Hash.high64};
}

Answer Solver::check(ArrayRef<Term> Conditions) {
  const AnswerCache::Key Query = hashQuery(Terms, Conditions);
  if (const std::optional<Answer> Known = Cache.find(Query))
    return *Known;
  TermMap Model;
  const Answer Found = findModel(Conditions, Shared, Model);
  if (Found != Answer::Unknown || !Limits.isSpent())
    Cache.add(Query, Found);
  return Found;
}

namespace {

/// Terms without functions or undefined bits, at given values of their variables.
class Evaluation {
public:
  Evaluation(const TermPool &Terms, ArrayRef<Term> Roots, const TermMap &Values)
      : Concrete(Terms, Roots) {
    Concrete.run(0, [&](Term Variable) {
      const Term Value = Values.lookup(Variable);
      return Value == Term::None ? APInt::getZero(Terms.getWidth(Variable))
                                 : *Terms.getConstant(Value);
    });
  }

  const APInt &operator[](Term T) const { return Concrete[T].Bits; }

private:
  semantics::Evaluator Concrete;
};

} // namespace

Answer Solver::findModel(ArrayRef<Term> Conditions, TermMap &Model) {
  return findModel(Conditions, Own, Model);
}

Answer Solver::findModel(ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Model) {
  const Abstraction Plain(Terms, Conditions,
                          [&](Term T) { return is_contained({Function, Undefined}, Terms[T].Op); });
  Model.clear();
  if (const Answer Found = solveInStages(Plain.Conditions, Session, Model);
      Found != Answer::Satisfiable)
    return Found;
  SmallVector<Term> Roots;
  for (const Abstraction::Application &Each : Plain.Applications) {
    append_range(Roots, Each.Operands);
    Roots.push_back(Each.Result);
  }
  const Evaluation Values(Terms, Roots, Model);
  const auto GetValue = [&](Term T) { return Terms.constant(Values[T]); };
  for (const Abstraction::Application &Each : Plain.Applications) {
    const Term AtConstants =
        rebuild(Terms, Each.Original, to_vector(map_range(Each.Operands, GetValue)));
    Model[AtConstants] = GetValue(Each.Result);
  }
  return Answer::Satisfiable;
}

static bool isCostly(const TermPool &Terms, Term T) {
  const TermNode &Node = Terms[T];
  return Node.Op >= FAdd ||
         (Node.Op >= Mul && Node.Op <= SRem && !Terms.getConstant(Node.Operands[1]));
}

/// Most rules map a product or a float operation to the same one, which is quick to show without
/// knowing what it does.
Answer Solver::solveInStages(ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values) {
  const auto IsConfirmed = [&] {
    const Evaluation Concrete(Terms, Conditions, Values);
    return all_of(Conditions, [&](Term Each) { return Concrete[Each].isOne(); });
  };
  if (IsConfirmed())
    return Answer::Satisfiable;
  const Abstraction Rough(Terms, Conditions, [&](Term T) { return isCostly(Terms, T); });
  for (const ArrayRef<Term> Stage : {ArrayRef<Term>(Rough.Conditions), Conditions}) {
    const Answer Found = solveAfresh(Stage, Session, Values);
    if (Found == Answer::Unsatisfiable || (Found == Answer::Satisfiable && IsConfirmed()))
      return Found;
    if (Rough.Applications.empty())
      break;
  }
  return Answer::Unknown;
}

static SmallVector<Term> fix(TermPool &Terms, ArrayRef<Term> Conditions, Term Unknown, Term Value) {
  const TermMap Fixed = {{Unknown, Value}};
  return SmallVector<Term>(
      map_range(Conditions, [&](Term Each) { return substitute(Terms, Each, Fixed); }));
}

/// What is not quick in a used session gets a new one, so that no other rule decides whether it
/// succeeds.
Answer Solver::solveAfresh(ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values) {
  if (const Answer Found = Session.solve(Terms, Conditions, Limits.quick(), Values);
      Found != Answer::Unknown)
    return Found;
  // A matcher's variable is older than those of the matchers that it calls.
  SmallVector<Term> Selectors;
  copy_if(listParts(Terms, Conditions), std::back_inserter(Selectors),
          [&](Term Each) { return Terms[Each].Op == Variable && Terms.getName(Each) == CaseName; });
  if (!Selectors.empty())
    return solveForEach(*min_element(Selectors), Conditions, Session, Values);
  Z3Session Fresh;
  return isRefutedAsIntegers(Conditions, Fresh) ? Answer::Unsatisfiable
                                                : solveByCases(Conditions, Fresh, Values, 2);
}

Answer Solver::solveForEach(Term Selector, ArrayRef<Term> Conditions, Z3Session &Session,
                            TermMap &Values) {
  const unsigned Width = Terms.getWidth(Selector);
  for (uint64_t Value = 0; Value >> Width == 0; ++Value) {
    const Term Chosen = Terms.constant(APInt(Width, Value));
    const auto Simpler = fix(Terms, Conditions, Selector, Chosen);
    if (any_of(Simpler, [&](Term Each) { return Terms.isZero(Each); }))
      continue;
    const Answer Found = solveAfresh(Simpler, Session, Values);
    if (Found == Answer::Satisfiable)
      Values[Selector] = Chosen;
    if (Found != Answer::Unsatisfiable)
      return Found;
  }
  return Answer::Unsatisfiable;
}

bool Solver::isRefutedAsIntegers(ArrayRef<Term> Conditions, Z3Session &Session) {
  const std::vector<Term> Parts = listParts(Terms, Conditions);
  const auto AddsMany = [&](Term Each) {
    return (Terms[Each].Op >= Mul && Terms[Each].Op <= SRem) || Terms[Each].Op == CountOnes;
  };
  const size_t NumSums = count_if(Parts, [&](Term Each) { return Terms[Each].Op == Add; });
  return (NumSums > 2 || any_of(Parts, AddsMany)) &&
         Session.refuteAsIntegers(Terms, Conditions, Limits);
}

Answer Solver::solveByCases(ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values,
                            unsigned Depth) {
  const auto [Unknown, Cases] = chooseCases(Conditions, Session);
  bool AreArithmetic = false;
  for (const Term Value : Cases) {
    const auto Simpler = fix(Terms, Conditions, Unknown, Value);
    // What has settled one case is likely to settle the next.
    if (AreArithmetic && isRefutedAsIntegers(Simpler, Session))
      continue;
    Answer Found = Session.solve(Terms, Simpler, Limits.quick(), Values);
    if (Found == Answer::Unknown) {
      AreArithmetic = isRefutedAsIntegers(Simpler, Session);
      Found = AreArithmetic ? Answer::Unsatisfiable : Session.solve(Terms, Simpler, Limits, Values);
    }
    if (Found == Answer::Unknown && Depth > 1)
      Found = solveByCases(Simpler, Session, Values, Depth - 1);
    if (Found == Answer::Satisfiable)
      Values[Unknown] = Terms.constant(Evaluation(Terms, Value, Values)[Value]);
    if (Found != Answer::Unsatisfiable)
      return Found;
  }
  return Cases.empty() ? Session.solve(Terms, Conditions, Limits, Values) : Answer::Unsatisfiable;
}

/// A term, and others for it that leave out no value that the conditions allow. It is an immediate
/// that has few values, or else what a shift depends on: a remainder, or a variable's low bits.
std::pair<Term, SmallVector<Term>> Solver::chooseCases(ArrayRef<Term> Conditions,
                                                       Z3Session &Session) {
  const std::vector<Term> Parts = listParts(Terms, Conditions);
  for (const Term Each : Parts)
    if (Terms[Each].Op == Variable && Terms.getName(Each) == ImmediateName)
      if (const SmallVector<Term> Cases = listValues(Each, Conditions, Session); !Cases.empty())
        return {Each, Cases};
  for (const Term Shift : Parts) {
    if (!is_contained({Shl, LShr, AShr}, Terms[Shift].Op))
      continue;
    std::vector<Term> Sources = listParts(Terms, Terms[Shift].Operands[1]);
    const auto Remainder = find_if(Sources, [&](Term Each) {
      const APInt *Divisor =
          Terms[Each].Op == URem ? Terms.getConstant(Terms[Each].Operands[1]) : nullptr;
      return Divisor && !Divisor->isZero() && Divisor->ule(Terms.getWidth(Shift));
    });
    SmallVector<Term> Cases;
    if (Remainder != Sources.end()) {
      const APInt Divisor = *Terms.getConstant(Terms[*Remainder].Operands[1]);
      for (APInt Value = Divisor; !(Value--).isZero();)
        Cases.push_back(Terms.constant(Value));
      return {*Remainder, Cases};
    }
    // Cases of the low bits say nothing of a field above them, such as an exponent.
    if (any_of(Sources, [&](Term Each) { return Terms[Each].Op == Extract && Terms[Each].Detail; }))
      continue;
    erase_if(Sources, [&](Term Each) { return Terms[Each].Op != Variable; });
    if (Sources.size() != 1)
      continue;
    const unsigned Width = Terms.getWidth(Sources.front());
    const unsigned Low = std::min(Width, Log2_32_Ceil(Terms.getWidth(Shift)));
    if (Low == 0 || any_of(Parts, [&](Term Each) { return isCostly(Terms, Each); }))
      break;
    const Term High = Low == Width ? Term::None : Terms.variable(Width - Low, "high");
    for (int64_t Value = 0; Value != int64_t{1} << Low; ++Value) {
      const Term Bits = Terms.constant(APInt(Low, Value));
      Cases.push_back(Low == Width ? Bits : Terms.concat(Bits, High));
    }
    return {Sources.front(), Cases};
  }
  return {};
}

/// All that the conditions on it alone allow, or none if those are many. A power of two and a mask
/// of low bits have few.
SmallVector<Term> Solver::listValues(Term Unknown, ArrayRef<Term> Conditions, Z3Session &Session) {
  constexpr size_t MaxValues = 129;
  SmallVector<Term> Alone;
  copy_if(Conditions, std::back_inserter(Alone), [&](Term Condition) {
    const std::vector<Term> Parts = listParts(Terms, Condition);
    return is_contained(Parts, Unknown) &&
           all_of(Parts, [&](Term Each) { return Each == Unknown || !isLeaf(Terms, Each); });
  });
  SmallVector<Term> Found;
  for (TermMap Values; !Alone.empty() && Found.size() <= MaxValues;) {
    if (const Answer More = Session.solve(Terms, Alone, Limits.quick(), Values);
        More != Answer::Satisfiable)
      return More == Answer::Unsatisfiable ? Found : SmallVector<Term>();
    Found.push_back(Values[Unknown]);
    Alone.push_back(Terms.invert(Terms.binary(Equal, Unknown, Found.back())));
  }
  return {};
}

} // namespace tessel::prove
