#include "Demand.h"

using namespace llvm;

namespace tessel::semantics {

using enum TermOp;

APInt getMeaningfulBits(const TermPool &Terms, Term T) {
  APInt Mask = APInt::getAllOnes(Terms.getWidth(T));
  for (; Terms[T].Op == Concat; T = Terms[T].Operands[0])
    if (Terms[Terms[T].Operands[1]].Op == Undefined)
      Mask.clearBits(Terms.getWidth(Terms[T].Operands[0]), Terms.getWidth(T));
  if (Terms[T].Op == Undefined)
    Mask.clearLowBits(Terms.getWidth(T));
  return Mask;
}

void Demand::add(Term T, const APInt &Mask) {
  const APInt Old = get(T);
  if (Mask.isSubsetOf(Old))
    return;
  Masks[indexOf(T)] = Old | Mask;
  Pending.push(T);
}

void Demand::solve() {
  while (!Pending.empty()) {
    const Term T = Pending.top();
    while (!Pending.empty() && Pending.top() == T)
      Pending.pop();
    const APInt Mask = get(T);
    if (!Terms[T].Operands.empty())
      passToOperands(Terms[T], Mask);
    else if (const auto Found = Flows.find(T); Found != Flows.end())
      for (const Term Input : Found->second)
        add(Input, Mask);
  }
}

void Demand::passToOperands(const TermNode &Node, const APInt &Mask) {
  const Term A = Node.Operands.front();
  const Term B = Node.Operands.back();
  const unsigned WidthOfA = Terms.getWidth(A);
  const APInt *Constant = Terms.getConstant(B);
  const APInt UpToHighest = APInt::getLowBitsSet(Node.Width, Mask.getActiveBits());
  const auto AddWhole = [&](Term T) { add(T, APInt::getAllOnes(Terms.getWidth(T))); };
  switch (Node.Op) {
  case Add:
  case Sub:
  case Mul:
    add(A, UpToHighest);
    add(B, UpToHighest);
    break;
  case And:
  case Or:
  case Xor:
    add(A, !Constant || Node.Op == Xor ? Mask : Mask & (Node.Op == And ? *Constant : ~*Constant));
    add(B, Mask);
    break;
  case Shl:
    add(A, Constant ? Mask.lshr(*Constant) : UpToHighest);
    AddWhole(B);
    break;
  case LShr:
  case AShr:
    add(A, Constant ? Mask.shl(*Constant) : APInt::getBitsSetFrom(Node.Width, Mask.countr_zero()));
    if (Node.Op == AShr && (!Constant || Constant->ugt(Mask.countl_zero())))
      add(A, APInt::getSignMask(Node.Width));
    AddWhole(B);
    break;
  case Select:
    AddWhole(A);
    add(Node.Operands[1], Mask);
    add(B, Mask);
    break;
  case Concat:
    add(A, Mask.trunc(WidthOfA));
    add(B, Mask.extractBits(Node.Width - WidthOfA, WidthOfA));
    break;
  case Extract:
    add(A, Mask.zext(WidthOfA).shl(Node.Detail));
    break;
  case SExt:
    add(A, Mask.trunc(WidthOfA));
    if (Mask.getActiveBits() > WidthOfA)
      add(A, APInt::getSignMask(WidthOfA));
    break;
  case Freeze:
    add(A, Mask);
    break;
  case PoisonIf:
    add(A, Mask);
    AddWhole(B);
    break;
  default:
    for_each(Node.Operands, AddWhole);
  }
}

} // namespace tessel::semantics
