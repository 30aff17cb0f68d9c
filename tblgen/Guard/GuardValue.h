// The typed values of the guard language, and its built-in functions.
#pragma once

#include "GuardParser.h"

namespace tessel::tblgen {

/// An integer type of C++, after promotion. Values are kept extended to 64 bits as it demands.
struct IntType {
  unsigned Bits = 64;
  bool IsSigned = true;
};

struct GuardValue {
  enum Kind : uint8_t { Integer, Operand, Instr, Constant, TypeOf, Subtarget, DAG, Analysis };

  static GuardValue integer(const Expr *Value, IntType Type = {}) {
    return {Integer, {nullptr, Value, 0}, Type};
  }
  static GuardValue boolean(const Expr *Value) { return integer(Value, {32, true}); }

  /// These throw a Fault if the value is not of that kind.
  const Expr *asInteger() const;
  const Expr *asOperand() const;

  Kind K = Integer;
  GuardOperand Parts = {};
  IntType Type = {};
};

class GuardLibrary {
public:
  GuardLibrary(TargetModel &Target, const GuardScope &Scope);

  /// The type that a word such as `uint32_t` names; 1 bit for `bool`.
  static std::optional<IntType> findType(llvm::StringRef Name);
  GuardValue convert(const GuardValue &Value, IntType Type) const;
  GuardValue applyBinary(llvm::StringRef Operator, const GuardValue &Left,
                         const GuardValue &Right) const;
  GuardValue select(const GuardValue &Condition, const GuardValue &IfTrue,
                    const GuardValue &IfFalse) const;

  std::optional<GuardValue> findName(llvm::StringRef Name) const;
  /// Template arguments follow the others in Args.
  GuardValue callFunction(llvm::StringRef Name, llvm::ArrayRef<GuardValue> Args) const;
  GuardValue callMethod(const GuardValue &Object, llvm::StringRef Name,
                        llvm::ArrayRef<GuardValue> Args) const;

private:
  std::optional<GuardValue> callQuery(llvm::StringRef Name, llvm::ArrayRef<GuardValue> Args) const;
  const Expr *callBitFunction(llvm::StringRef Name, const GuardValue &Arg) const;
  const Expr *callWidthFunction(llvm::StringRef Name, const Expr *Value, const Expr *Width) const;
  std::optional<GuardValue> callConstantMethod(const GuardValue &Object, llvm::StringRef Name,
                                               llvm::ArrayRef<GuardValue> Args) const;
  std::optional<GuardValue> callTypeMethod(const Expr *Register, llvm::StringRef Name) const;
  std::optional<GuardValue> callAnalysis(llvm::StringRef Name,
                                         llvm::ArrayRef<GuardValue> Args) const;
  GuardValue readSubtarget(llvm::StringRef Getter) const;

  TargetModel &Target;
  ExprPool &Exprs;
  const GuardScope &Scope;
};

} // namespace tessel::tblgen
