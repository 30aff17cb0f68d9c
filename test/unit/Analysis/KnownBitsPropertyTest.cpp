// Checks the known-bits analysis on random functions.
#include "ConcreteEvaluator.h"
#include "RandomFunction.h"
#include "Seeds.h"
#include "TestFunction.h"

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MIR/MachineIRBuilder.h"
#include "tessel/MIR/Verifier.h"

#include "llvm/ADT/Sequence.h"

#include "gtest/gtest.h"

#include <numeric>

using namespace llvm;

namespace tessel::test {

/// Each repetition under --gtest_shuffle takes other functions.
static auto getSeeds(unsigned Count) {
  const unsigned Round =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  return seq(Round * Count, Round * Count + test::scaleCount(Count));
}

static bool describes(const ValueFacts &Facts, const ConcreteEvaluator::Element &Lane) {
  if (!Lane)
    return !Facts.NeverPoison;
  const APInt Value(Facts.getWidth(), *Lane);
  return !Value.intersects(Facts.Bits.Zero) && Facts.Bits.One.isSubsetOf(Value) &&
         Value.getNumSignBits() >= Facts.SignBits && !(Facts.NeverZero && Value.isZero());
}

/// For each register, the facts of each of its lanes and then those of the whole.
using AllFacts = std::vector<std::vector<ValueFacts>>;

static AllFacts ask(GISelKnownBits &KB, const MachineFunction &MF, unsigned OrderSeed) {
  std::vector<uint32_t> Order(MF.getNumVRegs());
  std::iota(Order.begin(), Order.end(), 0);
  std::shuffle(Order.begin(), Order.end(), std::mt19937(OrderSeed));
  AllFacts Answers(Order.size());
  for (const uint32_t Index : Order) {
    const unsigned Lanes = MF.getType(VReg{Index}).getNumElements();
    for (unsigned Lane = 0; Lane != Lanes; ++Lane)
      Answers[Index].push_back(KB.getFacts(VReg{Index}, APInt::getOneBitSet(Lanes, Lane)));
    Answers[Index].push_back(KB.getFacts(VReg{Index}));
  }
  return Answers;
}

static testing::AssertionResult holdsIn(const MachineFunction &MF, BlockId Block,
                                        const ConcreteEvaluator &Run, const AllFacts &Answers) {
  for (const MachineInstr &MI : MF.getBlock(Block))
    for (const MachineOperand &Result : MI.defs())
      for (const auto &[Lane, Facts] : zip(Run.get(Result.getReg()), Answers[Result.Id]))
        if (!describes(Facts, Lane) || !describes(Answers[Result.Id].back(), Lane))
          return testing::AssertionFailure()
                 << describeInstr(MF, MI) << " gave " << (Lane ? std::to_string(*Lane) : "poison");
  return testing::AssertionSuccess();
}

TEST(KnownBitsProperty, EveryClaimHoldsForEveryInput) {
  constexpr unsigned Trips = 8;
  struct TrustsFlags : TargetKnownBits {
    bool trustsWrapFlags() const override { return true; }
  } const Trusting;
  GISelKnownBits OfAMDGPU(getAMDGPU().getKnownBits());
  GISelKnownBits WithFlags(&Trusting);
  size_t Registers = 0;
  size_t Informative = 0;
  for (const unsigned Seed : getSeeds(600)) {
    const std::string Body = makeRandomFunction(Seed);
    TestFunction F(Body);
    GISelKnownBits &KB = Seed % 2 ? WithFlags : OfAMDGPU;
    KB.startFunction(F.MF);
    const AllFacts Answers = ask(KB, F.MF, Seed);
    Registers += Answers.size();
    Informative += count_if(Answers, [](const auto &Each) {
      return !Each.back().Bits.isUnknown() && !Each.back().Bits.isConstant();
    });
    ConcreteEvaluator Run(F.MF);
    for (uint64_t Input = 0; Input != 256; ++Input) {
      // One input also runs long enough for a counter to outgrow a byte.
      for (unsigned Step = 0; Step <= (Input == Seed % 256 ? 300 : Trips); ++Step) {
        const BlockId Block = Step != 0;
        Run.runBlock(Block, Step > 1, Input);
        ASSERT_TRUE(holdsIn(F.MF, Block, Run, Answers))
            << "seed " << Seed << ", input " << Input << ", step " << Step << ":\n"
            << Body;
      }
    }
  }
  // An analysis that knew nothing would pass so far.
  EXPECT_GT(Informative, Registers / 10);
}

TEST(KnownBitsProperty, OrderOfQueriesMakesNoDifference) {
  GISelKnownBits KB;
  for (const unsigned Seed : getSeeds(1000)) {
    TestFunction F(makeRandomFunction(Seed));
    KB.startFunction(F.MF);
    const AllFacts First = ask(KB, F.MF, 0);
    for (const unsigned Order : {1, 2, 3}) {
      KB.startFunction(F.MF);
      ASSERT_TRUE(ask(KB, F.MF, Order) == First) << "seed " << Seed;
    }
  }
}

TEST(KnownBitsProperty, DepthOfAQueryMakesNoDifference) {
  GISelKnownBits KB;
  for (const unsigned Seed : getSeeds(1000)) {
    TestFunction F(makeRandomFunction(Seed));
    MachineIRBuilder Builder(F.MF);
    Builder.setInsertPointBefore(*F.MF.getBlock(1).Last);
    // The walk stops recursing somewhere in the copies, or in the loop behind them.
    VReg Far = F.MF.getBlock(1).First->getReg(0);
    for (unsigned Link = 0; Link != 112 + Seed % 32; ++Link)
      Far = Builder.buildOp(TargetOpcode::COPY, {F.MF.getType(Far)}, {Far});
    KB.startFunction(F.MF);
    for (uint32_t Index = 0; Index != F.MF.getNumVRegs(); ++Index)
      KB.getFacts(VReg{Index});
    const AllFacts FromNear = ask(KB, F.MF, 0);
    KB.startFunction(F.MF);
    KB.getFacts(Far);
    ASSERT_TRUE(ask(KB, F.MF, 0) == FromNear) << "seed " << Seed;
  }
}

/// Near a query, words take shortcuts. Far from it they do not.
TEST(KnownBitsProperty, ShortcutsForWordsChangeNoAnswer) {
  using namespace TargetOpcode;
  using MO = MachineOperand;
  GISelKnownBits KB;
  for (const unsigned Seed : getSeeds(150)) {
    std::mt19937_64 Random(Seed);
    const auto Pick = [&](const auto &Choices) { return Choices[Random() % Choices.size()]; };
    const unsigned Width = Pick(std::array{2, 7, 32, 33, 63, 64});
    TestFunction F("%x:_(s64) = COPY $vgpr0_vgpr1");
    const LLT Type = LLT::scalar(Width);
    const auto Build = [&](Opcode Opc, LLT Of, std::vector<MO> Operands, uint32_t Flags = 0) {
      const VReg Result = F.MF.createGenericVReg(Of);
      Operands.insert(Operands.begin(), MO::def(Result));
      F.MF.insert(F.MF.createInstr(Opc, Operands, Flags), 0, nullptr);
      return MO::use(Result);
    };
    const auto Constant = [&](uint64_t Value) {
      return Build(G_CONSTANT, Type, {MO::cimm(Width, SignExtend64(Value, Width))});
    };
    std::vector<MO> Values = {Build(Width == 64 ? COPY : G_TRUNC, Type, {MO::use(F["x"])})};
    while (Values.size() != 40) {
      const unsigned Narrow = 1 + Random() % (Width - 1);
      const MO Value = Pick(Values);
      Values.push_back(Pick(std::array{
          Constant(static_cast<int64_t>(Random()) >> Random() % 64),
          Build(Pick(std::array{G_ADD, G_SUB, G_MUL}), Type, {Value, Pick(Values)}),
          Build(Pick(std::array{G_AND, G_OR, G_XOR}), Type, {Value, Pick(Values)}),
          Build(Pick(std::array{G_SHL, G_LSHR, G_ASHR}), Type, {Value, Constant(Random() % Width)},
                Random() % 2 * MachineInstr::IsExact),
          Build(Pick(std::array{G_SEXT_INREG, G_ASSERT_SEXT, G_ASSERT_ZEXT}), Type,
                {Value, MO::imm(Narrow)}),
          Build(Pick(std::array{G_UBFX, G_SBFX}), Type,
                {Value, Constant(Random() % Width), Constant(Narrow)}),
          Build(G_SELECT, Type, {Values.front(), Value, Pick(Values)}),
          Build(G_PTRTOINT, Type, {Build(G_INTTOPTR, LLT::pointer(1, Width), {Value})}),
          Build(Pick(std::array{G_ZEXT, G_SEXT, G_ANYEXT}), Type,
                {Build(G_TRUNC, LLT::scalar(Narrow), {Value})})}));
    }
    const unsigned Count = F.MF.getNumVRegs();
    MO Far = Values.front();
    for (uint32_t Index = 0; Index != Count; ++Index)
      if (F.MF.getType(VReg{Index}) == Type)
        Far = Build(G_OR, Type, {Far, MO::use(VReg{Index})});
    for (unsigned Link = 0; Link != 128; ++Link)
      Far = Build(COPY, Type, {Far});
    KB.startFunction(F.MF);
    std::vector<ValueFacts> FromNear;
    for (uint32_t Index = 0; Index != Count; ++Index)
      FromNear.push_back(KB.getFacts(VReg{Index}));
    KB.startFunction(F.MF);
    KB.getFacts(Far.getReg());
    for (uint32_t Index = 0; Index != Count; ++Index)
      ASSERT_TRUE(KB.getFacts(VReg{Index}) == FromNear[Index])
          << "seed " << Seed << ": " << describeInstr(F.MF, *F.MF.getVRegDef(VReg{Index}));
  }
}

TEST(KnownBitsProperty, GlanceAtASignAgreesWithTheWalk) {
  GISelKnownBits KB;
  unsigned Hidden = 0;
  for (const unsigned Seed : getSeeds(300)) {
    TestFunction F(makeRandomFunction(Seed));
    for (uint32_t Index = 0; Index != F.MF.getNumVRegs(); ++Index) {
      KB.startFunction(F.MF);
      if (!KB.hidesSign(VReg{Index}))
        continue;
      ++Hidden;
      const ValueFacts &Facts = KB.getFacts(VReg{Index});
      ASSERT_TRUE(Facts.SignBits == 1 && Facts.Bits.isSignUnknown())
          << "seed " << Seed << ", %" << Index;
    }
  }
  EXPECT_NE(Hidden, 0U);
}

TEST(KnownBitsProperty, EditedFunctionGetsTheAnswersOfAFreshAnalysis) {
  GISelKnownBits Observing;
  GISelKnownBits Fresh;
  for (const unsigned Seed : getSeeds(300)) {
    TestFunction F(makeRandomFunction(Seed));
    MachineFunction &MF = F.MF;
    Observing.startFunction(MF);
    MF.addObserver(Observing);
    std::mt19937 Random(Seed);
    const auto AnyReg = [&] { return VReg{static_cast<uint32_t>(Random() % MF.getNumVRegs())}; };
    for (unsigned Edit = 0; Edit != 8; ++Edit) {
      // Replacing one register by any other also makes cycles that have no phi.
      const VReg From = AnyReg();
      const VReg To = AnyReg();
      if (MF.getType(From) == MF.getType(To))
        MF.replaceAllUses(From, To);
      else if (MachineInstr *Def = MF.getVRegDef(From); Def && Def->getFlags())
        MF.setFlags(*Def, 0);
      else if (Def)
        MF.erase(*Def);
      Fresh.startFunction(MF);
      ASSERT_TRUE(ask(Observing, MF, Edit) == ask(Fresh, MF, 0)) << "seed " << Seed;
    }
  }
}

/// One instruction with operands of any types and values that its description allows.
static void buildOddInstr(MachineFunction &MF, Opcode Opc, std::mt19937 &Random) {
  const auto AnyType = [&] {
    constexpr std::array Widths = {1U, 3U, 8U, 16U, 32U, 64U, 65U, 128U};
    const LLT Element =
        Random() % 8 ? LLT::scalar(Widths[Random() % Widths.size()]) : LLT::pointer(1, 64);
    constexpr std::array Counts = {1U, 2U, 4U, 300U};
    return Random() % 2 ? Element
                        : LLT::vector(Counts[Random() % Counts.size()], Element, Random() % 4 == 0);
  };
  std::array<LLT, 4> Types;
  std::ranges::generate(Types, AnyType);
  MachineIRBuilder Builder(MF);
  Builder.setInsertPointAtEnd(MF.createBlock());
  const table::Instr &Desc = MF.getTarget().Instrs[Opc];
  SmallVector<MachineOperand> Operands;
  for (const table::Operand &Operand : MF.getTarget().getOperands(Desc)) {
    const LLT Type = Types[Operand.TypeIndex % Types.size()];
    constexpr std::array<int64_t, 7> Numbers = {0, 1, 2, 7, -1, 1000, INT64_MIN};
    const int64_t Number = Numbers[Random() % Numbers.size()];
    if (Operands.size() < Desc.NumDefs)
      Operands.push_back(MachineOperand::def(MF.createGenericVReg(Type)));
    else if (Operand.TypeIndex >= Types.size())
      Operands.push_back(MachineOperand::imm(Number));
    else
      Operands.push_back(MachineOperand::use(Type.isScalar() && Random() % 2
                                                 ? Builder.buildConstant({Type}, Number)
                                                 : MF.createGenericVReg(Type)));
  }
  Builder.buildInstr(Opc, Operands);
}

TEST(KnownBitsProperty, AnythingThatVerifiesGetsAWellFormedAnswer) {
  std::mt19937 Random;
  MachineFunction MF(getGFX900());
  GISelKnownBits KB(getAMDGPU().getKnownBits());
  unsigned Verified = 0;
  for (Opcode Opc = TargetOpcode::G_ASSERT_SEXT; Opc != TargetOpcode::Undescribed; ++Opc) {
    for (unsigned Attempt = 0; Attempt != 100; ++Attempt) {
      MF.reset(getGFX900());
      buildOddInstr(MF, Opc, Random);
      if (errorToBool(verifyGenericInstrs(MF)))
        continue;
      ++Verified;
      KB.startFunction(MF);
      for (const MachineOperand &Result : MF.getBlock(0).Last->defs()) {
        const LLT Type = MF.getType(Result.getReg());
        const unsigned Lanes = Type.getNumElements();
        for (const APInt &Demanded : {APInt::getZero(Lanes), APInt::getSignMask(Lanes)}) {
          const ValueFacts Facts = KB.getFacts(Result.getReg(), Demanded);
          ASSERT_TRUE(Facts.getWidth() == Type.getScalarSizeInBits() && !Facts.Bits.hasConflict() &&
                      Facts.SignBits >= 1 && Facts.SignBits <= Facts.getWidth())
              << describeInstr(MF, *MF.getBlock(0).Last);
        }
      }
    }
  }
  EXPECT_GT(Verified, 10000U);
}

} // namespace tessel::test
