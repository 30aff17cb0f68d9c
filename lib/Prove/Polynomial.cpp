#include "Polynomial.h"

#include <algorithm>

namespace tessel::prove {

Integer getPowerOfTwo(unsigned Exponent) {
  return Integer(llvm::APInt::getOneBitSet(Exponent + 2, Exponent));
}

Polynomial::Polynomial(const Integer &Constant, Monomial Factors) {
  if (Constant != 0)
    Parts.emplace(std::move(Factors), Constant);
}

void Polynomial::add(const Monomial &Factors, const Integer &Coefficient) {
  const auto Place = Parts.try_emplace(Factors, 0).first;
  Place->second += Coefficient;
  if (Place->second == 0)
    Parts.erase(Place);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Factors, Coefficient] : Other.Parts)
    Sum.add(Factors, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Left, First] : Parts) {
    for (const auto &[Right, Second] : Other.Parts) {
      Monomial Both;
      std::ranges::merge(Left, Right, std::back_inserter(Both));
      Product.add(Both, First * Second);
    }
  }
  return Product;
}

std::pair<Polynomial, Polynomial> Polynomial::divideCoefficients(const Integer &Divisor) const {
  Polynomial Quotients;
  Polynomial Remainders;
  for (const auto &[Factors, Coefficient] : Parts) {
    // The remainder is the one nearest to zero, so that a difference stays one.
    const Integer Quotient = floorDiv(Coefficient + (Divisor - 1) / 2, Divisor);
    Quotients.add(Factors, Quotient);
    Remainders.add(Factors, Coefficient - Quotient * Divisor);
  }
  return {Quotients, Remainders};
}

} // namespace tessel::prove
