// What changes the width of a vector's elements, or puts its bits in other values.
#include "Legalize/Driver.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

Driver::Halves Driver::halve(VReg Vector) {
  const SmallVector<VReg, 4> Parts = B.unmerge(Vector, getHalfType(MF->getType(Vector)));
  return {Parts[0], Parts[1]};
}

VReg Driver::concatenate(Output Result, VReg Low, VReg High) {
  return B.value(G_CONCAT_VECTORS, Result, Low, High);
}

VReg Driver::concatenate(VReg Low, VReg High) {
  const LLT Half = MF->getType(Low);
  return concatenate(LLT::vector(2 * Half.getNumElements(), Half.getScalarType()), Low, High);
}

VReg Driver::extractBits(Output Result, VReg Vector, unsigned Offset) {
  return B.value(G_EXTRACT, Result, Vector, MO::imm(Offset));
}

bool Driver::isExtended(VReg Vector, Opcode Kind, unsigned From, unsigned Depth) const {
  const MachineInstr *Def = MF->getVRegDef(Vector);
  constexpr unsigned MaxDepth = 6;
  if (!Def || Depth == MaxDepth)
    return false;
  const auto Is = [&](const MO &Each) {
    return !Each.isVirtualReg() || isExtended(Each.getReg(), Kind, From, Depth + 1);
  };
  switch (const Opcode Opc = Def->getOpcode()) {
  case G_ICMP:
  case G_FCMP:
    return Kind == G_SEXT;
  case G_SEXT:
  case G_ZEXT:
    return Opc == Kind &&
           (MF->getType(Def->getReg(1)).getScalarSizeInBits() <= From || Is(Def->getOperand(1)));
  case G_EXTRACT:
    return MF->getType(Def->getReg(1)).getScalarType() == MF->getType(Vector).getScalarType() &&
           MF->getType(Vector).isVector() && Is(Def->getOperand(1));
  case G_TRUNC:
    return MF->getType(Vector).isVector() && Is(Def->getOperand(1));
  case G_AND:
  case G_OR:
  case G_XOR:
  case G_CONCAT_VECTORS:
    return all_of(Def->explicitUses(), Is);
  case G_BUILD_VECTOR:
    return all_of(Def->explicitUses(), [&](const MO &Each) {
      const MO *Constant = findConstant(*MF, Each.getReg());
      return Constant &&
             (Kind == G_SEXT ? isIntN(From, Constant->Value) : isUIntN(From, Constant->Value));
    });
  default:
    return false;
  }
}

/// Whether to work on its elements costs nothing, or is all that there is to do.
bool Driver::isLoose(VReg Vector) const {
  const MachineInstr *Note = findDef(*MF, Vector, G_BUILD_VECTOR);
  return findDef(*MF, Vector, G_IMPLICIT_DEF) ||
         (Note && (isNarrow(MF->getType(Vector)) ||
                   all_of(Note->explicitUses(),
                          [&](const MO &Each) { return findConstant(*MF, Each.getReg()); })));
}

bool Driver::visitVectorExtension(MachineInstr &MI) {
  const Opcode Kind = MI.getOpcode();
  const VReg Result = MI.getReg(0);
  const VReg Source = MI.getReg(1);
  const LLT Type = MF->getType(Result);
  const unsigned Bits = Type.getScalarSizeInBits();
  const unsigned From = MF->getType(Source).getScalarSizeInBits();
  if (isLoose(Source))
    return scalarizeElementwise(MI);
  if (isNarrow(Type)) {
    B.value(G_TRUNC, Result, B.resize(Kind, Source, getHeldElementBits(Type)));
    return true;
  }
  if (isNarrow(MF->getType(Source))) {
    const MachineInstr *Note = findDef(*MF, Source, G_TRUNC);
    if (!Note)
      return fail(MI);
    VReg Wide = Note->getReg(1);
    if (Kind != G_ANYEXT && !isExtended(Wide, Kind, From)) {
      const unsigned Least = std::min(Bits, MF->getType(Wide).getScalarSizeInBits());
      Wide = B.resize(G_ANYEXT, Wide, Least);
      Wide = Kind == G_ZEXT
                 ? B.withConstant(G_AND, Wide, maskTrailingOnes<uint64_t>(From))
                 : B.withConstant(G_ASHR, B.withConstant(G_SHL, Wide, Least - From), Least - From);
    }
    return replace(Result, B.resize(Kind, Wide, Bits));
  }
  if (Bits > 2 * From) {
    B.value(Kind, Result, B.resize(Kind, Source, 2 * From));
    return true;
  }
  return visitElementwise(MI);
}

