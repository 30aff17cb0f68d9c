// Makes an instruction, or changes one into another, in one pass over its operands.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// The fast way to createInstr and insert, for instructions that are not debug instructions. Add
/// exactly the operands announced, then insert; nothing else may edit the function in between.
class InstrWriter {
public:
  class InPlace;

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

/// Changes an instruction's opcode and what it reads, and keeps its results. Neither the old nor
/// the new instruction may be a debug instruction or have implicit operands.
class InstrWriter::InPlace {
public:
  static bool isPossible(const MachineFunction &MF, const MachineInstr &MI, size_t NumOperands,
                         unsigned NumDefs) {
    return !MF.IsWatched && MI.NumDefs == NumDefs && MI.NumImplicit == 0 &&
           MachineFunction::getSizeClass(NumOperands) <=
               MachineFunction::getSizeClass(MI.NumOperands);
  }

  InPlace(MachineFunction &MF, MachineInstr &MI, Opcode Opc, uint32_t Flags)
      : MI(MI), Next(MI.mutableOperands().begin()), OldEnd(MI.mutableOperands().end()),
        Regs(MF.VRegs.data()) {
    MI.Opc = Opc;
    MI.Flags = Flags;
  }

  /// The next operand, which is the old one until it is set.
  const MachineOperand &getNext() const { return *Next; }
  VRegInfo &getInfo(const MachineOperand &Reg) const { return Regs[Reg.Id]; }

  void skip() { ++Next; }
  /// Flags must not change whether the register is defined.
  void keepReg(unsigned Flags) {
    Next->Tag = 0;
    Next++->Flags = Flags;
  }
  void setOther(const MachineOperand &Operand) {
    if (Next < OldEnd)
      drop(*Next);
    *Next++ = Operand;
  }
  void setUse(const MachineOperand &Reg) {
    ++getInfo(Reg).NumUses;
    setOther(Reg);
  }
  void finish() {
    MI.NumOperands = Next - MI.operands().data();
    for (; Next < OldEnd; ++Next)
      drop(*Next);
  }

private:
  void drop(const MachineOperand &Old) {
    if (Old.isVirtualReg())
      --getInfo(Old).NumUses;
  }

  MachineInstr &MI;
  MachineOperand *Next;
  MachineOperand *OldEnd;
  VRegInfo *Regs;
};

} // namespace tessel
