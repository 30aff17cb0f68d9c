#include "IntegerForm.h"

#include "Polynomial.h"

#include <set>

using namespace llvm;

namespace tessel::prove {

using enum TermOp;
using semantics::TermNode;

namespace {

/// A polynomial, and bounds on its value.
struct Number {
  static Number constant(const Integer &Value) { return {Polynomial(Value), Value, Value}; }

  Number operator+(const Number &B) const { return {Value + B.Value, Min + B.Min, Max + B.Max}; }
  Number operator-(const Number &B) const { return {Value - B.Value, Min - B.Max, Max - B.Min}; }
  Number operator*(const Number &B) const {
    const auto [Least, Most] = std::minmax({Min * B.Min, Min * B.Max, Max * B.Min, Max * B.Max});
    return {Value * B.Value, Least, Most};
  }
  Number operator<<(unsigned Bits) const { return *this * constant(getPowerOfTwo(Bits)); }

  Polynomial Value;
  Integer Min, Max;
};

class IntegerForm {
public:
  IntegerForm(z3::context &Context, const TermPool &Terms, bool SpellsOutBits)
      : Facts(Context), Context(Context), Terms(Terms), SpellsOutBits(SpellsOutBits) {}

  /// Its operands must have been added. False if it is too large.
  bool add(Term T);
  void require(Term Condition) { Facts.push_back(state(getUnsigned(Condition)) == 1); }

  z3::expr_vector Facts;

private:
  struct Division {
    Number Dividend, Divisor, Quotient;
    bool IsSigned;
  };

  Number translate(Term T);
  Number addBits(Term T, function_ref<Integer(unsigned)> GetWeight);
  Number translateLogic(const TermNode &Node);
  Number translateShift(const TermNode &Node);
  Number translateDivision(const TermNode &Node);
  Number getQuotient(const Number &Dividend, const Number &Divisor, bool IsSigned);
  Number multiply(const Number &A, const Number &B);
  bool isBelow(const Polynomial &Sum, const Integer &Limit) const;
  /// Rounds down.
  Number shiftRight(const Number &Whole, unsigned Bits);
  Number getLowBits(const Number &Whole, unsigned Bits);
  Number getUnsigned(Term T) { return getLowBits(Loose.at(T), Terms.getWidth(T)); }
  Number getSigned(Term T);

  Number create(const Integer &Min, const Integer &Max);
  Number create(unsigned Width) { return create(Integer(0), getPowerOfTwo(Width) - 1); }
  Number createBit(const z3::expr &Truth);
  z3::expr state(const Integer &Value);
  z3::expr state(const Polynomial::Monomial &Factors);
  z3::expr state(const Polynomial &Sum);
  z3::expr state(const Number &Stated) { return state(Stated.Value); }
  void stateBounds(const Number &Bounded);

