// The inputs that the two forms of a function share, and what is known about them.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/Semantics/Executor.h"
#include "tessel/Semantics/Validator.h"

namespace tessel::semantics {

/// Thrown once the verdict is known without evaluating anything.
struct EarlyVerdict {
  Verdict Found;
};

/// What a Variable's value must be for the generic function to be defined.
struct Promise {
  llvm::ArrayRef<ValueRange> Ranges = {};
  unsigned ZeroLowBits = 0;
  /// If Bits is not zero, the low Width bits are an extension of that many.
  unsigned Bits = 0;
  unsigned Width = 0;
  bool IsSigned = false;
};

class Unknowns {
public:
  Unknowns(Executor &Machine, MachineFunction &Generic, const TargetKnownBits *Hook);

  /// The address, in 64 bits, of what an operand of either function names.
  Term getAddress(const MachineFunction &MF, const MachineOperand &Symbol);
  /// Forces a value to have what is known of a generic register. One that has it is unchanged.
  Term imposeFacts(Term Value, VReg Reg);

  Executor &Machine;
  TermPool &Terms;
  /// From a Variable of the selected function to the earlier term whose bits it takes.
  llvm::DenseMap<Term, SharedInput> Links;
  llvm::DenseMap<Term, Promise> Promises;

private:
  std::string getIdentity(const MachineFunction &MF, const MachineOperand &Symbol);
  Term impose(Term Value, const ValueFacts &Facts);

  MachineFunction &Generic;
  const TargetKnownBits *Hook;
  GISelKnownBits KnownBits;
  llvm::StringMap<Term> Symbols;
  std::map<const MachineFunction *, llvm::StringMap<std::string>> FixedOffsets;
};

} // namespace tessel::semantics
