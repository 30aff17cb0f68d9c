// The words for each kind of test that can fail.
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Explain/Explanation.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;

namespace {

struct Miss {
  StringRef Input;
  StringRef Guard;
  /// The register whose definition it is tried on.
  StringRef Root;
  StringRef Test;
  StringRef Reason;
};

constexpr StringLiteral Body = R"(
  %x:int(s32) = COPY $r0
  %f:float(s32) = COPY $f0
  %p:int(p0) = COPY $r1
  %k:int(s32) = G_CONSTANT i32 -6
  %negative:int(s32) = G_OR %x, %k
  %sum:int(s32) = G_ADD %x, %x
  %copy:int(s32) = COPY %sum
  %xk:int(s32) = G_SUB %x, %k
  %nk:int(s32) = G_SUB %negative, %k
  %fx:int(s32) = G_SUB %f, %x
  %copied:int(s32) = G_SUB %copy, %x
  %byte:int(s32) = G_LOAD %p :: (load (s8))
  %word:int(s32) = G_LOAD %p :: (volatile load (s32))
  G_STORE %x, %p :: (store (s32))
  %late:int(s32) = G_SUB %word, %x
  %less:int(s32) = G_ICMP intpred(slt), %x, %k
)";

constexpr StringLiteral WithConstant = "(sub GPR:$a, imm:$k)";

// clang-format off
const std::vector<Miss> Misses = {
  {"(i64 (sub $a, $b))", "", "xk", "type(op0) == s64", "%xk is s32, not s64"},
  {"(sub GPR:$a, GPR:$b)", "", "fx", "bankOf($a) == int", "%f ($a) is in the bank float, not int"},
  {"(i32 (sub $a, $a))", "", "xk", "same($a, op2)", "%x ($a) and %k differ"},
  {"(i32 (sub (add $a, $b), $c))", "", "copied", "opcode(def(op1)) == G_ADD",
   "%copy comes from COPY, not G_ADD; through_copies would look past the copy"},
  {"(i32 (sub (mul $a, $b), $c))", "", "copied", "opcode(def(op1)) == G_MUL",
   "%copy comes from COPY, not G_MUL"},
  {"(i32 (sub (load $a), $b))", "", "late", "canFold(def(op1))",
   "the G_LOAD of %word cannot be folded: it cannot move past what lies between, or another result is used"},
  {"(i32 (load $a))", "", "byte", "isNarrowAccess(MI) == 0",
   "the G_LOAD accesses fewer bits than its register has"},
  {"(i32 (extloadi16 $a))", "", "byte", "memorySize(MI) == 16", "the G_LOAD accesses 8 bits, not 16"},
  {"(i32 (simple_load $a))", "", "word", "(memoryFlags(MI) & volatile) == 0",
   "memoryFlags(MI) & volatile is 4, not 0, where memoryFlags(MI) is (load | volatile)"},
  {"(i32 (setcc i32:$a, $b, SETEQ))", "", "less", "op1 == 32", "the condition is slt, not eq"},
  {WithConstant, "isInt<8>($k) && isUInt<4>($k)", "xk", "isUInt<4>($k)", "$k -6 fails isUInt<4>"},
  {WithConstant, "isUInt<4>($k / 2 + 1)", "xk", "isUInt<4>($k / 2 + 1)",
   "$k / 2 + 1 = -2 fails isUInt<4>, where $k is -6"},
  {WithConstant, "$k == 1 || ($k < 0 && $k > -4)", "xk", "$k == 1 || $k < 0 && $k > -4",
   "$k is -6, not 1; $k > -4 does not hold, where $k is -6"},
  {WithConstant, "!isInt<8>($k)", "xk", "!isInt<8>($k)", "isInt<8>($k) holds, where $k is -6"},
  {WithConstant, "HasMad ? $k > 0 : $k < 0", "xk", "HasMad ? $k > 0 : $k < 0",
   "$k > 0 does not hold, where $k is -6"},
  {WithConstant, "hasOneUse($a)", "xk", "numUses($a) == 1", "%x ($a) has 9 uses, not 1"},
  {WithConstant, "MI.getFlag(MachineInstr::NoUWrap)", "xk", "flags(MI) & nuw",
   "the G_SUB lacks the flag nuw"},
  {WithConstant, "signBitIsZero($a)", "xk", "signBitIsZero($a)",
   "the sign bit of %x is not known, so signBitIsZero($a) fails"},
  {WithConstant, "signBitIsZero($a)", "nk", "signBitIsZero($a)",
   "the sign bit of %negative is set, so signBitIsZero($a) fails"},
  {WithConstant, "maskedValueIsZero($a, 3)", "xk", "maskedValueIsZero($a, 3)",
   "the bits 0x3 of %x are not known to be zero, so maskedValueIsZero($a, 3) fails"},
};
// clang-format on

TEST(Explanation, NamesTheFirstTestThatFails) {
  std::string Text = "def : RefusePat<(i32 undef), \"\">, Requires<[HasMad]>;\n";
  for (const auto &[Index, Each] : enumerate(Misses))
    Text += ("def Rule" + Twine(Index) + " : RefusePat<" + Each.Input + R"(, "">, GuardedBy<")" +
             Each.Guard + "\">;\n")
                .str();
  ToyDescription Description(Text);
  const TestTarget Compiled(Description, Description.Rules);
  TestFunction Function(Body, "", Compiled.STI);
  GISelKnownBits KB;
  KB.startFunction(Function.MF);
  NaiveMatcher Matcher(*Compiled.Loaded, Function.MF, KB);
  const auto Rules = to_vector(form::getRules(Compiled.Loaded->getDescription()));
  for (const auto &[Index, Each] : enumerate(Misses)) {
    SCOPED_TRACE((Each.Input + " " + Each.Guard).str());
    const auto *Rule =
        find_if(Rules, [Name = "Rule" + std::to_string(Index)](form::Rule Candidate) {
          return Candidate.recordName() == Name;
        });
    ASSERT_NE(Rule, Rules.end());
    const RuleVerdict Judged = judge(Matcher, *Rule, *Function.MF.getVRegDef(Function[Each.Root]));
    EXPECT_EQ(Judged.Test, Each.Test.str());
    EXPECT_EQ(Judged.Reason, Each.Reason.str());
  }
}

} // namespace
