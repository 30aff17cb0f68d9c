// The combiner as a library: random functions, known bits, hooks and stale flags.
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Combine/Combiner.h"
#include "tessel/MIR/Verifier.h"
#include "tessel/Table/CreateSubtarget.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

#include <random>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;

namespace {

constexpr StringLiteral CombineRules = R"td(
  include "llvm/Target/GlobalISel/Combine.td"
  foreach op = [add, sub, and, or, xor, shl, srl] in
    def : Pat<(op GPR:$a, GPR:$b), (ALT $a, $b)>;
  def : Pat<(i32 imm:$k), (LI $k)>;

  class Rule<dag input, dag output> : GICombineRule<(defs root:$d), input, output>, Commuted;
  def mask : Rule<(match (G_AND $d, $x, imm:$k), "maskedValueIsZero($x, ~$k)"),
                  (apply (GIReplaceReg $d, $x))>;
  def zero : Rule<(match (G_AND $d, $x, $y), "maskedValueIsZero($d, -1)"),
                  (apply (G_CONSTANT $d, 0))>;
  def cancel : Rule<(match (G_XOR $t, $x, $y), (G_XOR $d, $t, $x)), (apply (GIReplaceReg $d, $y))>;
  def none : Rule<(match (G_SUB $d, $x, $x)), (apply (G_CONSTANT $d, 0))>;
  def illegal : Rule<(match (G_ADD $d, $x, $x)), (apply (G_MUL $d, $x, 2))>;
  def twice : Rule<(match (G_ADD $d, $x, $x)), (apply (G_SHL $d, $x, (i32 1)))>;
  def join : Rule<(match (G_ADD $t, $x, imm:$a), (G_ADD $d, $t, imm:$b), "hasOneUse($t)"),
                  (apply (G_ADD $d, $x, "$a + $b"))>;
  def sink : Rule<(match (G_ADD $t, $x, imm:$a), (G_SUB $d, $t, $y), "hasOneUse($t)"),
                  (apply (G_ADD $d, $u, $a), (G_SUB $u, $x, $y))>;
  def inexact : Rule<(match (G_LSHR $d, $x, $y, (MIFlags IsExact))), (apply (G_LSHR $d, $x, $y))>;
  def hooked : Rule<(match (G_UDIV $d, $x, $y), [{ return isFine(${y}, ${x}); }]),
                    (apply (COPY $d, $x))>;
  def wraps : Rule<(match (G_SHL $t, $x, $n, (MIFlags NoUWrap)), (G_LSHR $d, $t, $n)),
                   (apply (GIReplaceReg $d, $x))>;
)td";

bool dividesByOne(HookCall &Call) {
  return Call.KB.getKnownOnes(Call.Operands[0]->getReg()).isOne() &&
         Call.Operands[1]->isIdenticalTo(Call.MI.getOperand(1));
}

/// Compiling takes longer than all the tests, so they share one table.
const TestTarget &getCombiningTarget() {
  static const std::unique_ptr<TestTarget> Compiled = [] {
    ToyDescription Description(CombineRules);
    const NamedHook Hook = {Description.Model.Hooks.all().front().Name, dividesByOne};
    return std::make_unique<TestTarget>(Description, Description.Rules, table::Style::Fast, "large",
                                        Hook);
  }();
  return *Compiled;
}

