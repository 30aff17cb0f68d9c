#include "GraphTest.h"

#include "tessel/DAG/ConstantMatch.h"

using namespace llvm;

namespace tessel::test {

TEST_F(GraphTest, EqualNodesMergeAndKeepCommonFlags) {
  const SDValue Sum = op(ISD::ADD, A, B, SDNodeFlags::NoUnsignedWrap | SDNodeFlags::NoSignedWrap);
  EXPECT_EQ(op(ISD::ADD, A, B, SDNodeFlags::NoSignedWrap), Sum);
  EXPECT_EQ(Sum->getFlags(), SDNodeFlags::NoSignedWrap);
  EXPECT_EQ(op(ISD::ADD, number(3), A), op(ISD::ADD, A, number(3)));
  EXPECT_EQ(DAG.getVTList({MVT::i8, MVT::Other}).VTs, DAG.getVTList({MVT::i8, MVT::Other}).VTs);
  DAG.startRegion();
  EXPECT_NE(op(ISD::ADD, A, B), Sum);
}

TEST_F(GraphTest, VolatileAccessesAndGlueNeverMerge) {
  const auto Load = [&](uint8_t Flags) {
    return DAG.getLoad(MVT::i32, DAG.getEntryNode(), Pointer, {.LogAlign = 2, .Flags = Flags});
  };
  EXPECT_EQ(Load(0), Load(0));
  EXPECT_NE(Load(MachineMemOperand::Volatile), Load(MachineMemOperand::Volatile));
  const auto Copy = [&] { return DAG.getCopyToReg(DAG.getEntryNode(), DAG.getRegister("m0"), A); };
  EXPECT_NE(Copy(), Copy());
}

TEST_F(GraphTest, FoldsConstantsButNotTraps) {
  EXPECT_EQ(op(ISD::SDIV, number(-7), number(2)), number(-3));
  EXPECT_EQ(op(ISD::SDIV, number(7), number(0)).getOpcode(), ISD::SDIV);
  EXPECT_EQ(op(ISD::SHL, number(1), number(32)).getOpcode(), ISD::SHL);
  EXPECT_EQ(op(ISD::MUL, DAG.getConstant(6, MVT::v4i32), DAG.getConstant(7, MVT::v4i32)),
            DAG.getConstant(42, MVT::v4i32));
  const auto Float = [&](double Value) { return DAG.getConstantFP(Value, MVT::f32); };
  EXPECT_EQ(op(ISD::FMUL, Float(1.5), Float(4)), Float(6));
  EXPECT_NE(Float(0.0), Float(-0.0));
  EXPECT_EQ(op(ISD::FMUL, Float(1e-30), Float(1e-10)).getOpcode(), ISD::FMUL);
}

TEST_F(GraphTest, FoldsComparisons) {
  const SDValue True = DAG.getConstant(1, MVT::i1), False = DAG.getConstant(0, MVT::i1);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, number(-1), number(1), ISD::SETLT), True);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, number(-1), number(1), ISD::SETULT), False);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, A, A, ISD::SETGE), True);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, A, A, ISD::SETUGT), False);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, number(4), A, ISD::SETLT),
            DAG.getSetCC(MVT::i1, A, number(4), ISD::SETGT));
  const SDValue X = read("vgpr1", MVT::f32);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, X, X, ISD::SETUEQ), True);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, X, X, ISD::SETOEQ).getOpcode(), ISD::SETCC);
  EXPECT_EQ(DAG.getSetCC(MVT::i1, X, DAG.getConstantFP(NAN, MVT::f32), ISD::SETOLT), False);
}

TEST_F(GraphTest, ReplacingMergesUsersUpwards) {
  struct Recorder : DAGUpdateListener {
    using DAGUpdateListener::DAGUpdateListener;
    void NodeDeleted(SDNode *, SDNode *Equal) override { Survivors.push_back(Equal); }
    std::vector<SDNode *> Survivors;
  };
  const SDValue Inner = op(ISD::ADD, A, number(1), SDNodeFlags::NoUnsignedWrap);
  const SDValue Outer = op(ISD::MUL, Inner, B);
  const HandleSDNode Other(op(ISD::MUL, op(ISD::ADD, Lane, number(1)), B));
  const SDValue Top = op(ISD::XOR, Other.getValue(), A);
  const SDDbgValue &Debug = DAG.addDbgValue(Other.getValue(), "!1");
  DAG.addHeapAllocSite(Other.getValue().getNode(), "!2");
  EXPECT_TRUE(Top->isDivergent());
  const Recorder Heard(DAG);
  DAG.ReplaceAllUsesWith(Lane, A);
  EXPECT_THAT(Heard.Survivors, testing::ElementsAre(Inner.getNode(), Outer.getNode()));
  EXPECT_EQ(Other.getValue(), Outer);
  EXPECT_FALSE(Top->isDivergent());
  EXPECT_FALSE(Inner->getFlags().hasNoUnsignedWrap());
  EXPECT_EQ(Debug.Locations[0].Value, Outer);
  EXPECT_EQ(DAG.getHeapAllocSite(Outer.getNode()), "!2");
}

