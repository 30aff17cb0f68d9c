// How the known-bits analysis walks, caches and forgets.
#include "TestFunction.h"

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/MIR/MachineIRBuilder.h"

#include "gtest/gtest.h"

using namespace llvm;

namespace tessel::test {

using namespace TargetOpcode;
using MO = MachineOperand;

namespace {

/// Says that every intrinsic gives a byte, and counts how often it is asked.
struct CountingHook : TargetKnownBits {
  bool trustsWrapFlags() const override { return true; }
  BooleanContents getBooleanContents(bool IsVector) const override {
    return IsVector ? BooleanContents::ZeroOrAllOnes : BooleanContents::ZeroOrOne;
  }
  ValueFacts compute(FactQuery &Query) const override {
    ++Calls;
    return ValueFacts::fitsUnsigned(Query.Width, 8);
  }
  mutable unsigned Calls = 0;
};

class KnownBitsCache : public testing::Test {
protected:
  MachineFunction &start(StringRef Body) {
    F = std::make_unique<TestFunction>(Body);
    KB.startFunction(F->MF);
    return F->MF;
  }
  VReg reg(StringRef Name) const { return (*F)[Name]; }
  MachineInstr &def(StringRef Name) const { return *F->MF.getVRegDef(reg(Name)); }
  uint64_t zeros(StringRef Name) { return KB.getKnownZeroes(reg(Name)).getZExtValue(); }

  CountingHook Hook;
  GISelKnownBits KB{&Hook};
  std::unique_ptr<TestFunction> F;
};

} // namespace

static constexpr StringLiteral Masking = R"(
  %byte:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.s.getreg)
  %mask:_(s32) = G_CONSTANT i32 15
  %other:_(s32) = G_CONSTANT i32 48
  %and:_(s32) = G_AND %byte, %mask
  %sum:_(s32) = G_ADD %and, %and)";

static constexpr unsigned Million = 1000000;

TEST_F(KnownBitsCache, FollowsAChainOfAMillion) {
  MachineIRBuilder Builder(start(Masking));
  Builder.setInsertPointAtEnd(0);
  VReg Last = reg("and");
  for (unsigned Link = 0; Link != Million; ++Link)
    Last = Builder.buildOp(G_OR, {LLT::scalar(32)}, {Last, Last});
  EXPECT_EQ(KB.computeNumSignBits(Last), 28U);

  F->MF.addObserver(KB);
  F->MF.setOperand(def("and"), 2, MO::use(reg("other")));
  EXPECT_EQ(KB.computeNumSignBits(Last), 26U);
}

