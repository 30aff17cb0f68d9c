#include "tessel/MIR/MachineIRBuilder.h"

#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace tessel {

using MO = MachineOperand;

void MachineIRBuilder::setInsertPointAtEnd(BlockId NewBlock) {
  Block = NewBlock;
  Before = nullptr;
}

void MachineIRBuilder::setInsertPointBefore(MachineInstr &MI) {
  Block = MI.getBlock();
  Before = &MI;
}

MachineInstr &MachineIRBuilder::insert(MachineInstr &MI, MachineInstr::MemRefs Memory) {
  MI.Memory = Memory;
  MF.insert(MI, Block, Before);
  return MI;
}

MachineInstr &MachineIRBuilder::buildInstr(Opcode Opc, ArrayRef<MO> Operands, uint32_t Flags) {
  return insert(MF.createInstr(Opc, Operands, Flags), {});
}

VReg MachineIRBuilder::buildValue(Opcode Opc, DstOp Dst, ArrayRef<MO> Sources, uint32_t Flags,
                                  MachineInstr::MemRefs Memory) {
  const VReg Result = MF.createGenericVReg(Dst.Type, Dst.Bank);
  SmallVector<MO, 4> Operands = {MO::def(Result)};
  append_range(Operands, Sources);
  insert(MF.createInstr(Opc, Operands, Flags), Memory);
  return Result;
}

VReg MachineIRBuilder::buildOp(Opcode Opc, DstOp Dst, ArrayRef<VReg> Sources, uint32_t Flags) {
  const auto Uses = to_vector<4>(map_range(Sources, [](VReg Reg) { return MO::use(Reg); }));
  return buildValue(Opc, Dst, Uses, Flags);
}

VReg MachineIRBuilder::buildConstant(DstOp Dst, int64_t Value) {
  const unsigned Bits = Dst.Type.getSizeInBits();
  return buildValue(TargetOpcode::G_CONSTANT, Dst,
                    MO::cimm(Bits, SignExtend64(Value, std::min(Bits, 64U))));
}

VReg MachineIRBuilder::buildCopyFrom(DstOp Dst, PhysReg Source) {
  return buildValue(TargetOpcode::COPY, Dst, MO::physical(Source));
}

VReg MachineIRBuilder::buildCompare(CmpPredicate Pred, DstOp Dst, VReg Left, VReg Right) {
  return buildValue(isIntPredicate(Pred) ? TargetOpcode::G_ICMP : TargetOpcode::G_FCMP, Dst,
                    {MO::predicate(Pred), MO::use(Left), MO::use(Right)});
}

VReg MachineIRBuilder::buildLoad(DstOp Dst, VReg Address, const MachineMemOperand &Access) {
  return buildValue(TargetOpcode::G_LOAD, Dst, MO::use(Address), 0, MF.addMemOperands(Access));
}

MachineInstr &MachineIRBuilder::buildStore(VReg Value, VReg Address,
                                           const MachineMemOperand &Access) {
  return insert(MF.createInstr(TargetOpcode::G_STORE, {MO::use(Value), MO::use(Address)}),
                MF.addMemOperands(Access));
}

} // namespace tessel
