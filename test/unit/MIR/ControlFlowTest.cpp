#include "TestFunction.h"

#include "tessel/Analysis/LoopNest.h"
#include "tessel/MIR/ControlFlow.h"

#include <gtest/gtest.h>

#include <random>

namespace tessel::test {
namespace {

/// By block: whether a path from the entry reaches it without touching Avoided.
std::vector<bool> findReachable(const MachineFunction &MF, BlockId Avoided) {
  std::vector<bool> Reached(MF.blocks().size());
  for (std::vector<BlockId> Work = {0}; !Work.empty();) {
    const BlockId Block = Work.back();
    Work.pop_back();
    if (Block == Avoided || Reached[Block])
      continue;
    Reached[Block] = true;
    for (const auto &Edge : MF.getBlock(Block).Successors)
      Work.push_back(Edge.Block);
  }
  return Reached;
}

TEST(LoopNest, TellsWhichEdgesLeaveALoop) {
  // 1 to 4 is a loop, and 2 to 3 one within it.
  MachineFunction MF(getGFX900());
  for (const std::vector<BlockId> &Edges : {std::vector<BlockId>{1}, {2}, {3}, {2, 4}, {1, 5}, {}})
    for (auto &Successors = MF.getBlock(MF.createBlock()).Successors; const BlockId To : Edges)
      Successors.push_back({To, 0});
  const LoopNest Loops(MF, getPostOrder(MF));
  for (const auto &[From, To] : {std::pair(3, 4), {2, 5}, {1, 5}})
    EXPECT_TRUE(Loops.mayLeaveLoop(From, To)) << From << " to " << To;
  for (const auto &[From, To] : {std::pair(0, 3), {0, 5}, {1, 3}, {1, 4}, {2, 3}})
    EXPECT_FALSE(Loops.mayLeaveLoop(From, To)) << From << " to " << To;
  // With a second way in, no block heads the cycle.
  MF.getBlock(0).Successors.push_back({4, 0});
  EXPECT_TRUE(LoopNest(MF, getPostOrder(MF)).mayLeaveLoop(1, 3));
}

/// The graphs have irreducible loops, repeated edges and unreachable blocks.
TEST(DominatorTree, AgreesWithTheDefinitionOnRandomGraphs) {
  for (unsigned Seed = 0; Seed != 500; ++Seed) {
    std::mt19937 Random(Seed);
    MachineFunction MF(getGFX900());
    const unsigned Size = 1 + Random() % 16;
    for (unsigned Block = 0; Block != Size; ++Block) {
      auto &Successors = MF.getBlock(MF.createBlock()).Successors;
      for (unsigned Edges = Random() % 4; Edges != 0; --Edges)
        Successors.push_back({static_cast<BlockId>(Random() % Size), 0});
    }
    const DominatorTree Tree(MF);
    for (BlockId A = 0; A != Size; ++A) {
      const std::vector<bool> Bypassed = findReachable(MF, A);
      for (BlockId B = 0; B != Size; ++B)
        ASSERT_EQ(Tree.dominates(A, B), !Bypassed[B]) << "seed " << Seed << ": " << A << ", " << B;
    }
  }
}

TEST(PostOrder, PutsSuccessorsFirstAndLeavesOutTheUnreachable) {
  const TestFunction F(R"(
bb.0:
  successors: %bb.3
bb.1:
  successors:
bb.2:
  successors: %bb.1
bb.3:
  successors: %bb.3, %bb.1)");
  EXPECT_EQ(getPostOrder(F.MF), (std::vector<BlockId>{1, 3, 0}));
}

} // namespace
} // namespace tessel::test
