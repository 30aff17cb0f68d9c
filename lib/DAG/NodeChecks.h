// What makes a node well formed.
#pragma once

#include "tessel/DAG/SDNode.h"
#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// The description of the instruction that a node with this opcode becomes, or null.
inline const table::Instr *findDesc(const MachineFunction &MF, unsigned Opc) {
  const unsigned Index = Opc >= ISD::FirstMachineOpcode ? Opc - ISD::FirstMachineOpcode : Opc;
  if (Index > ISD::LastMIROpcode || Index >= MF.getTarget().Instrs.size())
    return nullptr;
  return &MF.getTarget().Instrs[Index];
}

inline bool hasInstrFlag(const MachineFunction &MF, unsigned Opc, unsigned AnyOfFlags) {
  const table::Instr *Desc = findDesc(MF, Opc);
  return Desc && Desc->is(AnyOfFlags);
}

/// What an instruction must be kept in order for.
inline constexpr unsigned ChainedInstrFlags = table::MayLoad | table::MayStore |
                                              table::HasSideEffects | table::IsConvergent |
                                              table::IsTerminator | table::IsCall;

/// Whether any of the node's values or operands is placed.
bool touchesPlacedValue(llvm::ArrayRef<EVT> Types, llvm::ArrayRef<SDValue> Ops);

/// What is wrong with such a node, or null. Nodes that touch placed values are taken on trust.
const char *checkNode(const MachineFunction &MF, unsigned Opc, llvm::ArrayRef<EVT> Types,
                      llvm::ArrayRef<SDValue> Ops, llvm::ArrayRef<MachineMemOperand> Accesses);

} // namespace tessel
