#include "InlineQueries.h"

using namespace llvm;

namespace tessel {

using bytecode::Query;

/// How an instruction bears on the order of others, from least to most.
enum class Effect : uint8_t { None, InvariantLoad, PlainLoad, Ordered };

static Effect getEffect(const MachineFunction &MF, const MachineInstr &MI) {
  const table::Instr &Desc = MF.getDesc(MI);
  if (Desc.is(table::MayStore | table::HasSideEffects | table::IsCall))
    return Effect::Ordered;
  if (!Desc.is(table::MayLoad))
    return Effect::None;
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  if (Accesses.size() != 1 || !Accesses.front().isUnordered())
    return Effect::Ordered;
  return Accesses.front().is(MachineMemOperand::Invariant) ? Effect::InvariantLoad
                                                           : Effect::PlainLoad;
}

bool canFoldInto(const MachineFunction &MF, const MachineInstr &MI, const MachineInstr &Root) {
  // The bound keeps selection linear.
  constexpr unsigned MaxDistance = 64;
  if (MI.getBlock() != Root.getBlock() || MI.getNumDefs() == 0 ||
      any_of(MI.operands(), [](const MachineOperand &Operand) { return Operand.isPhysicalReg(); }))
    return false;
  // Any other result would keep MI alive, and its effects would happen twice.
  if (any_of(MI.defs().drop_front(),
             [&](const MachineOperand &Def) { return MF.getInfo(Def.getReg()).NumUses != 0; }))
    return false;
  const Effect Own = getEffect(MF, MI);
  const bool MovesFreely = Own == Effect::InvariantLoad && !MF.getDesc(MI).is(table::IsConvergent);
  unsigned Distance = 0;
  for (const MachineInstr *Between = MI.getNext(); Between != &Root; Between = Between->getNext()) {
    if (!Between || (!MF.getDesc(*Between).is(table::IsDebug) && ++Distance > MaxDistance))
      return false;
    const Effect Other = getEffect(MF, *Between);
    if ((Other == Effect::Ordered && !MovesFreely) ||
        (Other == Effect::PlainLoad && Own == Effect::Ordered))
      return false;
  }
  return true;
}

bool isTriviallyDead(const MachineFunction &MF, const MachineInstr &MI) {
  if (MI.getNumDefs() == 0 || any_of(MI.operands(), [&](const MachineOperand &Each) {
        return Each.isDef() && (!Each.isVirtualReg() || MF.getInfo(Each.getReg()).NumUses != 0);
      }))
    return false;
  const table::Instr &Desc = MF.getDesc(MI);
  return MI.getFlag(MachineInstr::Folded) ||
         (getEffect(MF, MI) != Effect::Ordered && !Desc.is(table::IsTerminator) &&
          (!Desc.is(table::MayRaiseFPException) || MI.getFlag(MachineInstr::NoFPExcept)));
}

int64_t getVectorFill(const MachineFunction &MF, VReg Reg) {
  const MachineInstr *Def = getDefThroughCopies(MF, MachineOperand::use(Reg));
  if (!Def ||
      !is_contained<Opcode>({TargetOpcode::G_BUILD_VECTOR, TargetOpcode::G_BUILD_VECTOR_TRUNC,
                             TargetOpcode::G_SPLAT_VECTOR},
                            Def->getOpcode()))
    return 1;
  for (const int64_t Fill : {0, -1})
    if (all_of(Def->explicitUses(), [&](const MachineOperand &Element) {
          const MachineInstr *Constant = getConstantDef(MF, Element);
          return Constant && Constant->getOperand(1).Value == Fill;
        }))
      return Fill;
  return 1;
}

int64_t queryInstr(Query Q, const MachineFunction &MF, const MachineInstr &MI,
                   const MachineInstr &Root) {
  return answerForInstr(Q, MF, MI, Root);
}

int64_t queryOperand(Query Q, const MachineFunction &MF, GISelKnownBits &KB,
                     const MachineOperand &Operand, const MachineInstr &Root) {
  return answerForOperand(Q, MF, MF.getInfos().data(), KB, Operand, Root);
}

} // namespace tessel
