// Picks values for a function's unknowns: random ones, edges, and ones that reach a goal.
#pragma once

#include "Unknowns.h"

#include "tessel/Semantics/Evaluator.h"

#include <random>

namespace tessel::semantics {

class Sampler {
public:
  Sampler(const Unknowns &Shared, Evaluator &Values, uint64_t Seed)
      : Shared(Shared), Terms(Shared.Terms), Values(Values), Random(Seed) {}

  /// Evaluates on new values.
  void runFresh();
  /// Evaluates on the last values, but for what `steer` has changed.
  void runSteered();
  /// Tries to change the unknowns so that T comes out as Wanted. The first claim on a bit stands.
  bool steer(Term T, const llvm::APInt &Wanted);

  uint64_t below(uint64_t Limit) { return Random() % Limit; }

private:
  enum class Flavour : uint8_t { Random, Tiny, Small, Word, Extreme, Edge, Float, Count };
  struct Claim {
    llvm::APInt Bits, Mask;
  };

  llvm::APInt pick(unsigned Width, Flavour Kind);
  llvm::APInt pickFloat(unsigned Width);
  llvm::APInt keepPromise(Term Variable, llvm::APInt Value);
  void run(llvm::function_ref<llvm::APInt(Term)> Choose);

  // Each of these gives the bits of Mask that it expects to come out as wanted.
  llvm::APInt push(Term T, const llvm::APInt &Wanted, const llvm::APInt &Mask);
  llvm::APInt pushIntoVariable(Term T, const llvm::APInt &Wanted, const llvm::APInt &Mask);
  llvm::APInt pushThroughArithmetic(const TermNode &Node, const llvm::APInt &Wanted,
                                    const llvm::APInt &Mask);
  llvm::APInt pushThroughLogic(const TermNode &Node, const llvm::APInt &Wanted,
                               const llvm::APInt &Mask);
  llvm::APInt pushThroughMove(const TermNode &Node, const llvm::APInt &Wanted,
                              const llvm::APInt &Mask);
  bool pushThroughComparison(const TermNode &Node, bool Wanted);
  bool pushWhole(Term T, const llvm::APInt &Wanted) {
    return push(T, Wanted, llvm::APInt::getAllOnes(Wanted.getBitWidth())).isAllOnes();
  }

  const Unknowns &Shared;
  const TermPool &Terms;
  Evaluator &Values;
  std::mt19937_64 Random;
  uint64_t RoundSeed = 0;
  unsigned NumFresh = 0;
  unsigned StepsLeft = 0;
  llvm::DenseMap<Term, Claim> Claims;
};

} // namespace tessel::semantics
