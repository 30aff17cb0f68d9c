// Decides whether conditions can hold together.
#pragma once

#include "Z3Session.h"

#include <map>
#include <mutex>

namespace tessel::prove {

/// By the hash of a query, in which its variables are known only by their order.
class AnswerCache {
public:
  using Key = std::pair<uint64_t, uint64_t>;

  std::optional<Answer> find(Key Query);
  void add(Key Query, Answer Found);

private:
  std::mutex Lock;
  std::map<Key, Answer> Answers;
};

/// The conditions have one bit each, and have been through Lowering.
class Solver {
public:
  Solver(TermPool &Terms, AnswerCache &Cache, Z3Session &Shared, Budget Limits)
      : Terms(Terms), Cache(Cache), Shared(Shared), Limits(Limits) {}

  Answer check(llvm::ArrayRef<Term> Conditions);
  /// Gives a constant for each unknown, and for each function at the constants that it meets. The
  /// concrete evaluator has confirmed that they satisfy the conditions.
  Answer findModel(llvm::ArrayRef<Term> Conditions, TermMap &Model);

private:
  Answer findModel(llvm::ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Model);
  Answer solveInStages(llvm::ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values);
  Answer solveAfresh(llvm::ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values);
  bool isRefutedAsIntegers(llvm::ArrayRef<Term> Conditions, Z3Session &Session);
  Answer solveForEach(Term Selector, llvm::ArrayRef<Term> Conditions, Z3Session &Session,
                      TermMap &Values);
  Answer solveByCases(llvm::ArrayRef<Term> Conditions, Z3Session &Session, TermMap &Values,
                      unsigned Depth);
  std::pair<Term, llvm::SmallVector<Term>> chooseCases(llvm::ArrayRef<Term> Conditions,
                                                       Z3Session &Session);
  llvm::SmallVector<Term> listValues(Term Unknown, llvm::ArrayRef<Term> Conditions,
                                     Z3Session &Session);

  TermPool &Terms;
  AnswerCache &Cache;
  Z3Session &Shared;
  /// For models, which should not depend on what else was asked.
  Z3Session Own;
  Budget Limits;
};

} // namespace tessel::prove
