#include "FactKeeper.h"

using namespace llvm;

namespace tessel::combine {

void FactKeeper::startFunction(MachineFunction &Function) {
  MF = &Function;
  KB.startFunction(Function);
  Improved.clear();
  Work = 0;
  Budget = 10'000 + size_t{8} * Function.getNumVRegs();
  IsReliable = true;
}

void FactKeeper::finishFunction() {
  if (!IsReliable || !Improved.empty())
    KB.startFunction(*MF);
}

static bool impliesFacts(const ValueFacts &New, const ValueFacts &Old) {
  return Old.Bits.Zero.isSubsetOf(New.Bits.Zero) && Old.Bits.One.isSubsetOf(New.Bits.One) &&
         Old.SignBits <= New.SignBits && Old.NeverZero <= New.NeverZero &&
         Old.NeverNaN <= New.NeverNaN && Old.NeverSNaN <= New.NeverSNaN &&
         Old.NeverPoison <= New.NeverPoison;
}

void FactKeeper::forgetDerived(VReg Reg, bool Touches) {
  for (Pending.push_back(Reg); !Pending.empty();) {
    const VReg Changed = Pending.pop_back_val();
    if (Touches)
      Changes.touch(Changed);
    for (const Use &Each : MF->uses(Changed)) {
      ++Work;
      for (const MachineOperand &Result : Each.User->defs())
        if (Result.isVirtualReg() && KB.forget(Result.getReg()))
          Pending.push_back(Result.getReg());
    }
  }
}

void FactKeeper::update(VReg Old, VReg New) {
  std::optional<ValueFacts> Before;
  // A vector's lanes have facts of their own, which are not compared.
  if (const ValueFacts *Cached = KB.findFacts(Old); Cached && !MF->getType(Old).isVector())
    Before = *Cached;
  if (!KB.forget(Old) || !IsReliable)
    return;
  if (Before) {
    const ValueFacts &After = KB.getFacts(New);
    if (impliesFacts(After, *Before)) {
      if (!impliesFacts(*Before, After))
        Improved.push_back(New);
      return;
    }
  }
  IsReliable = Work < Budget;
  if (!IsReliable)
    return;
  forgetDerived(Old, /*Touches=*/true);
  Changes.touch(New);
}

void FactKeeper::restore(VReg Reg) {
  if (!KB.forget(Reg) || !IsReliable)
    return;
  IsReliable = Work < Budget;
  if (IsReliable)
    forgetDerived(Reg, /*Touches=*/false);
}

void FactKeeper::finishRound() {
  // Facts that could be better are still true, so these leave half the budget alone.
  while (!Improved.empty() && Work < Budget / 2)
    forgetDerived(Improved.pop_back_val(), /*Touches=*/true);
}

} // namespace tessel::combine
