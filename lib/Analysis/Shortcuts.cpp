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

/// Null if the operand has no facts yet. It must be a whole word.
[[gnu::always_inline]] inline const ValueFacts *FactCache::readWord(NodeId For, VReg Reg) {
  const NodeId Id = getNode(Reg, FactQuery::AllLanes);
  if (Nodes[Id].Progress == State::Unvisited)
    visit(Id);
  const Node &Read = Nodes[Id];
  if (Read.Progress != State::Settled) {
    Cyclic.push_back(Id);
    Nodes[For].LowLink = std::min(Nodes[For].LowLink, Read.LowLink);
    Nodes[For].IsOnCycle = true;
  }
  return Read.Progress >= State::Assumed ? &Read.Facts : nullptr;
}

/// Zero unless the operand reads all of a word.
[[gnu::always_inline]] inline unsigned FactCache::getWordWidth(const MachineOperand &Use) const {
  const LLT Type = isPlainUse(Use) ? getType(Use.getReg()) : LLT();
  return isWord(Type) ? Type.getScalarSizeInBits() : 0;
}

/// A phi, a select or a copy: one of the operands from First on, Step apart.
FactCache::Outcome FactCache::evaluateChoice(NodeId Id, const MachineInstr &MI, unsigned First,
                                             unsigned Step, ValueFacts &Result) {
  const unsigned Width = Nodes[Id].Type.getScalarSizeInBits();
  const unsigned End = MI.getOpcode() == COPY ? 2 : MI.getNumExplicitOperands();
  if (First >= End || MI.getFlags())
    return Outcome::Unhandled;
  for (unsigned Index = First; Index < End; Index += Step)
    if (getWordWidth(MI.getOperand(Index)) != Width)
      return Outcome::Unhandled;
  bool HasAny = false, LacksAny = false;
  for (unsigned Index = First; Index < End; Index += Step) {
    const VReg Reg = MI.getReg(Index);
    const ValueFacts *Choice = readWord(Id, Reg);
    if (!Choice)
      LacksAny = true;
    else
      Result = std::exchange(HasAny, true) ? Result.either(*Choice) : *Choice;
    if (Index == First && Choice && Choice->isUnknown() &&
        findNode(Reg)->Progress == State::Settled)
      break;
  }
  Result.NeverPoison &= MI.getOpcode() != G_SELECT;
  return !HasAny || (LacksAny && MI.getOpcode() == G_SELECT) ? Outcome::Unreached : Outcome::Found;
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

FactCache::Outcome FactCache::evaluateWord(NodeId Id, ValueFacts &Facts) {
  const LLT Type = Nodes[Id].Type;
  const MachineInstr *MI = MF->getVRegDef(Nodes[Id].Reg);
  if (!isWord(Type) || MF->IsSelected || hasPromises(*MI) || MI->getNumDefs() != 1 ||
      !MI->getOperand(0).isIdenticalTo(MachineOperand::def(Nodes[Id].Reg)))
    return Outcome::Unhandled;
  const unsigned Width = Type.getScalarSizeInBits();
  bool NeverPoison = !MI->getFlag(MachineInstr::PoisonFlags | MachineInstr::FmNoInfs);
  // Reading the next operand may move the facts of this one.
  const auto Read = [&](unsigned Index, WordFacts &Word) __attribute__((always_inline)) {
    const ValueFacts *Found = readWord(Id, MI->getReg(Index));
    if (Found) {
      NeverPoison &= Found->NeverPoison;
      Word = WordFacts::from(*Found);
    }
    return Found != nullptr;
  };
  std::optional<WordFacts> Result;
  WordFacts L = {}, R = {};
  // clang-format off
  switch (MI->getOpcode()) {
  case COPY: case PHI: case G_PHI:
    return evaluateChoice(Id, *MI, 1, 2, Facts);
  case G_SELECT:
    return evaluateChoice(Id, *MI, 2, 1, Facts);
  case G_ZEXTLOAD: case G_SEXTLOAD:
    NeverPoison = false;
    Result = computeWordLoad(*MF, *MI, Width);
    break;
  case G_TRUNC: case G_ZEXT: case G_SEXT: case G_ANYEXT: case G_SEXT_INREG:
    if (!getWordWidth(MI->getOperand(1)))
      break;
    if (!Read(1, L))
      return Outcome::Unreached;
    Result = computeWordCast(*MI, L, Width);
    break;
  case G_ADD: case G_PTR_ADD: case G_SUB: case G_AND: case G_OR: case G_XOR:
  case G_SHL: case G_LSHR: case G_ASHR:
    if (getWordWidth(MI->getOperand(1)) != Width || !getWordWidth(MI->getOperand(2)))
      break;
    if (const bool HasLeft = Read(1, L); !Read(2, R) || !HasLeft)
      return Outcome::Unreached;
    Result = computeWordBinary(*MI, L, R);
    break;
  default:
    break;
  }
  // clang-format on
  if (!Result)
    return Outcome::Unhandled;
  Result->store(Facts, NeverPoison);
  return Outcome::Found;
}

} // namespace tessel
