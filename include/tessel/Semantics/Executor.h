// Turns one instruction into terms. The validator and the prover both start here.
#pragma once

#include "tessel/Semantics/Definitions.h"
#include "tessel/Semantics/Effect.h"
#include "tessel/Table/Subtarget.h"

#include "llvm/ADT/BitVector.h"

namespace tessel::semantics {

/// One explicit operand of an instruction.
struct Operand {
  /// A virtual register that is read. A generic instruction takes it at the width of its type, and
  /// a selected one at that of its class; see Executor::holdInRegister.
  static Operand value(Term Value, unsigned Elements = 1) { return {Value, 0, Elements}; }
  /// A term of 64 bits that is sign-extended or truncated to suit its use: an immediate, the bits
  /// of a float constant, a symbol's address, or the number of a predicate, block or subregister
  /// index.
  static Operand immediate(Term Value) { return {Value, 0, 1, true}; }
  static Operand result(unsigned Width, unsigned Elements = 1) {
    return {Term::None, Width, Elements};
  }
  /// Read from the state or written to it, as its position says.
  static Operand physical(PhysReg Reg) { return {Term::None, 0, 1, false, Reg}; }

  /// None for a result, and for an operand that has no value, such as metadata.
  Term Value = Term::None;
  unsigned ResultWidth = 0;
  unsigned Elements = 1;
  bool IsImmediate = false;
  PhysReg Physical = 0;
  /// If Value is a subregister, the register that it is part of.
  Term Whole = Term::None;
  SubRegId SubReg = 0;
};

/// An instruction to execute. A term that is None counts as zero.
struct Instance {
  Opcode Opc = 0;
  /// If not empty, it gives the meaning in place of Opc, and is not among the operands.
  llvm::StringRef Intrinsic;
  /// The results come first.
  llvm::SmallVector<Operand, 6> Operands;
  unsigned NumResults = 0;
  Term Flags = Term::None; ///< 32 bits of MachineInstr::MIFlag.

  // From its memory operand.
  unsigned MemoryBits = 0;
  unsigned MemorySpace = 0;
  Term MemoryAlign = Term::None;    ///< 64 bits, in bytes.
  Term MemoryOrdering = Term::None; ///< 64 bits, an llvm::AtomicOrdering.
};

struct Outcome {
  struct Requirement {
    Term Holds;
    llvm::StringRef Text;
  };

  llvm::SmallVector<Term, 2> Results;
  std::optional<Effect> Observed;
  /// None unless it may branch. The target is a block's number, in 64 bits.
  Term BranchIf = Term::None;
  Term BranchTarget = Term::None;
  /// One bit. Where it is false, the program that holds the instruction is at fault.
  Term Assumed = Term::None;
  /// Where one is false, whoever selected the instruction is at fault.
  llvm::SmallVector<Requirement, 1> Required;
};

/// What has been written to physical registers, by first bit. Each side of a comparison has its
/// own.
using PhysicalState = std::map<uint32_t, Term>;

/// An error from it says why the instruction is not modelled.
class Executor {
public:
  Executor(Definitions &Defs, const Subtarget &STI, TermPool &Terms);

  bool hasMeaning(const Instance &Instr) const { return findMeaning(Instr) != nullptr; }
  /// An implicit definition that the semantics does not assign becomes undefined.
  llvm::Expected<Outcome> execute(const Instance &Instr, PhysicalState &State);

  /// Bits that were never written are Variables, which all states share.
  llvm::Expected<Term> readRegister(PhysReg Reg, const PhysicalState &State);
  /// Truncates the value or adds undefined bits, except that a one-bit register takes whether the
  /// value is not zero. A register with a fixed value stays as it is.
  void writeRegister(PhysReg Reg, Term Value, PhysicalState &State);
  /// Says what a register holds until it is written. Call it ahead of reading that register.
  void setInitialValue(PhysReg Reg, Term Value) { writeRegister(Reg, Value, Initial); }
  /// The Variables, and what setInitialValue has said.
  const PhysicalState &getInitialState() const { return Initial; }
  table::RegisterPlace getPlace(PhysReg Reg) const;
  bool isFixed(PhysReg Reg) const;
  bool overlap(PhysReg A, PhysReg B) const;
  unsigned getRegisterWidth(PhysReg Reg) const;
  unsigned getClassWidth(RegClassId Class) const;
  /// None if the index does not fit.
  Term readSubRegister(Term Whole, SubRegId Index);

  /// A register of Width bits that holds Value. Unless the bank says otherwise, the value is in the
  /// low bits and the rest are undefined.
  llvm::Expected<Term> holdInRegister(Term Value, BankId Bank, unsigned Width);
  /// The value of Width bits that a register holds.
  llvm::Expected<Term> readFromRegister(Term Register, BankId Bank, unsigned Width);
  /// The immediate for a 64-bit address with target flags, spelled as in MIR.
  llvm::Expected<Term> applyTargetFlags(llvm::StringRef Flags, Term Address);

  Definitions &Defs;
  const Subtarget &STI;
  TermPool &Terms;
  /// By setting, in 64 bits. They start at their defaults.
  std::vector<Term> Settings;
  /// By feature, whether any definition has asked for it.
  llvm::BitVector FeaturesRead;
  /// The terms are to be run, so `concrete_f` stands in for a function or an unknown named `f`.
  bool IsConcrete = false;

private:
  const table::Meaning *findMeaning(const Instance &Instr) const;
  llvm::Expected<Term> applyMeaning(const table::Meaning &Source, Operand Input, unsigned Width);
  llvm::Error prepareOperands(Instance &Instr, const PhysicalState &State);
  Term readInitialBits(uint32_t FirstBit, unsigned Width, PhysReg Reg);
  const table::Meaning *findFixedAround(PhysReg Reg) const;

  PhysicalState Initial;
  llvm::DenseMap<const table::Meaning *, Term> FixedValues;
};

} // namespace tessel::semantics
