// Makes an instruction in one pass over its operands.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// The fast way to createInstr and insert, for instructions that are not debug instructions. Add
/// exactly the operands announced, then insert; nothing else may edit the function in between.
class InstrWriter {
public:
  /// The instruction has the extras of Model, and its place in the text.
  [[gnu::always_inline]] InstrWriter(MachineFunction &MF, const MachineInstr &Model, Opcode Opc,
                                     uint32_t Flags, size_t NumOperands)
      : MI(*new (MF.allocateInstr(NumOperands)) MachineInstr(Model)),
        Next(MI.mutableOperands().data()), Regs(MF.VRegs.data()) {
    MI.Opc = Opc;
    MI.Flags = Flags;
    MI.NumOperands = NumOperands;
  }

  MachineInstr &getInstr() const { return MI; }
  /// Where the next operand goes.
  const MachineOperand *getNext() const { return Next; }

  /// For an operand that is no virtual register.
  void addOther(const MachineOperand &Operand) { new (Next++) MachineOperand(Operand); }
  // These two give the register's record, so that its class can be set.
  VRegInfo &addDef(const MachineOperand &Operand) {
    VRegInfo &Info = Regs[Operand.Id];
    addOther(Operand);
    Info.Def = &MI;
    return Info;
  }
  VRegInfo &addUse(const MachineOperand &Operand) {
    VRegInfo &Info = Regs[Operand.Id];
    addOther(Operand);
    ++Info.NumUses;
    return Info;
  }

  [[gnu::always_inline]] void insertBefore(MachineFunction &MF, MachineInstr &Before,
                                           unsigned NumDefs, unsigned NumImplicit) {
    MI.NumDefs = NumDefs;
    MI.NumImplicit = NumImplicit;
    MF.place(MI, Before.Block, &Before);
  }
  /// Counts the definitions and the implicit operands itself.
  void insertBefore(MachineFunction &MF, MachineInstr &Before) {
    MI.countOperands();
    MF.place(MI, Before.Block, &Before);
  }

private:
  MachineInstr &MI;
  MachineOperand *Next;
  VRegInfo *Regs;
};

} // namespace tessel
