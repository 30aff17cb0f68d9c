#include "tessel/MatchTable/Queries.h"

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
  if (MI.getBlock() != Root.getBlock() ||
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

static int64_t queryMemory(Query Q, const MachineFunction &MF, const MachineInstr &MI) {
  if (MF.getMemOperands(MI).size() != 1)
    return -1;
  const MachineMemOperand &Access = MF.getMemOperands(MI).front();
  switch (Q) {
  case Query::MemorySize:
    return Access.MemoryType.getSizeInBits();
  case Query::MemoryElementSize:
    return Access.MemoryType.getScalarSizeInBits();
  case Query::MemoryAlign:
    return int64_t{1} << Access.LogAlign;
  case Query::MemoryAddressSpace:
    return Access.AddressSpace;
  case Query::MemoryOrdering:
    return static_cast<int64_t>(Access.Ordering);
  case Query::MemoryFlags:
    return Access.Flags;
  default: {
    const MachineOperand &Value = MI.getOperand(MI.getOpcode() == TargetOpcode::G_INDEXED_STORE);
    if (!Value.isVirtualReg() || !Access.MemoryType.isValid())
      return -1;
    return Access.MemoryType.getSizeInBits() < MF.getType(Value.getReg()).getSizeInBits();
  }
  }
}

int64_t queryInstr(Query Q, const MachineFunction &MF, const MachineInstr &MI,
                   const MachineInstr &Root) {
  switch (Q) {
  case Query::Opcode:
    return MI.getOpcode();
  case Query::NumDefs:
    return MI.getNumDefs();
  case Query::NumOperands:
    return MI.getNumExplicitOperands();
  case Query::Intrinsic:
    return MI.getOperand(MI.getNumDefs()).Value;
  case Query::Flags:
    return MI.getFlags() & MachineInstr::SpelledFlags;
  case Query::CanFold:
    return canFoldInto(MF, MI, Root);
  default:
    return queryMemory(Q, MF, MI);
  }
}

/// The low 64 bits of a mask.
static int64_t toInteger(const APInt &Mask) { return static_cast<int64_t>(Mask.getRawData()[0]); }

/// 0 or -1 if every element of a vector is that constant, and otherwise 1.
static int64_t getVectorFill(const MachineFunction &MF, VReg Reg) {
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

/// The answer for an operand that is no whole virtual register.
static int64_t getNeutralAnswer(Query Q) {
  return Q == Query::AddressSpace ? -1 : Q == Query::VectorFill;
}

static int64_t queryRegister(Query Q, const MachineFunction &MF, GISelKnownBits &KB, VReg Reg) {
  const VRegInfo &Info = MF.getInfo(Reg);
  switch (Q) {
  case Query::Shape:
    return Info.Shape;
  case Query::Bank:
    return Info.Bank;
  case Query::AddressSpace:
    return MF.getType(Reg).isPointer() ? int64_t{MF.getType(Reg).getAddressSpace()} : -1;
  case Query::SizeInBits:
    return MF.getType(Reg).getSizeInBits();
  case Query::NumElements:
    return MF.getType(Reg).getNumElements();
  case Query::NumUses:
    return Info.NumUses;
  case Query::DefOpcode:
  case Query::DefFlags: {
    const MachineInstr *Def = getDefThroughCopies(MF, MachineOperand::use(Reg));
    return Def ? queryInstr(Q == Query::DefFlags ? Query::Flags : Query::Opcode, MF, *Def, *Def)
               : 0;
  }
  case Query::VectorFill:
    return getVectorFill(MF, Reg);
  case Query::KnownZeros:
    return toInteger(KB.getKnownZeroes(Reg));
  case Query::KnownOnes:
    return toInteger(KB.getKnownOnes(Reg));
  case Query::SignBitIsZero:
    return KB.signBitIsZero(Reg);
  case Query::NumSignBits:
    return KB.computeNumSignBits(Reg);
  case Query::IsNeverNaN:
    return KB.isKnownNeverNaN(Reg);
  case Query::IsNeverZero:
    return KB.isKnownNeverZero(Reg);
  default:
    return 0;
  }
}

int64_t queryOperand(Query Q, const MachineFunction &MF, GISelKnownBits &KB,
                     const MachineOperand &Operand) {
  if (Operand.isVirtualReg())
    return Operand.getSubReg() ? getNeutralAnswer(Q) : queryRegister(Q, MF, KB, Operand.getReg());
  switch (Q) {
  case Query::Value:
    return Operand.Value;
  case Query::IsImm:
    return Operand.Kind >= OperandKind::Imm && Operand.Kind <= OperandKind::FPImm;
  case Query::SymbolTraits:
    return Operand.Kind == OperandKind::Global ? Operand.Flags : 0;
  default:
    return getNeutralAnswer(Q);
  }
}

} // namespace tessel
