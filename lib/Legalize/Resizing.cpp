// Constants, and the instructions that only move bits between values of different widths.
#include "Driver.h"
#include "Widths.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

static bool isLoad(Opcode Opc) { return Opc >= G_LOAD && Opc <= G_ZEXTLOAD; }

static bool isConstant(Opcode Opc) { return Opc == G_CONSTANT || Opc == G_FCONSTANT; }

bool Driver::isOpaque(VReg Value) const {
  const MachineInstr *Def = MF->getVRegDef(Value);
  if (!Def || MF->getInfo(Value).Class || MF->getInfo(Value).Bank)
    return true;
  const Opcode Opc = Def->getOpcode();
  if (isLoad(Opc))
    return getBits(Value) > WordBits && MF->getMemOperands(*Def).front().isAtomic();
  if (isConstant(Opc))
    return Def->getOperand(1).Kind == OperandKind::WideImm && !findBits(*MF, Value);
  return Opc != G_TRUNC && Opc != G_MERGE_VALUES && Opc != G_IMPLICIT_DEF && !isCarrier(*Def);
}

VReg Driver::merge(VReg Low, VReg High) {
  return B.value(G_MERGE_VALUES, LLT::scalar(2 * getBits(Low)), Low, High);
}

VReg Driver::getWhole(VReg Value) {
  const unsigned Bits = getWholeBits(getBits(Value));
  if (getBits(Value) == Bits)
    return Value;
  if (isOpaque(Value))
    return B.value(G_ANYEXT, LLT::scalar(Bits), Value);
  MachineInstr &Def = *MF->getVRegDef(Value);
  if (isConstant(Def.getOpcode()) || Def.getOpcode() == G_IMPLICIT_DEF)
    return extend(G_ANYEXT, Value, Bits);
  if (isLoad(Def.getOpcode()))
    reshapeLoad(Def);
  else if (Def.getOpcode() != G_TRUNC)
    reshape(Def);
  return MF->getVRegDef(Value)->getReg(1);
}

Driver::Halves Driver::split(VReg Whole) {
  const unsigned Bits = getBits(Whole) / 2;
  const LLT Half = LLT::scalar(Bits);
  if (isOpaque(Whole)) {
    const SmallVector<VReg, 4> Parts = B.unmerge(Whole, Half);
    return {Parts[0], Parts[1]};
  }
  MachineInstr &Def = *MF->getVRegDef(Whole);
  if (const std::optional<APInt> Value = findBits(*MF, Whole)) {
    const VReg Low = B.constant(Half, Value->trunc(Bits));
    return {Low, B.constant(Half, Value->extractBits(Bits, Bits))};
  }
  if (Def.getOpcode() == G_IMPLICIT_DEF) {
    const VReg Undefined = B.value(G_IMPLICIT_DEF, Half);
    return {Undefined, Undefined};
  }
  if (isLoad(Def.getOpcode()))
    reshapeLoad(Def);
  else if (Def.getOpcode() != G_MERGE_VALUES)
    reshape(Def);
  const MachineInstr &Note = *MF->getVRegDef(Whole);
  return {Note.getReg(1), Note.getReg(2)};
}

VReg Driver::appendFill(Opcode Kind, VReg Low) {
  const LLT Type = MF->getType(Low);
  return merge(Low, Kind == G_ANYEXT ? B.value(G_IMPLICIT_DEF, Type)
                    : Kind == G_ZEXT
                        ? B.constant(Type, 0)
                        : B.binary(G_ASHR, Low, B.constant(Word, Type.getSizeInBits() - 1)));
}

VReg Driver::extendInPlace(Opcode Kind, VReg Whole, unsigned From) {
  const unsigned Bits = getBits(Whole);
  if (Kind == G_ANYEXT || From == Bits)
    return Whole;
  if (Bits > WordBits) {
    const auto [Low, High] = split(Whole);
    return From <= Bits / 2 ? appendFill(Kind, extendInPlace(Kind, Low, From))
                            : merge(Low, extendInPlace(Kind, High, From - Bits / 2));
  }
  if (const std::optional<VReg> Extended = findExtended(Kind, Whole, From))
    return *Extended;
  return Kind == G_SEXT ? B.binary(G_SEXT_INREG, Whole, MO::imm(From))
                        : B.withConstant(G_AND, Whole, maskTrailingOnes<uint64_t>(From));
}

