#include "Solver.h"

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
  const Answer Found = findModel(Conditions, Model);
  if (Found != Answer::Unknown || !Limits.isSpent())
    Cache.add(Query, Found);
  return Found;
}

namespace {

/// Conditions in which a variable stands for each of some operations. All that is left of them is
/// that equal operands give equal results.
class Abstraction {
public:
  struct Application {
    Term Original;
    SmallVector<Term, 4> Operands;
    Term Result;
  };

  Abstraction(TermPool &Terms, ArrayRef<Term> Exact, function_ref<bool(Term)> IsHidden);

  SmallVector<Term, 16> Conditions;
  std::vector<Application> Applications;

private:
  Term hide(Term Original, ArrayRef<Term> Operands);
  Term areEqual(ArrayRef<Term> A, ArrayRef<Term> B);

  TermPool &Terms;
};

} // namespace

Abstraction::Abstraction(TermPool &Terms, ArrayRef<Term> Exact, function_ref<bool(Term)> IsHidden)
    : Terms(Terms) {
  TermMap Done;
  for (const Term Each : Exact) {
    const Term Rewritten = rewrite(Terms, Each, Done, [&](Term Old, ArrayRef<Term> Operands) {
      return IsHidden(Old) ? hide(Old, Operands) : rebuild(Terms, Old, Operands);
    });
    Conditions.push_back(Rewritten);
  }
}

Term Abstraction::areEqual(ArrayRef<Term> A, ArrayRef<Term> B) {
  Term All = Terms.boolean(true);
  for (const auto &[First, Second] : zip(A, B))
    if (First != Second)
      All = Terms.binary(And, All, Terms.binary(Equal, First, Second));
  return All;
}

Term Abstraction::hide(Term Original, ArrayRef<Term> Operands) {
  const TermNode Node = Terms[Original];
  Application Added = {Original, to_vector<4>(Operands), Terms.variable(Node.Width, "result")};
  // No operation on floats tells one NaN from another.
  if (Node.Op >= FAdd && Node.Op != SIntToFloat && Node.Op != UIntToFloat)
    for (Term &Each : drop_end(Added.Operands)) {
      const Term IsNaN = isNaN(Terms, Each);
      Each = Terms.select(IsNaN, getQuietNaN(Terms, Terms.getWidth(Each)), Each);
    }
  const auto Width = [&](Term T) { return Terms.getWidth(T); };
  for (const Application &Other : Applications) {
    if (Node.Op == Undefined || Terms[Other.Original].Op != Node.Op ||
        Terms[Other.Original].Detail != Node.Detail || Width(Other.Result) != Node.Width ||
        !equal(map_range(Other.Operands, Width), map_range(Added.Operands, Width)))
      continue;
    Term Agree = areEqual(Added.Operands, Other.Operands);
    if (is_contained({Mul, FAdd, FMul, FMulAdd}, Node.Op)) {
      SmallVector<Term, 4> Swapped = Other.Operands;
      std::swap(Swapped[0], Swapped[1]);
      Agree = Terms.binary(Or, Agree, areEqual(Added.Operands, Swapped));
    }
    const Term Differ = Terms.invert(Agree);
    Conditions.push_back(Terms.binary(Or, Differ, areEqual(Added.Result, Other.Result)));
  }
  Applications.push_back(Added);
  return Added.Result;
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
  const Abstraction Plain(Terms, Conditions,
                          [&](Term T) { return is_contained({Function, Undefined}, Terms[T].Op); });
  Model.clear();
  if (const Answer Found = solveInStages(Plain.Conditions, Model); Found != Answer::Satisfiable)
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
  const auto IsConstant = [&](Term Each) { return Terms.getConstant(Each) != nullptr; };
  if (Node.Op >= Mul && Node.Op <= SRem)
    return !IsConstant(Node.Operands[1]);
  return Node.Op >= FAdd && !all_of(Node.Operands, IsConstant);
}

/// Most rules map a product or a float operation to the same one, which is quick to show without
/// knowing what it does.
Answer Solver::solveInStages(ArrayRef<Term> Conditions, TermMap &Values) {
  const auto IsConfirmed = [&] {
    const Evaluation Concrete(Terms, Conditions, Values);
    return all_of(Conditions, [&](Term Each) { return Concrete[Each].isOne(); });
  };
  if (IsConfirmed())
    return Answer::Satisfiable;
  const Abstraction Rough(Terms, Conditions, [&](Term T) { return isCostly(Terms, T); });
  for (const ArrayRef<Term> Stage : {ArrayRef<Term>(Rough.Conditions), Conditions}) {
    const Answer Found = askZ3(Terms, Stage, Limits, Values);
    if (Found == Answer::Unsatisfiable || (Found == Answer::Satisfiable && IsConfirmed()))
      return Found;
    if (Rough.Applications.empty())
      break;
  }
  return Answer::Unknown;
}

} // namespace tessel::prove
