// The executor's short cuts.
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Select/InstructionSelect.h"
#include "tessel/Table/CreateSubtarget.h"

#include <gmock/gmock.h>

#include <random>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;
using testing::HasSubstr;

namespace {

constexpr StringLiteral InPlaceRules = R"td(
def LOW : Inst<(outs Low:$d), (ins Low:$a, High:$b)>;
def Addend : OperandMatcher<1, [MatchCase<(ops imm:$k), (ops (LI $k)), "$k < 0">,
                                MatchCase<(ops node:$x), (ops $x)>]>;
def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub GPR:$a, GPR:$b), (ALT $b, $a)>;
def : Pat<(sub GPR:$a, imm:$k), (SUBI $a, $k)>, GuardedBy<"isUInt<4>($k)">;
def : Pat<(and GPR:$a, (Addend $b)), (SUB $b, $b)>, GuardedBy<"hasOneUse($a) || true">;
def : Pat<(or GPR:$a, GPR:$a), (LOW $a, $a)>;
def : Pat<(mul GPR:$a, GPR:$b), (MUL $a, $b)>, Requires<[HasMul]>;
def : Pat<(i32 (G_LOAD GPR:$p)), (LOAD $p, 4)>;
foreach k = 0...1099 in
  def : Pat<(shl GPR:$a, (i32 !mul(k, 70))), (ADDI $a, k)>;
)td";

class Executor : public testing::Test {
protected:
  static const TestTarget &compileOnce() {
    static const TestTarget Made = [] {
      ToyDescription Description(InPlaceRules);
      return TestTarget(Description, Description.Rules);
    }();
    return Made;
  }
  static std::string wrap(const Twine &Lines) {
    return ("%a:int(s32) = COPY $r0\n%b:int(s32) = COPY $r1\n" + Lines + "\nRET implicit %r").str();
  }
  std::string select(const Twine &Lines) const { return Compiled.select(wrap(Lines)); }

  const TestTarget &Compiled = compileOnce();
};

TEST_F(Executor, OverwritesNoOperandThatItHasYetToRead) {
  EXPECT_THAT(select("%r:int(s32) = G_SUB %a, %b"), HasSubstr("%r:gpr = ALT %b, %a\n"));
  EXPECT_THAT(select("%r:int(s32) = G_AND %a, %b"), HasSubstr("%r:gpr = SUB %b, %b\n"));
}

TEST_F(Executor, KeepsTheCountsOfWhatItOverwrites) {
  EXPECT_EQ(select("%k:int(s32) = G_CONSTANT i32 3\n%r:int(s32) = G_SUB %a, %k"),
            "%a:gpr = COPY $r0\n%r:gpr = SUBI %a, 3\nRET implicit %r\n");
  EXPECT_THAT(select("%k:int(s32) = G_CONSTANT i32 3\n%s:int(s32) = G_SUB %a, %k\n"
                     "%r:int(s32) = G_ADD %s, %k"),
              HasSubstr("%k:gpr = LI 3\n%s:gpr = SUBI %a, 3\n%r:gpr = ADD %s, %k\n"));
}

TEST_F(Executor, CopiesAnOperandThatDoesNotFitInPlace) {
  EXPECT_THAT(select("%r:int(s32) = G_OR %a, %a"),
              testing::ContainsRegex("%a:low = COPY .r0\n%[0-9]+:high = COPY %a\n"
                                     "%r:low = LOW %a, %[0-9]+\n"));
}

TEST_F(Executor, DropsTheImplicitOperandsOfARoot) {
  EXPECT_EQ(select("%r:int(s32) = G_ADD %a, %a, implicit %b"),
            "%a:gpr = COPY $r0\n%r:gpr = ADD %a, %a\nRET implicit %r\n");
}

TEST_F(Executor, FindsEachCaseOfALargeSwitch) {
  for (const int Case : {0, 1, 75, 76, 77, 1023, 1024, 1099}) {
    const auto Shift = [&](int Amount) {
      return select("%k:int(s32) = G_CONSTANT i32 " + Twine(Amount) +
                    "\n%r:int(s32) = G_SHL %a, %k");
    };
    EXPECT_THAT(Shift(70 * Case), HasSubstr("ADDI %a, " + std::to_string(Case) + "\n"));
    EXPECT_THAT(Shift(70 * Case + 1), HasSubstr("cannot select"));
  }
}

