// Compiles guards, and the C++ one-liners of LLVM's descriptions, to expressions.
#pragma once

#include "Model/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/TableGen/Record.h"

#include <functional>
#include <optional>

namespace tessel::tblgen {

class TargetModel;

/// What a name in a guard stands for. A constant in a register is both an operand and an integer.
struct GuardOperand {
  const Expr *Operand = nullptr;
  const Expr *Integer = nullptr;
  /// The width of the constant, or zero if it is unknown.
  unsigned Bits = 0;
  /// If Bits is zero: the width as the table can ask it, or null.
  const Expr *Width = nullptr;
  /// If not zero, Operand is the slot of an instruction that is sure to have this many operands.
  unsigned NumOperands = 0;
};

/// The names that a guard may use besides the target's own. Any may be left out.
struct GuardScope {
  /// `$x`.
  std::function<std::optional<GuardOperand>(llvm::StringRef)> FindOperand;
  /// `MI`, and how many operands it is sure to have.
  std::function<const Expr *()> GetInstr;
  unsigned NumOperands = 0;
  /// `Imm`, `N` and `Reg`.
  std::optional<GuardOperand> Leaf;
  /// `Imm` is an APInt or APFloat, and so has methods but no arithmetic.
  bool LeafIsObject = false;
  /// `MRI` and `VT`.
  bool IsOfCombine = false;
};

/// Code is an expression, or statements that end in `return`. Throws a Fault that says why not.
const Expr *parseGuard(llvm::StringRef Code, TargetModel &Target, const GuardScope &Scope);

/// Null if Code is beyond the language, and so has to stay C++. The target then remembers why.
const Expr *tryParseGuard(llvm::StringRef Code, TargetModel &Target, const GuardScope &Scope);

/// Whether the code names the HookCall.
bool isMeantAsCpp(llvm::StringRef Code);

/// The guard in a field of a record that stands in for other code. Null if it is meant as C++.
const Expr *parseStandIn(const llvm::Record &Def, llvm::StringRef Field, TargetModel &Target,
                         const GuardScope &Scope);

} // namespace tessel::tblgen
