#include "ConstantPool.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// What is left of a value without the runs of equal bits at its ends.
static unsigned getSpan(int64_t Value) {
  const uint64_t Changes = Value ^ (Value >> 1);
  return Changes == 0 ? 0 : bit_width(Changes) - countr_zero(Changes);
}

static bool isCostly(const MachineInstr &MI, unsigned Bits, const TargetFacts &Facts) {
  const int64_t Value = MI.getOperand(1).Value;
  const bool IsFloat = MI.getOpcode() == G_FCONSTANT;
  const unsigned Limit = IsFloat ? Facts.CheapFloatSpan : Facts.CheapIntegerSpan;
  if (Bits != 64 || Limit == 0 || getSpan(Value) <= Limit)
    return false;
  // One half makes the other, and a few bits are added one by one.
  return IsFloat || (Hi_32(Value) != Lo_32(Value) && popcount<uint64_t>(Value ^ (Value >> 1)) > 4);
}

void loadConstant(Builder &B, VReg Result, const APInt &Bits) {
  MachineFunction &MF = *B.MF;
  const LLT Pointer = LLT::pointer(0, MF.getSubtarget().getPointerSize(0));
  const MO Entry = MO::make(OperandKind::ConstantPool, MF.addText("<constant>"));
  MF.PooledConstants.emplace_back(Entry.Id, Bits);
  B.load(Result, B.value(G_CONSTANT_POOL, Pointer, Entry),
         describeAccess(MF.getType(Result), Bits.getBitWidth() / 8,
                        MachineMemOperand::Load | MachineMemOperand::Invariant |
                            MachineMemOperand::Dereferenceable,
                        MachineMemOperand::Area::ConstantPool));
}

void poolConstants(MachineFunction &MF, const TargetFacts &Facts, ArrayRef<VReg> Candidates) {
  for (const VReg Reg : Candidates) {
    MachineInstr *Def = MF.getVRegDef(Reg);
    if (!Def || (Def->getOpcode() != G_CONSTANT && Def->getOpcode() != G_FCONSTANT) ||
        isInt<32>(Def->getOperand(1).Value))
      continue;
    const LLT Type = MF.getType(Reg);
    if (!isCostly(*Def, Type.getSizeInBits(), Facts))
      continue;
    Builder B = Builder::ahead(MF, *Def);
    loadConstant(B, Reg, APInt(Type.getSizeInBits(), Def->getOperand(1).Value));
    MF.destroy(*Def);
  }
}

} // namespace tessel::legalize
