// Sums of products of integer unknowns, which are known by their numbers.
#pragma once

#include "llvm/ADT/DynamicAPInt.h"

#include <map>
#include <vector>

namespace tessel::prove {

using Integer = llvm::DynamicAPInt;

Integer getPowerOfTwo(unsigned Exponent);

class Polynomial {
public:
  /// Sorted. The empty one is the number one.
  using Monomial = std::vector<unsigned>;

  Polynomial() = default;
  explicit Polynomial(const Integer &Constant, Monomial Factors = {});
  static Polynomial unknown(unsigned Number) { return Polynomial(Integer(1), {Number}); }

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + Other * Integer(-1); }
  Polynomial operator*(const Polynomial &Other) const;
  Polynomial operator*(const Integer &Factor) const { return *this * Polynomial(Factor); }
  bool operator<(const Polynomial &Other) const { return Parts < Other.Parts; }

  /// Divides each coefficient, and gives the quotients and the remainders.
  std::pair<Polynomial, Polynomial> divideCoefficients(const Integer &Divisor) const;
  /// No coefficient is zero.
  const std::map<Monomial, Integer> &parts() const { return Parts; }

private:
  void add(const Monomial &Factors, const Integer &Coefficient);

  std::map<Monomial, Integer> Parts;
};

} // namespace tessel::prove
