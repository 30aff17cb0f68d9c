// Holds what the solver is told about each operation against the concrete evaluator.
#include "Lowering.h"
#include "Z3Session.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

#include <random>

using namespace llvm;
using namespace tessel::prove;
using enum TermOp;

namespace {

class Encoding : public testing::Test {
protected:
  APInt pickInteger(unsigned Width) {
    const std::array Values = {
        APInt::getZero(Width), APInt::getAllOnes(Width), APInt::getSignMask(Width),
        APInt(64, Random() % 70).zextOrTrunc(Width), APInt(64, Random()).zextOrTrunc(Width)};
    return Values[Random() % Values.size()];
  }

  /// Often at or next to a tie, a limit of an integer type, or a special value.
  APInt pickFloat(unsigned Width) {
    const std::array Values = {0.0,    0.25,   0.5,    1.0,      1.5,
                               2.5,    127.5,  255.5,  0x1p31,   0x1p32,
                               0x1p63, 0x1p64, 0x1p67, HUGE_VAL, Random() % 4000 / 8.0};
    APFloat Value(Values[Random() % Values.size()] * (Random() % 2 ? 1 : -1));
    bool IsInexact = false;
    Value.convert(Width == 16   ? APFloat::IEEEhalf()
                  : Width == 32 ? APFloat::IEEEsingle()
                                : APFloat::IEEEdouble(),
                  APFloat::rmNearestTiesToEven, &IsInexact);
    return Value.bitcastToAPInt() + Random() % 3 - 1;
  }

  /// Applies the operation to variables that only the solver knows the values of.
  void check(TermOp Op, unsigned Width, ArrayRef<APInt> Inputs, bool UsesSolver = true) {
    TermPool Terms;
    TermMap Values;
    SmallVector<Term> Operands;
    SmallVector<Term> Conditions;
    std::string Spelled;
    for (const APInt &Each : Inputs) {
      Operands.push_back(Terms.variable(Each.getBitWidth(), "x"));
      Values[Operands.back()] = Terms.constant(Each);
      Conditions.push_back(Terms.binary(Equal, Operands.back(), Terms.constant(Each)));
      Spelled += " " + toString(Each, 16, false);
    }
    SCOPED_TRACE(testing::Message() << "operation " << int{to_underlying(Op)} << " of" << Spelled);
    const Term Applied = Terms.make(Op, Width, Operands);
    const Term Expected = substitute(Terms, Applied, Values);
    if (!UsesSolver) {
      EXPECT_EQ(substitute(Terms, Lowering(Terms, TermMap()).getBits(Applied), Values), Expected);
      return;
    }
    Conditions.push_back(Terms.invert(Terms.binary(Equal, Applied, Expected)));
    EXPECT_EQ(Session.solve(Terms, Conditions, {100'000'000, Clock::now() + std::chrono::hours(1)},
                            Values),
              Answer::Unsatisfiable);
  }

  APInt pickRounding() { return {3, Random() % 8}; }

  std::mt19937_64 Random{1};
  Z3Session Session;
};

TEST_F(Encoding, Integers) {
  for (unsigned Round = 0; Round != 24; ++Round) {
    const unsigned Width = std::array{1U, 7U, 32U, 64U}[Round % 4];
    for (const TermOp Op : {Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor, Shl, LShr, AShr,
                            Equal, ULess, SLess})
      check(Op, Op >= Equal ? 1 : Width, {pickInteger(Width), pickInteger(Width)});
    for (const TermOp Op : {LeadingZeros, TrailingZeros, CountOnes, Reverse})
      check(Op, Width, pickInteger(Width));
    check(SExt, Width + 3, pickInteger(Width));
    check(Concat, Width + 3, {pickInteger(Width), pickInteger(3)});
    check(Select, Width, {pickInteger(1), pickInteger(Width), pickInteger(Width)});
  }
}

TEST_F(Encoding, FloatArithmetic) {
  for (unsigned Round = 0; Round != 12; ++Round) {
    const unsigned Width = 16U << Round % 3;
    for (const TermOp Op : {FAdd, FSub, FMul, FDiv})
      check(Op, Width, {pickFloat(Width), pickFloat(Width), pickRounding()});
    check(FMulAdd, Width, {pickFloat(Width), pickFloat(Width), pickFloat(Width), pickRounding()});
    for (const TermOp Op : {FSqrt, FRound})
      check(Op, Width, {pickFloat(Width), pickRounding()});
    check(FConvert, Width == 32 ? 16 : 32, {pickFloat(Width), pickRounding()});
    for (const TermOp Op : {SIntToFloat, UIntToFloat})
      check(Op, Width, {pickInteger(32), pickRounding()});
  }
}

TEST_F(Encoding, FloatsInBits) {
  for (unsigned Round = 0; Round != 3000; ++Round) {
    const unsigned Width = 16U << Round % 3;
    for (const TermOp Op : {FEqual, FLess})
      check(Op, 1, {pickFloat(Width), pickFloat(Width)}, false);
    for (const TermOp Op : {FloatToSInt, FloatToUInt})
      check(Op, std::array{8U, 32U, 33U, 64U, 66U}[Random() % 5],
            {pickFloat(Width), pickRounding()}, false);
  }
}

} // namespace
