// Searches that cross a whole file, sixteen bytes at a step. With memchr and memmem in their place,
// tessel-llc takes 9% longer over the RISC-V programs that it was tuned on.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <bit>
#include <cstring>

namespace tessel {

/// The first place where Matches holds of a character and the one after it, or the size of Text.
/// Matches is given vectors of characters as well as single ones.
template <typename Test> size_t findPair(llvm::StringRef Text, Test Matches) {
  using Chunk = char __attribute__((vector_size(16)));
  const auto MatchesAt = [&](size_t Place) {
    Chunk First;
    Chunk Second;
    std::memcpy(&First, Text.data() + Place, sizeof(Chunk));
    std::memcpy(&Second, Text.data() + Place + 1, sizeof(Chunk));
    return Matches(First, Second);
  };
  size_t At = 0;
  for (; At + 2 * sizeof(Chunk) < Text.size(); At += 2 * sizeof(Chunk)) {
    const auto Found =
        std::bit_cast<std::array<uint64_t, 2>>(MatchesAt(At) | MatchesAt(At + sizeof(Chunk)));
    if (Found[0] | Found[1])
      break;
  }
  for (; At + 1 < Text.size(); ++At)
    if (Matches(Text[At], Text[At + 1]))
      return At;
  return Text.size();
}

/// Drops the lines at the front of Text that start with a space.
inline llvm::StringRef dropIndentedLines(llvm::StringRef Text) {
  if (!Text.starts_with(' '))
    return Text;
  return Text.substr(
      findPair(Text, [](auto First, auto Second) { return (First == '\n') & (Second != ' '); }) +
      1);
}

} // namespace tessel
