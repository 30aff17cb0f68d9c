// Choices that no branch predictor could learn.
#pragma once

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

} // namespace tessel
