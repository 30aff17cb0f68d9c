// The instructions of a description, and the generic opcodes that pattern nodes stand for.
#pragma once

#include "RegisterModel.h"

#include "tessel/Table/TableFormat.h"

namespace tessel::tblgen {

inline constexpr unsigned Effects = table::MayLoad | table::MayStore | table::HasSideEffects;

/// An operand as a machine instruction has it.
struct MachineSlot : table::Operand {
  const Record *Def = nullptr;
  llvm::StringRef Name;
};

/// An operand as a pattern writes it. With MIOperandInfo it fills several slots.
struct NamedOperand {
  llvm::StringRef Name;
  unsigned FirstSlot = 0;
  unsigned NumSlots = 1;
  const llvm::DagInit *Default = nullptr;
  /// Its MIOperandInfo, if it has parts.
  const llvm::DagInit *Parts = nullptr;
};

struct Instruction {
  bool is(unsigned AnyOfFlags) const { return (Flags & AnyOfFlags) != 0; }
  llvm::ArrayRef<MachineSlot> inputSlots() const {
    return llvm::ArrayRef(Slots).drop_front(NumDefs);
  }
  bool hasClassAt(size_t Slot) const { return Slot < Slots.size() && Slots[Slot].Class; }
  /// Or does not say that it does not.
  bool mayAccessMemory() const {
    return getBit(*Def, "mayLoad").value_or(true) || getBit(*Def, "mayStore").value_or(true);
  }
  /// Whether an implicit definition is a by-product, such as a flag, rather than state that
  /// later code reads, such as an execution mask.
  bool definesScratch(PhysReg Reg) const {
    return !is(table::HasSideEffects | table::IsCall) || !llvm::is_contained(ImplicitUses, Reg);
  }

  const Record *Def = nullptr;
  llvm::StringRef Name;
  Opcode Opc = 0;
  uint16_t Flags = 0;
  unsigned NumDefs = 0;
  std::vector<NamedOperand> Outs, Ins;
  std::vector<MachineSlot> Slots;
  std::vector<PhysReg> ImplicitDefs, ImplicitUses;
  /// What is wrong with its record. It then has no operands.
  std::optional<Fault> Flaw;
};

class InstrModel {
public:
  InstrModel(const IndexedRecords &Records, const RegisterModel &Registers);

  const Instruction &get(const Record &Def) const { return Instrs[Opcodes.at(&Def)]; }
  /// The GINodeEquiv of an SDNode, or null. The description's own outranks Tessel's.
  const Record *findEquiv(const Record &Node) const { return Equivs.lookup(&Node); }
  /// The generic instruction that calls an intrinsic.
  const Instruction &getCall(const Record &Intrinsic) const;

  /// By opcode.
  std::vector<Instruction> Instrs;

private:
  void add(const Record &Def);
  void readOperands(Instruction &Instr);
  void addOperands(Instruction &Instr, llvm::StringRef ListName, std::vector<NamedOperand> &List);
  void addSlot(Instruction &Instr, const Record *Def, llvm::StringRef Name);

  const RegisterModel &Registers;
  llvm::DenseMap<const Record *, Opcode> Opcodes;
  llvm::DenseMap<const Record *, const Record *> Equivs;
};

/// As MIR spells it.
std::string getIntrinsicName(const Record &Def);
bool isImmediateArgument(const Record &Intrinsic, size_t Index);
/// The predicates of G_FCMP or of G_ICMP that a CondCode stands for.
llvm::SmallVector<int64_t, 2> getPredicatesOf(const Record &Condition, bool IsFloat);

} // namespace tessel::tblgen
