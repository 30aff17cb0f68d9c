// Builds generic instructions without going through text.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// The type and bank of a register that the builder is to make.
struct DstOp {
  LLT Type;
  BankId Bank = 0;
};

class MachineIRBuilder {
public:
  explicit MachineIRBuilder(MachineFunction &MF) : MF(MF) {}

  void setInsertPointAtEnd(BlockId NewBlock);
  void setInsertPointBefore(MachineInstr &MI);

  /// Adds exactly these operands.
  MachineInstr &buildInstr(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands, uint32_t Flags = 0);
  /// An operation with one result, on registers.
  VReg buildOp(Opcode Opc, DstOp Dst, llvm::ArrayRef<VReg> Sources, uint32_t Flags = 0);
  VReg buildConstant(DstOp Dst, int64_t Value);
  VReg buildCopyFrom(DstOp Dst, PhysReg Source);
  /// G_ICMP or G_FCMP, as the predicate demands.
  VReg buildCompare(CmpPredicate Pred, DstOp Dst, VReg Left, VReg Right);
  VReg buildLoad(DstOp Dst, VReg Address, const MachineMemOperand &Access);
  MachineInstr &buildStore(VReg Value, VReg Address, const MachineMemOperand &Access);

private:
  VReg buildValue(Opcode Opc, DstOp Dst, llvm::ArrayRef<MachineOperand> Sources, uint32_t Flags = 0,
                  MachineInstr::MemRefs Memory = {});
  MachineInstr &insert(MachineInstr &MI, MachineInstr::MemRefs Memory);

  MachineFunction &MF;
  BlockId Block = 0;
  MachineInstr *Before = nullptr;
};

} // namespace tessel
