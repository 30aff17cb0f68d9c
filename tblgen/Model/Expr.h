// The interned values that rules are made of: two rules that test one thing share one Expr.
#pragma once

#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace tessel::tblgen {

using bytecode::ExprOp;
using bytecode::Query;
using form::Cost;

struct Expr : llvm::FoldingSetNode {
  /// As form::ExprKind, with Value for `value()` and Args for `arg()`.
  enum Kind : uint8_t {
#define TESSEL_ENUMERATOR(Name) Name,
    TESSEL_EXPR_KINDS(TESSEL_ENUMERATOR)
#undef TESSEL_ENUMERATOR
  };

  bool isSlot() const { return K <= MatcherHook; }
  /// A slot that a test must fill, and which may fail to be filled.
  bool isBinding() const { return K >= Def && K <= MatcherHook; }
  bool isAsk(Query Q) const { return K == Ask && Value == static_cast<int64_t>(Q); }
  bool isOperator(ExprOp Op) const { return K == Operator && Value == static_cast<int64_t>(Op); }
  bool contains(Kind Wanted) const { return (Kinds >> Wanted & 1) != 0; }
  void Profile(llvm::FoldingSetNodeID &ID) const; // NOLINT(readability-identifier-naming)

  Kind K = Int;
  int64_t Value = 0;
  llvm::SmallVector<const Expr *, 2> Args;

  /// Order of creation, for output that does not depend on addresses.
  unsigned Id = 0;
  Cost Price = Cost::Lookup;
  /// How many bindings lie between it and the subject.
  unsigned Depth = 0;
  /// A bit for each Kind in it.
  uint32_t Kinds = 0;
  /// The size of the tree that it stands for, up to the slots.
  uint64_t NumNodes = 1;
};

/// Makes each distinct Expr once, and folds constants.
class ExprPool {
public:
  const Expr *get(Expr::Kind K, int64_t Value = 0, llvm::ArrayRef<const Expr *> Args = {});

  const Expr *getInt(int64_t Value) { return get(Expr::Int, Value); }
  const Expr *getOperand(const Expr *Slot, unsigned Index) {
    return get(Expr::Operand, Index, Slot);
  }
  const Expr *ask(Query Q, const Expr *About) {
    return get(Expr::Ask, static_cast<int64_t>(Q), About);
  }
  const Expr *apply(ExprOp Op, llvm::ArrayRef<const Expr *> Args);
  const Expr *apply(ExprOp Op, const Expr *Left, int64_t Right) {
    return apply(Op, {Left, getInt(Right)});
  }

private:
  std::deque<Expr> Storage;
  llvm::FoldingSet<Expr> Interned;
};

} // namespace tessel::tblgen
