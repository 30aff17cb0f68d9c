// The optimized table must choose the rule that trying them one by one would.
#include "Seeds.h"
#include "TestFunction.h"
#include "TestTarget.h"

#include "tessel/Explain/NaiveMatcher.h"
#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MatchTable/GIMatchTableExecutor.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace tessel;
using namespace tessel::test;

namespace {

/// Few choices at each step, so that random rules overlap and random code matches them.
class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  unsigned below(size_t Limit) { return Random() % Limit; }
  StringRef pick(std::initializer_list<StringRef> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  std::string makeRule() {
    Guards.clear();
    NumNames = 0;
    const std::string Input = makeOperation(1 + below(3));
    const std::string Guard = Guards.empty() || below(2) ? "true" : Guards[below(Guards.size())];
    return formatv(
               R"(let AddedComplexity = {0} in def : RefusePat<({1} {2}), "">, GuardedBy<"{3}">, Requires<[{4}]>;)",
               below(3) * 4, pick({"i32", "i32", "i32", "i64", "Either"}), Input, Guard,
               pick({"", "", "", "HasMul", "HasMad"}))
               .str() +
           "\n";
  }

  std::string makeFunction() {
    std::string Body;
    std::array<std::vector<unsigned>, 2> BySize;
    for (unsigned Reg = 0; Reg != 120; ++Reg) {
      const bool IsWide = Reg < 4 ? Reg % 2 : below(5) == 0;
      const auto Use = [&](bool Wide) {
        const std::vector<unsigned> &Earlier = BySize[Wide];
        return "%" + std::to_string(
                         Earlier[Earlier.size() - 1 - below(std::min<size_t>(Earlier.size(), 4))]);
      };
      const unsigned Bits = IsWide ? 64 : 32;
      Body += formatv("%{0}:{1}(s{2}) = ", Reg, below(8) ? "int" : "float", Bits);
      const unsigned Kind = Reg < 4 ? 0 : below(12);
      if (Kind == 0)
        Body += "G_IMPLICIT_DEF";
      else if (Kind < 4)
        Body += formatv("G_CONSTANT i{0} {1}", Bits, pick({"0", "1", "-1", "4", "300"}));
      else if (Kind == 4)
        Body += "COPY " + Use(IsWide);
      else
        Body += (pick({"G_ADD ", "G_SUB ", "G_AND ", "G_MUL "}) + Use(IsWide)).str() + ", " +
                Use(IsWide);
      Body += '\n';
      BySize[IsWide].push_back(Reg);
    }
    return Body;
  }

private:
  std::string makeOperation(unsigned Depth) {
    const StringRef Operator = pick({"add", "sub", "and", "mul", "sub_once"});
    const std::string Left = makeOperand(Depth - 1);
    return formatv("({0} {1}, {2})", Operator, Left, makeOperand(Depth - 1));
  }

  std::string makeOperand(unsigned Depth) {
    if (Depth != 0 && below(2))
      return below(4) ? makeOperation(Depth) : "(through_copies " + makeOperation(Depth) + ")";
    const std::string Name = "$v" + std::to_string(NumNames++);
    switch (below(10)) {
    case 0:
      return pick({"0", "1", "-1", "300"}).str();
    case 1:
    case 2:
      Guards.push_back(
          formatv(pick({"isUInt<3>({0})", "{0} == 4", "{0} < 0 || {0} > 4", "!{0}", "{0} <= 1",
                        "{0} >= 4", "{0} & 4", "!isInt<3>({0})", "isShiftedUInt<7, 2>({0})",
                        "HasMad ? {0} != 1 : 1 < {0}", "({0} == 1) + ({0} > 0) == 2"})
                      .data(),
                  Name));
      return "imm:" + Name;
    case 3:
      return "$shared";
    case 4:
      Guards.push_back(Name + "k > 0");
      return formatv("(Offset {0}, {1})", Name, below(2) ? Name + "k" : "1:" + Name + "k");
    default:
      Guards.push_back(formatv(
          pick({"signBitIsZero({0})", "hasOneUse({0})", "knownZeros({0}) & 1"}).data(), Name));
      return (pick({"", "", "", "IntBank:", "FloatBank:", "EitherBank:"}) + Name).str();
    }
  }

  std::mt19937 Random;
  std::vector<std::string> Guards;
  unsigned NumNames = 0;
};

constexpr StringLiteral Vocabulary = R"td(
def Either : ValueOn<[i32, i64]>;
def EitherBank : ValueOn<[], [IntBank, FloatBank]>;
let HasOneUse = true in def sub_once : PatFrag<(ops node:$a, node:$b), (sub $a, $b)>;
def Offset : OperandMatcher<2, [MatchCase<(add $x, imm:$k), (ops $x, $k), "$k < 300">,
                                MatchCase<(sub $x, imm:$k), (ops $x, "-$k")>,
                                MatchCase<(ops IntBank:$x), (ops $x, 0)>]>;
)td";

/// Compares the two matchers on each instruction, and notes the rules that win.
void expectSameChoices(const TestTarget &Compiled, const tblgen::RuleSet &Rules, StringRef Body,
                       DenseSet<const Record *> &Winners) {
  TestFunction Function(Body, "", Compiled.STI);
  GISelKnownBits KB;
  Rewriter Out;
  GIMatchTableExecutor Executor(Compiled.Loaded->getDescription(), {}, KB, Out);
  KB.startFunction(Function.MF);
  Executor.startFunction(Function.MF);
  NaiveMatcher Oracle(*Compiled.Loaded, Function.MF, KB);
  for (MachineInstr &MI : Function.MF.getBlock(0)) {
    const GIMatchTableExecutor::Match Found = Executor.match(MI);
    ASSERT_EQ(Found ? std::optional(Found.getRule()) : std::nullopt, Oracle.match(MI))
        << describeInstr(Function.MF, MI);
    if (Found)
      Winners.insert(Rules.Rules[Found.getRule()].Source);
  }
}

TEST(DecisionTree, ChoosesAsTheNaiveMatcherDoes) {
  Generator Source(1);
  std::string Text = Vocabulary.str();
  for (unsigned Count = 0; Count != 600; ++Count)
    Text += Source.makeRule();
  ToyDescription Description(Text);
  DenseSet<const Record *> Winners;
  for (unsigned Seed = 0; Seed != scaleCount(150); ++Seed) {
    SCOPED_TRACE(Seed);
    Generator Choices(Seed);
    // From a handful of rules to all, whose jumps need three bytes; and in every third set in an
    // order of no sense.
    tblgen::RuleSet Rules = {{}, Description.Rules.Matchers};
    const unsigned OneIn = Seed == 1 ? 1 : 3 + Choices.below(80);
    copy_if(Description.Rules.Rules, std::back_inserter(Rules.Rules),
            [&](const auto &) { return Choices.below(OneIn) == 0; });
    if (Seed % 3 == 0)
      llvm::shuffle(Rules.Rules.begin(), Rules.Rules.end(), std::mt19937(Seed));
    using enum table::Style;
    for (const table::Style Bytecode : {Fast, Small, Naive}) {
      const TestTarget Compiled(Description, Rules, Bytecode, Seed % 2 ? "small" : "large");
      for (unsigned Count = 0; Count != (Bytecode == Naive ? 1 : 4); ++Count)
        expectSameChoices(Compiled, Rules, Choices.makeFunction(), Winners);
    }
  }
  // Otherwise the inputs would hardly reach the rules.
  EXPECT_GT(Winners.size(), scaleCount(200));
}

} // namespace
