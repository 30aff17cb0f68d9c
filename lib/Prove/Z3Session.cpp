#include "Z3Session.h"

#include "FloatBits.h"
#include "IntegerForm.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <z3++.h>

using namespace llvm;

namespace tessel::prove {

using enum TermOp;
using semantics::Rounding;

namespace {

class Translator {
public:
  Translator(const TermPool &Terms, z3::context &Context) : Terms(Terms), Context(Context) {}

  /// Its operands must have been added.
  void add(Term T) { Done.try_emplace(T, translate(T)); }
  const z3::expr &get(Term T) const { return Done.find(T)->second; }
  z3::expr isTrue(Term T) const { return get(T) == Context.bv_val(1, 1); }

  bool HasFloats = false;

private:
  z3::expr translate(Term T);
  z3::expr translateFloat(const semantics::TermNode &Node);
  z3::expr countZeros(const z3::expr &Value, bool AreLeading);
  z3::expr countOnes(const z3::expr &Value);
  z3::expr getRounding(Term Mode);
  z3::sort getFloatSort(unsigned Width);
  z3::expr constant(const APInt &Value);
  z3::expr toBit(const z3::expr &Truth) {
    return z3::ite(Truth, Context.bv_val(1, 1), Context.bv_val(0, 1));
  }
  z3::expr wrap(Z3_ast Made) { return z3::to_expr(Context, Made); }