bool Driver::visitVectorTruncation(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const VReg Source = MI.getReg(1);
  const LLT Type = MF->getType(Result);
  const unsigned From = MF->getType(Source).getScalarSizeInBits();
  if (isLoose(Source))
    return scalarizeElementwise(MI);
  const MachineInstr *Def = MF->getVRegDef(Source);
  if (isNarrow(MF->getType(Source))) {
    if (!Def || Def->getOpcode() != G_TRUNC)
      return fail(MI);
    B.value(G_TRUNC, Result, Def->getReg(1));
    return true;
  }
  if (isNarrow(Type))
    return false;
  if (Def && is_contained<Opcode>({G_ANYEXT, G_SEXT, G_ZEXT}, Def->getOpcode()) &&
      MF->getType(Def->getReg(1)) == Type)
    return replace(Result, Def->getReg(1));
  if (From > 2 * Type.getScalarSizeInBits()) {
    B.value(G_TRUNC, Result, B.resize(G_ANYEXT, Source, From / 2));
    return true;
  }
  return visitElementwise(MI);
}

bool Driver::visitConcatenation(MachineInstr &MI) {
  const LLT Half = MF->getType(MI.getReg(1));
  if (MI.explicitUses().size() != 2 || (isLoose(MI.getReg(1)) && isLoose(MI.getReg(2))))
    return regroup(MI);
  if (!isNarrow(Half))
    return false;
  const VReg Low = B.resize(G_ANYEXT, MI.getReg(1), getHeldElementBits(Half));
  const VReg High = B.resize(G_ANYEXT, MI.getReg(2), getHeldElementBits(Half));
  B.value(G_TRUNC, MI.getReg(0), concatenate(Low, High));
  return true;
}

bool Driver::visitVectorUnmerge(MachineInstr &MI) {
  const unsigned Count = MI.getNumDefs();
  const VReg Source = MI.getReg(Count);
  const LLT Type = MF->getType(Source);
  const LLT Part = MF->getType(MI.getReg(0));
  const MachineInstr *Def = MF->getVRegDef(Source);
  const Opcode Origin = Def ? Def->getOpcode() : Opcode{COPY};
  if (Origin == G_BUILD_VECTOR || !Type.isVector())
    return regroup(MI);
  if (Part.getScalarType() != Type.getScalarType())
    return fail(MI);

  Registers Parts;
  if (Origin == G_IMPLICIT_DEF) {
    Parts.assign(Count, B.value(G_IMPLICIT_DEF, Part));
  } else if (Origin == G_CONCAT_VECTORS) {
    for (const MO &Half : Def->explicitUses())
      append_range(Parts, B.unmerge(Half.getReg(), Part));
  } else if (isNarrow(Type) || (Part.isVector() && isNarrow(Part))) {
    if (isNarrow(Type) && Origin != G_TRUNC)
      return fail(MI);
    const VReg Wide =
        isNarrow(Type) ? Def->getReg(1) : B.resize(G_ANYEXT, Source, getHeldElementBits(Part));
    for (const VReg Each : B.unmerge(Wide, Part.withElement(MF->getType(Wide).getScalarType())))
      Parts.push_back(B.value(G_TRUNC, Part, Each));
  } else {
    while (Parts.size() != Count)
      Parts.push_back(extractBits(Part, Source, Parts.size() * Part.getSizeInBits()));
  }
  for (const auto &[Result, Value] : zip(MI.defs(), Parts))
    replace(Result.getReg(), Value);
  return true;
}

/// Whether a narrow vector's bits fill a small integer.
static bool canPack(LLT Narrow) {
  return Narrow.getScalarSizeInBits() >= 8 && has_single_bit(Narrow.getScalarSizeInBits());
}

/// The integer that has a narrow vector's bits.
VReg Driver::pack(VReg Narrow) {
  const LLT Type = MF->getType(Narrow);
  VReg Packed = B.resize(G_ANYEXT, Narrow, getHeldElementBits(Type));
  for (unsigned Bits = getHeldElementBits(Type); Bits != Type.getScalarSizeInBits(); Bits /= 2)
    Packed = B.resize(G_ANYEXT, concatenate(Packed, B.value(G_IMPLICIT_DEF, MF->getType(Packed))),
                      Bits / 2);
  return extractBits(LLT::scalar(Type.getSizeInBits()), Packed, 0);
}