std::optional<VReg> Driver::findWord(Opcode Kind, VReg Half, unsigned From) {
  MachineInstr *Def = isOpaque(Half) ? nullptr : MF->getVRegDef(Half);
  if (Def && Def->getOpcode() == G_TRUNC)
    return extendInPlace(Kind, Def->getReg(1), From);
  if (!Def || Kind != G_SEXT || (Def->getOpcode() != G_LOAD && Def->getOpcode() != G_SEXTLOAD))
    return std::nullopt;
  const MachineMemOperand &Access = MF->getMemOperands(*Def).front();
  if (Access.isAtomic() || Access.MemoryType.getSizeInBits() != From)
    return std::nullopt;
  Builder After = Builder::after(*MF, *Def);
  MF->setOpcode(*Def, G_SEXTLOAD);
  MF->setOperand(*Def, 0, MO::def(After.create(Word)));
  After.value(G_TRUNC, Half, Def->getReg(0));
  return Def->getReg(0);
}

VReg Driver::extend(Opcode Kind, VReg Value, unsigned Bits) {
  const unsigned From = getBits(Value);
  const LLT Type = LLT::scalar(Bits);
  // Small numbers of either sign are the cheapest, and a true condition is one.
  const bool IsSigned = Kind == G_SEXT || (Kind == G_ANYEXT && From != 1);
  if (const MO *Constant = findConstant(*MF, Value); Constant && (IsSigned || From < 64))
    return B.constant(Type, IsSigned ? Constant->Value
                                     : Constant->Value & maskTrailingOnes<uint64_t>(From));
  if (const std::optional<APInt> Constant = findBits(*MF, Value))
    return B.constant(Type, IsSigned ? Constant->sext(Bits) : Constant->zext(Bits));
  if (findDef(*MF, Value, G_IMPLICIT_DEF))
    return Kind == G_ANYEXT ? B.value(G_IMPLICIT_DEF, Type) : B.constant(Type, 0);

  VReg Whole = getWhole(Value);
  if (getBits(Whole) >= std::min(Bits, WordBits))
    Whole = extendInPlace(Kind, Whole, From);
  else if (const std::optional<VReg> Found = findWord(Kind, Whole, From))
    Whole = *Found;
  else
    Whole = B.value(Kind, Word, extendInPlace(Kind, Whole, From));
  while (getBits(Whole) < Bits)
    Whole = appendFill(Kind, Whole);
  return B.resize(Kind, Whole, Bits);
}

/// One that is narrower than a word waits for its users, which extend it as they need.
bool Driver::visitConstant(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const unsigned Bits = getBits(Result);
  if (MI.getOpcode() == G_CONSTANT ? Bits <= WordBits : Can.isSelectable(MI))
    return false;
  const std::optional<APInt> Value = findBits(*MF, Result);
  if (!Value)
    return fail(MI);
  if (Bits <= WordBits)
    return replace(Result, B.constant(MF->getType(Result), *Value));
  if (Bits != getWholeBits(Bits))
    return replace(Result, B.resize(G_ANYEXT, getWhole(Result), Bits));
  const auto [Low, High] = split(Result);
  return replace(Result, merge(Low, High));
}

bool Driver::visitUndefined(MachineInstr &MI) {
  const unsigned Bits = getBits(MI.getReg(0));
  if (Bits <= WordBits)
    return false;
  const VReg Half = B.value(G_IMPLICIT_DEF, LLT::scalar(getWholeBits(Bits) / 2));
  return replace(MI.getReg(0), B.resize(G_ANYEXT, merge(Half, Half), Bits));
}

