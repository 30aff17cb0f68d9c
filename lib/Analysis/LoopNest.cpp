#include "tessel/Analysis/LoopNest.h"

#include <numeric>

using namespace llvm;

namespace tessel {

// Inner loops come first in post order. Each is found by walking back from the edges that lead to
// its header, and then counts as one block.
LoopNest::LoopNest(const MachineFunction &MF, ArrayRef<BlockId> PostOrder) {
  const size_t NumBlocks = MF.blocks().size();
  SmallVector<uint32_t, 64> Places(NumBlocks);
  for (const auto &[Place, Block] : enumerate(PostOrder))
    Places[Block] = Place;
  const auto LeadsBack = [&](BlockId From, BlockId To) { return Places[To] >= Places[From]; };
  if (none_of(PostOrder, [&](BlockId Block) {
        return any_of(MF.getBlock(Block).Successors,
                      [&](const auto &Edge) { return LeadsBack(Block, Edge.Block); });
      }))
    return;
  std::vector<SmallVector<BlockId, 2>> Predecessors(NumBlocks);
  for (const BlockId Block : PostOrder)
    for (const MachineBasicBlock::Successor &Edge : MF.getBlock(Block).Successors)
      Predecessors[Edge.Block].push_back(Block);
  Headers.assign(NumBlocks, None);
  IsHeader.resize(NumBlocks);
  SmallVector<BlockId, 64> Merged(NumBlocks), Pending;
  std::iota(Merged.begin(), Merged.end(), 0);
  for (const BlockId Header : PostOrder) {
    copy_if(Predecessors[Header], std::back_inserter(Pending),
            [&](BlockId From) { return LeadsBack(From, Header); });
    IsHeader[Header] = !Pending.empty();
    NumBehind = IsHeader[Header] ? Places[Header] : NumBehind;
    while (!Pending.empty()) {
      BlockId Member = Pending.pop_back_val();
      while (Merged[Member] != Member)
        Member = Merged[Member] = Merged[Merged[Member]];
      if (Member == Header)
        continue;
      if (Places[Member] > Places[Header]) {
        IsIrreducible = true;
        NumBehind = PostOrder.size();
        return;
      }
      Merged[Member] = Headers[Member] = Header;
      append_range(Pending, Predecessors[Member]);
    }
  }
}

bool LoopNest::mayLeaveLoop(BlockId From, BlockId To) const {
  if (From == To || !hasLoops())
    return false;
  if (IsIrreducible)
    return true;
  const BlockId Loop = IsHeader[From] ? From : Headers[From];
  // The bound keeps the time linear.
  constexpr unsigned MaxDepth = 16;
  for (unsigned Depth = 0; Depth != MaxDepth && To != Loop && To != None; ++Depth)
    To = Headers[To];
  return Loop != None && To != Loop;
}

} // namespace tessel
