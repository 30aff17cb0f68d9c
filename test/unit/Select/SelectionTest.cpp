// Rules, compiled and then run on small functions.
#include "TestTarget.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;
using testing::HasSubstr;
using testing::Not;

namespace {

constexpr StringLiteral Basics = R"td(
def : Pat<(i32 imm:$k), (LI $k)>;
def : Pat<(add GPR:$a, GPR:$b), (ADD $a, $b)>;
def : Pat<(sub GPR:$a, GPR:$b), (SUB $a, $b)>;
def : Pat<(i32 (G_LOAD GPR:$p)), (LOAD $p, 0)>;
def : Pat<(store GPR:$v, GPR:$p), (STORE $v, $p, 0)>;
)td";

/// The basic rules and more, with the registers %a, %b and %p given and %r returned.
class Selector {
public:
  explicit Selector(StringRef Rules, StringRef Processor = "large", ArrayRef<NamedHook> Hooks = {})
      : Description((Basics + Rules).str()),
        Compiled(Description, Description.Rules, table::Style::Fast, Processor, Hooks) {}

  std::string operator()(const Twine &Lines) const {
    return Compiled.select(
        ("%a:int(s32) = COPY $r0\n%b:int(s32) = COPY $r1\n%p:int(p0) = COPY $r2\n" + Lines +
         "\nRET implicit %r")
            .str());
  }
  /// With %k a constant.
  std::string withConstant(int64_t Value, const Twine &Lines) const {
    return (*this)("%k:int(s32) = G_CONSTANT i32 " + Twine(Value) + "\n" + Lines);
  }

private:
  ToyDescription Description;
  TestTarget Compiled;
};

TEST(Selection, RemovesDeadCodeAndRedundantCopies) {
  EXPECT_EQ(Selector("")("%dead:int(s32) = G_ADD %b, %b\n%same:int(s32) = COPY %a\n%r:int(s32) = "
                         "nsw G_SUB %same, %a"),
            "%a:gpr = COPY $r0\n%r:gpr = nsw SUB %a, %a\nRET implicit %r\n");
}

TEST(Selection, FoldsInEitherOrderWhereThePredicateHolds) {
  constexpr StringLiteral Rules = R"td(
    def : Pat<(add (mul GPR:$x, GPR:$y), GPR:$z), (MAD $x, $y, $z)>, Requires<[HasMad]>;
    def : Pat<(mul GPR:$x, GPR:$y), (MUL $x, $y)>;)td";
  constexpr StringLiteral Swapped = "%m:int(s32) = G_MUL %a, %a\n%r:int(s32) = G_ADD %b, %m";
  EXPECT_THAT(Selector(Rules)(Swapped), HasSubstr("COPY $r1\n%r:gpr = MAD %a, %a, %b\n"));
  EXPECT_THAT(Selector(Rules, "small")(Swapped),
              HasSubstr("%m:gpr = MUL %a, %a\n%r:gpr = ADD %b, %m\n"));
}

TEST(Selection, TestsAndTransformsImmediates) {
  const Selector Select(R"td(
    def negate : SDNodeXForm<imm, [{
      return CurDAG->getSignedTargetConstant(-N->getSExtValue(), SDLoc(N), MVT::i32); }]>;
    def small : ImmLeaf<i32, [{ return isInt<8>(Imm) && Imm != 0; }], negate>;
    def : Pat<(add GPR:$x, small:$k), (SUBI $x, small:$k)>;)td");
  const auto Add = [&](int64_t Value) {
    return Select.withConstant(Value, "%r:int(s32) = G_ADD %a, %k");
  };
  EXPECT_THAT(Add(127), HasSubstr("SUBI %a, -127\n"));
  EXPECT_THAT(Add(-128), HasSubstr("SUBI %a, 128\n"));
  for (const int64_t Miss : {128, -129, 0})
    EXPECT_THAT(Add(Miss), HasSubstr("ADD %a, %k\n"));
}

