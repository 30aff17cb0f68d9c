// Quicker ways to the answers of InstrFacts.cpp, for the scalars that most queries meet.
#include "FactCache.h"
#include "WordFacts.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

static bool isWord(LLT Type) { return !Type.isVector() && Type.getScalarSizeInBits() - 1 < 64; }

static bool isPlainUse(const MachineOperand &Operand) {
  return Operand.isVirtualReg() && !Operand.getSubReg() &&
         !(Operand.Flags & (RegState::Define | RegState::Undef));
}

/// Whether the instruction alone shows that nothing will be known of its result.
[[gnu::always_inline]] static inline bool isOpaque(const MachineFunction &MF,
                                                   const MachineInstr *Def) {
  if (!Def)
    return true;
  if (Def->getFlag(MachineInstr::FmNoNans))
    return false;
  if (Def->getOpcode() == COPY)
    return Def->getOperand(1).isPhysicalReg();
  if (Def->getOpcode() == G_LOAD)
    return Def->Memory.Count != 1 || MF.getMemOperands(*Def).front().Ranges.empty();
  return Def->getOpcode() >= FirstTargetOpcode && !MF.getDesc(*Def).is(table::IsGeneric);
}

/// Flags that only the general way heeds.
inline bool FactCache::hasPromises(const MachineInstr &MI) const {
  return MI.getFlag(MI.getOpcode() == G_PTR_ADD ? HeededFlags | MachineInstr::NoUWrap
                                                : HeededFlags);
}

inline void FactCache::settleAsUnknown(NodeId Id) {
  Node &Asked = Nodes[Id];
  WordFacts::unknown(Asked.Type.getScalarSizeInBits()).store(Asked.Facts, false);
  Asked.Progress = State::Settled;
}

/// One opaque operand makes a sum or a choice opaque too, which spares the walk behind the others.
/// That is most loops: selection goes from the end, so what they carry round is selected by now.
bool FactCache::settleAtSight(NodeId Id) {
  Node &Asked = Nodes[Id];
  if (!isWord(Asked.Type) || MF->IsSelected)
    return false;
  const MachineInstr *Def = MF->getVRegDef(Asked.Reg);
  if (isOpaque(*MF, Def)) {
    settleAsUnknown(Id);
    return true;
  }
  const Opcode Opc = Def->getOpcode();
  if (Opc == G_CONSTANT) {
    const MachineOperand &Value = Def->getOperand(1);
    if (Value.Kind != OperandKind::CImm || Def->getFlags() ||
        Value.Id != Asked.Type.getScalarSizeInBits())
      return false;
    WordFacts{0, static_cast<uint64_t>(Value.Value) << (64 - Value.Id), Value.Id}.store(Asked.Facts,
                                                                                        true);
    Asked.Progress = State::Settled;
    return true;
  }
  const bool IsPhi = Opc == G_PHI || Opc == PHI;
  if (!(IsPhi || Opc == G_SELECT || Opc == G_ADD || Opc == G_SUB || Opc == G_XOR) ||
      hasPromises(*Def))
    return false;
  for (unsigned Index = Opc == G_SELECT ? 2 : 1; Index < Def->getNumExplicitOperands();
       Index += IsPhi ? 2 : 1) {
    const MachineOperand &Operand = Def->getOperand(Index);
    if (isPlainUse(Operand) && isOpaque(*MF, MF->getVRegDef(Operand.getReg())) &&
        isWord(getType(Operand.getReg()))) {
      // An edit of that operand must find that something was derived from it.
      settleAsUnknown(getNode(Operand.getReg(), FactQuery::AllLanes));
      settleAsUnknown(Id);
      return true;
    }
  }
  return false;
}

/// Null unless the operand is a word whose facts are final.
[[gnu::always_inline]] inline const ValueFacts *FactCache::readWord(NodeId For,
                                                                    const MachineOperand &Operand) {
  if (!isPlainUse(Operand) || !isWord(getType(Operand.getReg())))
    return nullptr;
  const NodeId Id = getNode(Operand.getReg(), FactQuery::AllLanes);
  if (Nodes[Id].Progress == State::Unvisited)
    visit(Id);
  if (Nodes[Id].Progress == State::Settled)
    return &Nodes[Id].Facts;
  Nodes[For].LowLink = std::min(Nodes[For].LowLink, Nodes[Id].LowLink);
  Nodes[For].IsOnCycle = true;
  return nullptr;
}

