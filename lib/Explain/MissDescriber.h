// Says why a test failed, with the names of the pattern and the values of the function.
#pragma once

#include "tessel/Explain/NaiveMatcher.h"
#include "tessel/Explain/RulePrinter.h"

namespace tessel {

/// As MIR spells it.
std::string describeOperand(const MachineFunction &MF, const MachineOperand &Operand);

class MissDescriber {
public:
  /// Tried must be an attempt on the instruction that the matcher was last given.
  MissDescriber(NaiveMatcher &Matcher, const Attempt &Tried)
      : Matcher(Matcher), MF(Matcher.getFunction()), Tried(Tried), Printer(Tried.Tried) {}

  std::string describe(const form::Test &Failed);

private:
  std::string describeBinding(form::Expr Binding);
  /// Why Condition is zero, or is not, whichever it is.
  std::string describeCondition(form::Expr Condition);
  std::optional<std::string> describeLogic(form::Expr Operation, bool Holds);
  std::optional<std::string> describeFailedGuard(form::Expr Condition);
  std::optional<std::string> describeInstrQuery(form::Expr Asked, llvm::ArrayRef<int64_t> Wanted);
  std::optional<std::string> describeOperandQuery(form::Expr Asked, llvm::ArrayRef<int64_t> Wanted);
  /// `, where $k is 5` and so on, for what Value reads.
  std::string listInputs(form::Expr Value);

  int64_t valueOf(form::Expr Value) { return Matcher.evaluate(Value, Tried).value_or(0); }
  /// `%5`.
  std::string spell(form::Expr Operand) const;
  /// `%5 ($base)`.
  std::string name(form::Expr Operand) const;
  /// `the G_LOAD of %5`.
  std::string nameInstr(form::Expr Slot) const;

  NaiveMatcher &Matcher;
  const MachineFunction &MF;
  const Attempt &Tried;
  RulePrinter Printer;
};

} // namespace tessel