  const TermPool &Terms;
  z3::context &Context;
  std::map<Term, z3::expr> Done;
};

} // namespace

z3::expr Translator::constant(const APInt &Value) {
  return Context.bv_val(toString(Value, 10, /*Signed=*/false).c_str(), Value.getBitWidth());
}

static unsigned getWidth(const z3::expr &Value) { return Value.get_sort().bv_size(); }

static z3::expr resize(const z3::expr &Value, unsigned Width) {
  return Width > getWidth(Value) ? z3::zext(Value, Width - getWidth(Value))
                                 : Value.extract(Width - 1, 0);
}

z3::expr Translator::countZeros(const z3::expr &Value, bool AreLeading) {
  const unsigned Width = getWidth(Value);
  const unsigned Narrow = Log2_32(Width) + 1;
  z3::expr Count = Context.bv_val(Width, Narrow);
  for (unsigned Zeros = Width; Zeros-- != 0;) {
    const unsigned Bit = AreLeading ? Width - 1 - Zeros : Zeros;
    const z3::expr Next =
        z3::ite(Value.extract(Bit, Bit) == 1, Context.bv_val(Zeros, Narrow), Count);
    Count = Next;
  }
  return resize(Count, Width);
}

/// The result is as narrow as it can be.
z3::expr Translator::countOnes(const z3::expr &Value) {
  const unsigned Width = getWidth(Value);
  if (Width == 1)
    return Value;
  const unsigned Narrow = Log2_32(Width) + 1;
  // A value and its extension then have the same tree.
  const unsigned Half = bit_floor(Width - 1);
  const z3::expr Low = resize(countOnes(Value.extract(Half - 1, 0)), Narrow);
  return Low + resize(countOnes(Value.extract(Width - 1, Half)), Narrow);
}

z3::expr Translator::translate(Term T) {
  const semantics::TermNode &Node = Terms[T];
  if (const APInt *Value = Terms.getConstant(T))
    return constant(*Value);
  if (Node.Operands.empty())
    return Context.constant(Context.int_symbol(Done.size()), Context.bv_sort(Node.Width));
  const z3::expr &A = get(Node.Operands.front());
  const z3::expr &B = get(Node.Operands.back());
  switch (Node.Op) {
    // clang-format off
  case Add: return A + B;
  case Sub: return A - B;
  case Mul: return A * B;
  case UDiv: return z3::udiv(A, B);
  case SDiv: return A / B;
  case URem: return z3::urem(A, B);
  case SRem: return z3::srem(A, B);
  case And: return A & B;
  case Or: return A | B;
  case Xor: return A ^ B;
  case Shl: return z3::shl(A, B);
  case LShr: return z3::lshr(A, B);
  case AShr: return z3::ashr(A, B);
  case Equal: return toBit(A == B);
  case ULess: return toBit(z3::ult(A, B));
  case SLess: return toBit(A < B);
  case Select: return z3::ite(isTrue(Node.Operands[0]), get(Node.Operands[1]), B);
  case Concat: return z3::concat(B, A);
  case Extract: return A.extract(Node.Detail + Node.Width - 1, Node.Detail);
  case SExt: return z3::sext(A, Node.Width - getWidth(A));
  case LeadingZeros: return countZeros(A, true);
  case TrailingZeros: return countZeros(A, false);
  case CountOnes: return resize(countOnes(A), Node.Width);
    // clang-format on
  case Reverse: {
    z3::expr_vector Bits(Context);
    for (unsigned Bit = 0; Bit != Node.Width; ++Bit)
      Bits.push_back(A.extract(Bit, Bit));
    return z3::concat(Bits);
  }
  default:
    HasFloats = true;
    return translateFloat(Node);
  }
}

z3::sort Translator::getFloatSort(unsigned Width) {
  const unsigned Precision = getFractionWidth(Width) + 1;
  return Context.fpa_sort(Width - Precision, Precision);
}

z3::expr Translator::getRounding(Term Mode) {
  z3::expr Chosen = wrap(Z3_mk_fpa_rne(Context));
  for (const auto &[Number, Make] :
       {std::pair(Rounding::TowardZero, &Z3_mk_fpa_rtz), std::pair(Rounding::Down, &Z3_mk_fpa_rtn),
        std::pair(Rounding::Up, &Z3_mk_fpa_rtp),
        std::pair(Rounding::NearestAway, &Z3_mk_fpa_rna)}) {
    const z3::expr Next =
        z3::ite(get(Mode) == static_cast<int>(Number), wrap(Make(Context)), Chosen);
    Chosen = Next;
  }
  return Chosen;
}

z3::expr Translator::translateFloat(const semantics::TermNode &Node) {
  const z3::expr Mode = getRounding(Node.Operands.back());
  const auto Float = [&](size_t Index) {
    const z3::expr &Bits = get(Node.Operands[Index]);
    return wrap(Z3_mk_fpa_to_fp_bv(Context, Bits, getFloatSort(getWidth(Bits))));
  };
  const z3::sort Sort = getFloatSort(Node.Width);
  const auto Compute = [&] {
    switch (Node.Op) {
      // clang-format off
    case FAdd: return wrap(Z3_mk_fpa_add(Context, Mode, Float(0), Float(1)));
    case FSub: return wrap(Z3_mk_fpa_sub(Context, Mode, Float(0), Float(1)));
    case FMul: return wrap(Z3_mk_fpa_mul(Context, Mode, Float(0), Float(1)));
    case FDiv: return wrap(Z3_mk_fpa_div(Context, Mode, Float(0), Float(1)));
    case FMulAdd: return wrap(Z3_mk_fpa_fma(Context, Mode, Float(0), Float(1), Float(2)));
    case FSqrt: return wrap(Z3_mk_fpa_sqrt(Context, Mode, Float(0)));
    case FRound: return wrap(Z3_mk_fpa_round_to_integral(Context, Mode, Float(0)));
    case FConvert: return wrap(Z3_mk_fpa_to_fp_float(Context, Mode, Float(0), Sort));
    case SIntToFloat: return wrap(Z3_mk_fpa_to_fp_signed(Context, Mode, get(Node.Operands[0]), Sort));
    default: return wrap(Z3_mk_fpa_to_fp_unsigned(Context, Mode, get(Node.Operands[0]), Sort));
      // clang-format on
    }
  };
  const z3::expr Result = Compute();
  const APInt QuietNaN =
      APInt::getBitsSet(Node.Width, getFractionWidth(Node.Width) - 1, Node.Width - 1);
  return z3::ite(wrap(Z3_mk_fpa_is_nan(Context, Result)), constant(QuietNaN),
                 wrap(Z3_mk_fpa_to_ieee_bv(Context, Result)));
}

static z3::tactic getTactic(z3::context &Context, bool HasFloats) {
  const auto Step = [&](const char *Name) { return z3::tactic(Context, Name); };
  if (HasFloats)
    return Step("qffp");
  return Step("simplify") & Step("propagate-values") & Step("solve-eqs") & Step("simplify") &
         Step("bit-blast") & Step("sat");
}

Z3Session::Z3Session() = default;
Z3Session::~Z3Session() = default;

bool Z3Session::refuteAsIntegers(const TermPool &Terms, ArrayRef<Term> Conditions, Budget Limits) {
  try {
    if (!Made)
      Made = std::make_unique<z3::context>();
    const std::optional<z3::expr_vector> Facts = stateAsIntegers(*Made, Terms, Conditions);
    if (!Facts || Limits.isSpent())
      return false;
    const auto Step = [&](const char *Name) { return z3::tactic(*Made, Name); };
    z3::solver Search =
        (Step("simplify") & Step("propagate-values") & Step("solve-eqs") & Step("smt")).mk_solver();
    z3::params Settings(*Made);
    Settings.set("rlimit", Limits.quick().Effort);
    // Z3 does not count the work of arithmetic on large numbers.
    constexpr unsigned Milliseconds = 5000;
    Settings.set("timeout", Milliseconds);
    Settings.set("ctrl_c", false);
    Search.set(Settings);
    Search.add(*Facts);
    return Search.check() == z3::unsat;
  } catch (const z3::exception &) {
    return false;
  }
}

Answer Z3Session::solve(TermPool &Terms, ArrayRef<Term> Conditions, Budget Limits,
                        TermMap &Values) {
  const auto Left = std::chrono::ceil<std::chrono::milliseconds>(Limits.Deadline - Clock::now());
  if (Left.count() <= 0)
    return Answer::Unknown;
  const std::vector<Term> Parts = listParts(Terms, Conditions);
  try {
    if (!Made)
      Made = std::make_unique<z3::context>();
    z3::context &Context = *Made;
    Translator Translated(Terms, Context);
    for (const Term Each : Parts)
      Translated.add(Each);
    z3::solver Search = getTactic(Context, Translated.HasFloats).mk_solver();
    z3::params Settings(Context);
    Settings.set("rlimit", Limits.Effort);
    if (Limits.Effort > Budget::QuickEffort)
      Settings.set("timeout", static_cast<unsigned>(std::min<int64_t>(Left.count(), INT32_MAX)));
    Settings.set("ctrl_c", false);
    Search.set(Settings);
    for (const Term Each : Conditions)
      Search.add(Translated.isTrue(Each));
    if (const z3::check_result Found = Search.check(); Found != z3::sat)
      return Found == z3::unsat ? Answer::Unsatisfiable : Answer::Unknown;
    const z3::model Model = Search.get_model();
    for (const Term Each : Parts) {
      if (Terms[Each].Op != Variable)
        continue;
      const z3::expr Value = Model.eval(Translated.get(Each), /*model_completion=*/true);
      Values[Each] =
          Terms.constant(APInt(Terms.getWidth(Each), Z3_get_numeral_string(Context, Value), 10));
    }
    return Answer::Satisfiable;
  } catch (const z3::exception &) {
    return Answer::Unknown;
  }
}

} // namespace tessel::prove
