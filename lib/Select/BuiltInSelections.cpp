#include "BuiltInSelections.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using MO = MachineOperand;

static unsigned sizeOf(const MachineFunction &MF, const MO &Operand) {
  return MF.getType(Operand.getReg()).getSizeInBits();
}

/// Whether plain copies from each register that MI reads to each that it defines keep the value.
[[gnu::always_inline]] static inline bool copiesKeepValues(const MachineFunction &MF,
                                                           const MachineInstr &MI) {
  uint32_t Forbidden = 0;
#pragma GCC unroll 1
  for (const MO &Def : MI.defs()) {
    if (!Def.isVirtualReg())
      return false;
    Forbidden |= MF.getTarget().Banks[MF.getInfo(Def.getReg()).Bank].CannotCopyFrom;
  }
  if (Forbidden)
    for (const MO &Use : MI.explicitUses())
      if (Use.isVirtualReg() && Forbidden >> MF.getInfo(Use.getReg()).Bank & 1)
        return false;
  return true;
}

/// A part narrower than its registers has no subregister of its own.
[[gnu::always_inline]] static inline SubRegId findPart(Rewriter &Out, const MO &Part,
                                                       unsigned Offset) {
  const MachineFunction &MF = Out.getFunction();
  const unsigned Size = sizeOf(MF, Part);
  if (MF.getTarget().Classes[Out.getClassOrDefault(Part.getReg())].SizeInBits != Size)
    return 0;
  return Out.findSubRegIndex(Offset, Size);
}

bool selectPhi(const MachineInstr &MI, Rewriter &Out) {
  if (!copiesKeepValues(Out.getFunction(), MI))
    return false;
  Out.finishAs(PHI);
  return true;
}

bool selectCopy(const MachineInstr &MI, Rewriter &Out) {
  const MachineFunction &MF = Out.getFunction();
  if (!copiesKeepValues(MF, MI) || sizeOf(MF, MI.getOperand(0)) != sizeOf(MF, MI.getOperand(1)))
    return false;
  // With one class on both sides the copy is removed afterwards.
  const VRegInfo &Result = MF.getInfo(MI.getReg(0));
  if (Result.Class && !MF.getInfo(MI.getReg(1)).Class &&
      Result.Bank == MF.getInfo(MI.getReg(1)).Bank)
    Out.tryConstrain(MI.getReg(1), Result.Class);
  Out.finishAsCopy();
  return true;
}

bool selectMerge(const MachineInstr &MI, Rewriter &Out) {
  if (!copiesKeepValues(Out.getFunction(), MI))
    return false;
  SmallVector<MO, 33> Operands;
  Operands.resize_for_overwrite(1 + 2 * MI.explicitUses().size());
  MO *Next = Operands.data();
  *Next++ = MO::def(MI.getReg(0));
  unsigned Offset = 0;
  for (const MO &Part : MI.explicitUses()) {
    const SubRegId Index = findPart(Out, Part, Offset);
    if (!Index)
      return false;
    *Next++ = Part;
    *Next++ = MO::subRegIndex(Index);
    Offset += sizeOf(Out.getFunction(), Part);
  }
  for (size_t At = 2; At < Operands.size(); At += 2)
    Out.constrainToSubReg(MI.getReg(0), Operands[At].Value);
  Out.emit(REG_SEQUENCE, Operands, bytecode::TakesExtras);
  Out.finish();
  return true;
}

bool selectSplit(const MachineInstr &MI, Rewriter &Out) {
  if (!copiesKeepValues(Out.getFunction(), MI))
    return false;
  SmallVector<SubRegId, 16> Indices;
  unsigned Offset = MI.getOpcode() == G_EXTRACT ? MI.getOperand(2).Value : 0;
  for (const MO &Part : MI.defs()) {
    Indices.push_back(findPart(Out, Part, Offset));
    if (!Indices.back())
      return false;
    Offset += sizeOf(Out.getFunction(), Part);
  }
  const VReg Whole = MI.getReg(MI.getNumDefs());
  for (unsigned Part = 0; Part != Indices.size(); ++Part) {
    Out.constrainToSubReg(Whole, Indices[Part]);
    Out.emitCopy(MI.getReg(Part), Whole, Indices[Part]);
  }
  Out.finish();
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
  Out.finish();
  return true;
}

bool selectOther(const MachineInstr &MI, Rewriter &Out) {
  if (!copiesKeepValues(Out.getFunction(), MI))
    return false;
  switch (MI.getOpcode()) {
  case G_IMPLICIT_DEF:
    Out.finishAs(IMPLICIT_DEF);
    return true;
  case G_INSERT:
    return selectInsert(MI, Out);
  case G_INVOKE_REGION_START:
    Out.finish();
    return true;
  default:
    return false;
  }
}

} // namespace tessel
