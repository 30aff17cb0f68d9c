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

namespace {

/// What an instruction becomes.
enum class Way : uint8_t { None, Phi, Undefined, Nothing, Copy, Merge, Split, Insert };
/// Where each part lies in the whole.
using PartPlaces = SmallVector<SubRegId, 16>;

} // namespace

/// A part narrower than its registers has no subregister of its own.
static bool placeParts(Rewriter &Out, ArrayRef<MO> Parts, unsigned Offset, PartPlaces &Places) {
  const MachineFunction &MF = Out.getFunction();
  for (const MO &Part : Parts) {
    const unsigned Size = sizeOf(MF, Part);
    if (MF.getTarget().Classes[Out.getClassOrDefault(Part.getReg())].SizeInBits != Size)
      return false;
    Places.push_back(Out.findSubRegIndex(std::exchange(Offset, Offset + Size), Size));
  }
  return !is_contained(Places, 0);
}

[[gnu::always_inline]] static inline Way chooseWay(const MachineInstr &MI, Rewriter &Out,
                                                   PartPlaces &Places) {
  const MachineFunction &MF = Out.getFunction();
  const auto WithParts = [&](Way Kind, ArrayRef<MO> Parts, int64_t Offset) {
    return placeParts(Out, Parts, Offset, Places) ? Kind : Way::None;
  };
  if (!copiesKeepValues(MF, MI))
    return Way::None;
  // clang-format off
  switch (MI.getOpcode()) {
  case G_PHI: return Way::Phi;
  case G_IMPLICIT_DEF: return Way::Undefined;
  case G_INVOKE_REGION_START: return Way::Nothing;
  case COPY: case G_FREEZE: case G_ASSERT_SEXT: case G_ASSERT_ZEXT: case G_ASSERT_ALIGN:
  case G_CONSTANT_FOLD_BARRIER: case G_INTTOPTR: case G_PTRTOINT:
    return sizeOf(MF, MI.getOperand(0)) == sizeOf(MF, MI.getOperand(1)) ? Way::Copy : Way::None;
  case G_MERGE_VALUES: case G_BUILD_VECTOR: case G_CONCAT_VECTORS:
    return WithParts(Way::Merge, MI.explicitUses(), 0);
  case G_UNMERGE_VALUES: return WithParts(Way::Split, MI.defs(), 0);
  case G_EXTRACT: return WithParts(Way::Split, MI.defs(), MI.getOperand(2).Value);
  case G_INSERT: return WithParts(Way::Insert, MI.getOperand(2), MI.getOperand(3).Value);
  default: return Way::None;
  }
  // clang-format on
}

bool hasBuiltInSelection(const MachineInstr &MI, Rewriter &Out) {
  PartPlaces Places;
  return chooseWay(MI, Out, Places) != Way::None;
}

static void selectCopy(const MachineInstr &MI, Rewriter &Out) {
  // With one class on both sides the copy is removed afterwards.
  const VRegInfo &Result = Out.getFunction().getInfo(MI.getReg(0));
  const VRegInfo &Source = Out.getFunction().getInfo(MI.getReg(1));
  if (Result.Class && !Source.Class && Result.Bank == Source.Bank)
    Out.tryConstrain(MI.getReg(1), Result.Class);
  Out.finishAsCopy();
}

static void emitMerge(const MachineInstr &MI, Rewriter &Out, ArrayRef<SubRegId> Places) {
  SmallVector<MO, 33> Operands = {MO::def(MI.getReg(0))};
  for (const auto &[Part, Place] : zip(MI.explicitUses(), Places)) {
    Out.constrainToSubReg(MI.getReg(0), Place);
    Operands.push_back(Part);
    Operands.push_back(MO::subRegIndex(Place));
  }
  Out.emit(REG_SEQUENCE, Operands, bytecode::TakesExtras);
}

static void emitSplit(const MachineInstr &MI, Rewriter &Out, ArrayRef<SubRegId> Places) {
  const VReg Whole = MI.getReg(MI.getNumDefs());
  for (const auto &[Part, Place] : zip(MI.defs(), Places)) {
    Out.constrainToSubReg(Whole, Place);
    Out.emitCopy(Part.getReg(), Whole, Place);
  }
}

static void emitInsert(const MachineInstr &MI, Rewriter &Out, SubRegId Place) {
  Out.constrainToSubReg(MI.getReg(0), Place);
  Out.constrainToSubReg(MI.getReg(1), Place);
  Out.emit(INSERT_SUBREG,
           {MO::def(MI.getReg(0)), MI.getOperand(1), MI.getOperand(2), MO::subRegIndex(Place)},
           bytecode::TakesExtras);
}

bool selectBuiltIn(const MachineInstr &MI, Rewriter &Out) {
  PartPlaces Places;
  switch (const Way Kind = chooseWay(MI, Out, Places)) {
  case Way::None:
    return false;
  case Way::Phi:
  case Way::Undefined:
    Out.finishAs(Kind == Way::Phi ? PHI : IMPLICIT_DEF);
    return true;
  case Way::Copy:
    selectCopy(MI, Out);
    return true;
  case Way::Merge:
    emitMerge(MI, Out, Places);
    break;
  case Way::Split:
    emitSplit(MI, Out, Places);
    break;
  case Way::Insert:
    emitInsert(MI, Out, Places.front());
    break;
  case Way::Nothing:
    break;
  }
  Out.finish();
  return true;
}

} // namespace tessel