TEST(Selection, GuardsFollowTheArithmeticOfCpp) {
  const std::vector<std::pair<StringRef, int64_t>> Cases = {
      {"$k >> 1", -3},
      {"uint32_t($k) >> 1", 0x7ffffffd},
      {"$k / 4", -1},
      {"$k % 4", -2},
      {"int($k) < 1u", 0},
      {"$k < 1u", 1},
      {"(uint8_t)$k", 250},
      {"1 << 31", INT32_MIN},
      {"~0u", UINT32_MAX},
      {"$k / 0", 0},
      {"countr_zero(uint32_t($k + 6))", 32},
      {"Log2_32(-$k)", 2},
      {"isShiftedMask_64(-$k)", 1},
      {"isMask_32(-$k)", 0},
      {"isShiftedInt<3, 1>($k)", 1},
      {"isShiftedInt<2, 1>($k)", 0},
      {"isUIntN(3, -$k)", 1},
      {"SignExtend64<3>($k)", 2},
      {"2 + 3 * 4 == 14 && !0 ? 5 : 6", 5},
      {"int n = -$k; if (n > 6) return 1; return n;", 6}};
  std::string Rules;
  for (const auto &[Index, Case] : enumerate(Cases))
    Rules += formatv("def : Pat<(shl (i32 imm:$k), (i32 {0})), (LI \"{1}\")>, GuardedBy<\"$k\">;\n",
                     Index, Case.first);
  const Selector Select(Rules);
  for (const auto &[Index, Case] : enumerate(Cases))
    EXPECT_THAT(Select.withConstant(-6, "%n:int(s32) = G_CONSTANT i32 " + Twine(Index) +
                                            "\n%r:int(s32) = G_SHL %k, %n"),
                HasSubstr(formatv("LI {0}\n", Case.second).str()))
        << Case.first.str();
}

TEST(Selection, FoldsALoadOnlyWhereItStillHappensOnceAndInOrder) {
  const Selector Select("def : Pat<(sub GPR:$x, (i32 (G_LOAD GPR:$p))), (SUBM $x, $p)>;");
  const auto Around = [&](StringRef Kind, StringRef Between) {
    return Select("%v:int(s32) = G_LOAD %p :: (" + Kind + "load (s32))\n" + Between +
                  "\n%r:int(s32) = G_SUB %a, %v");
  };
  constexpr StringLiteral Store = "G_STORE %b, %p :: (store (s32))";
  constexpr StringLiteral Load = "%w:int(s32) = G_LOAD %p :: (load (s32))\n$r3 = COPY %w";
  EXPECT_THAT(Around("", Load), HasSubstr("SUBM %a, %p :: (load (s32))\n"));
  EXPECT_THAT(Around("invariant ", Store), HasSubstr("SUBM"));
  EXPECT_THAT(Around("volatile ", ""),
              HasSubstr("COPY $r2\n%r:gpr = SUBM %a, %p :: (volatile load (s32))\n"));
  EXPECT_THAT(Around("volatile ", Load), HasSubstr("SUB %a, %v"));
  for (const StringRef Barrier :
       {StringRef(Store), StringRef("$r3 = COPY %v"), StringRef("UNKNOWN"), StringRef("bb.1:")})
    EXPECT_THAT(Around("", Barrier), HasSubstr("SUB %a, %v")) << Barrier.str();
}

TEST(Selection, KeepsAnUnusedLoadOnlyIfItIsOrdered) {
  const Selector Select("");
  const auto Unused = [&](StringRef Access) {
    return Select("%v:int(s32) = G_LOAD %p :: (" + Access + " (s32))\n%r:int(s32) = COPY %a");
  };
  EXPECT_THAT(Unused("load"), Not(HasSubstr("LOAD")));
  EXPECT_THAT(Unused("volatile load"), HasSubstr("LOAD %p, 0"));
  EXPECT_THAT(Unused("load acquire"), HasSubstr("LOAD %p, 0"));
}

