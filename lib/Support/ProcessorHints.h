// Help for the processor where it cannot guess: at choices, and at what is read next.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tessel {

/// `Condition ? A : B` for integers and pointers, which the compiler may not turn into a branch.
template <typename T>
[[gnu::always_inline]] inline T chooseWithoutBranch(bool Condition, T A, T B) {
  // With both in registers, there is no work left that a branch could skip.
  asm("" : "+r"(A), "+r"(B));
#if __has_builtin(__builtin_unpredictable)
  return __builtin_unpredictable(Condition) ? A : B;
#else
  return Condition ? A : B;
#endif
}

inline constexpr ptrdiff_t CacheLine = 64;

/// Any address will do, null too.
[[gnu::always_inline]] inline void prefetch(const void *Near, ptrdiff_t Offset = 0) {
  __builtin_prefetch(std::bit_cast<const void *>(std::bit_cast<uintptr_t>(Near) + Offset));
}

} // namespace tessel
