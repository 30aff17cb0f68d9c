#include "GraphTest.h"

#include "tessel/MIR/Verifier.h"
#include "tessel/Select/InstructionSelect.h"

using namespace llvm;
using testing::ContainsRegex;
using testing::HasSubstr;

namespace tessel::test {

struct LoweringTest : GraphTest {
  /// The selected instructions, or the error.
  std::string lower(SDValue Root) {
    DAG.setRoot(Root);
    Error Fault = lowerDAG(DAG, 0);
    if (!Fault)
      Fault = verifyFunction(F.MF);
    if (!Fault)
      Fault = InstructionSelect(getAMDGPU()).run(F.MF);
    return Fault ? toString(std::move(Fault)) : F.printBody();
  }
  SDValue store(SDValue Value) {
    return DAG.getStore(DAG.getEntryNode(), Value, Pointer, Align(16));
  }
  SDValue write(StringRef Register, SDValue Value) {
    return DAG.getCopyToReg(DAG.getEntryNode(), DAG.getRegister(Register), Value);
  }
};

TEST_F(LoweringTest, ExtraInfoAndDebugValuesReachSelectedInstructions) {
  DAG.setDebugLoc("!9");
  const SDValue Product = op(ISD::MUL, Lane, number(8));
  DAG.addDbgValue(Product, "!5");
  DAG.addDbgValue(op(ISD::SUB, A, B), "!6");
  const SDValue Store = store(Product);
  DAG.addHeapAllocSite(Store.getNode(), "!4");
  DAG.addNoMergeSiteInfo(Store.getNode(), true);
  DAG.addCallSiteInfo(Store.getNode(), 3);
  const std::string Text = lower(Store);
  EXPECT_THAT(
      Text, ContainsRegex("V_LSHLREV_B32_e64 .*debug-location !9\nDBG_VALUE %[0-9]+, .noreg, !5"));
  EXPECT_THAT(Text, HasSubstr("DBG_VALUE $noreg, $noreg, !6"));
  EXPECT_THAT(Text, ContainsRegex("nomerge GLOBAL_STORE_DWORD .*heap-alloc-marker !4"));
  EXPECT_EQ(F.MF.getExtras(*F.MF.getBlock(0).Last).CallSite, 3U);
}

TEST_F(LoweringTest, RefusesANodeThatMustComeBetweenGluedOnes) {
  const SDValue Copy = write("vgpr0", Lane);
  const SDValue Stored = store(op(ISD::XOR, A, B));
  const SDValue Chain = DAG.getTokenFactor({Copy, Stored});
  SDNode *Return = DAG.getMachineNode("SI_RETURN", DAG.getVTList(MVT::Other),
                                      {Chain, DAG.getRegister("vgpr0"), Copy.getValue(1)});
  EXPECT_THAT(lower({Return, 0}), HasSubstr("must come between"));
}

TEST_F(LoweringTest, GluedNodesAreScheduledTogether) {
  const SDValue Stored = store(A);
  const SDValue First = DAG.getCopyToReg(Stored, DAG.getRegister("vgpr0"), Lane);
  const SDValue Second =
      DAG.getCopyToReg(First, DAG.getRegister("vgpr1"), op(ISD::SUB, Lane, B), First.getValue(1));
  SDNode *Return = DAG.getMachineNode("SI_RETURN", DAG.getVTList(MVT::Other),
                                      {Second, DAG.getRegister("vgpr0"), Second.getValue(1)});
  EXPECT_THAT(lower({Return, 0}), ContainsRegex("V_SUB_U32.*\n.vgpr0 = COPY %[0-9]+\n.vgpr1 = COPY "
                                                "%[0-9]+\nSI_RETURN.* implicit .vgpr0"));
}

TEST_F(LoweringTest, OnlyInvariantLoadsAreScalar) {
  const SDValue Uniform = read("sgpr4_sgpr5", DAG.getPointerTy(1));
  const SDValue Plain = DAG.getLoad(MVT::i32, DAG.getEntryNode(), Uniform, Align(4));
  const SDValue Constant = DAG.getLoad(MVT::i32, DAG.getEntryNode(), Uniform,
                                       {.LogAlign = 2, .Flags = MachineMemOperand::Invariant});
  EXPECT_THAT(lower(write("sgpr0", op(ISD::SUB, Plain, Constant))),
              ContainsRegex("GLOBAL_LOAD_DWORD.*S_LOAD_DWORD.*V_READFIRSTLANE_B32.*S_SUB_I32"));
}

TEST_F(LoweringTest, PrivateLoadsAndAtomicsAreDivergent) {
  const SDValue Chain = DAG.getEntryNode();
  EXPECT_TRUE(
      DAG.getLoad(MVT::i32, Chain, read("sgpr4", DAG.getPointerTy(5)), Align(4))->isDivergent());
  const SDValue Old =
      DAG.getAtomic(ISD::ATOMIC_LOAD_ADD, Chain, read("sgpr4_sgpr5", DAG.getPointerTy(1)), A,
                    {.LogAlign = 2, .Ordering = AtomicOrdering::Monotonic});
  EXPECT_TRUE(Old->isDivergent());
  EXPECT_THAT(lower(DAG.getStore(Old.getValue(1), Old, Pointer, Align(4))),
              HasSubstr("GLOBAL_ATOMIC_ADD_SADDR_RTN"));
}

TEST_F(LoweringTest, PromotionDropsWrapFlags) {
  const SDValue Byte = DAG.getAnyExtOrTrunc(Lane, MVT::i8);
  const std::string Text = lower(store(op(ISD::MUL, Byte, Byte, SDNodeFlags::NoUnsignedWrap)));
  EXPECT_THAT(Text, HasSubstr("= V_MUL_LO_U32_e64"));
}

TEST_F(LoweringTest, IntrinsicsGetTheBanksOfTheirRules) {
  const SDValue Read =
      DAG.getNode(ISD::INTRINSIC_CONVERGENT, DAG.getVTList({MVT::i32, MVT::Other}),
                  {DAG.getEntryNode(), DAG.getIntrinsicID("llvm.amdgcn.readlane"), Lane, A});
  EXPECT_THAT(lower(write("sgpr0", op(ISD::SUB, Read, B))), ContainsRegex("V_READLANE.*S_SUB_I32"));
}

TEST_F(LoweringTest, SelectNodeToIsKept) {
  const SDValue Sum = op(ISD::ADD, A, B);
  const SDValue Root = write("sgpr0", Sum);
  DAG.SelectNodeTo(Sum.getNode(), *F.MF.getTarget().find(table::NameKind::Instr, "S_MAX_U32"),
                   Sum->getVTList(), {A, B});
  EXPECT_THAT(lower(Root), ContainsRegex("= S_MAX_U32 %[0-9]+, %[0-9]+, implicit-def .scc"));
}

TEST_F(LoweringTest, RefusesADivergentValueInAUniformRegister) {
  EXPECT_THAT(lower(write("sgpr0", Lane)), HasSubstr("needs a uniform operand"));
}

TEST_F(LoweringTest, RefusesADivergentBranch) {
  const SDValue Condition = DAG.getSetCC(MVT::i1, Lane, A, ISD::SETEQ);
  EXPECT_THAT(lower(DAG.getNode(ISD::BRCOND, MVT::Other,
                                {DAG.getEntryNode(), Condition, DAG.getBasicBlock(0)})),
              HasSubstr("a divergent branch"));
}

TEST_F(LoweringTest, RefusesWhatHasNoRuleOrExpansion) {
  const SDValue X = DAG.getBitcast(MVT::f32, Lane);
  EXPECT_THAT(lower(store(op(ISD::FDIV, X, X))), ContainsRegex("f32 = fdiv .*has no rule"));
}

TEST_F(LoweringTest, RefusesTypesThatDisagree) {
  EXPECT_THAT(lower(store(op(ISD::ADD, number(1), DAG.getConstant(1, MVT::i64)))),
              HasSubstr("its types do not agree"));
}

TEST_F(LoweringTest, RefusesAVariableMaskWithoutASpareAddress) {
  const SDValue Index = read("vgpr4_vgpr5", MVT::v2i32);
  const SDValue Mask = DAG.getAnyExtOrTrunc(Index, EVT::getVectorVT(MVT::i1, 2));
  EXPECT_THAT(lower(DAG.getMaskedScatter(DAG.getEntryNode(), Index, Mask, {Pointer, Index}, {})),
              HasSubstr("needs a spare address"));
}

} // namespace tessel::test
