#include "tessel/MIR/ControlFlow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel {

std::vector<BlockId> getPostOrder(const MachineFunction &MF) {
  std::vector<BlockId> Order;
  if (MF.blocks().empty())
    return Order;
  Order.reserve(MF.blocks().size());
  SmallVector<bool, 256> Seen(MF.blocks().size());
  SmallVector<std::pair<BlockId, unsigned>, 64> Path = {{0, 0}};
  Seen[0] = true;
  while (!Path.empty()) {
    auto &[Block, NextSuccessor] = Path.back();
    const auto &Successors = MF.getBlock(Block).Successors;
    if (NextSuccessor == Successors.size()) {
      Order.push_back(Path.pop_back_val().first);
      continue;
    }
    const BlockId Successor = Successors[NextSuccessor++].Block;
    if (!std::exchange(Seen[Successor], true))
      Path.emplace_back(Successor, 0);
  }
  return Order;
}

const MachineInstr *getLastRealInstr(const MachineFunction &MF, BlockId Block) {
  const MachineInstr *Last = MF.getBlock(Block).Last;
  while (Last && MF.getDesc(*Last).is(table::IsDebug))
    Last = Last->getPrev();
  return Last;
}

SmallVector<BlockId, 4> guessSuccessors(const MachineFunction &MF, BlockId Block) {
  SmallSetVector<BlockId, 4> Successors;
  for (const MachineInstr &MI : MF.getBlock(Block)) {
    if (MI.getOpcode() == TargetOpcode::PHI || MI.getOpcode() == TargetOpcode::G_PHI)
      continue;
    for (const MachineOperand &Operand : MI.operands())
      if (Operand.Kind == OperandKind::Block)
        Successors.insert(Operand.Id);
  }
  const MachineInstr *Last = getLastRealInstr(MF, Block);
  if (Block + 1 < MF.blocks().size() && (!Last || !MF.getDesc(*Last).is(table::IsBarrier)))
    Successors.insert(Block + 1);
  return Successors.takeVector();
}

/// Immediate dominators by iteration to a fixed point. Blocks are named by their places in Order.
static std::vector<uint32_t> findParents(const MachineFunction &MF, ArrayRef<BlockId> Order) {
  constexpr uint32_t Unknown = ~0U;
  std::vector<uint32_t> PlaceOf(MF.blocks().size());
  for (const auto &[Place, Block] : enumerate(Order))
    PlaceOf[Block] = Place;
  const uint32_t Entry = Order.size() - 1;
  std::vector<uint32_t> Parent(Order.size(), Unknown);
  Parent[Entry] = Entry;
  const auto Meet = [&](uint32_t A, uint32_t B) {
    while (A != B)
      (A < B ? A : B) = Parent[std::min(A, B)];
    return A;
  };
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (uint32_t From = Order.size(); From-- != 0;) {
      for (const auto &Successor : MF.getBlock(Order[From]).Successors) {
        uint32_t &Current = Parent[PlaceOf[Successor.Block]];
        const uint32_t Met = Current == Unknown ? From : Meet(Current, From);
        Changed |= std::exchange(Current, Met) != Met;
      }
    }
  }
  return Parent;
}

DominatorTree::DominatorTree(const MachineFunction &MF)
    : Enter(MF.blocks().size()), Size(MF.blocks().size()) {
  const std::vector<BlockId> Order = getPostOrder(MF);
  if (Order.empty())
    return;
  const std::vector<uint32_t> Parent = findParents(MF, Order);
  for (size_t Place = 0; Place + 1 < Order.size(); ++Place)
    Size[Order[Parent[Place]]] += ++Size[Order[Place]];
  ++Size[0];
  std::vector<uint32_t> NextChild(MF.blocks().size(), 1);
  for (size_t Place = Order.size() - 1; Place-- != 0;) {
    const BlockId Block = Order[Place];
    const BlockId Above = Order[Parent[Place]];
    Enter[Block] = Enter[Above] + NextChild[Above];
    NextChild[Above] += Size[Block];
  }
}

bool DominatorTree::dominates(BlockId A, BlockId B) const {
  return Size[B] == 0 || (Enter[A] <= Enter[B] && Enter[B] < Enter[A] + Size[A]);
}

} // namespace tessel
