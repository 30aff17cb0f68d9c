// From the numbers in a function's text to indices.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace tessel {

/// Numbers are mostly dense and come in their order, where a hash table would miss the cache each
/// time. Only those too large for the text to be dense are hashed.
class NumberMap {
public:
  static constexpr uint32_t None = ~0U;

  explicit NumberMap(size_t TextSize) : DenseLimit(TextSize / sizeof(uint32_t)) {}

  /// None until it is set. Number is below 2^63.
  uint32_t &operator[](uint64_t Number) {
    if (Number >= DenseLimit)
      return Sparse.try_emplace(Number, None).first->second;
    if (Number >= Dense.size())
      Dense.resize(std::min<uint64_t>(2 * Number + 1, DenseLimit), None);
    return Dense[Number];
  }
  uint32_t lookup(uint64_t Number) const {
    return Number < Dense.size() ? Dense[Number] : Sparse.lookup_or(Number, None);
  }

private:
  size_t DenseLimit;
  std::vector<uint32_t> Dense;
  llvm::DenseMap<uint64_t, uint32_t> Sparse;
};

} // namespace tessel
