#include "tessel/Analysis/DivergentFlow.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

static const MachineInstr *findBranch(const LaneFacts &Facts, const MachineFunction &MF,
                                      BlockId Block) {
  for (const MachineInstr *MI = MF.getBlock(Block).Last;
       MI && MF.getDesc(*MI).is(table::IsTerminator | table::IsDebug); MI = MI->getPrev())
    if (Facts.isBranch(*MI))
      return MI;
  return nullptr;
}

DivergentFlow::DivergentFlow(const LaneFacts &Facts, const MachineFunction &MF,
                             ArrayRef<BlockId> PostOrder) {
  for (const BlockId Block : reverse(PostOrder)) {
    const MachineInstr *MI = findBranch(Facts, MF, Block);
    if (!MI)
      continue;
    const auto &Edges = MF.getBlock(Block).Successors;
    const ArrayRef<MachineOperand> Inputs = MI->explicitUses();
    if (Inputs.empty() || Inputs.back().Kind != OperandKind::Block || Edges.size() > 2) {
      Unstructured = MI;
      return;
    }
    const BlockId Target = Inputs.back().Id;
    const auto *Other = find_if(Edges, [&](const auto &Each) { return Each.Block != Target; });
    if (Other != Edges.end())
      Branches.push_back(MI->getOpcode() == Facts.Loop ? Branch{MI, Block, Other->Block, Target}
                                                       : Branch{MI, Block, Target});
  }
  if (Branches.empty())
    return;
  Dominators.emplace(MF);
  ByJoin.resize(MF.blocks().size());
  LoopsByBlock.resize(MF.blocks().size());
  std::vector<uint32_t> NumEntries(MF.blocks().size());
  for (const BlockId Block : PostOrder)
    for (const MachineBasicBlock::Successor &Edge : MF.getBlock(Block).Successors)
      ++NumEntries[Edge.Block];
  for (const auto &[Index, Each] : enumerate(Branches)) {
    const MachineInstr *First = MF.getBlock(Each.Join).First;
    const bool IsOnlyOne = std::exchange(ByJoin[Each.Join], Index + 1) == 0;
    if (Each.isLoop() ? NumEntries[Each.Join] != 1 || !addLoop(Each, Index + 1)
                      : First && First->isPhi() && !(IsOnlyOne && dominates(Each.From, Each.Join)))
      Unstructured = Each.MI;
  }
}

/// An inner loop has come first, and is passed in one step.
bool DivergentFlow::addLoop(const Branch &Loop, uint32_t Number) {
  HasLoops = true;
  if (!dominates(Loop.Header, Loop.From))
    return false;
  for (BlockId Block = Loop.From;; Block = Dominators->getParent(Block)) {
    if (const Branch *Inner = find(LoopsByBlock, Block))
      Block = Inner->Header;
    else
      LoopsByBlock[Block] = Number;
    if (dominates(Block, Loop.Header))
      return Block == Loop.Header;
  }
}

BitVector findWaveMasks(const LaneFacts &Facts, const MachineFunction &MF) {
  // With each: whether it counts only if it is in the scalar bank already.
  SmallVector<std::pair<VReg, bool>> Pending;
  const auto AddInputs = [&](const MachineInstr &MI, bool MustBeScalar) {
    for (const MachineOperand &Each : MI.explicitUses())
      if (Each.isVirtualReg() && MF.getType(Each.getReg()) != LLT::scalar(1))
        Pending.emplace_back(Each.getReg(), MustBeScalar);
  };
  for (const MachineBasicBlock &Block : MF.blocks()) {
    for (const MachineInstr &MI : Block) {
      const MachineOperand *Called = findIntrinsic(MI);
      if (Called ? is_contained({Facts.Join, Facts.Leave, Facts.FromBits}, Called->Value)
                 : Facts.isBranch(MI))
        AddInputs(MI, Called && Called->Value == Facts.FromBits);
    }
  }
  BitVector Masks(MF.getNumVRegs());
  while (!Pending.empty()) {
    const auto [Reg, MustBeScalar] = Pending.pop_back_val();
    const MachineInstr *Def = MF.getVRegDef(Reg);
    if (!Def || Masks[indexOf(Reg)] || (MustBeScalar && Facts.getBank(MF, Reg) != Facts.Scalar))
      continue;
    Masks.set(indexOf(Reg));
    if (Def->isPhi() || Def->getOpcode() == COPY ||
        (MustBeScalar && is_contained<Opcode>({G_AND, G_OR, G_XOR}, Def->getOpcode())))
      AddInputs(*Def, MustBeScalar);
  }
  return Masks;
}

} // namespace tessel
