// The stack pointer, and jumps through tables.
#include "Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

bool Driver::visitStackOperation(MachineInstr &MI) {
  const PhysReg Top = Facts->StackPointer;
  if (!Top || getBits(MI.getReg(0)) != WordBits)
    return fail(MI);
  if (MI.getOpcode() == G_STACKSAVE) {
    B.value(COPY, MI.getReg(0), MO::physical(Top));
    return true;
  }
  if (MI.getOpcode() == G_DYN_STACKALLOC) {
    const VReg Size = B.resize(G_ZEXT, MI.getReg(1), WordBits);
    VReg Address = B.binary(G_SUB, B.value(COPY, Word, MO::physical(Top)), Size);
    if (const int64_t Alignment = MI.getOperand(2).Value; Alignment > 1)
      Address = B.withConstant(G_AND, Address, -Alignment);
    B.value(G_INTTOPTR, MI.getReg(0), Address);
  }
  B.add(COPY, MO::physical(Top, RegState::Define), MI.getReg(0));
  return true;
}

bool Driver::visitJumpTable(MachineInstr &MI) {
  const StringRef Kind = MF->JumpTableKind;
  const bool IsRelative = Kind == "label-difference32";
  if (!IsRelative && Kind != "custom32" && Kind != "block-address")
    return fail(MI, "a jump table of the kind '" + Kind + "' is not supported");
  const LLT Entry = Kind == "block-address" ? Word : LLT::scalar(32);
  const unsigned Size = Entry.getSizeInBits() / 8;
  const VReg Table = MI.getReg(0);
  const VReg Offset =
      B.withConstant(G_SHL, B.resize(G_ZEXT, MI.getReg(2), WordBits), Log2_32(Size));
  const VReg Loaded = B.load(
      Entry, B.binary(G_PTR_ADD, Table, Offset),
      describeAccess(Entry, Size, MachineMemOperand::Load, MachineMemOperand::Area::JumpTable));
  const VReg Value = B.resize(G_SEXT, Loaded, WordBits);
  B.add(G_BRINDIRECT,
        IsRelative ? B.binary(G_PTR_ADD, Table, Value) : B.asType(Value, MF->getType(Table)));
  return true;
}

} // namespace tessel::legalize
