// What a table can ask about the instructions and operands that it has reached.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/Table/Bytecode.h"

namespace tessel {

/// A function's registers, from the function or from a pointer that is at hand.
struct RegisterTable {
  // NOLINTBEGIN(google-explicit-constructor)
  RegisterTable(const MachineFunction &MF) : Infos(MF.getInfos().data()) {}
  RegisterTable(const VRegInfo *Infos) : Infos(Infos) {}
  // NOLINTEND(google-explicit-constructor)

  const VRegInfo *Infos;
};

/// The instruction whose first result Operand reads, or null.
inline MachineInstr *getDef(RegisterTable Regs, const MachineOperand &Operand) {
  if (!isWholeReg(Operand))
    return nullptr;
  MachineInstr *Def = Regs.Infos[Operand.Id].Def;
  return Def && Def->getOperand(0).Id == Operand.Id ? Def : nullptr;
}

struct CopiedValue {
  /// What plain copies between registers of one type bring to an operand, or else the operand.
  const MachineOperand *Source;
  /// getDef of the source.
  MachineInstr *Def;
};

[[gnu::always_inline]] inline CopiedValue followCopies(RegisterTable Regs,
                                                       const MachineOperand &Operand) {
  // The bound keeps selection linear, and ends a cycle of copies in unreachable code.
  constexpr unsigned MaxCopies = 8;
  CopiedValue Found = {&Operand, getDef(Regs, Operand)};
#pragma GCC unroll 1
  for (unsigned Left = MaxCopies; Found.Def && Found.Def->getOpcode() == TargetOpcode::COPY;) {
    const MachineOperand &Source = Found.Def->getOperand(1);
    // A copy with an implicit operand depends on where it stands.
    if (Left-- == 0 || Found.Def->getNumOperands() != 2 || !isWholeReg(Source) ||
        Regs.Infos[Source.Id].Type != Regs.Infos[Found.Source->Id].Type)
      break;
    Found = {&Source, getDef(Regs, Source)};
  }
  return Found;
}

inline const MachineOperand &getSource(RegisterTable Regs, const MachineOperand &Operand) {
  return *followCopies(Regs, Operand).Source;
}

[[gnu::always_inline]] inline MachineInstr *getDefThroughCopies(RegisterTable Regs,
                                                                const MachineOperand &Operand) {
  return followCopies(Regs, Operand).Def;
}

/// The G_CONSTANT behind Operand and any copies, if its value fits in 64 bits.
[[gnu::always_inline]] inline MachineInstr *getConstantDef(RegisterTable Regs,
                                                           const MachineOperand &Operand) {
  // A constant has one result, so getDef's test of which is read can be spared.
  MachineInstr *Def = isWholeReg(Operand) ? Regs.Infos[Operand.Id].Def : nullptr;
  if (Def && Def->getOpcode() == TargetOpcode::COPY)
    Def = getDefThroughCopies(Regs, Operand);
  return Def && Def->getOpcode() == TargetOpcode::G_CONSTANT &&
                 Def->getOperand(1).Kind == OperandKind::CImm
             ? Def
             : nullptr;
}

/// Whether MI, which touches memory, has side effects or is convergent, may happen at Root instead.
bool canFoldInto(const MachineFunction &MF, const MachineInstr &MI, const MachineInstr &Root);

/// Whether MI's first operand is a virtual register that nothing uses.
inline bool hasUnusedResult(RegisterTable Regs, const MachineInstr &MI) {
  return MI.getNumDefs() != 0 && isWholeReg(MI.getOperand(0)) &&
         Regs.Infos[MI.getOperand(0).Id].NumUses == 0;
}

/// Whether all that MI does is to define its first operand.
inline bool isPureValue(const MachineInstr &MI, const table::Instr &Desc) {
  return MI.getNumDefs() == 1 && MI.getNumExplicitOperands() == MI.getNumOperands() &&
         !Desc.is(table::MayLoad | table::MayStore | table::HasSideEffects |
                  table::MayRaiseFPException | table::IsCall | table::IsTerminator);
}

/// 0 or -1 if every element of a vector is that constant, and otherwise 1.
int64_t getVectorFill(const MachineFunction &MF, VReg Reg);

/// Whether MI may be erased: nothing uses its results, and it has no effects.
bool isTriviallyDead(const MachineFunction &MF, const MachineInstr &MI);

int64_t queryInstr(bytecode::Query Q, const MachineFunction &MF, const MachineInstr &MI,
                   const MachineInstr &Root);
int64_t queryOperand(bytecode::Query Q, const MachineFunction &MF, GISelKnownBits &KB,
                     const MachineOperand &Operand, const MachineInstr &Root);

} // namespace tessel