  z3::context &Context;
  const TermPool &Terms;
  /// Each bit of a variable is an unknown of its own.
  bool SpellsOutBits;
  /// By term: a number whose low bits are the term's.
  std::map<Term, Number> Loose;
  unsigned NumUnknowns = 0;
  std::set<unsigned> Bits;
  std::map<Polynomial::Monomial, z3::expr> Monomials;
  std::map<std::pair<Polynomial, unsigned>, Polynomial> Carries;
  std::map<Polynomial, Number> Signs;
  std::map<std::tuple<Polynomial, Polynomial, bool>, Division> Divisions;
};

} // namespace

z3::expr IntegerForm::state(const Integer &Value) {
  std::string Digits;
  raw_string_ostream Text(Digits);
  Value.print(Text);
  return Context.int_val(Digits.c_str());
}

z3::expr IntegerForm::state(const Polynomial::Monomial &Factors) {
  if (Factors.empty())
    return Context.int_val(1);
  if (const auto Known = Monomials.find(Factors); Known != Monomials.end())
    return Known->second;
  const auto Bit = find_if(Factors, [&](unsigned Each) { return Bits.contains(Each); });
  if (Factors.size() == 1 || Bit == Factors.end()) {
    const z3::symbol Name = Context.int_symbol(static_cast<int>(Monomials.size()));
    return Monomials.emplace(Factors, Context.constant(Name, Context.int_sort())).first->second;
  }
  Polynomial::Monomial Others = Factors;
  Others.erase(Others.begin() + (Bit - Factors.begin()));
  return z3::ite(state(Polynomial::Monomial{*Bit}) == 1, state(Others), Context.int_val(0));
}

z3::expr IntegerForm::state(const Polynomial &Sum) {
  z3::expr_vector Summands(Context);
  Summands.push_back(Context.int_val(0));
  for (const auto &[Factors, Coefficient] : Sum.parts())
    Summands.push_back(state(Coefficient) * state(Factors));
  return z3::sum(Summands);
}

void IntegerForm::stateBounds(const Number &Bounded) {
  const z3::expr Value = state(Bounded);
  Facts.push_back(Value >= state(Bounded.Min) && Value <= state(Bounded.Max));
}

Number IntegerForm::create(const Integer &Min, const Integer &Max) {
  if (Min == 0 && Max == 1)
    Bits.insert(NumUnknowns);
  const Number Made = {Polynomial::unknown(NumUnknowns++), Min, Max};
  stateBounds(Made);
  return Made;
}

Number IntegerForm::createBit(const z3::expr &Truth) {
  const Number Made = create(1);
  Facts.push_back((state(Made) == 1) == Truth);
  return Made;
}

Number IntegerForm::multiply(const Number &A, const Number &B) {
  const Number Product = A * B;
  stateBounds(Product);
  return Product;
}

/// Whether it is a sum of bits that cannot reach the limit.
bool IntegerForm::isBelow(const Polynomial &Sum, const Integer &Limit) const {
  Integer Most(0);
  for (const auto &[Factors, Coefficient] : Sum.parts()) {
    if (Coefficient < 0 || !all_of(Factors, [&](unsigned Each) { return Bits.contains(Each); }))
      return false;
    Most += Coefficient;
  }
  return Most < Limit;
}

/// Multiples of the divisor are taken out first. So values that agree in their low bits share the
/// one unknown, which then cancels.
Number IntegerForm::shiftRight(const Number &Whole, unsigned Count) {
  const Integer Divisor = getPowerOfTwo(Count);
  Number Result = {{}, floorDiv(Whole.Min, Divisor), floorDiv(Whole.Max, Divisor)};
  if (Result.Min == Result.Max)
    return Number::constant(Result.Min);
  const auto [Multiples, Rest] = Whole.Value.divideCoefficients(Divisor);
  const auto [Carry, IsNew] = Carries.try_emplace({Rest, Count});
  if (IsNew && !isBelow(Rest, Divisor)) {
    Carry->second = Polynomial::unknown(NumUnknowns++);
    stateBounds({Rest - Carry->second * Divisor, Integer(0), Divisor - 1});
  }
  Result.Value = Multiples + Carry->second;
  stateBounds(Result);
  return Result;
}

Number IntegerForm::getLowBits(const Number &Whole, unsigned Count) {
  const Number Low = Whole - (shiftRight(Whole, Count) << Count);
  return {Low.Value, std::max(Low.Min, Integer(0)), std::min(Low.Max, getPowerOfTwo(Count) - 1)};
}

Number IntegerForm::getSigned(Term T) {
  const unsigned Width = Terms.getWidth(T);
  const Integer Half = getPowerOfTwo(Width - 1);
  if (const Number &Own = Loose.at(T); Own.Min >= -Half && Own.Max < Half)
    return Own;
  const Number Unsigned = getUnsigned(T);
  const Number Top = shiftRight(Unsigned, Width - 1);
  if (Top.Min == Top.Max)
    return Unsigned - (Top << Width);
  auto Sign = Signs.find(Top.Value);
  if (Sign == Signs.end())
    Sign = Signs.emplace(Top.Value, createBit(state(Top) == 1)).first;
  return {(Unsigned - (Sign->second << Width)).Value, -Half, Half - 1};
}

/// A run of bits whose weights double is taken at once.
Number IntegerForm::addBits(Term T, function_ref<Integer(unsigned)> GetWeight) {
  Number Sum = Number::constant(Integer(0));
  for (unsigned Start = 0, End = 1; Start != Terms.getWidth(T); Start = End++) {
    while (End != Terms.getWidth(T) && GetWeight(End) == 2 * GetWeight(End - 1))
      ++End;
    if (GetWeight(Start) != 0)
      Sum = Sum + getLowBits(shiftRight(Loose.at(T), Start), End - Start) *
                      Number::constant(GetWeight(Start));
  }
  return Sum;
}

/// Of bitwise logic, only what an operand of all zeros or all ones does is known.
Number IntegerForm::translateLogic(const TermNode &Node) {
  const Number Ones = Number::constant(getPowerOfTwo(Node.Width) - 1);
  const APInt *Mask = Terms.getConstant(Node.Operands[1]);
  if (Node.Op == And && Mask && Mask->isMask())
    return getLowBits(Loose.at(Node.Operands[0]), Mask->countr_one());
  if (Node.Op == And && Mask && SpellsOutBits)
    return addBits(Node.Operands[0],
                   [&](unsigned Bit) { return (*Mask)[Bit] ? getPowerOfTwo(Bit) : Integer(0); });
  if (Node.Op == Xor && Mask && Mask->isAllOnes())
    return Ones - getUnsigned(Node.Operands[0]);
  const Number Made = create(Node.Width);
  const z3::expr Result = state(Made);
  const z3::expr All = state(Ones);
  for (const unsigned Index : {0, 1}) {
    const z3::expr A = state(getUnsigned(Node.Operands[Index]));
    const z3::expr B = state(getUnsigned(Node.Operands[1 - Index]));
    Facts.push_back(z3::implies(A == 0, Result == (Node.Op == And ? A : B)));
    Facts.push_back(z3::implies(A == All, Result == (Node.Op == And  ? B
                                                     : Node.Op == Or ? All
                                                                     : All - B)));
    if (Node.Op == Xor)
      Facts.push_back((A == B) == (Result == 0));
  }
  return Made;
}

Number IntegerForm::translateShift(const TermNode &Node) {
  const APInt *Amount = Terms.getConstant(Node.Operands[1]);
  if (!Amount || Amount->uge(Node.Width))
    return create(Node.Width);
  const Term Shifted = Node.Operands[0];
  const unsigned Count = Amount->getZExtValue();
  if (Node.Op == Shl)
    return Loose.at(Shifted) << Count;
  return shiftRight(Node.Op == LShr ? getUnsigned(Shifted) : getSigned(Shifted), Count);
}

/// All that is known of it is that it is a function, whatever the width, and an odd one if signed.
/// That holds of a divisor of zero too, where the quotient is -1 or 1.
Number IntegerForm::getQuotient(const Number &Dividend, const Number &Divisor, bool IsSigned) {
  const std::tuple Key = {Dividend.Value, Divisor.Value, IsSigned};
  if (const auto Known = Divisions.find(Key); Known != Divisions.end())
    return Known->second.Quotient;
  const Integer Most = std::max({Dividend.Max, -Dividend.Min, Integer(1)});
  const Number Quotient = create(IsSigned ? -Most : Integer(-1), Most);
  for (const Division &Other : make_second_range(Divisions)) {
    if (Other.IsSigned != IsSigned)
      continue;
    const z3::expr IsAlike = state(Dividend - Other.Dividend) == 0;
    Facts.push_back(z3::implies(IsAlike && state(Divisor - Other.Divisor) == 0,
                                state(Quotient - Other.Quotient) == 0));
    Facts.push_back(
        z3::implies(IsAlike && state(Divisor + Other.Divisor) == 0 && state(Divisor) != 0,
                    state(Quotient + Other.Quotient) == 0));
  }
  Divisions.emplace(Key, Division{Dividend, Divisor, Quotient, IsSigned});
  return Quotient;
}

Number IntegerForm::translateDivision(const TermNode &Node) {
  const bool IsSigned = Node.Op == SDiv || Node.Op == SRem;
  const auto Read = [&](Term T) { return IsSigned ? getSigned(T) : getUnsigned(T); };
  const Number Dividend = Read(Node.Operands[0]);
  const Number Divisor = Read(Node.Operands[1]);
  const Number Quotient = getQuotient(Dividend, Divisor, IsSigned);
  return Node.Op == UDiv || Node.Op == SDiv ? Quotient : Dividend - multiply(Quotient, Divisor);
}

Number IntegerForm::translate(Term T) {
  const TermNode &Node = Terms[T];
  if (const APInt *Value = Terms.getConstant(T))
    return Number::constant(Integer(Value->zext(Node.Width + 1)));
  if (Node.Operands.empty()) {
    Number Sum = create(SpellsOutBits ? 1 : Node.Width);
    for (unsigned Bit = 1; SpellsOutBits && Bit != Node.Width; ++Bit)
      Sum = Sum + (create(1) << Bit);
    return Sum;
  }
  const Term A = Node.Operands.front();
  const Term B = Node.Operands.back();
  switch (Node.Op) {
    // clang-format off
  case Add: return Loose.at(A) + Loose.at(B);
  case Sub: return Loose.at(A) - Loose.at(B);
  case Mul: return multiply(Loose.at(A), Loose.at(B));
  case UDiv: case SDiv: case URem: case SRem: return translateDivision(Node);
  case And: case Or: case Xor: return translateLogic(Node);
  case Shl: case LShr: case AShr: return translateShift(Node);
  case ULess: return createBit(state(getUnsigned(A) - getUnsigned(B)) < 0);
  case SLess: return createBit(state(getSigned(A) - getSigned(B)) < 0);
  case Concat: return getUnsigned(A) + (Loose.at(B) << Terms.getWidth(A));
  case Extract: return Node.Detail ? shiftRight(Loose.at(A), Node.Detail) : Loose.at(A);
  case SExt: return getSigned(A);
    // clang-format on
  case CountOnes:
    return addBits(A, [](unsigned /*Bit*/) { return Integer(1); });
  case Equal:
    return createBit(state(getLowBits(Loose.at(A) - Loose.at(B), Terms.getWidth(A))) == 0);
  case Select: {
    const Number Made = create(Node.Width);
    Facts.push_back(state(Made) == z3::ite(state(getUnsigned(A)) == 1,
                                           state(getUnsigned(Node.Operands[1])),
                                           state(getUnsigned(B))));
    return Made;
  }
  default:
    return create(Node.Width);
  }
}

bool IntegerForm::add(Term T) {
  constexpr size_t MaxSummands = 256;
  return Loose.emplace(T, translate(T)).first->second.Value.parts().size() <= MaxSummands;
}

std::optional<z3::expr_vector> stateAsIntegers(z3::context &Context, const TermPool &Terms,
                                               ArrayRef<Term> Conditions) {
  const std::vector<Term> Parts = listParts(Terms, Conditions);
  IntegerForm Form(Context, Terms,
                   any_of(Parts, [&](Term Each) { return Terms[Each].Op == CountOnes; }));
  for (const Term Each : Parts)
    if (!Form.add(Each))
      return std::nullopt;
  for (const Term Each : Conditions)
    Form.require(Each);
  return Form.Facts;
}

} // namespace tessel::prove
