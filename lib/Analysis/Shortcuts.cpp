// Quicker ways to the answers of InstrFacts.cpp, for the words that most queries meet.
#include "FactCache.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

/// Flags that only the general way heeds.
inline bool FactCache::hasPromises(const MachineInstr &MI) const {
  return MI.getFlag(HeededFlags);
}

/// Null unless the operand reads all of a word.
[[gnu::always_inline]] inline FactCache::Node *FactCache::findWord(const MachineOperand &Use) {
  if (!isPlainUse(Use))
    return nullptr;
  Node &Found = getNode(Use.getReg());
  return Found.WordWidth ? &Found : nullptr;
}

/// False if Read has no facts yet.
[[gnu::always_inline]] inline bool FactCache::reach(Node &For, Node &Read) {
  if (Read.Progress == State::Unvisited)
    visit(Read);
  if (Read.Progress == State::Settled) [[likely]]
    return true;
  noteCycle(For, Read);
  return Read.Progress == State::Assumed;
}

[[gnu::always_inline]] inline FactCache::Outcome FactCache::pass(Node &To, Node &From,
                                                                 WordFacts &Result) {
  if (!reach(To, From))
    return Outcome::Unreached;
  Result = From.Word;
  return Outcome::Found;
}

/// A phi or a select: one of the operands from First on, Step apart.
FactCache::Outcome FactCache::evaluateChoice(Node &Asked, const MachineInstr &MI, unsigned First,
                                             unsigned Step, WordFacts &Result) {
  const unsigned End = MI.getNumExplicitOperands();
  if (First >= End || MI.getFlag(MachineInstr::SpelledFlags))
    return Outcome::Unhandled;
  for (unsigned Index = First; Index < End; Index += Step)
    if (!isPlainUse(MI.getOperand(Index)) ||
        getType(MI.getReg(Index)).getShape() != Asked.Type.getShape())
      return Outcome::Unhandled;
  bool HasAny = false, LacksAny = false;
  for (unsigned Index = First; Index < End; Index += Step) {
    Node &Choice = getNode(MI.getReg(Index), Asked.Lane);
    if (!reach(Asked, Choice))
      LacksAny = true;
    else
      Result = std::exchange(HasAny, true) ? Result.either(Choice.Word) : Choice.Word;
    if (Index == First && Choice.Progress == State::Settled && Choice.Word.isUnknown())
      break;
  }
  Result.NeverPoison &= MI.getOpcode() != G_SELECT;
  return !HasAny || (LacksAny && MI.getOpcode() == G_SELECT) ? Outcome::Unreached : Outcome::Found;
}

/// Takes a result that is one operand as it is, or one lane of one.
FactCache::Outcome FactCache::evaluateMove(Node &Asked, const MachineInstr &MI, WordFacts &Result) {
  const Opcode Opc = MI.getOpcode();
  const ArrayRef<MachineOperand> Parts = MI.explicitUses();
  const unsigned Place = findResult(MI, Asked.Reg);
  if (Parts.empty() || !isPlainUse(Parts[0]) || Place == MI.getNumDefs() ||
      MI.getFlag(MachineInstr::SpelledFlags) || (Opc != G_UNMERGE_VALUES && MI.getNumDefs() != 1))
    return Outcome::Unhandled;
  const LLT Part = getNode(Parts[0].getReg()).Type;
  if (Opc == COPY && Part.getSizeInBits() != Asked.Type.getSizeInBits()) {
    Result = WordFacts(Asked.WordWidth);
    return Outcome::Found;
  }
  const unsigned Lane =
      Place * Asked.Type.getNumElements() + (Asked.Type.isVector() ? Asked.Lane : 0);
  const bool Joins = Opc == G_BUILD_VECTOR || Opc == G_CONCAT_VECTORS;
  const unsigned Index = Joins ? Lane / Part.getNumElements() : 0;
  if (Index >= Parts.size() || !isPlainUse(Parts[Index]))
    return Outcome::Unhandled;
  const unsigned OfPart = Lane - Index * Part.getNumElements();
  Node &Read = getNode(Parts[Index].getReg(), OfPart);
  if (Read.WordWidth != Asked.WordWidth || Read.Type != Part || OfPart >= Part.getNumElements() ||
      (!Joins && Opc != G_UNMERGE_VALUES && Part.getShape() != Asked.Type.getShape()))
    return Outcome::Unhandled;
  return pass(Asked, Read, Result);
}

