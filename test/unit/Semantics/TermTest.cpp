// Checks the folding of terms, and the tracking of poison and undefined bits, on random terms.
#include "tessel/Semantics/Evaluator.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace tessel::semantics;
using enum TermOp;

namespace {

/// Makes terms of 8 bits, and beside each works out its value without folding anything.
class RandomTerms {
public:
  RandomTerms(unsigned Seed, bool WithUndefined) : Random(Seed) {
    for (unsigned Count = 0; Count != 4; ++Count) {
      const APInt Value(8, Random() % (Count % 2 ? 8 : 256));
      const Term Input = Terms.variable(8, "x");
      Inputs[Input] = Value;
      Made.emplace_back(Input, Value);
    }
    for (const uint64_t Value : {0, 3, 255})
      Made.emplace_back(Terms.constant(APInt(8, Value)), APInt(8, Value));
    if (WithUndefined)
      Made.push_back(make(Concat, 8, {part(5), {Terms.undefined(3), APInt(3, 0)}}));
    while (Made.size() != 40)
      Made.push_back(makeAny());
  }

  Evaluator evaluate(ArrayRef<Term> Roots, uint64_t Seed) {
    Evaluator Values(Terms, Roots);
    Values.run(Seed, [&](Term T) { return Inputs[T]; });
    return Values;
  }

  using Known = std::pair<Term, APInt>;
  TermPool Terms;
  std::vector<Known> Made;

private:
  Known any() { return Made[Random() % Made.size()]; }
  Known part(unsigned Width) { return make(Extract, Width, {any()}, Random() % (9 - Width)); }
  TermOp between(TermOp First, TermOp Last) {
    return static_cast<TermOp>(to_underlying(First) +
                               Random() % (to_underlying(Last) - to_underlying(First) + 1));
  }
  Known make(TermOp Op, unsigned Width, ArrayRef<Known> Operands, unsigned Detail = 0) {
    const auto Values = to_vector(map_range(Operands, [](const Known &K) { return &K.second; }));
    return {Terms.make(Op, Width, to_vector(make_first_range(Operands)), Detail),
            applyOperation({Op, Width, Detail, {}}, Values)};
  }
  Known makeAny() {
    const unsigned Cut = 1 + Random() % 7;
    switch (Random() % 8) {
    case 0:
      return make(Concat, 8, {part(Cut), part(8 - Cut)});
    case 1:
      return make(SExt, 8, {part(Cut)});
    case 2:
      return make(Select, 8, {make(between(Equal, SLess), 1, {any(), any()}), any(), any()});
    case 3:
      return make(PoisonIf, 8, {any(), part(1)});
    case 4:
      return make(Random() % 4 ? between(LeadingZeros, Reverse) : Freeze, 8, {any()});
    default:
      return make(between(Add, AShr), 8, {any(), any()});
    }
  }

  std::mt19937 Random;
  DenseMap<Term, APInt> Inputs;
};

} // namespace

TEST(Terms, FoldingKeepsValuesAndPoisonSpreadsAlikeInTermsAndValues) {
  size_t NumPoison = 0;
  for (unsigned Seed = 0; Seed != 500; ++Seed) {
    RandomTerms Graph(Seed, /*WithUndefined=*/false);
    std::vector<Term> Roots;
    for (const Term T : make_first_range(Graph.Made))
      Roots.insert(Roots.end(), {T, Graph.Terms.getPoison(T)});
    const Evaluator Values = Graph.evaluate(Roots, 0);
    bool HasFrozenPoison = false;
    for (const auto &[T, Expected] : Graph.Made) {
      ASSERT_EQ(Values[T].Bits, Expected) << Seed;
      // The two differ on purpose where a condition is undefined.
      HasFrozenPoison |= !Values[T].Undefined.isZero();
      ASSERT_TRUE(HasFrozenPoison || Values[T].Poison == Values[Graph.Terms.getPoison(T)].Bits)
          << Seed;
      NumPoison += Values[T].Poison.isZero() ? 0 : 1;
    }
  }
  EXPECT_GT(NumPoison, 1000U);
}

TEST(Terms, DefinedBitsDoNotDependOnUndefinedOnes) {
  size_t NumPartly = 0;
  for (unsigned Seed = 0; Seed != 500; ++Seed) {
    RandomTerms Graph(Seed, /*WithUndefined=*/true);
    const auto Roots = to_vector(make_first_range(Graph.Made));
    const Evaluator First = Graph.evaluate(Roots, 0);
    for (uint64_t Other = 1; Other != 8; ++Other) {
      const Evaluator Second = Graph.evaluate(Roots, Other);
      for (const Term T : Roots)
        ASSERT_TRUE((First[T].Bits ^ Second[T].Bits).isSubsetOf(First[T].Undefined)) << Seed;
    }
    NumPartly += count_if(Roots, [&](Term T) {
      return !First[T].Undefined.isZero() && !First[T].Undefined.isAllOnes();
    });
  }
  EXPECT_GT(NumPartly, 1000U);
}

TEST(Terms, ANaNHasNoPayloadYetIsSurelyANaN) {
  TermPool Terms;
  const Term Infinity = Terms.constant(32, 0x7f800000);
  const Term NaN = Terms.make(FSub, 32, {Infinity, Infinity, Terms.constant(RoundingWidth, 0)});
  const Term IsOrdered = Terms.make(FEqual, 1, {NaN, NaN});
  Evaluator Values(Terms, IsOrdered);
  Values.run(0, nullptr);
  EXPECT_EQ(Values[NaN].Undefined, 0x803fffff);
  EXPECT_TRUE(Values[IsOrdered].isDefined());
  EXPECT_EQ(Values[IsOrdered].Bits, 0);
}