static std::optional<WordFacts> computeWordLoad(const MachineFunction &MF, const MachineInstr &MI,
                                                unsigned Width) {
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  if (Accesses.size() != 1 || !Accesses[0].Ranges.empty() || !isWord(Accesses[0].MemoryType) ||
      Accesses[0].MemoryType.getScalarSizeInBits() >= Width)
    return std::nullopt;
  return word::extend(WordFacts::unknown(Accesses[0].MemoryType.getScalarSizeInBits()), Width,
                      MI.getOpcode() == G_SEXTLOAD);
}

[[gnu::always_inline]] static inline std::optional<WordFacts>
computeWordCast(const MachineInstr &MI, const WordFacts &Value, unsigned Width) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_SEXT_INREG) {
    const uint64_t Kept = MI.getOperand(2).Value;
    if (Value.Width != Width || Kept == 0 || Kept >= Width)
      return std::nullopt;
    return word::extend(word::truncate(Value, Kept), Width, true);
  }
  if (Opc == G_TRUNC)
    return Value.Width > Width ? std::optional(word::truncate(Value, Width)) : std::nullopt;
  if (Value.Width >= Width || MI.getFlag(MachineInstr::NonNeg))
    return std::nullopt;
  return Opc == G_ANYEXT ? word::anyExtend(Value, Width)
                         : word::extend(Value, Width, Opc == G_SEXT);
}

[[gnu::always_inline]] static inline std::optional<WordFacts>
computeWordBinary(const MachineInstr &MI, const WordFacts &L, const WordFacts &R) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_SHL || Opc == G_LSHR || Opc == G_ASHR) {
    const uint64_t Count = R.One >> (64 - R.Width);
    if (R.Unknown || Count >= L.Width)
      return std::nullopt;
    return Opc == G_SHL
               ? word::shiftLeft(L, Count)
               : word::shiftRight(L, Count, Opc == G_ASHR, MI.getFlag(MachineInstr::IsExact));
  }
  if (L.Width != R.Width)
    return std::nullopt;
  return Opc == G_AND   ? word::bitAnd(L, R)
         : Opc == G_OR  ? word::bitOr(L, R)
         : Opc == G_XOR ? word::bitXor(L, R)
         : Opc == G_SUB ? word::sub(L, R)
                        : word::add(L, R);
}

bool FactCache::evaluateWord(NodeId Id) {
  const LLT Type = Nodes[Id].Type;
  const MachineInstr *MI = MF->getVRegDef(Nodes[Id].Reg);
  if (!isWord(Type) || MF->IsSelected || hasPromises(*MI) || MI->getNumDefs() != 1 ||
      !MI->getOperand(0).isIdenticalTo(MachineOperand::def(Nodes[Id].Reg)))
    return false;
  const unsigned Width = Type.getScalarSizeInBits();
  bool NeverPoison = !MI->getFlag(MachineInstr::PoisonFlags | MachineInstr::FmNoInfs);
  // Reading the next operand may move the facts of this one.
  const auto Read = [&](unsigned Index) __attribute__((always_inline)) -> std::optional<WordFacts> {
    const ValueFacts *Facts = readWord(Id, MI->getOperand(Index));
    if (!Facts)
      return std::nullopt;
    NeverPoison &= Facts->NeverPoison;
    return WordFacts::from(*Facts);
  };
  std::optional<WordFacts> Result;
  // clang-format off
  switch (MI->getOpcode()) {
  case COPY:
    if (const ValueFacts *Source = readWord(Id, MI->getOperand(1));
        Source && Source->getWidth() == Width && NeverPoison) {
      Nodes[Id].Facts = *Source;
      return true;
    }
    return false;
  case G_ZEXTLOAD: case G_SEXTLOAD:
    NeverPoison = false;
    Result = computeWordLoad(*MF, *MI, Width);
    break;
  case G_TRUNC: case G_ZEXT: case G_SEXT: case G_ANYEXT: case G_SEXT_INREG:
    if (const std::optional<WordFacts> Value = Read(1))
      Result = computeWordCast(*MI, *Value, Width);
    break;
  case G_ADD: case G_PTR_ADD: case G_SUB: case G_AND: case G_OR: case G_XOR:
  case G_SHL: case G_LSHR: case G_ASHR:
    if (const std::optional<WordFacts> L = Read(1); L && L->Width == Width)
      if (const std::optional<WordFacts> R = Read(2))
        Result = computeWordBinary(*MI, *L, *R);
    break;
  default:
    break;
  }
  // clang-format on
  if (Result)
    Result->store(Nodes[Id].Facts, NeverPoison);
  return Result.has_value();
}

} // namespace tessel