static std::optional<WordFacts> computeWordLoad(const MachineFunction &MF, const MachineInstr &MI,
                                                unsigned Width) {
  const ArrayRef<MachineMemOperand> Accesses = MF.getMemOperands(MI);
  if (Accesses.size() != 1 || !Accesses[0].Ranges.empty() || !isWord(Accesses[0].MemoryType) ||
      Accesses[0].MemoryType.getScalarSizeInBits() >= Width)
    return std::nullopt;
  return word::extend(WordFacts(Accesses[0].MemoryType.getScalarSizeInBits()), Width,
                      MI.getOpcode() == G_SEXTLOAD);
}

/// The value, if all of it is known and it is below Limit. Otherwise Limit.
static unsigned getCount(const WordFacts &Count, unsigned Limit) {
  return Count.Unknown ? Limit : std::min<uint64_t>(Count.One >> (64 - Count.Width), Limit);
}

[[gnu::always_inline]] static inline std::optional<WordFacts>
computeWordUnary(const MachineInstr &MI, const WordFacts &Value, unsigned Width) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_SEXT_INREG || Opc == G_ASSERT_SEXT || Opc == G_ASSERT_ZEXT) {
    const uint64_t Kept = MI.getOperand(2).Value;
    if (Value.Width != Width || Kept == 0 || Kept >= Width)
      return std::nullopt;
    if (Opc == G_SEXT_INREG)
      return word::extend(word::truncate(Value, Kept), Width, true);
    // Only the general way keeps these.
    if (Value.NeverNaN || Value.NeverSNaN)
      return std::nullopt;
    return word::assume(Value, Kept, Opc == G_ASSERT_SEXT);
  }
  if (Opc == G_TRUNC)
    return Value.Width > Width ? std::optional(word::truncate(Value, Width)) : std::nullopt;
  if (Value.Width >= Width)
    return std::nullopt;
  return Opc == G_ANYEXT ? word::anyExtend(Value, Width)
                         : word::extend(Value, Width, Opc == G_SEXT);
}

[[gnu::always_inline]] static inline std::optional<WordFacts>
computeWordBinary(const MachineInstr &MI, const WordFacts &L, const WordFacts &R) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_SHL || Opc == G_LSHR || Opc == G_ASHR) {
    const unsigned Count = getCount(R, L.Width);
    if (Count == L.Width)
      return std::nullopt;
    return Opc == G_SHL
               ? word::shiftLeft(L, Count)
               : word::shiftRight(L, Count, Opc == G_ASHR);
  }
  if (L.Width != R.Width)
    return std::nullopt;
  return Opc == G_AND   ? word::bitAnd(L, R)
         : Opc == G_OR  ? word::bitOr(L, R)
         : Opc == G_XOR ? word::bitXor(L, R)
         : Opc == G_SUB ? word::sub(L, R)
         : Opc == G_MUL ? word::mul(L, R)
                        : word::add(L, R);
}

static std::optional<WordFacts> computeWordField(const WordFacts &Value, const WordFacts &Offset,
                                                 const WordFacts &Size, bool IsSigned) {
  const unsigned Width = Value.Width;
  const unsigned First = getCount(Offset, Width);
  const unsigned Count = getCount(Size, Width);
  if (First == Width || Count == Width || Count == 0)
    return std::nullopt;
  const WordFacts Shifted = word::shiftRight(Value, First, false).spellOut();
  return word::extend(word::truncate(Shifted, Count), Width, IsSigned);
}

