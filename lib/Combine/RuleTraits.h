// What a table's combine rules look at, which says when an edit may let one of them match.
#pragma once

#include "tessel/Table/RuleForm.h"

#include "llvm/ADT/DenseSet.h"

namespace tessel::combine {

struct RuleTraits {
  enum class Counting : uint8_t {
    None,
    OneUse, ///< Rules ask only that what the root reads, at any depth, has one use.
    Any,
  };
  struct OfRule {
    bool IsEnabled = true;
    bool AsksKnownBits = false;
    /// `nuw` or `nsw`, of what may be an integer operation.
    bool ReadsWrapFlags = false;
  };

  explicit RuleTraits(const TargetDescription &Target);

  /// By the index of a rule.
  std::vector<OfRule> Rules;
  /// By opcode: whether a rule looks at such an instruction's operands from above.
  std::vector<uint8_t> IsInner;
  /// The most instructions from a root to an operand that its rule reads, the root included.
  unsigned Depth = 0;
  Counting Uses = Counting::None;
  bool HasSelectionRules = false;

private:
  void scan(form::Expr Value, form::Rule In);

  /// Guard functions share their terms many times over.
  llvm::SmallDenseSet<table::ExprId, 64> Scanned;
};

} // namespace tessel::combine
