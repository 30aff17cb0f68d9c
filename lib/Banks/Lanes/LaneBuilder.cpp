#include "LaneBuilder.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

VReg LaneBuilder::valueOfList(Opcode Opc, legalize::Output Result, ArrayRef<VReg> Operands) {
  SmallVector<MO, 8> List = {MO::def(create(Result))};
  for (const VReg Each : Operands)
    List.push_back(MO::use(Each));
  return add(Opc, List).getReg(0);
}

VReg LaneBuilder::constant(legalize::Output Result, int64_t Value) {
  const VReg Reg = create(Result);
  const unsigned Bits = MF.getType(Reg).getSizeInBits();
  return value(G_CONSTANT, Reg, MO::cimm(Bits, SignExtend64(Value, std::min(Bits, 64U))));
}

void LaneBuilder::addSelected(Opcode Opc, ArrayRef<MO> Operands) {
  const TargetDescription &Target = MF.getTarget();
  SmallVector<MO, 8> List(Operands);
  for (const PhysReg Each : Target.getImplicitDefs(Target.Instrs[Opc]))
    List.push_back(MO::physical(Each, RegState::Implicit | RegState::Define));
  for (const PhysReg Each : Target.getImplicitUses(Target.Instrs[Opc]))
    List.push_back(MO::physical(Each, RegState::Implicit));
  add(Opc, List);
}

MO LaneBuilder::intrinsic(unsigned Number) const {
  const StringRef Name = MF.getTarget().getName(table::NameKind::Intrinsic, Number);
  return MO::make(OperandKind::Intrinsic, MF.internText(Name), Number);
}

Registers LaneBuilder::split(VReg Whole, LLT Part) {
  const unsigned Count = MF.getType(Whole).getSizeInBits() / Part.getSizeInBits();
  if (Count == 1)
    return {Whole};
  Registers Parts;
  SmallVector<MO, 9> List;
  while (Parts.size() != Count)
    List.push_back(MO::def(Parts.emplace_back(create(Part))));
  List.push_back(MO::use(Whole));
  add(G_UNMERGE_VALUES, List);
  return Parts;
}

Registers LaneBuilder::splitIntoWords(VReg Value) {
  const LLT Type = MF.getType(Value);
  if (Type.getSizeInBits() > 32)
    return split(Value, Word);
  if (Type == Word)
    return {Value};
  return {value(Type.isPointer()  ? G_PTRTOINT
                : Type.isVector() ? G_BITCAST
                                  : G_ANYEXT,
                Word, Value)};
}

VReg LaneBuilder::joinWords(legalize::Output Result, ArrayRef<VReg> Words) {
  const LLT Type = Result.Type.isValid() ? Result.Type : MF.getType(Result.Reg);
  if (Words.size() == 1) {
    if (Type == Word)
      return Result.Type.isValid() ? Words.front() : value(COPY, Result, Words.front());
    return value(Type.isPointer()  ? G_INTTOPTR
                 : Type.isVector() ? G_BITCAST
                                   : G_TRUNC,
                 Result, Words.front());
  }
  if (!Type.isVector())
    return valueOfList(G_MERGE_VALUES, Result, Words);
  if (Type.getScalarSizeInBits() % 32 != 0)
    return value(G_BITCAST, Result, joinWords(LLT::vector(Words.size(), Word), Words));
  Registers Elements;
  for (const size_t Each = Type.getScalarSizeInBits() / 32; !Words.empty();
       Words = Words.drop_front(Each))
    Elements.push_back(joinWords(Type.getScalarType(), Words.take_front(Each)));
  return valueOfList(G_BUILD_VECTOR, Result, Elements);
}

} // namespace tessel::lanes
