// C++ in a description is called with the operands that its pattern gives it.
#include "TestTarget.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;
using testing::HasSubstr;

namespace {

constexpr StringLiteral HookRules = R"td(
  class Checked<dag parameters, dag body> : PatFrag<parameters, body, "return inDAG(N);"> {
    let PredicateCodeUsesOperands = true;
    let GISelPredicateCode = "return inMIR(Operands);";
  }
  def four : Checked<(ops node:$a, node:$b, node:$c, node:$d), (sub (shl $a, $b), (srl $c, $d))>;
  def outer : Checked<(ops node:$a, node:$b), (udiv $a, $b)>;
  def inner : Checked<(ops node:$a, node:$b), (urem $a, $b)>;
  def swapped : Checked<(ops node:$a, node:$b), (sdiv $b, $a)>;
  def negated : ComplexPattern<i32, 1, "">;
  def : GIComplexOperandMatcher<s32, "match<1>">, GIComplexPatternEquiv<negated>;
  def tidy : PatFrag<(ops node:$v), (negated $v), "return inDAG(N);"> {
    let GISelPredicateCode = "return inMIR(MI);";
  }
  def encoded : SDNodeXForm<cond, "return inDAG(N);">;
  def : GICustomOperandRenderer<"render">, GISDNodeXFormEquiv<encoded>;

  def : Pat<(four GPR:$w, GPR:$x, GPR:$y, GPR:$z), (MAD (ALT $w, $x), $y, $z)>;
  def : Pat<(outer (inner GPR:$x, GPR:$y), GPR:$z), (MAD $x, $y, $z)>;
  def : Pat<(swapped GPR:$x, GPR:$y), (ALT $x, $y)>;
  def : Pat<(srem negated:$x, negated:$x), (NEG negated:$x)>;
  def : Pat<(ctpop (i32 (tidy GPR:$x))), (NEG $x)>;
  def : Pat<(i32 (setcc GPR:$x, GPR:$x, cond:$c)), (ADDI $x, (encoded $c))>;
)td";

/// The registers are numbered as they are defined.
template <unsigned... Wanted> bool hasOperands(HookCall &Call) {
  return equal(map_range(Call.Operands, [](auto *Each) { return indexOf(Each->getReg()); }),
               std::array{Wanted...});
}

bool matchNegated(HookCall &Call) {
  const MachineInstr *Def = Call.MF.getVRegDef(Call.Operands[0]->getReg());
  if (Def->getOpcode() != TargetOpcode::G_FNEG)
    return false;
  Call.Results[0] = Def->getOperand(1);
  return true;
}

TEST(Hooks, GetTheOperandsOfTheirOwnFragments) {
  ToyDescription Description(HookRules);
  const StringMap<HookFunction> Functions = {
      {"fragment_four", hasOperands<0, 1, 2, 3>},
      {"fragment_outer", hasOperands<4, 2>},
      {"fragment_inner", hasOperands<0, 1>},
      {"fragment_swapped", hasOperands<1, 0>},
      {"fragment_tidy",
       [](HookCall &Call) { return indexOf(Call.MI.getOperand(1).getReg()) == 0; }},
      {"match<1>", matchNegated},
      {"render", [](HookCall &Call) {
         Call.Results[0] = MachineOperand::imm(100 + Call.Operands[0]->Value);
         return true;
       }}};
  std::vector<NamedHook> Hooks;
  for (const tblgen::Hook &Each : Description.Model.Hooks.all())
    Hooks.push_back({Each.Name, Functions.at(StringRef(Each.Name).split('.').first)});
  const TestTarget Compiled(Description, Description.Rules, table::Style::Fast, "large", Hooks);
  const auto Select = [&](std::initializer_list<StringRef> Operations) {
    std::string Body;
    unsigned Next = 0;
    for (; Next != 4; ++Next)
      Body += ("%" + Twine(Next) + ":int(s32) = COPY $r" + Twine(Next) + "\n").str();
    for (const StringRef Operation : Operations)
      Body += ("%" + Twine(Next++) + ":int(s32) = " + Operation + "\n").str();
    return Compiled.select(Body + "RET implicit %" + std::to_string(Next - 1));
  };
  const auto IsRefused = HasSubstr("cannot select");

  EXPECT_THAT(Select({"G_SHL %0, %1", "G_LSHR %2, %3", "G_SUB %4, %5"}), HasSubstr("ALT %0, %1"));
  EXPECT_THAT(Select({"G_SHL %0, %1", "G_LSHR %2, %2", "G_SUB %4, %5"}), IsRefused);
  EXPECT_THAT(Select({"G_UREM %0, %1", "G_UDIV %4, %2"}), HasSubstr("MAD %0, %1, %2"));
  EXPECT_THAT(Select({"G_UREM %1, %0", "G_UDIV %4, %2"}), IsRefused);
  EXPECT_THAT(Select({"G_UREM %0, %1", "G_UDIV %4, %3"}), IsRefused);
  EXPECT_THAT(Select({"G_SDIV %0, %1"}), HasSubstr("ALT %1, %0"));
  EXPECT_THAT(Select({"G_FNEG %1", "G_FNEG %1", "G_SREM %4, %5"}), HasSubstr(" NEG %1"));
  EXPECT_THAT(Select({"G_FNEG %1", "G_FNEG %2", "G_SREM %4, %5"}), IsRefused);
  EXPECT_THAT(Select({"G_FNEG %0", "G_CTPOP %4"}), HasSubstr(" NEG %0"));
  EXPECT_THAT(Select({"G_FNEG %1", "G_CTPOP %4"}), IsRefused);
  EXPECT_THAT(Select({"G_ICMP intpred(eq), %0, %0"}), HasSubstr("ADDI %0, 132"));
}

} // namespace
