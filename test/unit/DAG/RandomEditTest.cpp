// Edits graphs at random, and checks their invariants without the graph's own help.
#include "GraphTest.h"

#include <map>
#include <random>
#include <set>

using namespace llvm;

namespace tessel::test {

struct RandomEditTest : GraphTest {
  /// Knows which nodes are alive, and which of them have a right to extra information.
  struct Ledger : DAGUpdateListener {
    using DAGUpdateListener::DAGUpdateListener;
    void NodeInserted(SDNode *N) override {
      NumRecycled += Freed.erase(N);
      EXPECT_EQ(DAG.getExtraInfo(N), nullptr);
      EXPECT_TRUE(DAG.GetDbgValues(N).empty());
    }
    void NodeDeleted(SDNode *N, SDNode *Equal) override {
      EXPECT_TRUE(Freed.insert(N).second);
      NumMerged += Equal != nullptr;
      EXPECT_TRUE(!Equal || !DAG.getExtraInfo(N) || DAG.getExtraInfo(Equal));
    }

    std::set<const SDNode *> Freed;
    unsigned NumRecycled = 0, NumMerged = 0;
  };

  SDValue pickValue() {
    std::vector<SDNode *> Nodes;
    for (SDNode &N : DAG.allnodes())
      if (N.getValueType(0) == MVT::i32)
        Nodes.push_back(&N);
    return Nodes.empty() ? read("sgpr0") : SDValue(Nodes[Random() % Nodes.size()], 0);
  }
  /// A value that does not depend on N.
  SDValue pickBefore(const SDNode *N) {
    const SDValue Value = pickValue();
    return Value.getNode() == N || DAG.isPredecessorOf(N, Value.getNode()) ? number(77) : Value;
  }
  unsigned pickOpcode() { return std::array{ISD::ADD, ISD::SUB, ISD::XOR}[Random() % 3]; }

  void edit() {
    const SDValue Value = pickValue();
    SDNode *N = Value.getNode();
    const bool IsOperation = N->getNumValues() == 1 && N->getNumOperands() == 2;
    const unsigned Kind = Random() % 24;
    if (Kind < 10) {
      op(pickOpcode(), Value, pickValue(), Random() % 2 ? SDNodeFlags::NoSignedWrap : 0U);
    } else if (Kind < 12) {
      read(std::array{"sgpr0", "sgpr1", "vgpr0"}[Random() % 3]);
    } else if (Kind < 15) {
      DAG.ReplaceAllUsesWith(Value, pickBefore(N));
    } else if (Kind == 15) {
      DAG.addNoMergeSiteInfo(N, true);
      DAG.addDbgValue(Value, "!1");
    } else if (Kind == 16) {
      DAG.RemoveDeadNode(N);
    } else if (Kind == 17) {
      DAG.AssignTopologicalOrder();
    } else if (Kind == 18 && Random() % 8 == 0) {
      DAG.setRoot(DAG.getCopyToReg(DAG.getEntryNode(), DAG.getRegister("vgpr9"), Value));
      DAG.RemoveDeadNodes();
    } else if (IsOperation) {
      const std::array Ops = {pickBefore(N), pickBefore(N)};
      if (Kind < 21)
        DAG.UpdateNodeOperands(N, Ops);
      else if (Kind < 23)
        DAG.MorphNodeTo(N, pickOpcode(), N->getVTList(), Ops);
      else
        DAG.SelectNodeTo(N, VectorOpcode, N->getVTList(), Ops);
    }
  }

  bool mustBeDivergent(const SDNode &N) const {
    if (N.getOpcode() == ISD::CopyFromReg)
      return StringRef(describeNode(DAG, &N)).contains("$vgpr");
    return N.isMachineOpcode() || (N.getValueType(0) == MVT::i32 &&
                                   any_of(N.ops(), [](SDValue Op) { return Op->isDivergent(); }));
  }

  void checkInvariants(const Ledger &Known) {
    std::set<std::string> Spellings;
    std::map<const SDNode *, std::set<const SDUse *>> Uses;
    for (const SDNode &N : DAG.allnodes()) {
      ASSERT_FALSE(Known.Freed.contains(&N));
      ASSERT_EQ(N.isDivergent(), mustBeDivergent(N)) << describeNode(DAG, &N);
      std::string Spelling = StringRef(describeNode(DAG, &N)).split(':').second.str();
      if (const size_t Flag = Spelling.find(" nsw"); Flag != std::string::npos)
        Spelling.erase(Flag, 4);
      ASSERT_TRUE(N.getOpcode() == ISD::CopyToReg || Spellings.insert(Spelling).second) << Spelling;
      for (const SDUse &Use : N.ops()) {
        ASSERT_EQ(Use.getUser(), &N);
        ASSERT_FALSE(Known.Freed.contains(Use.getNode()));
        ASSERT_TRUE(!DAG.isSorted() || N.getNodeId() < 0 ||
                    Use.getNode()->getNodeId() < N.getNodeId());
        Uses[Use.getNode()].insert(&Use);
      }
    }
    for (const SDNode &N : DAG.allnodes()) {
      for (const SDUse &Use : N.uses())
        ASSERT_TRUE(Use.getUser()->getOpcode() == ISD::HANDLENODE || Uses[&N].erase(&Use));
      ASSERT_TRUE(Uses[&N].empty());
    }
    for (const SDDbgValue &Each : DAG.dbgValues())
      if (const SDValue Value = Each.Locations[0].Value)
        ASSERT_TRUE(!Known.Freed.contains(Value.getNode()) &&
                    is_contained(DAG.GetDbgValues(Value.getNode()), &Each));
    ASSERT_EQ(DAG.findCycle(), nullptr);
    ASSERT_FALSE(DAG.hasFailed());
  }

  std::mt19937 Random;
  const Opcode VectorOpcode = *F.MF.getTarget().find(table::NameKind::Instr, "V_XOR_B32_e64");
};

TEST_F(RandomEditTest, KeepsInvariants) {
  unsigned NumRecycled = 0, NumMerged = 0;
  for (unsigned Seed = 0; Seed != 25; ++Seed) {
    SCOPED_TRACE(Seed);
    Random.seed(Seed);
    DAG.clear();
    const Ledger Known(DAG);
    for (int Step = 0; Step != 200; ++Step) {
      edit();
      ASSERT_NO_FATAL_FAILURE(checkInvariants(Known));
    }
    NumRecycled += Known.NumRecycled;
    NumMerged += Known.NumMerged;
  }
  EXPECT_GT(NumMerged, 20U);
  EXPECT_GT(NumRecycled, 100U);
}

} // namespace tessel::test
