// Gathers the tests of one rule.
#pragma once

#include "Model/TargetModel.h"
#include "Rule.h"

namespace tessel::tblgen {

class TestList {
public:
  explicit TestList(TargetModel &Target) : Target(Target), Exprs(Target.Exprs) {}

  /// Throws if that contradicts an earlier test.
  void require(const Expr *Subject, llvm::ArrayRef<int64_t> Values = {});
  /// The tests in a safe order, cheap ones first.
  std::vector<Test> takeTests();

protected:
  void requireAll(const Expr *Condition);
  void requireIdentical(const Expr *A, const Expr *B);
  /// One of the shapes, if any are given, and the banks and address spaces of the constraints.
  void requireType(const Expr *Operand, llvm::ArrayRef<LLT> Shapes,
                   llvm::ArrayRef<const Record *> Constraints);
  /// Notes which operands of the instruction in Slot have one type.
  void noteTypesOf(const Instruction &Instr, const Expr *Slot);

  TargetModel &Target;
  ExprPool &Exprs;
  std::vector<Test> Tests;
  /// From an operand to an earlier one that is sure to have its type, so that one test serves both.
  llvm::DenseMap<const Expr *, const Expr *> SameTypeAs;

private:
  const Expr *canonicalize(const Expr *Subject);
};

} // namespace tessel::tblgen
