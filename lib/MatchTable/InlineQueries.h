// The answers to queries. They are inline, so that the code for one query has no switch left.
#pragma once

#include "tessel/MatchTable/Queries.h"

namespace tessel {

[[gnu::always_inline]] inline int64_t answerForMemory(bytecode::Query Q, const MachineFunction &MF,
                                                      const MachineInstr &MI) {
  if (MF.getMemOperands(MI).size() != 1)
    return -1;
  const MachineMemOperand &Access = MF.getMemOperands(MI).front();
  switch (Q) {
  case bytecode::Query::MemorySize:
    return Access.MemoryType.getSizeInBits();
  case bytecode::Query::MemoryElementSize:
    return Access.MemoryType.getScalarSizeInBits();
  case bytecode::Query::MemoryAlign:
    return int64_t{1} << Access.LogAlign;
  case bytecode::Query::MemoryAddressSpace:
    return Access.AddressSpace;
  case bytecode::Query::MemoryOrdering:
    return static_cast<int64_t>(Access.Ordering);
  case bytecode::Query::MemoryFlags:
    return Access.Flags;
  default: {
    const unsigned Value = MI.getOpcode() == TargetOpcode::G_INDEXED_STORE;
    if (Value >= MI.getNumOperands() || !MI.getOperand(Value).isVirtualReg() ||
        !Access.MemoryType.isValid())
      return -1;
    return Access.MemoryType.getSizeInBits() < MF.getType(MI.getReg(Value)).getSizeInBits();
  }
  }
}

[[gnu::always_inline]] inline int64_t answerForInstr(bytecode::Query Q, const MachineFunction &MF,
                                                     const MachineInstr &MI,
                                                     const MachineInstr &Root) {
  switch (Q) {
  case bytecode::Query::Opcode:
    return MI.getOpcode();
  case bytecode::Query::NumDefs:
    return MI.getNumDefs();
  case bytecode::Query::NumOperands:
    return MI.getNumExplicitOperands();
  case bytecode::Query::Intrinsic:
    return MI.getNumDefs() < MI.getNumOperands() ? MI.getOperand(MI.getNumDefs()).Value : 0;
  case bytecode::Query::Flags:
    return MI.getFlags() & MachineInstr::SpelledFlags;
  case bytecode::Query::CanFold:
    return canFoldInto(MF, MI, Root);
  default:
    return answerForMemory(Q, MF, MI);
  }
}

/// The low 64 bits of a mask.
inline int64_t toInteger(const llvm::APInt &Mask) {
  return static_cast<int64_t>(Mask.getRawData()[0]);
}

/// The answer for an operand that is no whole virtual register.
inline int64_t getNeutralAnswer(bytecode::Query Q) {
  return Q == bytecode::Query::AddressSpace ? -1 : Q == bytecode::Query::VectorFill;
}

[[gnu::always_inline]] inline int64_t answerForRegister(bytecode::Query Q,
                                                        const MachineFunction &MF,
                                                        const VRegInfo *Regs, GISelKnownBits &KB,
                                                        VReg Reg) {
  const VRegInfo &Info = Regs[indexOf(Reg)];
  switch (Q) {
  case bytecode::Query::Shape:
    return Info.Shape;
  case bytecode::Query::Bank:
    return Info.Bank;
  case bytecode::Query::AddressSpace:
    return MF.getType(Reg).isPointer() ? int64_t{MF.getType(Reg).getAddressSpace()} : -1;
  case bytecode::Query::SizeInBits:
    return MF.getType(Reg).getSizeInBits();
  case bytecode::Query::NumElements:
    return MF.getType(Reg).getNumElements();
  case bytecode::Query::NumUses:
    return Info.NumUses;
  case bytecode::Query::DefOpcode:
  case bytecode::Query::DefFlags: {
    const MachineInstr *Def = getDefThroughCopies(Regs, MachineOperand::use(Reg));
    return Def ? answerForInstr(Q == bytecode::Query::DefFlags ? bytecode::Query::Flags
                                                               : bytecode::Query::Opcode,
                                MF, *Def, *Def)
               : 0;
  }
  case bytecode::Query::VectorFill:
    return getVectorFill(MF, Reg);
  case bytecode::Query::KnownZeros:
    return toInteger(KB.getKnownZeroes(Reg));
  case bytecode::Query::KnownOnes:
    return toInteger(KB.getKnownOnes(Reg));
  case bytecode::Query::SignBitIsZero:
    return !KB.hidesSign(Reg) && KB.signBitIsZero(Reg);
  case bytecode::Query::NumSignBits:
    return KB.hidesSign(Reg) ? 1 : KB.computeNumSignBits(Reg);
  case bytecode::Query::IsNeverNaN:
    return KB.isKnownNeverNaN(Reg);
  case bytecode::Query::IsNeverSNaN:
    return KB.isKnownNeverSNaN(Reg);
  case bytecode::Query::IsNeverZero:
    return KB.isKnownNeverZero(Reg);
  default:
    return 0;
  }
}

inline int64_t getValue(const MachineOperand &Operand) {
  return Operand.isReg() ? 0 : Operand.Value;
}

[[gnu::always_inline]] inline int64_t answerForOperand(bytecode::Query Q, const MachineFunction &MF,
                                                       const VRegInfo *Regs, GISelKnownBits &KB,
                                                       const MachineOperand &Operand,
                                                       const MachineInstr &Root) {
  switch (Q) {
  case bytecode::Query::Value:
    return getValue(Operand);
  case bytecode::Query::OperandKind:
    return static_cast<int64_t>(Operand.Kind);
  case bytecode::Query::PhysicalRegister:
    return Operand.isPhysicalReg() ? Operand.Id : 0;
  case bytecode::Query::OptimizesForSize:
    return MF.getBlock(Root.getBlock()).OptimizesForSize;
  case bytecode::Query::IsInRootBlock: {
    const MachineInstr *Def = getDefThroughCopies(Regs, Operand);
    return Def && Def->getBlock() == Root.getBlock();
  }
  case bytecode::Query::IsImm:
    return Operand.Kind >= OperandKind::Imm && Operand.Kind <= OperandKind::FPImm;
  case bytecode::Query::SymbolTraits:
    return Operand.Kind == OperandKind::Global ? Operand.Flags : 0;
  default:
    return isWholeReg(Operand) ? answerForRegister(Q, MF, Regs, KB, Operand.getReg())
                               : getNeutralAnswer(Q);
  }
}

} // namespace tessel