[[gnu::always_inline]] inline FactCache::Outcome
FactCache::evaluateArithmetic(Node &Asked, const MachineInstr &MI, WordFacts &Result) {
  const unsigned Width = Asked.WordWidth;
  const Opcode Opc = MI.getOpcode();
  bool NeverPoison = !MI.getFlag(MachineInstr::PoisonFlags | MachineInstr::FmNoInfs);
  std::optional<WordFacts> Found;
  // clang-format off
  switch (Opc) {
  case G_ZEXTLOAD: case G_SEXTLOAD:
    NeverPoison = false;
    Found = computeWordLoad(*MF, MI, Width);
    break;
  case G_ASSERT_SEXT: case G_ASSERT_ZEXT:
    NeverPoison = false;
    [[fallthrough]];
  case G_TRUNC: case G_ZEXT: case G_SEXT: case G_ANYEXT: case G_SEXT_INREG:
    if (Node *Value = findWord(MI.getOperand(1))) {
      if (!reach(Asked, *Value))
        return Outcome::Unreached;
      NeverPoison &= Value->Word.NeverPoison;
      Found = computeWordUnary(MI, Value->Word, Width);
    }
    break;
  case G_ADD: case G_PTR_ADD: case G_SUB: case G_MUL: case G_AND: case G_OR: case G_XOR:
  case G_SHL: case G_LSHR: case G_ASHR:
    if (Node *L = findWord(MI.getOperand(1)), *R = findWord(MI.getOperand(2));
        L && R && L->WordWidth == Width) {
      if (const bool HasLeft = reach(Asked, *L); !reach(Asked, *R) || !HasLeft)
        return Outcome::Unreached;
      NeverPoison &= L->Word.NeverPoison & R->Word.NeverPoison;
      Found = computeWordBinary(MI, L->Word, R->Word);
    }
    break;
  case G_UBFX: case G_SBFX:
    if (Node *Value = findWord(MI.getOperand(1)), *Offset = findWord(MI.getOperand(2)),
             *Size = findWord(MI.getOperand(3));
        Value && Offset && Size && Value->WordWidth == Width) {
      bool HasAll = true;
      for (Node *Each : {Value, Offset, Size})
        HasAll &= reach(Asked, *Each);
      if (!HasAll)
        return Outcome::Unreached;
      NeverPoison = false;
      Found = computeWordField(Value->Word, Offset->Word, Size->Word, Opc == G_SBFX);
    }
    break;
  default:
    break;
  }
  // clang-format on
  if (!Found)
    return Outcome::Unhandled;
  Result = Found->spellOut();
  Result.NeverPoison = NeverPoison;
  return Outcome::Found;
}

FactCache::Outcome FactCache::evaluateWord(Node &Asked, WordFacts &Result) {
  const MachineInstr *MI = MF->getVRegDef(Asked.Reg);
  if (!Asked.WordWidth || !MI || MF->IsSelected || hasPromises(*MI))
    return Outcome::Unhandled;
  const Opcode Opc = MI->getOpcode();
  if (Opc == G_UNMERGE_VALUES)
    return evaluateMove(Asked, *MI, Result);
  if (MI->getNumDefs() != 1 || !MI->getOperand(0).isIdenticalTo(MachineOperand::def(Asked.Reg)))
    return Outcome::Unhandled;
  // clang-format off
  switch (Opc) {
  case COPY: case G_CONSTANT_FOLD_BARRIER: case G_PTRTOINT: case G_INTTOPTR:
    if (Node *Source = findWord(MI->getOperand(1)); Source && !Asked.Type.isVector() &&
        Source->WordWidth == Asked.WordWidth && !MI->getFlag(MachineInstr::SpelledFlags))
      return pass(Asked, *Source, Result);
    [[fallthrough]];
  case G_BUILD_VECTOR: case G_CONCAT_VECTORS:
    return evaluateMove(Asked, *MI, Result);
  case PHI: case G_PHI:
    return evaluateChoice(Asked, *MI, 1, 2, Result);
  case G_SELECT:
    return evaluateChoice(Asked, *MI, 2, 1, Result);
  default:
    return Asked.Lane == FactQuery::AllLanes ? evaluateArithmetic(Asked, *MI, Result)
                                             : Outcome::Unhandled;
  }
  // clang-format on
}

} // namespace tessel