bool Driver::visitExtension(MachineInstr &MI) {
  const unsigned Bits = getBits(MI.getReg(0));
  if (MI.getOpcode() == G_ANYEXT && Bits == getWholeBits(getBits(MI.getReg(1))) &&
      isOpaque(MI.getReg(1)))
    return !Can.isSelectable(MI) && fail(MI);
  Opcode Kind = MI.getOpcode();
  if (const VReg Half = MI.getReg(1); Bits == WordBits && getBits(Half) == LeastBits &&
                                      !findBits(*MF, Half) && !findDef(*MF, Half, G_IMPLICIT_DEF)) {
    const std::optional<VReg> Found = findWord(Kind, Half, LeastBits);
    return Found && replace(MI.getReg(0), *Found);
  }
  if (Kind == G_ZEXT && MI.getFlag(MachineInstr::NonNeg) && MF->HasTrueFlags && Bits <= WordBits) {
    // Either extension will do: the one that is there, or else the cheaper.
    const unsigned From = getBits(MI.getReg(1));
    const MachineInstr *Note = findDef(*MF, MI.getReg(1), G_TRUNC);
    const Widths Known = measureWidths(*MF, *Facts, (Note ? *Note : MI).getReg(1));
    if (!Known.fits(G_ZEXT, From) && (Known.fits(G_SEXT, From) || From == Facts->FreeSignExtension))
      Kind = G_SEXT;
  }
  return replace(MI.getReg(0), extend(Kind, MI.getReg(1), Bits));
}

bool Driver::visitExtensionInPlace(MachineInstr &MI) {
  const unsigned Bits = getBits(MI.getReg(0));
  const unsigned From = MI.getOperand(2).Value;
  if (!isNative(MI.getReg(0)))
    return replace(MI.getReg(0),
                   B.resize(G_SEXT, extendInPlace(G_SEXT, getWhole(MI.getReg(1)), From), Bits));
  if (const MO *Constant = findConstant(*MF, MI.getReg(1)))
    return replace(MI.getReg(0),
                   B.constant(LLT::scalar(Bits), SignExtend64(Constant->Value, From)));
  if (const std::optional<VReg> Extended = findExtended(G_SEXT, MI.getReg(1), From))
    return replace(MI.getReg(0), *Extended);
  return visitOperation(MI);
}

bool Driver::visitTruncation(MachineInstr &MI) {
  const LLT Type = MF->getType(MI.getReg(0));
  const unsigned Bits = Type.getSizeInBits();
  if (const MO *Constant = findConstant(*MF, MI.getReg(1)))
    return replace(MI.getReg(0), B.constant(Type, Constant->Value));
  if (getBits(MI.getReg(1)) == getWholeBits(Bits))
    return false;
  VReg Whole = getWhole(MI.getReg(1));
  while (getBits(Whole) > std::max(getWholeBits(Bits), WordBits))
    Whole = split(Whole).first;
  if (getBits(Whole) > getWholeBits(Bits)) {
    const MachineInstr *Def = MF->getVRegDef(Whole);
    if (Def && is_contained<Opcode>({G_ANYEXT, G_SEXT, G_ZEXT}, Def->getOpcode()))
      Whole = Def->getReg(1);
    else if (Whole == MI.getReg(1) && Bits == LeastBits)
      return false;
    else
      Whole = B.resize(G_ANYEXT, Whole, LeastBits);
  }
  return replace(MI.getReg(0), B.resize(G_ANYEXT, Whole, Bits));
}

