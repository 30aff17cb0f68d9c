#include "tessel/MIR/ControlFlow.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace tessel {

std::vector<BlockId> getPostOrder(const MachineFunction &MF) {
  if (!MF.FinalPostOrder.empty() || MF.blocks().empty())
    return MF.FinalPostOrder;
  std::vector<BlockId> Order;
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

std::vector<BlockId> addUnreachable(const MachineFunction &MF, std::vector<BlockId> PostOrder) {
  if (PostOrder.size() == MF.blocks().size())
    return PostOrder;
  std::vector<bool> IsReachable(MF.blocks().size());
  for (const BlockId Block : PostOrder)
    IsReachable[Block] = true;
  std::vector<BlockId> All;
  for (BlockId Block = MF.blocks().size(); Block-- != 0;)
    if (!IsReachable[Block])
      All.push_back(Block);
  append_range(All, PostOrder);
  return All;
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
    if (MI.isPhi())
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

namespace {

/// Lengauer and Tarjan's algorithm with path compression. Iterating to a fixed point is shorter,
/// but takes quadratic time where a long row of blocks all branch to one.
class DominatorFinder {
public:
  /// A reachable block. Nodes are named by their places in a depth-first preorder.
  struct Node {
    BlockId Block;
    uint32_t Parent;
    uint32_t Semi;
    /// Of the nodes from this one up to Ancestor, without it, the one whose Semi is least.
    uint32_t Best;
    uint32_t Ancestor = None;
    uint32_t Dominator = 0;
    /// Heads of lists in Links: its predecessors, and the nodes whose Semi it is.
    uint32_t Predecessors = None, Bucket = None;
  };

  explicit DominatorFinder(const MachineFunction &MF) {
    search(MF);
    findDominators();
  }

  std::vector<Node> Nodes;

private:
  static constexpr uint32_t None = ~0U;

  struct Link {
    uint32_t Member, Next;
  };

  void prepend(uint32_t &List, uint32_t Member) {
    Links.push_back({Member, List});
    List = Links.size() - 1;
  }
  uint32_t getBestSemi(uint32_t Id) const { return Nodes[Nodes[Id].Best].Semi; }
  void search(const MachineFunction &MF);
  void compressPath(uint32_t Id);
  void findDominators();

  std::vector<Link> Links;
  std::vector<uint32_t> Path;
};

} // namespace

void DominatorFinder::search(const MachineFunction &MF) {
  std::vector<uint32_t> NodeOfBlock(MF.blocks().size(), None);
  std::vector<std::pair<uint32_t, BlockId>> Edges = {{0, 0}};
  while (!Edges.empty()) {
    const auto [From, To] = Edges.back();
    Edges.pop_back();
    uint32_t &Id = NodeOfBlock[To];
    if (Id == None) {
      Id = Nodes.size();
      Nodes.push_back({.Block = To, .Parent = From, .Semi = Id, .Best = Id});
      for (const auto &Successor : MF.getBlock(To).Successors)
        Edges.emplace_back(Id, Successor.Block);
    }
    prepend(Nodes[Id].Predecessors, From);
  }
}

/// Makes the root of Id's tree its Ancestor.
void DominatorFinder::compressPath(uint32_t Id) {
  for (; Nodes[Id].Ancestor != None && Nodes[Nodes[Id].Ancestor].Ancestor != None;
       Id = Nodes[Id].Ancestor)
    Path.push_back(Id);
  for (const uint32_t Below : reverse(Path)) {
    const uint32_t Above = std::exchange(Id, Below);
    if (getBestSemi(Above) < getBestSemi(Below))
      Nodes[Below].Best = Nodes[Above].Best;
    Nodes[Below].Ancestor = Nodes[Above].Ancestor;
  }
  Path.clear();
}

void DominatorFinder::findDominators() {
  for (uint32_t Id = Nodes.size() - 1; Id != 0; --Id) {
    Node &Current = Nodes[Id];
    for (uint32_t At = Current.Predecessors; At != None; At = Links[At].Next) {
      compressPath(Links[At].Member);
      Current.Semi = std::min(Current.Semi, getBestSemi(Links[At].Member));
    }
    prepend(Nodes[Current.Semi].Bucket, Id);
    Current.Ancestor = Current.Parent;
    for (uint32_t At = std::exchange(Nodes[Current.Parent].Bucket, None); At != None;
         At = Links[At].Next) {
      const uint32_t Waiting = Links[At].Member;
      compressPath(Waiting);
      Nodes[Waiting].Dominator =
          getBestSemi(Waiting) < Current.Parent ? Nodes[Waiting].Best : Current.Parent;
    }
  }
  // A node that was given its Best has the same dominator as that.
  for (Node &Each : Nodes)
    if (Each.Dominator != Each.Semi)
      Each.Dominator = Nodes[Each.Dominator].Dominator;
}

DominatorTree::DominatorTree(const MachineFunction &MF)
    : Enter(MF.blocks().size()), Size(MF.blocks().size()), Parents(MF.blocks().size()) {
  if (MF.blocks().empty())
    return;
  const auto Nodes = DominatorFinder(MF).Nodes;
  for (const auto &Node : reverse(drop_begin(Nodes)))
    Size[Nodes[Node.Dominator].Block] += ++Size[Node.Block];
  ++Size[0];
  std::vector<uint32_t> NextChild(MF.blocks().size(), 1);
  for (const auto &Node : drop_begin(Nodes)) {
    const BlockId Above = Parents[Node.Block] = Nodes[Node.Dominator].Block;
    Enter[Node.Block] = Enter[Above] + NextChild[Above];
    NextChild[Above] += Size[Node.Block];
  }
}

bool DominatorTree::dominates(BlockId A, BlockId B) const {
  return Size[B] == 0 || (Enter[A] <= Enter[B] && Enter[B] < Enter[A] + Size[A]);
}

} // namespace tessel
