#include "BuiltInSelections.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using MO = MachineOperand;

static unsigned sizeOf(const MachineFunction &MF, const MO &Operand) {
  return MF.getType(Operand.getReg()).getSizeInBits();
}

/// Whether plain copies from each register that MI reads to each that it defines keep the value.
static bool copiesKeepValues(const MachineFunction &MF, const MachineInstr &MI) {
  uint32_t Forbidden = 0;
  for (const MO &Def : MI.defs())
    Forbidden |= MF.getTarget().Banks[MF.getInfo(Def.getReg()).Bank].CannotCopyFrom;
  return !Forbidden || none_of(MI.explicitUses(), [&](const MO &Use) {
    return Use.isVirtualReg() && Forbidden >> MF.getInfo(Use.getReg()).Bank & 1;
  });
}

/// A part narrower than its registers has no subregister of its own.
static SubRegId findPart(Rewriter &Out, const MO &Part, unsigned Offset) {
  const MachineFunction &MF = Out.getFunction();
  const unsigned Size = sizeOf(MF, Part);
  if (MF.getTarget().Classes[Out.getClassOrDefault(Part.getReg())].SizeInBits != Size)
    return 0;
  return Out.findSubRegIndex(Offset, Size);
}

static bool selectMerge(const MachineInstr &MI, Rewriter &Out) {
  SmallVector<MO, 33> Operands = {MO::def(MI.getReg(0))};
  unsigned Offset = 0;
  for (const MO &Part : MI.explicitUses()) {
    const SubRegId Index = findPart(Out, Part, Offset);
    if (!Index)
      return false;
    Operands.append({Part, MO::subRegIndex(Index)});
    Offset += sizeOf(Out.getFunction(), Part);
  }
  for (size_t At = 2; At < Operands.size(); At += 2)
    Out.constrainToSubReg(MI.getReg(0), Operands[At].Value);
  Out.emit(REG_SEQUENCE, Operands, bytecode::TakesExtras);
  return true;
}

/// G_UNMERGE_VALUES, and G_EXTRACT with its one part.
static bool selectSplit(const MachineInstr &MI, unsigned Offset, Rewriter &Out) {
  SmallVector<SubRegId, 16> Indices;
  for (const MO &Part : MI.defs()) {
    Indices.push_back(findPart(Out, Part, Offset));
    Offset += sizeOf(Out.getFunction(), Part);
  }
  if (is_contained(Indices, 0))
    return false;
  const VReg Whole = MI.getReg(MI.getNumDefs());
  for (const auto &[Part, Index] : zip(MI.defs(), Indices)) {
    Out.constrainToSubReg(Whole, Index);
    Out.emitCopy(Part.getReg(), Whole, Index);
  }
  return true;
}

static bool selectInsert(const MachineInstr &MI, Rewriter &Out) {
  const SubRegId Index = findPart(Out, MI.getOperand(2), MI.getOperand(3).Value);
  if (!Index)
    return false;
  Out.constrainToSubReg(MI.getReg(0), Index);
  Out.constrainToSubReg(MI.getReg(1), Index);
  Out.emit(INSERT_SUBREG,
           {MO::def(MI.getReg(0)), MI.getOperand(1), MI.getOperand(2), MO::subRegIndex(Index)},
           bytecode::TakesExtras);
  return true;
}

static bool selectCopy(const MachineInstr &MI, Rewriter &Out) {
  const MachineFunction &MF = Out.getFunction();
  if (sizeOf(MF, MI.getOperand(0)) != sizeOf(MF, MI.getOperand(1)))
    return false;
  // With one class on both sides the copy is removed afterwards.
  const VRegInfo &Result = MF.getInfo(MI.getReg(0));
  if (Result.Class && !MF.getInfo(MI.getReg(1)).Class &&
      Result.Bank == MF.getInfo(MI.getReg(1)).Bank)
    Out.tryConstrain(MI.getReg(1), Result.Class);
  Out.emitCopy(MI.getReg(0), MI.getReg(1), 0, bytecode::TakesExtras);
  return true;
}

[[gnu::noinline]] static bool emitCopies(const MachineInstr &MI, Rewriter &Out) {
  switch (MI.getOpcode()) {
  case G_FREEZE:
  case G_ASSERT_SEXT:
  case G_ASSERT_ZEXT:
  case G_ASSERT_ALIGN:
  case G_CONSTANT_FOLD_BARRIER:
  case G_INTTOPTR:
  case G_PTRTOINT:
    return selectCopy(MI, Out);
  case G_MERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_CONCAT_VECTORS:
    return selectMerge(MI, Out);
  case G_UNMERGE_VALUES:
    return selectSplit(MI, 0, Out);
  case G_EXTRACT:
    return selectSplit(MI, MI.getOperand(2).Value, Out);
  case G_INSERT:
    return selectInsert(MI, Out);
  case G_INVOKE_REGION_START:
    return true;
  default:
    return false;
  }
}

bool selectBuiltIn(const MachineInstr &MI, Rewriter &Out) {
  const Opcode Opc = MI.getOpcode();
  if (Opc >= Undescribed || !all_of(MI.defs(), [](const MO &Def) { return Def.isVirtualReg(); }) ||
      !copiesKeepValues(Out.getFunction(), MI))
    return false;
  if (Opc == G_PHI || Opc == G_IMPLICIT_DEF)
    Out.finishAs(Opc == G_PHI ? PHI : IMPLICIT_DEF);
  else if (emitCopies(MI, Out))
    Out.finish();
  else
    return false;
  return true;
}

} // namespace tessel