TEST(Selection, ChecksTheMemoryPredicatesOfFragments) {
  const Selector Select(R"td(
    let IsLoad = true, AddressSpaces = [1], MinAlignment = 2 in
    def far : PatFrag<(ops node:$p), (sextloadi16 $p)>;
    def : Pat<(i32 (far GPR:$p)), (LOAD $p, 16)>;)td");
  const auto Load = [&](StringRef Opcode, StringRef Access) {
    return Select("%r:int(s32) = " + Opcode + " %p :: (load " + Access + ")");
  };
  EXPECT_THAT(Load("G_SEXTLOAD", "(s16), addrspace 1"), HasSubstr("LOAD %p, 16"));
  EXPECT_THAT(Load("G_ZEXTLOAD", "(s16), addrspace 1"), HasSubstr("cannot select"));
  for (const StringRef Miss : {"(s8), align 2, addrspace 1", "(s16)", "(s16), align 1, addrspace 1",
                               "monotonic (s16), addrspace 1"})
    EXPECT_THAT(Load("G_SEXTLOAD", Miss), HasSubstr("cannot select")) << Miss.str();
}

TEST(Selection, OneRuleCoversPointersAndIntegers) {
  EXPECT_THAT(Selector("")("%r:int(p0) = G_LOAD %p :: (load (p0))"),
              HasSubstr("%r:gpr = LOAD %p, 0"));
}

TEST(Selection, AMatcherBuildsOnlyForTheRuleThatWins) {
  const Selector Select(R"td(
    def Address : OperandMatcher<2, [
      MatchCase<(ptradd $base, imm:$k), (ops $base, $k), "isUInt<8>($k)">,
      MatchCase<(ptradd $base, imm:$k), (ops (ADDI $base, "$k & ~255"), "$k & 255")>]>;
    def : Pat<(store GPR:$v, (Address $base, $k)), (STORE $v, $base, $k)>, GuardedBy<"$k != 7">;
    def : Pat<(ptradd GPR:$p, GPR:$k), (ADD $p, $k)>;)td");
  const auto Store = [&](int64_t Offset) {
    return Select.withConstant(
        Offset,
        "%r:int(p0) = COPY %p\n%q:int(p0) = G_PTR_ADD %p, %k\nG_STORE %a, %q :: (store (s32))");
  };
  EXPECT_THAT(Store(255), HasSubstr("COPY $r2\nSTORE %a, %p, 255"));
  EXPECT_THAT(Store(260), testing::ContainsRegex("ADDI %p, 256\nSTORE %a, %[0-9]+, 4"));
  EXPECT_THAT(Store(263), testing::AllOf(HasSubstr("STORE %a, %q, 0"), Not(HasSubstr("ADDI"))));
}

TEST(Selection, NarrowsClassesAndCopiesWhereItCannot) {
  EXPECT_EQ(Selector("def MIX : Inst<(outs GPR:$d), (ins Low:$a, High:$b), [(set GPR:$d, (xor "
                     "Low:$a, High:$b))]>;")("%r:int(s32) = G_XOR %a, %a"),
            "%a:low = COPY $r0\n%4:high = COPY %a\n%r:gpr = MIX %a, %4\nRET implicit %r\n");
}

TEST(Selection, BuildsNestedOutputsOnSubregisters) {
  const Selector Select(R"td(
    def : Pat<(i64 (zext GPR:$x)), (REG_SEQUENCE Pair, $x, lo, (LI 0), hi)>;
    def : Pat<(i64 (anyext GPR:$x)), (INSERT_SUBREG (IMPLICIT_DEF), $x, lo)>;
    def : Pat<(i32 (trunc Pair:$x)), (NEG (COPY_TO_REGCLASS (EXTRACT_SUBREG $x, lo), Low))>;)td");
  EXPECT_THAT(
      Select("%r:int(s64) = nneg G_ZEXT %a"),
      HasSubstr("%4:gpr = nneg LI 0\n%r:pair = REG_SEQUENCE %a, %subreg.lo, %4, %subreg.hi\n"));
  EXPECT_THAT(Select("%r:int(s64) = G_ANYEXT %a"),
              HasSubstr("%4:pair = IMPLICIT_DEF\n%r:pair = INSERT_SUBREG %4, %a, %subreg.lo\n"));
  EXPECT_THAT(Select("%w:int(s64) = COPY $r4_r5\n%r:int(s32) = G_TRUNC %w"),
              HasSubstr("%5:gpr = COPY %w.lo\n%6:low = COPY %5\n%r:gpr = NEG %6\n"));
}

