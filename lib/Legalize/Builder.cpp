#include "Builder.h"

#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

Builder Builder::after(MachineFunction &MF, MachineInstr &Def) {
  Builder Made = ahead(MF, Def);
  Made.Before = Def.getNext();
  // An exception enters its block at the label.
  while (Def.isPhi() && Made.Before &&
         (Made.Before->isPhi() || Made.Before->getOpcode() == EH_LABEL))
    Made.Before = Made.Before->getNext();
  return Made;
}

Builder Builder::onEdge(MachineFunction &MF, BlockId From, BlockId To) {
  Builder Made(MF, From);
  const auto GetPrevious = [&] {
    return Made.Before ? Made.Before->getPrev() : MF.getBlock(From).Last;
  };
  while (GetPrevious() && MF.getDesc(*GetPrevious()).is(table::IsTerminator))
    Made.Before = GetPrevious();
  if (MF.getBlock(To).IsEnteredEarly) {
    for (MachineInstr *MI = GetPrevious(); MI; MI = MI->getPrev())
      if (MI->getOpcode() == G_INVOKE_REGION_START)
        return {MF, From, MI};
  }
  return Made;
}

VReg Builder::valueOfList(Opcode Opc, Output Result, ArrayRef<VReg> Operands, uint32_t Flags) {
  if (Operands.size() == 2) {
    const VReg Reg = create(Result);
    adopt(MF->insertValue<2>(Opc, Reg, {Input(Operands[0]), Input(Operands[1])},
                             Flags | getSharedFlags(), Block, Before));
    return Reg;
  }
  SmallVector<MO, 8> List = {MO::def(create(Result))};
  for (const VReg Each : Operands)
    List.push_back(MO::use(Each));
  return addList(Opc, List, Flags).getReg(0);
}

VReg Builder::constant(LLT Type, int64_t Value) {
  const unsigned Bits = Type.getScalarSizeInBits();
  const VReg Element = value(G_CONSTANT, Type.getScalarType(),
                             MO::cimm(Bits, SignExtend64(Value, std::min(Bits, 64U))));
  return Type.isVector()
             ? valueOfList(G_BUILD_VECTOR, Type, SmallVector<VReg>(Type.getNumElements(), Element))
             : Element;
}

VReg Builder::constant(Output Result, const APInt &Value) {
  return value(G_CONSTANT, Result, makeIntOperand(*MF, Value));
}

VReg Builder::resize(Opcode Extension, VReg Value, unsigned Bits) {
  const LLT Type = MF->getType(Value);
  if (Type.getScalarSizeInBits() == Bits)
    return Value;
  return value(Type.getScalarSizeInBits() < Bits ? Extension : Opcode{G_TRUNC},
               Type.withElement(LLT::scalar(Bits)), Value);
}

VReg Builder::asInteger(VReg Value) {
  const LLT Type = MF->getType(Value);
  if (Type.hasPointers())
    Value = value(G_PTRTOINT, Type.getShape(), Value);
  return Type.isVector() ? value(G_BITCAST, LLT::scalar(Type.getSizeInBits()), Value) : Value;
}

VReg Builder::asType(VReg Integer, LLT Type) {
  if (Type.isVector())
    Integer = value(G_BITCAST, Type.getShape(), Integer);
  return Type.hasPointers() ? value(G_INTTOPTR, Type, Integer) : Integer;
}

SmallVector<VReg, 4> Builder::unmerge(VReg Whole, LLT Part) {
  SmallVector<VReg, 4> Parts(getBits(Whole) / Part.getSizeInBits(), Whole);
  if (Parts.size() == 1)
    return Parts;
  SmallVector<MO, 8> List;
  for (VReg &Each : Parts)
    List.push_back(MO::def(Each = create(Part)));
  List.push_back(MO::use(Whole));
  addList(G_UNMERGE_VALUES, List);
  return Parts;
}

VReg Builder::offset(VReg Address, int64_t Bytes) {
  if (Bytes == 0)
    return Address;
  // A large offset is in a register, which all the pieces of an access had better share.
  constexpr unsigned OffsetBits = 12;
  if (const auto [Base, Earlier] = splitAddress(*MF, Address);
      Earlier != 0 && MF->getVRegDef(Address)->getBlock() == Block && isInt<OffsetBits>(Bytes) &&
      isInt<OffsetBits>(Earlier + Bytes)) {
    Address = Base;
    Bytes += Earlier;
  }
  return binary(G_PTR_ADD, Address, constant(MF->getType(Address).getShape(), Bytes));
}

VReg Builder::load(Output Result, VReg Address, const MachineMemOperand &Access, Opcode Opc) {
  return addList(Opc, {MO::def(create(Result)), MO::use(Address)}, 0, MF->addMemOperands(Access))
      .getReg(0);
}

void Builder::store(VReg Value, VReg Address, const MachineMemOperand &Access) {
  addList(G_STORE, {MO::use(Value), MO::use(Address)}, 0, MF->addMemOperands(Access));
}

MachineMemOperand describeAccess(LLT Type, uint64_t Alignment, unsigned Flags,
                                 MachineMemOperand::Area In) {
  return {.MemoryType =
              Type.getSizeInBits() % 8 ? LLT::scalar(alignTo(Type.getSizeInBits(), 8)) : Type,
          .LogAlign = static_cast<uint8_t>(Log2_64(Alignment)),
          .Flags = static_cast<uint8_t>(Flags),
          .In = In};
}

MachineMemOperand getPiece(const MachineMemOperand &Whole, uint64_t Offset, LLT Type) {
  MachineMemOperand Piece = Whole;
  // An empty text may be a host's note of where the access came from.
  if (!Piece.Text.empty())
    Piece.Text = {};
  Piece.Ranges = {};
  Piece.MemoryType = Type;
  Piece.LogAlign = std::min<unsigned>(Whole.LogAlign, countr_zero(Offset));
  Piece.Offset += static_cast<int64_t>(Offset);
  return Piece;
}

/// MIR spells such a float with its low half first.
static std::optional<APInt> parseWideConstant(StringRef Text, unsigned Bits) {
  StringRef Digits = Text.split(' ').second;
  APInt Value;
  if (Digits.consume_front("0xL"))
    return Bits != 128 || Digits.getAsInteger(16, Value)
               ? std::nullopt
               : std::optional(Value.zextOrTrunc(Bits).rotl(64));
  const bool IsNegative = Digits.consume_front("-");
  if (Digits.getAsInteger(10, Value))
    return std::nullopt;
  return IsNegative ? -Value.zextOrTrunc(Bits) : Value.zextOrTrunc(Bits);
}

std::optional<APInt> findBits(const MachineFunction &MF, VReg Reg) {
  const MachineInstr *Def = MF.getVRegDef(Reg);
  if (!Def || (Def->getOpcode() != G_CONSTANT && Def->getOpcode() != G_FCONSTANT))
    return std::nullopt;
  const MO &Value = Def->getOperand(1);
  const unsigned Bits = MF.getType(Reg).getSizeInBits();
  if (Value.Kind == OperandKind::WideImm)
    return parseWideConstant(MF.getText(Value.Id), Bits);
  return APInt(Bits, Value.Value, /*isSigned=*/true, /*implicitTrunc=*/true);
}

} // namespace tessel::legalize
