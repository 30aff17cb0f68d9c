// Read-only views of a Function's instructions. See Embed.h.
#pragma once

#include "tessel/Embed/Operand.h"
#include "tessel/MIR/MachineInstr.h"
#include "tessel/Table/TableFormat.h"

#include "llvm/ADT/SmallVector.h"

namespace tessel::embed {

struct FunctionState;

/// A question that does not apply to the operand's kind gives zero, false or an empty string.
class OperandView {
public:
  OperandKind getKind() const { return Viewed->Kind; }
  bool isDef() const { return Viewed->isDef(); }
  bool isImplicit() const { return Viewed->isImplicit(); }
  bool isDead() const { return Viewed->isReg() && (Viewed->Flags & RegState::Dead) != 0; }
  bool isUndef() const { return Viewed->isReg() && (Viewed->Flags & RegState::Undef) != 0; }
  /// Whether this result may not share a register with any of the instruction's inputs.
  bool isEarlyClobber() const;
  /// For an input: the index of the result that must have the same register.
  std::optional<unsigned> getTiedDef() const;

  /// Of a virtual register, block, stack object, jump table or pooled constant, each counted from
  /// zero in the order made; or of a physical register in the target's description.
  uint32_t getNumber() const;
  /// Of a physical register, symbol, intrinsic, predicate, subregister index or register mask.
  llvm::StringRef getName() const;
  /// An immediate, the bits of a float, or the offset from a symbol.
  int64_t getValue() const;
  /// Of a virtual register. After selection each has one.
  llvm::StringRef getRegClass() const;
  /// The part of a virtual register that is meant, such as `sub0`.
  llvm::StringRef getSubReg() const;
  /// Such as `riscv-hi`.
  llvm::StringRef getTargetFlags() const;

private:
  friend class InstrView;

  OperandView(const FunctionState &State, const MachineInstr &MI, const MachineOperand &Viewed)
      : State(&State), MI(&MI), Viewed(&Viewed) {}
  table::Operand getDescription() const;

  const FunctionState *State;
  const MachineInstr *MI;
  const MachineOperand *Viewed;
};

class InstrView {
public:
  /// A TargetOpcode, or an index into the target's description.
  Opcode getOpcode() const { return MI->getOpcode(); }
  llvm::StringRef getOpcodeName() const;
  /// Whether the opcode has any of these table::InstrFlag bits, such as table::IsCall.
  bool is(unsigned AnyOfFlags) const;
  /// MachineInstr::MIFlag bits.
  uint32_t getFlags() const { return MI->getFlags() & MachineInstr::SpelledFlags; }
  /// What Function::setOrigin had set when the instruction that this one replaces was added.
  uint32_t getOrigin() const { return MI->SourceOffset; }

  /// The results come first, and the implicit operands last.
  llvm::SmallVector<OperandView, 8> operands() const;
  unsigned getNumDefs() const { return MI->getNumDefs(); }
  llvm::SmallVector<Access, 1> accesses() const;

  /// As MIR spells it, for messages.
  std::string str() const;

private:
  friend class Function;

  InstrView(const FunctionState &State, const MachineInstr &MI) : State(&State), MI(&MI) {}

  const FunctionState *State;
  const MachineInstr *MI;
};

} // namespace tessel::embed