/// An entry block and a loop, whose values are mostly recent, so that rules find them nested.
std::string makeCombinable(unsigned Seed) {
  std::mt19937 Random(Seed);
  std::vector<std::string> Values = {"%x", "%y"};
  const auto Pick = [&] {
    return Values[Values.size() - 1 - Random() % (Random() % 4 ? 2 : Values.size())];
  };
  const auto AddInstrs = [&](std::string &Text) {
    static constexpr std::array Opcodes = {"G_ADD", "G_ADD", "G_SUB",  "G_AND", "G_AND",
                                           "G_XOR", "G_XOR", "G_LSHR", "COPY"};
    static constexpr std::array Constants = {0, 1, 4, 15, 255, 0xff00, -4, -1};
    for (unsigned Left = 6 + Random() % 12; Left != 0; --Left) {
      const std::string Name = "%v" + std::to_string(Values.size());
      const std::string Opc = Opcodes[Random() % Opcodes.size()];
      const std::string First = Pick();
      std::string Second = Pick();
      if (Opc == "G_LSHR" || Random() % 2) {
        Second = Name + "k";
        Text += Second + ":int(s32) = G_CONSTANT i32 " +
                std::to_string(Constants[Random() % (Opc == "G_LSHR" ? 4 : Constants.size())]) +
                "\n";
      }
      Text += formatv("{0}:int(s32) = {1} {2}{3}\n", Name, Opc, First,
                      Opc == "COPY" ? "" : ", " + Second);
      Values.push_back(Name);
      if (Random() % 5 == 0)
        Text += "G_STORE " + Name + ", %p :: (store (s32))\n";
      if (Random() % 5 == 0)
        Text += "DBG_VALUE " + Name + ", $noreg\n";
    }
  };
  std::string Entry =
      "bb.0:\n%p:int(p0) = COPY $r0\n%x:int(s32) = COPY $r1\n%y:int(s32) = COPY $r2\n";
  AddInstrs(Entry);
  const std::string Initial = Pick();
  Values.emplace_back("%phi");
  std::string Loop;
  AddInstrs(Loop);
  return Entry + "bb.1:\n%phi:int(s32) = G_PHI " + Initial + ", %bb.0, " + Pick() + ", %bb.1\n" +
         Loop + "G_STORE " + Values.back() +
         ", %p :: (store (s32))\nG_BRCOND %x, %bb.1\nbb.2:\nRET\n";
}

uint32_t computeToyOperation(Opcode Opc, uint32_t A, uint32_t B) {
  using namespace tessel::TargetOpcode;
  // clang-format off
  switch (Opc) {
  case G_ADD: return A + B;
  case G_SUB: return A - B;
  case G_AND: return A & B;
  case G_XOR: return A ^ B;
  case G_SHL: return A << B;
  case G_LSHR: return A >> B;
  default:
    EXPECT_THAT(Opc, testing::AnyOf(COPY, G_CONSTANT, G_PHI));
    return A;
  }
  // clang-format on
}

/// What such a function stores in four turns of its loop. The validator cannot judge it, since a
/// rewrite may rest on more bits of a phi than were known before.
std::vector<uint32_t> listStores(const MachineFunction &MF, unsigned Seed) {
  std::mt19937 Random(Seed);
  const std::array Arguments = {Random(), Random(), Random()};
  std::vector<uint32_t> Regs(MF.getNumVRegs());
  std::vector<uint32_t> Stored;
  const auto Read = [&](const MachineOperand &Operand) -> uint32_t {
    return Operand.isVirtualReg()    ? Regs[Operand.Id]
           : Operand.isPhysicalReg() ? Arguments[Operand.Id % Arguments.size()]
                                     : Operand.Value;
  };
  for (unsigned Turn = 0; Turn != 5; ++Turn) {
    for (const MachineInstr &MI : MF.getBlock(Turn != 0)) {
      const bool IsBackEdge = MI.getOpcode() == tessel::TargetOpcode::G_PHI && Turn > 1;
      if (MI.getOpcode() == tessel::TargetOpcode::G_STORE)
        Stored.push_back(Read(MI.getOperand(0)));
      else if (MI.getNumDefs() == 1)
        Regs[MI.getOperand(0).Id] = computeToyOperation(
            MI.getOpcode(), Read(MI.getOperand(IsBackEdge ? 3 : 1)), Read(MI.operands().back()));
    }
  }
  return Stored;
}

void expectRightFacts(GISelKnownBits &Kept, MachineFunction &MF) {
  GISelKnownBits Fresh;
  Fresh.startFunction(MF);
  for (uint32_t Index = 0; Index != MF.getNumVRegs(); ++Index) {
    const VReg Reg{Index};
    EXPECT_TRUE(!MF.getVRegDef(Reg) || Kept.getKnownBits(Reg) == Fresh.getKnownBits(Reg))
        << "%" << Index;
  }
}