TEST_F(Executor, TakesNoEarlierAnswerForAnotherCase) {
  std::mt19937 Random(1);
  InstructionSelect Selector(*Compiled.Loaded);
  for (unsigned Round = 0; Round != 600; ++Round) {
    const int Amount = 70 * (static_cast<int>(Random() % 1200) - 50) + (Random() % 3 == 0 ? 64 : 0);
    TestFunction Function(
        wrap("%k:int(s32) = G_CONSTANT i32 " + Twine(Amount) + "\n%r:int(s32) = G_SHL %a, %k"), "",
        Compiled.STI);
    const bool IsCase = Amount % 70 == 0 && Amount >= 0 && Amount < 70 * 1100;
    ASSERT_EQ(errorToBool(Selector.run(Function.MF)), !IsCase) << Amount;
    if (IsCase)
      EXPECT_THAT(Function.printBody(),
                  HasSubstr("ADDI %a, " + std::to_string(Amount / 70) + "\n"));
  }
}

TEST_F(Executor, TellsRootsWithOtherOperandsApart) {
  EXPECT_EQ(select("%s:int(s32) = G_ADD %a, %a, implicit %b\n%r:int(s32) = G_ADD %s, %a"),
            "%a:gpr = COPY $r0\n%s:gpr = ADD %a, %a\n%r:gpr = ADD %s, %a\nRET implicit %r\n");
}

TEST_F(Executor, KeepsTheUseIndexUp) {
  const std::string Body = wrap("%c:int(s32) = COPY %a\n%s:int(s32) = G_ADD %c, %b\n"
                                "%r:int(s32) = G_SUB %s, %c");
  TestFunction Indexed(Body, "", Compiled.STI);
  ASSERT_EQ(range_size(Indexed.MF.uses(Indexed["a"])), 1U);
  ASSERT_EQ(toString(InstructionSelect(*Compiled.Loaded).run(Indexed.MF)), "");
  EXPECT_EQ(Indexed.printBody(), Compiled.select(Body));
  EXPECT_EQ(range_size(Indexed.MF.uses(Indexed["a"])), 2U);
  EXPECT_EQ(Indexed.MF.getInfo(Indexed["a"]).NumUses, 2U);
}

TEST_F(Executor, ForgetsWhereMatchingStartsOnAnotherProcessor) {
  const Subtarget Small = cantFail(createSubtarget(*Compiled.STI.Target, "", "small", ""));
  InstructionSelect Selector(*Compiled.Loaded);
  for (const Subtarget *STI : {&Small, &Compiled.STI, &Small}) {
    TestFunction Function(wrap("%r:int(s32) = G_MUL %a, %b"), "", *STI);
    EXPECT_EQ(errorToBool(Selector.run(Function.MF)), STI == &Small);
  }
}

TEST_F(Executor, JumpsFartherThanSixteenBits) {
  ToyDescription Description(R"td(
foreach k = 0...3999 in
  def : Pat<(xor GPR:$a, imm:$k), (ADDI $a, k)>, GuardedBy<"($k ^ 5) * 3 - " # !mul(k, 3) # " == 0">;
def : Pat<(xor GPR:$a, GPR:$b), (ALT $a, $b)>;
def : Pat<(i32 imm:$k), (LI $k)>;
)td");
  const TestTarget Large(Description, Description.Rules);
  ASSERT_GT(Large.Loaded->getDescription().Bytecode.size(), 1U << 17);
  const auto Xor = [&](int Mask) {
    return Large.select(
        wrap("%k:int(s32) = G_CONSTANT i32 " + Twine(Mask) + "\n%r:int(s32) = G_XOR %a, %k"));
  };
  for (const int Case : {0, 1999, 3999})
    EXPECT_THAT(Xor(Case ^ 5), HasSubstr("ADDI %a, " + std::to_string(Case) + "\n"));
  EXPECT_THAT(Xor(4000 ^ 5), HasSubstr("ALT %a, %k"));
  EXPECT_THAT(Large.select(wrap("%r:int(s32) = G_XOR %a, %b")), HasSubstr("ALT %a, %b"));
}

} // namespace
