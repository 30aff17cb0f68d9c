// The instruction that a node stands for.
#pragma once

#include "tessel/DAG/SDNode.h"
#include "tessel/MIR/MachineFunction.h"

namespace tessel {

struct SpelledInstr {
  Opcode Opc;
  llvm::SmallVector<MachineOperand, 8> Operands;
};

/// N is a generic or a machine node. GetResult and GetOperand take an index into N's results or
/// operands, and give the register of that value.
SpelledInstr spellNode(MachineFunction &MF, const SDNode &N,
                       llvm::function_ref<VReg(unsigned)> GetResult,
                       llvm::function_ref<VReg(unsigned)> GetOperand);

} // namespace tessel
