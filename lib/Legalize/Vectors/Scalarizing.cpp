// Vectors that no rule takes become their elements.
#include "Legalize/Driver.h"

#include "tessel/MIR/ConstantOperands.h"

#include <numeric>

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// A scalar is its own one element.
Driver::Registers Driver::getElements(VReg Vector) {
  const MachineInstr *Note = findDef(*MF, Vector, G_BUILD_VECTOR);
  if (!Note)
    return Registers(B.unmerge(Vector, MF->getType(Vector).getScalarType()));
  return Registers(map_range(Note->explicitUses(), std::mem_fn(&MO::getReg)));
}

bool Driver::define(VReg Result, ArrayRef<VReg> Elements) {
  if (Elements.size() == 1)
    return replace(Result, Elements.front());
  B.valueOfList(G_BUILD_VECTOR, Result, Elements);
  return true;
}

bool Driver::scalarizeElementwise(MachineInstr &MI) {
  const unsigned Count = MF->getType(MI.getReg(0)).getNumElements();
  SmallVector<Registers, 4> Columns;
  for (const MO &Each : MI.operands()) {
    Registers &Column = Columns.emplace_back();
    const LLT Type = Each.isVirtualReg() ? MF->getType(Each.getReg()) : LLT();
    if (Type.isVector() ? Type.getNumElements() != Count : Each.isDef())
      return fail(MI);
    if (Type.isVector() && !Each.isDef())
      Column = getElements(Each.getReg());
    while (Type.isVector() && Column.size() != Count)
      Column.push_back(B.create(Type.getScalarType()));
  }
  for (unsigned Lane = 0; Lane != Count; ++Lane) {
    SmallVector<MO, 4> Operands(MI.operands());
    for (const auto &[Operand, Column] : zip(Operands, Columns))
      if (!Column.empty())
        Operand.Id = indexOf(Column[Lane]);
    B.addList(MI.getOpcode(), Operands, MI.getFlags() & MachineInstr::SpelledFlags);
  }
  for (const auto &[Result, Column] : zip(MI.defs(), Columns))
    define(Result.getReg(), Column);
  return true;
}

bool Driver::scalarizeAccess(MachineInstr &MI) {
  const MachineMemOperand Access = MF->getMemOperands(MI).front();
  const VReg Value = MI.getReg(0);
  const LLT Type = MF->getType(Value);
  const LLT Element = Type.getScalarType();
  if (Access.isAtomic() || !Type.isVector() ||
      alignTo(Access.MemoryType.getSizeInBits(), 8) != alignTo(Type.getSizeInBits(), 8))
    return fail(MI);
  // Such elements are packed.
  if (Element.getSizeInBits() % 8 != 0) {
    const MachineMemOperand Whole =
        getPiece(Access, 0, LLT::scalar(alignTo(Type.getSizeInBits(), 8)));
    if (MI.getOpcode() != G_STORE)
      return replace(
          Value, B.asType(B.load(LLT::scalar(Type.getSizeInBits()), MI.getReg(1), Whole), Type));
    B.store(B.asInteger(Value), MI.getReg(1), Whole);
    return true;
  }
  Registers Elements = MI.getOpcode() == G_STORE ? getElements(Value) : Registers();
  for (unsigned Lane = 0; Lane != Type.getNumElements(); ++Lane) {
    const unsigned Offset = Lane * Element.getSizeInBits() / 8;
    const VReg Address = B.offset(MI.getReg(1), Offset);
    if (MI.getOpcode() == G_STORE)
      B.store(Elements[Lane], Address, getPiece(Access, Offset, Element));
    else
      Elements.push_back(B.load(Element, Address, getPiece(Access, Offset, Element)));
  }
  return MI.getOpcode() == G_STORE || define(Value, Elements);
}

