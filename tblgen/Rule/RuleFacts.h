// What is sure to hold where a rule matches, and whether that decides another rule's test.
#pragma once

#include "Rule.h"

#include "llvm/ADT/MapVector.h"

namespace tessel::tblgen {

class RuleFacts {
public:
  /// Subject has this value.
  void setValue(const Expr *Subject, int64_t Value);
  /// Condition is not zero.
  void setTrue(const Expr *Condition);

  /// From each subject to its value, or to none if it is only known not to be zero.
  const auto &all() const { return Known; }
  /// False if the test may fail, and also if arithmetic on ranges cannot tell.
  bool implies(const Test &Other) const;

private:
  struct Range {
    bool isOneValue() const { return Low == High; }
    bool excludesZero() const { return Low > 0 || High < 0; }

    int64_t Low = std::numeric_limits<int64_t>::min();
    int64_t High = std::numeric_limits<int64_t>::max();
  };

  static std::optional<std::pair<const Expr *, Range>> asRangeTest(const Expr *Condition);
  void narrow(const Expr *Subject, Range Within);
  Range evaluate(const Expr *Value) const;

  llvm::SmallMapVector<const Expr *, std::optional<int64_t>, 32> Known;
  llvm::SmallDenseMap<const Expr *, Range, 32> Ranges;
};

} // namespace tessel::tblgen
