// Explores every sequence of choices that some code can make, by running it again and again.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"

namespace tessel::prove {

/// Thrown where the choices so far describe no input that the rule matches.
struct Impossible {};

/// Thrown where the prover cannot say what a rule does.
struct Unmodelled {
  explicit Unmodelled(const llvm::Twine &Reason, bool IsOfGuessedType = false)
      : Reason(Reason.str()), IsOfGuessedType(IsOfGuessedType) {}
  std::string Reason;
  /// It may be only that the prover has tried a type for which the input makes no sense.
  bool IsOfGuessedType;
};

class Choices {
public:
  /// A number below Count.
  size_t choose(size_t Count) {
    if (Count == 0)
      throw Impossible();
    if (Next == Made.size())
      Made.push_back({0, Count});
    return Made[Next++].Taken;
  }
  template <typename List> auto chooseFrom(const List &Options) {
    return Options[choose(Options.size())];
  }

  /// Prepares the next run. False once all have been made.
  bool advance() {
    Next = 0;
    while (!Made.empty() && ++Made.back().Taken == Made.back().Count)
      Made.pop_back();
    return !Made.empty();
  }

private:
  struct Choice {
    size_t Taken, Count;
  };

  llvm::SmallVector<Choice, 16> Made;
  size_t Next = 0;
};

} // namespace tessel::prove
