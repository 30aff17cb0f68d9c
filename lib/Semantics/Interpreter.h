// Walks a definition's syntax for one instruction, making terms.
#pragma once

#include "tessel/Semantics/Executor.h"

namespace tessel::semantics {

class Interpreter {
public:
  /// The instruction's physical operands have been given their values and widths.
  Interpreter(Executor &Machine, const Instance &Instr, const PhysicalState &State)
      : Machine(Machine), Terms(Machine.Terms), Instr(Instr), State(State) {}

  llvm::Expected<Outcome> run(const table::Meaning &Source);

  /// The registers that were assigned by name.
  llvm::SmallVector<std::pair<PhysReg, Term>, 2> Writes;

private:
  struct Value {
    Term Bits = Term::None; ///< None for a statement or a string.
    /// A number or an immediate: it has 64 bits, but takes the width of what it meets.
    bool IsFlexible = false;
    llvm::StringRef Text = {};
  };
  struct Fault {
    std::string Message;
  };
  using Values = llvm::ArrayRef<Value>;

  [[noreturn]] static void fail(const llvm::Twine &Message) { throw Fault{Message.str()}; }
  template <typename T> static T check(llvm::Expected<T> Result) {
    if (!Result)
      fail(llvm::toString(Result.takeError()));
    return *Result;
  }

  // Interpreter.cpp: names, statements and control.
  void runOnce(const Syntax &Body);
  void runElementwise(const Syntax &Body);
  Value evaluate(const Syntax &Node);
  Value evaluateBlock(const Syntax &Block);
  Value evaluateCall(const Syntax &Node);
  const FunctionSyntax *findConcrete(llvm::StringRef Name) const;
  Value call(const FunctionSyntax &Callee, Values Args);
  Value evaluateApply(const Syntax &Node);
  Value evaluateUnder(Term Condition, const Syntax &Node);
  Value evaluateLogic(const Syntax &Node);
  /// Zero if it is flexible, has no value, or makes no sense here.
  unsigned findWidthOfUnreached(const Syntax &Node);
  Value evaluateChoice(const Syntax &Node);
  Value evaluateForElements(const Syntax &Node);
  void assign(const Syntax &Target, const Value &Assigned);
  void assignResult(size_t Index, const Value &Assigned);
  std::optional<size_t> findOperand(const Syntax &Node) const;
  size_t getOperand(const Syntax &Node) const;
  Value readOperand(size_t Index) const;
  Value readSetting(unsigned Index);
  PhysReg getRegister(llvm::StringRef Name) const;

  // Builtins.cpp: operations on values.
  Value applyBuiltin(const Syntax &Node, Values Args);
  Value applyArithmetic(TermOp Op, const Value &A, const Value &B);
  Value applyShift(TermOp Op, const Value &A, const Value &Amount);
  Value applyComparison(Builtin Op, Value A, Value B);
  Value applyToBits(Builtin Op, Values Args);
  Value applySlice(Values Args);
  Value applyToFloats(Builtin Op, Values Args);
  Value applyQuery(Builtin Op, Values Args);
  Value applyStatement(const Syntax &Node, Values Args);
  Effect &startEffect(llvm::StringRef Name);
  Effect &startAccess(const Value &Space, unsigned Width);

  Value number(int64_t Number) { return {Terms.constant(64, Number), true}; }
  Value numberOr0(Term Given) { return Given == Term::None ? number(0) : Value{Given, true}; }
  static Term bits(const Value &Given);
  static llvm::StringRef text(const Value &Given);
  Term truth(const Value &Given) { return Terms.isNonZero(bits(Given)); }
  unsigned widthOf(const Value &Given) const { return Terms.getWidth(bits(Given)); }
  /// Given at exactly this width.
  Term fit(const Value &Given, unsigned Width);
  unsigned getCommonWidth(const Value &A, const Value &B) const;
  /// A value that is known now, and lies from Least to Most.
  unsigned getStatic(const Value &Given, unsigned Least, unsigned Most, llvm::StringRef What) const;
  /// The argument as a width, or that of the first result if it is left out.
  unsigned getWidthArgument(Values Args, size_t Index) const;

  Executor &Machine;
  TermPool &Terms;
  const Instance &Instr;
  const PhysicalState &State;
  llvm::ArrayRef<llvm::StringRef> OperandNames;
  /// The instruction's, or one element of each. A result has its value once it is assigned.
  llvm::SmallVector<Operand, 6> Operands;
  llvm::SmallVector<Value, 16> Locals;
  size_t FrameStart = 0;
  unsigned Depth = 0;
  unsigned Steps = 0;
  unsigned ElementIndex = 0;
  unsigned ElementCount = 1;
  /// Whether control reaches the syntax at hand.
  Term Reached = Term::None;
  Term IsPoison = Term::None;
  Outcome Result;
};

} // namespace tessel::semantics
