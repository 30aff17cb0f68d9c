// Builds generic instructions as they are asked for, with no thought of what is legal.
#pragma once

#include "tessel/MIR/MachineFunction.h"

#include "llvm/ADT/APInt.h"

namespace tessel::legalize {

// NOLINTBEGIN(google-explicit-constructor)
/// An operand, or a register that is read.
struct Input : MachineOperand {
  Input(VReg Reg) : MachineOperand(use(Reg)) {}
  Input(MachineOperand Operand) : MachineOperand(Operand) {}
};

/// A register to define, or the type of a new one.
struct Output {
  Output(VReg Reg) : Reg(Reg) {}
  Output(LLT Type) : Type(Type) {}

  LLT Type;
  VReg Reg = {};
};
// NOLINTEND(google-explicit-constructor)

class Builder {
public:
  Builder() = default;
  /// Builds at the end of the block, unless Before is given.
  Builder(MachineFunction &MF, BlockId Block, MachineInstr *Before = nullptr)
      : MF(&MF), Block(Block), Before(Before) {}

  /// Builds what stands for Root, ahead of it.
  static Builder ahead(MachineFunction &MF, MachineInstr &Root) {
    Builder Made(MF, Root.getBlock(), &Root);
    Made.SourceOffset = Root.SourceOffset;
    Made.Extras = Root.Extras;
    return Made;
  }
  /// Builds where the results of Def may first be read.
  static Builder after(MachineFunction &MF, MachineInstr &Def);
  /// Builds what a phi of To is to get from From.
  static Builder onEdge(MachineFunction &MF, BlockId From, BlockId To);

  [[gnu::always_inline]] MachineInstr &addList(Opcode Opc, llvm::ArrayRef<MachineOperand> Operands,
                                               uint32_t Flags = 0,
                                               MachineInstr::MemRefs Memory = {}) {
    MachineInstr &MI = MF->createInstr(Opc, Operands, Flags | getSharedFlags());
    MI.Memory = Memory;
    adopt(MI);
    MF->insert(MI, Block, Before);
    return MI;
  }
  template <typename... Inputs> MachineInstr &add(Opcode Opc, Inputs... Operands) {
    return addList(Opc, {Input(Operands)...});
  }

  [[gnu::always_inline]] VReg create(Output Result) const {
    return Result.Type.isValid() ? MF->createGenericVReg(Result.Type) : Result.Reg;
  }
  template <typename... Inputs> VReg value(Opcode Opc, Output Result, Inputs... Operands) {
    const VReg Reg = create(Result);
    adopt(MF->insertValue<sizeof...(Inputs)>(Opc, Reg, {Input(Operands)...}, getSharedFlags(),
                                             Block, Before));
    return Reg;
  }
  VReg valueOfList(Opcode Opc, Output Result, llvm::ArrayRef<VReg> Operands, uint32_t Flags = 0);
  /// The result has the type of Left.
  VReg binary(Opcode Opc, VReg Left, Input Right) {
    return value(Opc, MF->createVRegLike(Left), Left, Right);
  }
  VReg withConstant(Opcode Opc, VReg Left, int64_t Right) {
    return binary(Opc, Left, constant(MF->getType(Left), Right));
  }
  VReg compare(CmpPredicate Pred, VReg Left, VReg Right) {
    return value(isIntPredicate(Pred) ? TargetOpcode::G_ICMP : TargetOpcode::G_FCMP,
                 MF->getType(Left).withElement(LLT::scalar(1)), MachineOperand::predicate(Pred),
                 Left, Right);
  }

  /// A vector has the value in each element.
  VReg constant(LLT Type, int64_t Value);
  VReg constant(Output Result, const llvm::APInt &Value);
  /// Extends by the opcode, truncates, or does nothing.
  VReg resize(Opcode Extension, VReg Value, unsigned Bits);
  /// The same bits, as a scalar that is no pointer.
  VReg asInteger(VReg Value);
  /// The reverse of that.
  VReg asType(VReg Integer, LLT Type);
  llvm::SmallVector<VReg, 4> unmerge(VReg Whole, LLT Part);
  /// Adds to the offset that Address already has, if it has one.
  VReg offset(VReg Address, int64_t Bytes);

  VReg load(Output Result, VReg Address, const MachineMemOperand &Access,
            Opcode Opc = TargetOpcode::G_LOAD);
  void store(VReg Value, VReg Address, const MachineMemOperand &Access);

  unsigned getBits(VReg Reg) const { return MF->getType(Reg).getSizeInBits(); }

  MachineFunction *MF = nullptr;
  BlockId Block = 0;
  MachineInstr *Before = nullptr;
  /// Each instruction gets these two.
  uint32_t SourceOffset = 0;
  uint32_t Extras = 0;
  /// The first instruction that it has built.
  MachineInstr *First = nullptr;

private:
  uint32_t getSharedFlags() const { return Extras ? MachineInstr::SharesExtras : 0; }
  void adopt(MachineInstr &MI) {
    MI.Extras = Extras;
    MI.SourceOffset = SourceOffset;
    First = First ? First : &MI;
  }
};

/// The comparison of integers that gives the other answer.
constexpr CmpPredicate invert(CmpPredicate Pred) {
  const auto Number = static_cast<unsigned>(Pred);
  constexpr auto FirstOrder = static_cast<unsigned>(CmpPredicate::ICMP_UGT);
  return static_cast<CmpPredicate>(Number < FirstOrder ? Number ^ 1
                                                       : ((Number - FirstOrder) ^ 3) + FirstOrder);
}

/// An access of Type's size. Flags says which way it goes.
MachineMemOperand describeAccess(LLT Type, uint64_t Alignment, unsigned Flags,
                                 MachineMemOperand::Area In = MachineMemOperand::Area::Unknown);
/// A part of an access.
MachineMemOperand getPiece(const MachineMemOperand &Whole, uint64_t Offset, LLT Type);

/// The G_CONSTANT that defines Reg, if it fits 64 bits.
inline const MachineOperand *findConstant(const MachineFunction &MF, VReg Reg) {
  const MachineInstr *Def = MF.getVRegDef(Reg);
  return Def && Def->getOpcode() == TargetOpcode::G_CONSTANT &&
                 Def->getOperand(1).Kind == OperandKind::CImm
             ? &Def->getOperand(1)
             : nullptr;
}

/// The bits of an integer or float constant of any width.
std::optional<llvm::APInt> findBits(const MachineFunction &MF, VReg Reg);

/// Null unless such an instruction defines Reg.
inline MachineInstr *findDef(const MachineFunction &MF, VReg Reg, Opcode Opc) {
  MachineInstr *Def = MF.getVRegDef(Reg);
  return Def && Def->getOpcode() == Opc ? Def : nullptr;
}

/// What an address adds a constant of 32 bits to, and that constant; or else itself and zero.
inline std::pair<VReg, int64_t> splitAddress(const MachineFunction &MF, VReg Address) {
  const MachineInstr *Sum = findDef(MF, Address, TargetOpcode::G_PTR_ADD);
  const MachineOperand *Offset = Sum ? findConstant(MF, Sum->getReg(2)) : nullptr;
  return Offset && llvm::isInt<32>(Offset->Value) ? std::pair(Sum->getReg(1), Offset->Value)
                                                  : std::pair(Address, int64_t{0});
}

} // namespace tessel::legalize