/// An index that is out of range gives poison, for which any value will do.
bool Driver::scalarizeIndexing(MachineInstr &MI) {
  const bool Inserts = MI.getOpcode() == G_INSERT_VECTOR_ELT;
  Registers Elements = getElements(MI.getReg(1));
  if (MF->getType(MI.getReg(Inserts ? 2 : 0)) != MF->getType(Elements.front()))
    return fail(MI);
  const VReg Index = MI.operands().back().getReg();
  if (const MO *Lane = findConstant(*MF, Index);
      Lane && static_cast<uint64_t>(Lane->Value) < Elements.size()) {
    if (!Inserts)
      return replace(MI.getReg(0), Elements[Lane->Value]);
    Elements[Lane->Value] = MI.getReg(2);
    return define(MI.getReg(0), Elements);
  }
  const VReg Place = B.resize(G_ZEXT, Index, WordBits);
  VReg Found = Elements.front();
  for (const auto [Lane, Each] : enumerate(Elements)) {
    const VReg IsMeant =
        B.compare(CmpPredicate::ICMP_EQ, Place, B.constant(Word, static_cast<int64_t>(Lane)));
    if (Inserts)
      Each = B.value(G_SELECT, MF->getType(Each), IsMeant, MI.getReg(2), Each);
    else
      Found = B.value(G_SELECT, MF->getType(Each), IsMeant, Each, Found);
  }
  return Inserts ? define(MI.getReg(0), Elements) : replace(MI.getReg(0), Found);
}

bool Driver::scalarizeShuffle(MachineInstr &MI) {
  Registers Sources = getElements(MI.getReg(1));
  append_range(Sources, getElements(MI.getReg(2)));
  const LLT Type = MF->getType(MI.getReg(0));
  Registers Elements;
  for (const int Lane : readShuffleMask(*MF, MI.operands().back()))
    Elements.push_back(Lane < 0 || Lane >= std::ssize(Sources)
                           ? B.value(G_IMPLICIT_DEF, Type.getScalarType())
                           : Sources[Lane]);
  if (Elements.size() != Type.getNumElements() || MF->getType(Sources[0]) != Type.getScalarType())
    return fail(MI);
  return define(MI.getReg(0), Elements);
}

/// For what puts the same bits in other values.
bool Driver::regroup(MachineInstr &MI) {
  const LLT Element = MF->getType(MI.getReg(0)).getScalarType();
  Registers Elements;
  for (const MO &Each : MI.explicitUses())
    append_range(Elements, getElements(Each.getReg()));
  if (const LLT From = MF->getType(Elements.front()); From != Element) {
    const unsigned Bits = Element.getSizeInBits();
    const size_t Group = std::lcm(From.getSizeInBits(), Bits) / From.getSizeInBits();
    if (Group * From.getSizeInBits() > LLT::MaxScalarBits)
      return fail(MI);
    Registers Sources = std::exchange(Elements, {});
    for (VReg &Each : Sources)
      Each = B.asInteger(Each);
    for (ArrayRef<VReg> Left = Sources; !Left.empty(); Left = Left.drop_front(Group)) {
      const VReg Whole =
          Group == 1 ? Left.front()
                     : B.valueOfList(G_MERGE_VALUES, LLT::scalar(Group * From.getSizeInBits()),
                                     Left.take_front(Group));
      for (const VReg Part : B.unmerge(Whole, LLT::scalar(Bits)))
        Elements.push_back(B.asType(Part, Element));
    }
  }
  const size_t Share = Elements.size() / MI.getNumDefs();
  for (const auto &[Index, Result] : enumerate(MI.defs()))
    define(Result.getReg(), ArrayRef(Elements).slice(Index * Share, Share));
  return true;
}

bool Driver::scalarize(MachineInstr &MI) {
  for (const MO &Each : MI.operands()) {
    const LLT Type = Each.isVirtualReg() ? MF->getType(Each.getReg()) : LLT();
    constexpr unsigned MaxElements = 1024;
    if (Type.isScalable())
      return fail(MI, "scalable vectors are not supported");
    if (Type.getNumElements() > MaxElements)
      return fail(MI, "a vector may have at most " + Twine(MaxElements) + " elements");
  }
  switch (MI.getOpcode()) {
  case G_BUILD_VECTOR:
    return false;
  case COPY:
    return visitCarrier(MI) || fail(MI);
  case G_LOAD:
  case G_STORE:
    return scalarizeAccess(MI);
  case G_EXTRACT_VECTOR_ELT:
  case G_INSERT_VECTOR_ELT:
    return scalarizeIndexing(MI);
  case G_SHUFFLE_VECTOR:
    return scalarizeShuffle(MI);
  case G_UNMERGE_VALUES:
    if (!findDef(*MF, MI.operands().back().getReg(), G_BUILD_VECTOR) &&
        MF->getType(MI.operands().back().getReg()).isVector())
      return fail(MI);
    [[fallthrough]];
  case G_BITCAST:
  case G_CONCAT_VECTORS:
    return regroup(MI);
  default:
    return MI.getNumDefs() != 0 && MI.Memory.Count == 0 ? scalarizeElementwise(MI) : fail(MI);
  }
}

} // namespace tessel::legalize
