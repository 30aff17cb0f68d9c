// Operations on the values of many lanes. What is common takes the host's own instructions, and the
// rest goes the way of the validator and the prover.
#include "Code.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

using namespace llvm;
using namespace tessel::semantics;

namespace tessel::run {

using enum TermOp;

namespace {

class Computation {
public:
  Computation(Code &In, const Operation &Op, unsigned Begin, unsigned End)
      : In(In), Op(Op), Node(In.Terms[Op.Source]), Begin(Begin), End(End) {}

  void run();
  void spreadTaint() const;

private:
  const Row &input(unsigned Index, unsigned Part = 0) const {
    return In.Scratch[Op.Inputs[std::min<size_t>(Index, Op.Inputs.size() - 1)].First + Part];
  }
  template <typename Function> bool apply(Function Compute) const;
  template <typename Float> bool applyToFloats() const;
  bool applyToWords() const;
  void copyBits(const Slot &From, unsigned FromBit, unsigned ToBit, unsigned Width) const;
  void applySlowly() const;

  Code &In;
  const Operation &Op;
  const TermNode &Node;
  const unsigned Begin, End;
};

} // namespace

template <typename Function> bool Computation::apply(Function Compute) const {
  const auto Kept = maskTrailingOnes<uint64_t>(Node.Width);
  const Row &A = input(0);
  const Row &B = input(1);
  const Row &C = input(2);
  Row &Result = In.Scratch[Op.Result.First];
  for (unsigned Lane = Begin; Lane != End; ++Lane)
    Result[Lane] = Compute(A[Lane], B[Lane], C[Lane]) & Kept;
  return true;
}

template <typename Float> bool Computation::applyToFloats() const {
  using Bits = std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>;
  const auto On = [&](auto Compute) {
    return apply([&](Bits A, Bits B, Bits C) -> uint64_t {
      const auto Result = Compute(bit_cast<Float>(A), bit_cast<Float>(B), bit_cast<Float>(C));
      if constexpr (std::is_same_v<decltype(Result), const bool>)
        return Result;
      else
        return bit_cast<Bits>(std::isnan(Result) ? std::numeric_limits<Float>::quiet_NaN()
                                                 : Result);
    });
  };
  if (yieldsFloat(Node.Op) && !In.Terms.isZero(Node.Operands.back()))
    return false;
  // clang-format off
  switch (Node.Op) {
  case FAdd: return On([](Float A, Float B, Float) { return A + B; });
  case FSub: return On([](Float A, Float B, Float) { return A - B; });
  case FMul: return On([](Float A, Float B, Float) { return A * B; });
  case FDiv: return On([](Float A, Float B, Float) { return A / B; });
  case FMulAdd: return On([](Float A, Float B, Float C) { return std::fma(A, B, C); });
  case FSqrt: return On([](Float A, Float, Float) { return std::sqrt(A); });
  case FEqual: return On([](Float A, Float B, Float) { return A == B; });
  case FLess: return On([](Float A, Float B, Float) { return A < B; });
  default: return false;
  }
  // clang-format on
}

bool Computation::applyToWords() const {
  using Word = uint64_t;
  const unsigned Width = Op.Inputs.front().Width;
  const auto Signed = [Width](Word A) { return SignExtend64(A, Width); };
  // clang-format off
  switch (Node.Op) {
  case Add: return apply([](Word A, Word B, Word) { return A + B; });
  case Sub: return apply([](Word A, Word B, Word) { return A - B; });
  case Mul: return apply([](Word A, Word B, Word) { return A * B; });
  case And: return apply([](Word A, Word B, Word) { return A & B; });
  case Or: return apply([](Word A, Word B, Word) { return A | B; });
  case Xor: return apply([](Word A, Word B, Word) { return A ^ B; });
  case Shl: return apply([](Word A, Word B, Word) { return B < 64 ? A << B : 0; });
  case LShr: return apply([](Word A, Word B, Word) { return B < 64 ? A >> B : 0; });
  case AShr: return apply([&](Word A, Word B, Word) { return Signed(A) >> std::min<Word>(B, 63); });
  case Equal: return apply([](Word A, Word B, Word) { return A == B; });
  case ULess: return apply([](Word A, Word B, Word) { return A < B; });
  case SLess: return apply([&](Word A, Word B, Word) { return Signed(A) < Signed(B); });
  case Select: return apply([](Word A, Word B, Word C) { return A ? B : C; });
  case Concat: return apply([&](Word A, Word B, Word) { return A | B << Width; });
  case Extract: return apply([&](Word A, Word, Word) { return A >> Node.Detail; });
  case SExt: return apply([&](Word A, Word, Word) { return Signed(A); });
  case PoisonIf: case Freeze: return apply([](Word A, Word, Word) { return A; });
  default: return Width == 32 ? applyToFloats<float>() : Width == 64 && applyToFloats<double>();
  }
  // clang-format on
}

/// The bits of the result from ToBit on have yet to be set.
void Computation::copyBits(const Slot &From, unsigned FromBit, unsigned ToBit,
                           unsigned Width) const {
  while (Width != 0) {
    const unsigned Size = std::min({Width, 64 - FromBit % 64, 64 - ToBit % 64});
    const Row &Source = In.Scratch[From.First + FromBit / 64];
    Row &Result = In.Scratch[Op.Result.First + ToBit / 64];
    for (unsigned Lane = Begin; Lane != End; ++Lane)
      Result[Lane] = (ToBit % 64 != 0 ? Result[Lane] : 0) |
                     (Source[Lane] >> FromBit % 64 & maskTrailingOnes<uint64_t>(Size))
                         << ToBit % 64;
    FromBit += Size;
    ToBit += Size;
    Width -= Size;
  }
}

void Computation::applySlowly() const {
  for (unsigned Lane = Begin; Lane != End; ++Lane) {
    SmallVector<APInt, 4> Values;
    for (const auto &[Index, Each] : enumerate(Op.Inputs)) {
      SmallVector<uint64_t, 4> Words;
      while (Words.size() != Each.getNumRows())
        Words.push_back(input(Index, Words.size())[Lane]);
      Values.emplace_back(Each.Width, Words);
    }
    const APInt Result =
        applyOperation(Node, to_vector_of<const APInt *, 4>(make_pointer_range(Values)));
    for (unsigned Part = 0; Part != Op.Result.getNumRows(); ++Part)
      In.Scratch[Op.Result.First + Part][Lane] = Result.getRawData()[Part];
  }
}

void Computation::run() {
  const auto IsWord = [](const Slot &Each) { return Each.Width <= 64; };
  if (IsWord(Op.Result) && all_of(Op.Inputs, IsWord) && applyToWords())
    return;
  const Slot &First = Op.Inputs.front();
  if (Node.Op == Extract || Node.Op == PoisonIf || Node.Op == Freeze)
    return copyBits(First, Node.Detail, 0, Node.Width);
  if (Node.Op != Concat)
    return applySlowly();
  copyBits(First, 0, 0, First.Width);
  copyBits(Op.Inputs[1], 0, First.Width, Op.Inputs[1].Width);
}

/// A NaN's sign and payload are open, so it counts too.
void Computation::spreadTaint() const {
  const auto Where = [&](const Row &Values, auto Holds) {
    uint64_t Lanes = 0;
    for (unsigned Lane = Begin; Lane != End; ++Lane)
      Lanes |= uint64_t{Holds(Values[Lane])} << Lane;
    return Lanes;
  };
  const auto Of = [&](unsigned Index) { return In.Taint[Op.Inputs[Index].First]; };
  const auto IsSet = [](uint64_t Value) { return Value != 0; };
  uint64_t &Taint = In.Taint[Op.Result.First] = Of(0);
  if (Node.Op == Select) {
    const uint64_t Chosen = Where(input(0), IsSet);
    Taint |= (Of(1) & Chosen) | (Of(2) & ~Chosen);
    return;
  }
  for (unsigned Index = 1; Index != Op.Inputs.size(); ++Index)
    Taint |= Of(Index);
  if (Node.Op == PoisonIf)
    Taint |= Where(input(1), IsSet);
  if (yieldsFloat(Node.Op)) {
    const unsigned Fraction = Node.Width == 16 ? 10 : Node.Width == 32 ? 23 : 52;
    const uint64_t NaN = maskTrailingOnes<uint64_t>(Node.Width - Fraction) << (Fraction - 1);
    Taint |= Where(In.Scratch[Op.Result.First], [&](uint64_t Value) { return Value == NaN; });
  }
}

void compute(Code &In, const Operation &Op, unsigned Begin, unsigned End) {
  Computation Work(In, Op, Begin, End);
  Work.run();
  if (In.TracksTaint)
    Work.spreadTaint();
}

std::optional<uint64_t> applyMathematics(StringRef Name, unsigned Width,
                                         ArrayRef<uint64_t> Arguments) {
  if (Arguments.empty() || (Width != 16 && Width != 32 && Width != 64))
    return std::nullopt;
  const fltSemantics &Format = Width == 16   ? APFloat::IEEEhalf()
                               : Width == 32 ? APFloat::IEEEsingle()
                                             : APFloat::IEEEdouble();
  APFloat Value(Format, APInt(64, Arguments[0]).trunc(Width));
  constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;
  if (Name == "ldexp") {
    constexpr int64_t Far = 1 << 14;
    const auto Exponent = std::clamp(static_cast<int64_t>(Arguments.back()), -Far, Far);
    return scalbn(Value, static_cast<int>(Exponent), Nearest).bitcastToAPInt().getZExtValue();
  }
  using Function = double (*)(double);
  const Function Found = StringSwitch<Function>(Name)
                             .Case("exp2", [](double X) { return std::exp2(X); })
                             .Case("log2", [](double X) { return std::log2(X); })
                             .Case("sin", [](double X) { return std::sin(X); })
                             .Case("cos", [](double X) { return std::cos(X); })
                             .Default(nullptr);
  if (!Found)
    return std::nullopt;
  bool LosesInfo = false;
  Value = APFloat(Found(Value.convertToDouble()));
  Value.convert(Format, Nearest, &LosesInfo);
  return Value.bitcastToAPInt().getZExtValue();
}

} // namespace tessel::run