bool Driver::visitMerge(MachineInstr &MI) {
  const ArrayRef<MO> Parts = MI.explicitUses();
  const unsigned PartBits = getBits(Parts.front().getReg());
  const unsigned Bits = getBits(MI.getReg(0));
  const bool HasWholeParts =
      PartBits >= WordBits && has_single_bit(PartBits) && has_single_bit(Parts.size());
  if (HasWholeParts && Parts.size() == 2)
    return false;
  Registers Values;
  for (const MO &Each : Parts)
    Values.push_back(B.asInteger(Each.getReg()));
  // A balanced tree keeps most of the values narrow.
  while (Values.size() != 1) {
    Registers Joined;
    for (size_t Index = 0; Index < Values.size(); Index += 2) {
      const VReg Low = Values[Index];
      if (Index + 1 == Values.size() || HasWholeParts) {
        Joined.push_back(HasWholeParts ? merge(Low, Values[Index + 1]) : Low);
        continue;
      }
      const unsigned Sum = getBits(Low) + getBits(Values[Index + 1]);
      const VReg High = B.resize(G_ANYEXT, Values[Index + 1], Sum);
      const VReg Moved = B.binary(G_SHL, High, B.constant(Word, getBits(Low)));
      Joined.push_back(B.binary(G_OR, Moved, B.resize(G_ZEXT, Low, Sum)));
    }
    Values = std::move(Joined);
  }
  return replace(MI.getReg(0),
                 B.asType(B.resize(G_ANYEXT, Values.front(), Bits), MF->getType(MI.getReg(0))));
}

bool Driver::visitUnmerge(MachineInstr &MI) {
  const unsigned Count = MI.getNumDefs();
  const VReg Source = MI.getReg(Count);
  const LLT Part = MF->getType(MI.getReg(0));
  const unsigned PartBits = Part.getSizeInBits();
  Registers Parts = {Source};
  if (PartBits >= WordBits && has_single_bit(PartBits) && has_single_bit(Count)) {
    if (Count == 2 && isOpaque(Source))
      return false;
    while (Parts.size() != Count)
      for (const VReg Each : std::exchange(Parts, {})) {
        const auto [Low, High] = split(Each);
        Parts.append({Low, High});
      }
  } else {
    Parts.front() = B.asInteger(Source);
    while (Parts.size() != Count)
      Parts.push_back(B.binary(G_LSHR, Parts.front(), B.constant(Word, PartBits * Parts.size())));
  }
  for (const auto &[Result, Value] : zip(MI.defs(), Parts))
    replace(Result.getReg(), B.asType(B.resize(G_ANYEXT, Value, PartBits), Part));
  return true;
}

bool Driver::visitField(MachineInstr &MI) {
  const LLT Type = MF->getType(MI.getReg(0));
  const unsigned Bits = Type.getSizeInBits();
  const VReg Whole = B.asInteger(MI.getReg(1));
  const int64_t Start = MI.operands().back().Value;
  const VReg Offset = B.constant(Word, Start);
  if (MI.getOpcode() == G_EXTRACT)
    return replace(MI.getReg(0),
                   B.asType(B.resize(G_ANYEXT, B.binary(G_LSHR, Whole, Offset), Bits), Type));
  const VReg Field = B.binary(G_SHL, B.resize(G_ZEXT, B.asInteger(MI.getReg(2)), Bits), Offset);
  const VReg Mask =
      B.constant(LLT::scalar(Bits), ~APInt::getBitsSet(Bits, Start, Start + getBits(MI.getReg(2))));
  return replace(MI.getReg(0), B.asType(B.binary(G_OR, B.binary(G_AND, Whole, Mask), Field), Type));
}

bool Driver::visitPointerCast(MachineInstr &MI) {
  const VReg Source = MI.getReg(1);
  const LLT Type = MF->getType(MI.getReg(0));
  const unsigned Bits = Type.getSizeInBits();
  if (getBits(Source) != Bits)
    return replace(MI.getReg(0), B.asType(B.resize(G_ZEXT, B.asInteger(Source), Bits), Type));
  if (const MO *Constant = findConstant(*MF, Source))
    return replace(MI.getReg(0), B.constant(Type, Constant->Value));
  const MachineInstr *Reverse =
      findDef(*MF, Source, MI.getOpcode() == G_PTRTOINT ? G_INTTOPTR : G_PTRTOINT);
  return Reverse && MF->getType(Reverse->getReg(1)) == Type &&
         replace(MI.getReg(0), Reverse->getReg(1));
}

} // namespace tessel::legalize
