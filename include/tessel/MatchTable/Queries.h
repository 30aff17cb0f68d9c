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

/// Like getDef, but looks through plain copies between registers of one type.
inline MachineInstr *getDefThroughCopies(const MachineFunction &MF, const MachineOperand &Operand) {
  // The bound keeps selection linear, and ends a cycle of copies in unreachable code.
  constexpr unsigned MaxCopies = 8;
  MachineInstr *Def = getDef(MF, Operand);
  for (unsigned Copies = 0; Copies != MaxCopies; ++Copies) {
    // A copy with an implicit operand depends on where it stands.
    if (!Def || Def->getOpcode() != TargetOpcode::COPY || Def->getNumOperands() != 2)
      break;
    const MachineOperand &Source = Def->getOperand(1);
    MachineInstr *Next = getDef(MF, Source);
    if (!Next || MF.getInfo(Source.getReg()).Type != MF.getInfo(Operand.getReg()).Type)
      break;
    Def = Next;
  }
  return Def;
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