TEST_F(GraphTest, SearchesResumeAndGiveUp) {
  SDValue Top = A;
  for (int Step = 0; Step != 50; ++Step)
    Top = op(ISD::SUB, Top, B);
  SmallPtrSet<const SDNode *, 8> Visited;
  SmallVector<const SDNode *> Worklist = {Top.getNode()};
  EXPECT_TRUE(DAG.hasPredecessorHelper(Lane.getNode(), Visited, Worklist, 10));
  EXPECT_LT(Visited.size(), 13U);
  EXPECT_FALSE(DAG.hasPredecessorHelper(Lane.getNode(), Visited, Worklist));
  EXPECT_TRUE(DAG.hasPredecessorHelper(A.getNode(), Visited, Worklist));

  const SDValue Late = op(ISD::MUL, Top.getOperand(0), Lane);
  DAG.AssignTopologicalOrder();
  Visited.clear();
  Worklist = {Top.getNode()};
  EXPECT_FALSE(DAG.hasPredecessorHelper(Late.getNode(), Visited, Worklist, 0, true));
  EXPECT_LT(Visited.size(), 4U);
  EXPECT_TRUE(DAG.hasPredecessorHelper(A.getNode(), Visited, Worklist, 0, true));
}

TEST_F(GraphTest, FindsACycle) {
  const SDValue Inner = op(ISD::SUB, A, B);
  const SDValue Outer = op(ISD::MUL, Inner, B);
  EXPECT_EQ(DAG.findCycle(), nullptr);
  DAG.UpdateNodeOperands(Inner.getNode(), {Outer, B});
  EXPECT_THAT(DAG.findCycle(), testing::AnyOf(Inner.getNode(), Outer.getNode()));
  DAG.AssignTopologicalOrder();
  EXPECT_THAT(toString(DAG.takeError()), testing::HasSubstr("it depends on itself"));
}

TEST_F(GraphTest, MatchesSplatsAndElements) {
  const SDValue Undef = DAG.getUNDEF(MVT::i32);
  const SDValue Gappy = DAG.getJoined(MVT::v4i32, {number(1), Undef, number(1), number(1)});
  EXPECT_FALSE(isOneOrOneSplat(Gappy));
  EXPECT_TRUE(isOneOrOneSplat(Gappy, /*AllowUndefs=*/true));
  const auto IsPower = [](ConstantSDNode *Each) { return Each->getAPIntValue().isPowerOf2(); };
  EXPECT_TRUE(ISD::matchUnaryPredicate(DAG.getJoined(MVT::v2i32, {number(2), number(8)}), IsPower));
  EXPECT_FALSE(
      ISD::matchUnaryPredicate(DAG.getJoined(MVT::v2i32, {number(2), number(6)}), IsPower));
  EXPECT_FALSE(ISD::matchUnaryPredicate(DAG.getJoined(MVT::v2i32, {number(2), A}), IsPower));
}

TEST_F(GraphTest, KnowsBitsAndSignBits) {
  const SDValue Field = op(ISD::SHL, op(ISD::AND, A, number(0xf)), number(4));
  EXPECT_EQ(DAG.computeKnownBits(op(ISD::ADD, Field, number(1))).Zero, 0xffffff0eU);
  EXPECT_EQ(DAG.ComputeNumSignBits(op(ISD::SRA, DAG.getSignExtendInReg(A, 8), number(2))), 27U);
}

TEST_F(GraphTest, PrintsTextAndKeepsNamesOutOfGraphvizSyntax) {
  const SDValue Sum = op(ISD::ADD, Lane, number(-5), SDNodeFlags::NoSignedWrap);
  EXPECT_EQ(describeNode(DAG, Sum.getNode()), "t10: i32 = add nsw t6, t9");
  std::string Text;
  raw_string_ostream OS(Text);
  printDAG(OS, DAG);
  EXPECT_THAT(Text, testing::HasSubstr("t6: i32,ch = CopyFromReg t0, $vgpr0 ; divergent\n"));
  writeGraph(OS, DAG, "a\"];\\N&lt;\n");
  EXPECT_THAT(Text, testing::HasSubstr(R"(label="a\"];\\N&amp;lt;\\0A";)"));
}

} // namespace tessel::test