TEST(CombinerProperty, KeepsMeaningAndKnownBitsAndReachesAFixedPoint) {
  const TestTarget &Toy = getCombiningTarget();
  GISelKnownBits KB;
  Combiner Pass(*Toy.Loaded, KB);
  for (unsigned Seed = 0; Seed != 300 && !HasFailure(); ++Seed) {
    const std::string Body = makeCombinable(Seed);
    SCOPED_TRACE(Body);
    TestFunction Original(Body, "", Toy.STI);
    TestFunction Combined(Body, "", Toy.STI);
    ASSERT_EQ(toString(Pass.run(Combined.MF)), "");
    ASSERT_EQ(toString(verifyFunction(Combined.MF)), "");
    for (unsigned Inputs = 0; Inputs != 4; ++Inputs)
      EXPECT_EQ(listStores(Combined.MF, Inputs), listStores(Original.MF, Inputs));
    expectRightFacts(KB, Combined.MF);
    const std::string Once = Combined.printBody();
    ASSERT_EQ(toString(Pass.run(Combined.MF)), "");
    EXPECT_EQ(Combined.printBody(), Once);
  }
  EXPECT_GT(sum_of(Pass.getStats().ByRule), 300U);
  EXPECT_GT(Pass.getStats().Declined, 0U);
  EXPECT_GT(Pass.getStats().Revisited, 0U);
}

std::string combineBody(const Target &Used, StringRef Body) {
  const Subtarget STI = cantFail(createSubtarget(Used.getDescription(), "", "large", ""));
  TestFunction Function(("bb.0:\n%x:int(s32) = COPY $r0\n" + Body).str(), "", STI);
  GISelKnownBits KB;
  cantFail(Combiner(Used, KB).run(Function.MF));
  expectRightFacts(KB, Function.MF);
  return Function.printBody();
}

TEST(Combiner, ForgetsWhatADroppedFlagPromised) {
  // An exact shift of an odd number is by zero, so %low is asked about while %next seems odd.
  EXPECT_THAT(combineBody(*getCombiningTarget().Loaded, R"(%one:int(s32) = G_CONSTANT i32 1
    %two:int(s32) = G_CONSTANT i32 2
    %odd:int(s32) = G_OR %x, %one
    G_BR %bb.1
  bb.1:
    %phi:int(s32) = G_PHI %odd, %bb.0, %next, %bb.1
    %low:int(s32) = G_AND %phi, %two
    %next:int(s32) = exact G_LSHR %odd, %low
    G_BR %bb.1)"),
              testing::HasSubstr("= G_LSHR"));
}

TEST(Combiner, CallsHooksWithTheOperandsThatTheyName) {
  const auto Divide = [](StringRef By) {
    return combineBody(
        *getCombiningTarget().Loaded,
        ("%k:int(s32) = G_CONSTANT i32 " + By + "\n%d:int(s32) = G_UDIV %x, %k\nRET implicit %d")
            .str());
  };
  EXPECT_THAT(Divide("1"), testing::HasSubstr("= COPY %x"));
  EXPECT_THAT(Divide("3"), testing::HasSubstr("G_UDIV"));
}

TEST(Combiner, BelievesWrapFlagsOnlyIfTheTargetDoes) {
  constexpr StringLiteral Body = "%t:int(s32) = nuw G_SHL %x, %x\n"
                                 "%d:int(s32) = G_LSHR %t, %x\nRET implicit %d";
  const TestTarget &Toy = getCombiningTarget();
  const TargetDescription &Description = Toy.Loaded->getDescription();
  const NamedHook Hook = {Description.str(Description.Hooks.front()), dividesByOne};
  const TargetKnownBits Wary;
  EXPECT_THAT(combineBody(*Toy.Loaded, Body), testing::HasSubstr("RET implicit %x"));
  EXPECT_THAT(combineBody(*cantFail(Target::create({Toy.Opened->getBuffer(), Hook, &Wary})), Body),
              testing::HasSubstr("RET implicit %d"));
}

} // namespace
