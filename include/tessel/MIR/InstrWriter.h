// The steps by which selection makes an instruction in one pass over its operands.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// A faster and rawer way to edit than MachineFunction's own. Its user fills each operand, and
/// keeps the definitions and use counts of the registers up. It is not for debug instructions.
class InstrWriter {
public:
  static VRegInfo *getInfos(MachineFunction &MF) { return MF.VRegs.data(); }
  static MachineOperand *getOperands(MachineInstr &MI) { return MI.mutableOperands().data(); }

  /// An instruction with the extras of Model and its place in the text, and no definition so far.
  [[gnu::always_inline]] static MachineInstr &create(MachineFunction &MF, const MachineInstr &Model,
                                                     size_t NumOperands, unsigned NumImplicit) {
    auto &MI = *new (MF.allocateInstr(NumOperands)) MachineInstr(Model);
    MI.NumOperands = NumOperands;
    MI.NumDefs = 0;
    MI.NumImplicit = NumImplicit;
    return MI;
  }
  static void setOpcodeAndFlags(MachineInstr &MI, Opcode Opc, uint32_t Flags) {
    MI.Opc = Opc;
    MI.Flags = Flags;
  }
  static void countDef(MachineInstr &MI) { ++MI.NumDefs; }
  static void countOperands(MachineInstr &MI) { MI.countOperands(); }
  [[gnu::always_inline]] static void insert(MachineFunction &MF, MachineInstr &MI,
                                            MachineInstr &Before) {
    MF.place(MI, Before.Block, &Before);
  }

  /// Whether MI has room for that many operands, only that many definitions, and nobody to tell.
  static bool canOverwrite(const MachineFunction &MF, const MachineInstr &MI, size_t NumOperands,
                           unsigned NumDefs) {
    return !MF.IsWatched && MI.NumDefs == NumDefs && MI.NumImplicit == 0 &&
           NumOperands <= (MI.NumOperands | 1);
  }
  /// Drops the uses beyond NumOperands. A new operand is an immediate.
  [[gnu::always_inline]] static void resize(MachineInstr &MI, size_t NumOperands, VRegInfo *Regs) {
    MachineOperand *Operands = getOperands(MI);
    size_t Old = std::exchange(MI.NumOperands, NumOperands);
    if (Old < NumOperands)
      Operands[Old].Kind = OperandKind::Imm;
    while (Old > NumOperands)
      dropUse(Operands[--Old], Regs);
  }
  static void dropUse(const MachineOperand &Old, VRegInfo *Regs) {
    if (Old.isVirtualReg())
      --Regs[Old.Id].NumUses;
  }
};

} // namespace tessel