TEST_F(KnownBitsCache, SolvesALongLoop) {
  MachineIRBuilder Builder(start(R"(
    bb.0:
      %step:_(s32) = G_CONSTANT i32 8
    bb.1:
      %counter:_(s32) = G_PHI %step, %bb.0, %step, %bb.1)"));
  Builder.setInsertPointAtEnd(1);
  const VReg Step = reg("step");
  VReg Last = reg("counter");
  for (unsigned Link = 0; Link != Million / 5; ++Link)
    Last = Builder.buildOp(G_ADD, {LLT::scalar(32)}, {Last, Step});
  F->MF.setOperand(def("counter"), 3, MO::use(Last));
  EXPECT_EQ(KB.computeKnownAlignment(Last), 8U);
}

TEST_F(KnownBitsCache, ComputesEachRegisterOnce) {
  start(Masking);
  EXPECT_EQ(Hook.Calls, 0U);
  EXPECT_EQ(zeros("sum"), 0xffffffe0);
  EXPECT_EQ(zeros("byte"), 0xffffff00);
  EXPECT_EQ(Hook.Calls, 1U);
}

TEST_F(KnownBitsCache, VisitsNeitherAddressesNorConditions) {
  start(R"(
    %address:_(p3) = G_INTRINSIC intrinsic(@llvm.amdgcn.s.getreg)
    %byte:_(s32) = G_ZEXTLOAD %address :: (load (s8), addrspace 3)
    %test:_(s1) = G_ICMP intpred(eq), %address, %address
    %either:_(s32) = G_SELECT %test, %byte, %byte)");
  EXPECT_EQ(zeros("either"), 0xffffff00);
  EXPECT_EQ(Hook.Calls, 0U);
}

TEST_F(KnownBitsCache, ForgetsTheLastFunction) {
  start("%x:_(s8) = G_CONSTANT i8 1");
  EXPECT_EQ(zeros("x"), 0xfeU);
  start("%x:_(s8) = G_CONSTANT i8 2");
  EXPECT_EQ(zeros("x"), 0xfdU);
}

TEST_F(KnownBitsCache, ForgetsOnlyTheUsersOfAnEdit) {
  start(Masking).addObserver(KB);
  EXPECT_EQ(zeros("sum"), 0xffffffe0);
  F->MF.setOperand(def("and"), 2, MO::use(reg("other")));
  EXPECT_EQ(zeros("sum"), 0xffffff8f);
  EXPECT_EQ(Hook.Calls, 1U);
}

TEST_F(KnownBitsCache, SeesADefinitionGoAndCome) {
  MachineIRBuilder Builder(start(Masking));
  F->MF.addObserver(KB);
  EXPECT_EQ(zeros("and"), 0xfffffff0);
  F->MF.erase(def("mask"));
  EXPECT_EQ(zeros("and"), 0xffffff00);
  Builder.setInsertPointBefore(def("and"));
  Builder.buildInstr(G_CONSTANT, {MO::def(reg("mask")), MO::cimm(32, 1)});
  EXPECT_EQ(zeros("and"), 0xfffffffe);
}

TEST_F(KnownBitsCache, TakesAHalfSelectedFunction) {
  MachineFunction &MF = start(R"(
    %selected:vgpr_32(s32) = V_MOV_B32_e32 1, implicit $exec
    %mask:_(s32) = G_CONSTANT i32 15
    %and:_(s32) = G_AND %selected, %mask)");
  EXPECT_EQ(zeros("and"), 0xfffffff0);
  EXPECT_TRUE(KB.getKnownOnes(reg("and")).isZero());
  EXPECT_EQ(Hook.Calls, 0U);
  const VReg Untyped = MF.createVReg();
  EXPECT_TRUE(KB.getFacts(Untyped).isUnknown());
  EXPECT_FALSE(KB.maskedValueIsZero(Untyped, APInt(32, 1)));
  MF.setType(Untyped, LLT::scalar(16));
  EXPECT_EQ(KB.getKnownBits(Untyped).getBitWidth(), 16U);
}

TEST_F(KnownBitsCache, LeavesBooleansToTheTarget) {
  MachineFunction &MF = start(R"(
    %x:_(s32) = COPY $vgpr0
    %v:_(<2 x s32>) = G_BUILD_VECTOR %x, %x
    %scalar:_(s32) = G_ICMP intpred(eq), %x, %x
    %vector:_(<2 x s32>) = G_ICMP intpred(eq), %v, %v)");
  EXPECT_EQ(zeros("scalar"), 0xfffffffe);
  EXPECT_EQ(zeros("vector"), 0U);
  EXPECT_EQ(KB.computeNumSignBits(reg("vector")), 32U);
  GISelKnownBits WithoutHook;
  WithoutHook.startFunction(MF);
  EXPECT_TRUE(WithoutHook.getFacts(reg("scalar")).isUnknown());
}

TEST_F(KnownBitsCache, UsesWrapFlagsThatTheTargetTrusts) {
  start(R"(
    %byte:_(s8) = G_INTRINSIC intrinsic(@llvm.amdgcn.s.getreg)
    %one:_(s8) = G_CONSTANT i8 1
    %positive:_(s8) = G_LSHR %byte, %one
    %promised:_(s8) = nsw G_ADD %positive, %positive
    %plain:_(s8) = G_ADD %positive, %positive
    %shifted:_(s8) = nsw G_SHL %positive, %one
    %next:_(s8) = nuw G_ADD %byte, %one)");
  EXPECT_EQ(zeros("promised"), 0x80U);
  EXPECT_EQ(zeros("plain"), 0U);
  EXPECT_EQ(zeros("shifted"), 0x81U);
  EXPECT_TRUE(KB.isKnownNeverZero(reg("next")));
}

TEST_F(KnownBitsCache, AnswersForDemandedElements) {
  start(R"(
    %zero:_(s32) = G_CONSTANT i32 0
    %six:_(s32) = G_CONSTANT i32 6
    %nan:_(s32) = G_FCONSTANT float 0x7FF8000000000000
    %v:_(<3 x s32>) = G_BUILD_VECTOR %zero, %six, %nan)");
  const VReg V = reg("v");
  EXPECT_EQ(KB.getKnownBits(V, APInt(3, 0b010)), KnownBits::makeConstant(APInt(32, 6)));
  EXPECT_EQ(KB.computeNumSignBits(V, APInt(3, 0b011)), 29U);
  EXPECT_TRUE(KB.isKnownNeverZero(V, APInt(3, 0b110)));
  EXPECT_FALSE(KB.isKnownNeverZero(V));
  EXPECT_TRUE(KB.isKnownNeverNaN(V, APInt(3, 0b011)));
  EXPECT_FALSE(KB.isKnownNeverNaN(V));
  EXPECT_TRUE(KB.isKnownNeverSNaN(V));
}

} // namespace tessel::test
