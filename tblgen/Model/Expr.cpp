#include "Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel::tblgen {

static void profile(FoldingSetNodeID &ID, Expr::Kind K, int64_t Value,
                    ArrayRef<const Expr *> Args) {
  ID.AddInteger(unsigned{K});
  ID.AddInteger(Value);
  for (const Expr *Arg : Args)
    ID.AddPointer(Arg);
}

void Expr::Profile(FoldingSetNodeID &ID) const { profile(ID, K, Value, Args); }

const Expr *ExprPool::get(Expr::Kind K, int64_t Value, ArrayRef<const Expr *> Args) {
  FoldingSetNodeID ID;
  profile(ID, K, Value, Args);
  void *Place = nullptr;
  if (const Expr *Found = Interned.FindNodeOrInsertPos(ID, Place))
    return Found;
  Expr &Made = Storage.emplace_back();
  Made.K = K;
  Made.Value = Value;
  Made.Args.assign(Args.begin(), Args.end());
  Made.Id = Storage.size();
  Made.Price = form::getOwnCost(static_cast<form::ExprKind>(K), Value);
  Made.Kinds = 1U << K;
  for (const Expr *Arg : Args) {
    Made.Price = std::max(Made.Price, Arg->Price);
    Made.Depth = std::max(Made.Depth, Arg->Depth + Made.isBinding());
    Made.Kinds |= Arg->Kinds;
    Made.NumNodes = SaturatingAdd(Made.NumNodes, Arg->isSlot() ? 0 : Arg->NumNodes);
  }
  Interned.InsertNode(&Made, Place);
  return &Made;
}

const Expr *ExprPool::apply(ExprOp Op, ArrayRef<const Expr *> Args) {
  const Expr *First = Args.front();
  const Expr *Last = Args.back();
  if (First->K == Expr::Int) {
    if (Op == ExprOp::IfElse)
      return First->Value ? Args[1] : Args[2];
    if (Op == ExprOp::AndThen || Op == ExprOp::OrElse)
      return (First->Value != 0) == (Op == ExprOp::OrElse) ? getInt(First->Value != 0)
                                                           : apply(ExprOp::Ne, Last, 0);
    if (Last->K == Expr::Int)
      return getInt(bytecode::applyOperator(Op, First->Value, Last->Value));
  }
  const bool Extends = Op == ExprOp::SignExtend || Op == ExprOp::ZeroExtend;
  if (Extends && Last->K == Expr::Int && Last->Value == 64)
    return First;
  return get(Expr::Operator, static_cast<int64_t>(Op), Args);
}

} // namespace tessel::tblgen
