// Branches, and the edges between blocks.
#include "Translator.h"

#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

void Translator::link(BlockId To, Probability Chance) {
  MF.getBlock(B.Block).Successors.push_back({To, Chance.getNumerator()});
  if (Known.Probabilities)
    From.Blocks[B.Block]->addSuccessor(From.Blocks[To], Chance);
  else
    From.Blocks[B.Block]->addSuccessorWithoutProb(From.Blocks[To]);
}

void Translator::jump(BlockId To) {
  if (From.Blocks[B.Block]->getNextNode() != From.Blocks[To])
    B.add(G_BR, MO::block(To));
}

Translator::Probability Translator::getChance(const Instruction &Terminator,
                                              unsigned Successor) const {
  return Known.Probabilities
             ? Known.Probabilities->getEdgeProbability(Terminator.getParent(), Successor)
             : Probability(1, Terminator.getNumSuccessors());
}

void Translator::linkAll(const Instruction &Terminator) {
  SmallMapVector<BlockId, Probability, 4> Chances;
  for (unsigned Index = 0; Index != Terminator.getNumSuccessors(); ++Index)
    Chances.try_emplace(getBlock(Terminator.getSuccessor(Index)), Probability::getZero())
        .first->second += getChance(Terminator, Index);
  for (const auto &[To, Chance] : Chances)
    link(To, Chance);
  From.Blocks[B.Block]->normalizeSuccProbs();
}

void Translator::branch(function_ref<VReg(bool)> Test, BlockId IfTrue, BlockId IfFalse,
                        Probability Chance) {
  if (IfTrue == IfFalse) {
    link(IfTrue, Probability::getOne());
    return jump(IfTrue);
  }
  link(IfTrue, Chance);
  link(IfFalse, Chance.getCompl());
  const bool IsInverted = From.Blocks[B.Block]->getNextNode() == From.Blocks[IfTrue];
  B.add(G_BRCOND, Test(IsInverted), MO::block(IsInverted ? IfFalse : IfTrue));
  jump(IsInverted ? IfTrue : IfFalse);
}

void Translator::branchOn(const Value *Condition, BlockId IfTrue, BlockId IfFalse,
                          Probability Chance, unsigned Depth) {
  using namespace PatternMatch;
  const auto *Computed = dyn_cast<Instruction>(Condition);
  const bool IsLocal = Computed && Computed->getParent() == Current->getParent();
  constexpr unsigned MaxDepth = 16;
  if (IsLocal && !isa<CmpInst>(Computed) && Computed->hasOneUse() && Depth != MaxDepth) {
    const Value *First = nullptr;
    const Value *Second = nullptr;
    if (match(Condition, m_Not(m_Value(First))))
      return branchOn(First, IfFalse, IfTrue, Chance.getCompl(), Depth + 1);
    // Nothing else sees which way a frozen comparison went.
    if (match(Condition, m_Freeze(m_Value(First))) && isa<CmpInst>(First))
      return branchOn(First, IfTrue, IfFalse, Chance, Depth + 1);
    const bool IsAnd = match(Condition, m_LogicalAnd(m_Value(First), m_Value(Second)));
    // A branch for each half is shorter than their values, and may spare the second.
    if ((IsAnd || match(Condition, m_LogicalOr(m_Value(First), m_Value(Second)))) &&
        !Current->hasMetadata(LLVMContext::MD_unpredictable)) {
      const BlockId Next = addBlock();
      // Each half is taken to decide equally often.
      const Probability Early = (IsAnd ? Chance.getCompl() : Chance) / 2;
      const Probability Late(Early.getNumerator(), Early.getCompl().getNumerator());
      branchOn(First, IsAnd ? Next : IfTrue, IsAnd ? IfFalse : Next,
               IsAnd ? Early.getCompl() : Early, Depth + 1);
      enter(Next);
      return branchOn(Second, IfTrue, IfFalse, IsAnd ? Late.getCompl() : Late, Depth + 1);
    }
  }

  const auto *Compare = IsLocal ? dyn_cast<CmpInst>(Condition) : nullptr;
  const auto Test = [&](bool IsInverted) {
    // The legalizer would widen the result, which is two rules for each branch.
    if (Compare && Compare->isIntPredicate())
      return buildCompare(
          *Compare, IsInverted ? Compare->getInversePredicate() : Compare->getPredicate(), Least);
    // Processors compare floats for order, and a branch negates for nothing.
    const bool IsRebuilt = Compare && Compare->hasOneUse();
    const bool IsNegated = IsRebuilt && CmpInst::isUnordered(Compare->getPredicate());
    const VReg Value = !IsRebuilt
                           ? getReg(Condition)
                           : buildCompare(*Compare, IsNegated ? Compare->getInversePredicate()
                                                              : Compare->getPredicate());
    return IsInverted == IsNegated
               ? Value
               : B.compare(CmpPredicate::ICMP_EQ, Value, B.constant(MF.getType(Value), 0));
  };
  branch(Test, IfTrue, IfFalse, Chance);
}

void Translator::translateBranch(const BranchInst &Branch) {
  const BlockId First = getBlock(Branch.getSuccessor(0));
  if (Branch.isConditional())
    return branchOn(Branch.getCondition(), First, getBlock(Branch.getSuccessor(1)),
                    getChance(Branch, 0));
  link(First, Probability::getOne());
  jump(First);
}

} // namespace tessel::host