/// The reverse.
VReg Driver::unpack(VReg Integer, LLT Narrow) {
  const LLT Least =
      LLT::vector(Facts->LeastVectorBits / Narrow.getScalarSizeInBits(), Narrow.getScalarType());
  VReg Spread = B.value(G_INSERT, Least, B.value(G_IMPLICIT_DEF, Least), Integer, MO::imm(0));
  for (unsigned Bits = Narrow.getScalarSizeInBits(); Bits != getHeldElementBits(Narrow); Bits *= 2)
    Spread = halve(B.resize(G_ZEXT, Spread, 2 * Bits)).first;
  return B.value(G_TRUNC, Narrow, Spread);
}

bool Driver::visitVectorCast(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  const VReg Source = MI.getReg(1);
  const LLT Type = MF->getType(Result);
  const LLT From = MF->getType(Source);
  if (const MachineInstr *Inner = findDef(*MF, Source, G_BITCAST))
    return replace(Result, MF->getType(Inner->getReg(1)) == Type
                               ? Inner->getReg(1)
                               : B.value(G_BITCAST, Type, Inner->getReg(1)));
  if (From.isVector() && isLoose(Source))
    return regroup(MI);
  const bool GivesNarrow = Type.isVector() && isNarrow(Type);
  if (From.isVector() && isNarrow(From)) {
    const unsigned Count = From.getNumElements();
    if (canPack(From))
      return replace(Result, B.asType(pack(Source), Type));
    if (From.getScalarSizeInBits() != 1 || Count > WordBits)
      return regroup(MI);
    // Each element of a mask keeps one bit of its own, and their sum has them all.
    const LLT Element = LLT::scalar(std::max(getHeldElementBits(From), Count));
    Registers Places;
    while (Places.size() != Count)
      Places.push_back(B.constant(Element, static_cast<int64_t>(uint64_t{1} << Places.size())));
    const VReg Wide = B.resize(G_SEXT, Source, Element.getSizeInBits());
    const VReg Kept =
        B.binary(G_AND, Wide, B.valueOfList(G_BUILD_VECTOR, MF->getType(Wide), Places));
    return replace(
        Result, B.asType(B.resize(G_ANYEXT, B.value(G_VECREDUCE_ADD, Element, Kept), Count), Type));
  }
  if (GivesNarrow)
    return canPack(Type) && !From.isVector() ? replace(Result, unpack(Source, Type)) : regroup(MI);
  if (!isLarge(Type))
    return !Can.isSelectable(MI) && regroup(MI);
  if (!Type.isVector() || !From.isVector())
    return regroup(MI);
  const auto [Low, High] = halve(Source);
  const VReg First = B.value(G_BITCAST, getHalfType(Type), Low);
  concatenate(Result, First, B.value(G_BITCAST, getHalfType(Type), High));
  return true;
}

bool Driver::visitVectorAccess(MachineInstr &MI) {
  const MachineMemOperand Access = MF->getMemOperands(MI).front();
  const VReg Value = MI.getReg(0);
  const VReg Address = MI.getReg(1);
  const LLT Type = MF->getType(Value);
  const bool Stores = MI.getOpcode() == G_STORE;
  if (!Type.isVector() || Access.MemoryType.getSizeInBits() != Type.getSizeInBits() ||
      Access.isAtomic() || (isNarrow(Type) && (!canPack(Type) || (Stores && isLoose(Value)))))
    return scalarize(MI);
  if (isNarrow(Type)) {
    const LLT Integer = LLT::scalar(Type.getSizeInBits());
    if (!Stores)
      return replace(Value, unpack(B.load(Integer, Address, getPiece(Access, 0, Integer)), Type));
    B.store(pack(Value), Address, getPiece(Access, 0, Integer));
    return true;
  }
  if (!isLarge(Type))
    return !(isAligned(Access) && Can.isSelectable(MI)) && scalarize(MI);

  const LLT Half = getHalfType(Type);
  const unsigned Size = Half.getSizeInBits() / 8;
  if (Stores) {
    const auto [Low, High] = halve(Value);
    B.store(Low, Address, getPiece(Access, 0, Half));
    B.store(High, B.offset(Address, Size), getPiece(Access, Size, Half));
    return true;
  }
  const VReg Low = B.load(Half, Address, getPiece(Access, 0, Half));
  concatenate(Value, Low, B.load(Half, B.offset(Address, Size), getPiece(Access, Size, Half)));
  return true;
}

} // namespace tessel::legalize