TEST(Selection, FillsDefaultsAndMarksUnreadResultsDead) {
  const Selector Select(R"td(
    def mode : OperandWithDefaultOps<i32, (ops (i32 3))>;
    let Defs = [CC] in def ADDC : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b, mode:$m)>;
    def : Pat<(or GPR:$x, GPR:$y), (ADDC $x, $y)>;
    def : Pat<(set GPR:$sum, GPR:$carry, (G_UADDO GPR:$x, $y)), (ADDC $x, $y, 1)>;)td");
  EXPECT_THAT(Select("%r:int(s32) = G_OR %a, %b"),
              HasSubstr("ADDC %a, %b, 3, implicit-def dead $cc\n"));
  EXPECT_THAT(Select("%s:int(s32), %r:int(s32) = G_UADDO %a, %b"),
              HasSubstr("%s:gpr = ADDC %a, %b, 1, implicit-def $cc\n%r:gpr = COPY $cc\n"));
}

TEST(Selection, PromisesAboutAResultDoNotPassToItsSteps) {
  EXPECT_THAT(Selector("def : Pat<(mul GPR:$x, -2), (NEG (ADD $x, $x))>;")
                  .withConstant(-2, "%r:int(s32) = nsw G_MUL %a, %k"),
              Not(HasSubstr("nsw")));
}

TEST(Selection, SeesWhatAHookHasDoneToTheInstructionAhead) {
  const NamedHook Hook = {"takeOverResult", [](HookCall &Call) {
                            Call.Out.getFunction().setOperand(*Call.MI.getPrev(), 0,
                                                              Call.MI.getOperand(0));
                            return true;
                          }};
  const Selector Select(R"td(def : HookPat<(or GPR:$x, GPR:$y), "takeOverResult", ["x"]>;)td",
                        "large", Hook);
  // %s has lost its uses by the time that the difference is selected, but is no longer its result.
  EXPECT_THAT(Select("%s:int(s32) = G_SUB %a, %b\n%r:int(s32) = G_OR %s, %s"),
              HasSubstr("%r:gpr = SUB %a, %b\nRET implicit %r\n"));
}

TEST(Selection, ErasesWhatDiesWhileTheRegistersMove) {
  // Each product needs a new register, so their table has to grow.
  constexpr unsigned Count = 7000;
  std::string Lines = "%v0:int(s32) = G_ADD %a, %b\n";
  for (unsigned Index = 0; Index != Count; ++Index)
    Lines += formatv("%k{0}:int(s32) = G_CONSTANT i32 -2\n%v{1}:int(s32) = G_MUL %v{0}, %k{0}\n",
                     Index, Index + 1);
  const std::string Selected = Selector("def : Pat<(mul GPR:$x, -2), (NEG (ADD $x, $x))>;")(
      Lines + "%r:int(s32) = COPY %v" + Twine(Count));
  EXPECT_EQ(StringRef(Selected).count("NEG"), Count);
  EXPECT_EQ(StringRef(Selected).count("LI"), 0U);
}

TEST(Selection, CallsHooksByName) {
  const std::array<NamedHook, 2> Hooks = {
      {{"fragment_odd.f21126e5", [](HookCall &Call) { return Call.Operands[0]->Value % 2 != 0; }},
       {"selectOr", [](HookCall &Call) {
          Call.Out.emit(TargetOpcode::COPY, {Call.MI.getOperand(0), *Call.Operands[0]});
          return true;
        }}}};
  const Selector Select(R"td(
    def odd : ImmLeaf<i32, [{ return checkParity(Imm); }]>;
    def : HookPat<(or GPR:$x, odd:$k), "selectOr", ["x"]>;)td",
                        "large", Hooks);
  EXPECT_THAT(Select.withConstant(3, "%r:int(s32) = G_OR %b, %k"), HasSubstr("RET implicit %b\n"));
  EXPECT_THAT(Select.withConstant(4, "%r:int(s32) = G_OR %b, %k"),
              HasSubstr("cannot select: %r:int(s32) = G_OR"));
}

} // namespace
