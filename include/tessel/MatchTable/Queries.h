// What a table can ask about the instructions and operands that it has reached.
#pragma once

#include "tessel/Analysis/GISelKnownBits.h"
#include "tessel/MatchTable/Bytecode.h"

namespace tessel {

/// The instruction whose first result Operand reads, or null.
inline MachineInstr *getDef(const MachineFunction &MF, const MachineOperand &Operand) {
  if (!Operand.isVirtualReg() || Operand.getSubReg())
    return nullptr;
  MachineInstr *Def = MF.getVRegDef(Operand.getReg());
  return Def && Def->getOperand(0).Id == Operand.Id ? Def : nullptr;
}

/// The operand that plain copies between registers of one type bring to Operand, or else Operand.
inline const MachineOperand &getSource(const MachineFunction &MF, const MachineOperand &Operand) {
  // The bound keeps selection linear, and ends a cycle of copies in unreachable code.
  constexpr unsigned MaxCopies = 8;
  const MachineOperand *Current = &Operand;
  for (unsigned Copies = 0; Copies != MaxCopies; ++Copies) {
    const MachineInstr *Def = getDef(MF, *Current);
    // A copy with an implicit operand depends on where it stands.
    if (!Def || Def->getOpcode() != TargetOpcode::COPY || Def->getNumOperands() != 2)
      break;
    const MachineOperand &Source = Def->getOperand(1);
    if (!Source.isVirtualReg() || Source.getSubReg() ||
        MF.getInfo(Source.getReg()).Type != MF.getInfo(Operand.getReg()).Type)
      break;
    Current = &Source;
  }
  return *Current;
}

inline MachineInstr *getDefThroughCopies(const MachineFunction &MF, const MachineOperand &Operand) {
  return getDef(MF, getSource(MF, Operand));
}

/// The G_CONSTANT behind Operand and any copies, if its value fits in 64 bits.
inline MachineInstr *getConstantDef(const MachineFunction &MF, const MachineOperand &Operand) {
  MachineInstr *Def = getDefThroughCopies(MF, Operand);
  return Def && Def->getOpcode() == TargetOpcode::G_CONSTANT &&
                 Def->getOperand(1).Kind == OperandKind::CImm
             ? Def
             : nullptr;
}

/// Whether MI, which touches memory, has side effects or is convergent, may happen at Root instead.
bool canFoldInto(const MachineFunction &MF, const MachineInstr &MI, const MachineInstr &Root);

int64_t queryInstr(bytecode::Query Q, const MachineFunction &MF, const MachineInstr &MI,
                   const MachineInstr &Root);
int64_t queryOperand(bytecode::Query Q, const MachineFunction &MF, GISelKnownBits &KB,
                     const MachineOperand &Operand);

} // namespace tessel
