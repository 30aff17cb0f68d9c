// Drops the legal operations that constants make needless. Splitting leaves many: most high halves
// are zero.
#include "Driver.h"
#include "Widths.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// A load whose upper bits nothing has relied on so far is told to fill them. One that is wanted
/// both ways fills them in the way that would cost more to add afterwards.
std::optional<VReg> Driver::extendLoad(Opcode Kind, MachineInstr &Load, unsigned From) {
  const Opcode Old = Load.getOpcode();
  const Opcode New = Kind == G_SEXT ? G_SEXTLOAD : G_ZEXTLOAD;
  const VReg Result = Load.getReg(0);
  if (MF->getMemOperands(Load).front().MemoryType.getSizeInBits() != From)
    return std::nullopt;
  const bool IsDearer = Kind == G_SEXT ? From == 8 : From == Facts->FreeSignExtension;
  if (Old == New || (Old != G_LOAD && !(IsDearer && Options.Optimizes)))
    return Old == New ? std::optional(Result) : std::nullopt;
  MF->setOpcode(Load, New);
  if (!Can.isSelectable(Load)) {
    MF->setOpcode(Load, Old);
    return std::nullopt;
  }
  if (Old == G_LOAD)
    return Result;
  Builder After = Builder::after(*MF, Load);
  const LLT Type = MF->getType(Result);
  MF->setOperand(Load, 0, MO::def(After.create(Type)));
  if (Kind == G_SEXT)
    After.value(G_AND, Result, Load.getReg(0),
                After.constant(Type, maskTrailingOnes<uint64_t>(From)));
  else
    After.value(G_SEXT_INREG, Result, Load.getReg(0), MO::imm(From));
  return Load.getReg(0);
}

std::optional<VReg> Driver::findExtended(Opcode Kind, VReg Whole, unsigned From) {
  MachineInstr *Def = MF->getVRegDef(Whole);
  if (!Def || !isNative(Whole) || !MF->getType(Whole).isScalar())
    return std::nullopt;
  if (Def->getOpcode() >= G_LOAD && Def->getOpcode() <= G_ZEXTLOAD)
    if (const std::optional<VReg> Loaded = extendLoad(Kind, *Def, From))
      return Loaded;
  if (measureWidths(*MF, *Facts, Whole).fits(Kind, From))
    return Whole;
  // The other extension of a value that has this one.
  const MO *Mask = Def->getOpcode() == G_AND ? findConstant(*MF, Def->getReg(2)) : nullptr;
  const bool KeepsBits = Mask
                             ? countr_one<uint64_t>(Mask->Value) >= static_cast<int>(From)
                             : Def->getOpcode() == G_SEXT_INREG && Def->getOperand(2).Value >= From;
  if (KeepsBits && measureWidths(*MF, *Facts, Def->getReg(1)).fits(Kind, From))
    return Def->getReg(1);
  return std::nullopt;
}

static bool holds(CmpPredicate Pred, int64_t Left, int64_t Right) {
  using enum CmpPredicate;
  const std::strong_ordering Order =
      Pred >= ICMP_SGT ? Left <=> Right
                       : static_cast<uint64_t>(Left) <=> static_cast<uint64_t>(Right);
  // clang-format off
  switch (Pred) {
  case ICMP_EQ: return Order == 0;
  case ICMP_NE: return Order != 0;
  case ICMP_UGT: case ICMP_SGT: return Order > 0;
  case ICMP_UGE: case ICMP_SGE: return Order >= 0;
  case ICMP_ULT: case ICMP_SLT: return Order < 0;
  default: return Order <= 0;
  }
  // clang-format on
}

/// Both extensions keep the unsigned order, and agree on a constant that is small enough. So a
/// value that has one of them does not need the other.
void Driver::compareUnextended(MachineInstr &MI, int64_t Constant) {
  const MachineInstr *Def = MF->getVRegDef(MI.getReg(2));
  const MO *Mask = Def && Def->getOpcode() == G_AND ? findConstant(*MF, Def->getReg(2)) : nullptr;
  if (Mask ? !isMask_64(Mask->Value) : !Def || Def->getOpcode() != G_SEXT_INREG)
    return;
  const unsigned From = Mask ? countr_one<uint64_t>(Mask->Value) : Def->getOperand(2).Value;
  if (From > 1 && isUIntN(From - 1, Constant) &&
      measureWidths(*MF, *Facts, Def->getReg(1)).fits(Mask ? G_SEXT : G_ZEXT, From))
    MF->setOperand(MI, 2, MO::use(Def->getReg(1)));
}

bool Driver::foldCompare(MachineInstr &MI) {
  const CmpPredicate Pred = MI.getOperand(1).getPredicate();
  const MO *Left = findConstant(*MF, MI.getReg(2));
  const MO *Right = findConstant(*MF, MI.getReg(3));
  const auto Become = [&](bool Value) {
    return replace(MI.getReg(0), B.constant(MF->getType(MI.getReg(0)), Value));
  };
  if (Left && Right)
    return Become(holds(Pred, Left->Value, Right->Value));
  if (const MachineInstr *Inner = findDef(*MF, MI.getReg(2), G_ICMP);
      Inner && Right && Right->Value == 0 && Pred <= CmpPredicate::ICMP_NE) {
    if (Pred == CmpPredicate::ICMP_NE)
      return replace(MI.getReg(0), B.resize(G_ZEXT, MI.getReg(2), getBits(MI.getReg(0))));
    B.value(G_ICMP, MI.getReg(0), MO::predicate(invert(Inner->getOperand(1).getPredicate())),
            Inner->getReg(2), Inner->getReg(3));
    return true;
  }
  if (Right && Pred <= CmpPredicate::ICMP_ULE)
    compareUnextended(MI, Right->Value);
  if (MI.getReg(2) == MI.getReg(3))
    return Become(holds(Pred, 0, 0));
  if (Right && Right->Value == 0 &&
      (Pred == CmpPredicate::ICMP_ULT || Pred == CmpPredicate::ICMP_UGE))
    return Become(Pred == CmpPredicate::ICMP_UGE);
  return false;
}

static std::optional<int64_t> compute(Opcode Opc, int64_t Left, int64_t Right, unsigned Bits) {
  using enum bytecode::ExprOp;
  const auto Apply = [&](bytecode::ExprOp Op) { return applyOperator(Op, Left, Right); };
  const auto Mask = maskTrailingOnes<uint64_t>(Bits);
  // clang-format off
  switch (Opc) {
  case G_ADD: return Apply(Add);
  case G_SUB: return Apply(Sub);
  case G_MUL: return Apply(Mul);
  case G_AND: return Apply(And);
  case G_OR: return Apply(Or);
  case G_XOR: return Apply(Xor);
  case G_SHL: return Apply(Shl);
  case G_ASHR: return Apply(AShr);
  case G_LSHR: return applyOperator(LShr, static_cast<int64_t>(Left & Mask), Right);
  case G_UMULH: return static_cast<int64_t>(__uint128_t{Left & Mask} * (Right & Mask) >> Bits);
  default: return std::nullopt;
  }
  // clang-format on
}

bool Driver::foldWithConstant(MachineInstr &MI, int64_t Right) {
  const Opcode Opc = MI.getOpcode();
  const VReg Result = MI.getReg(0);
  const VReg Left = MI.getReg(1);
  const bool IsProduct = Opc == G_MUL || Opc == G_UMULH;
  if (Right == 0)
    return replace(Result, IsProduct || Opc == G_AND ? MI.getReg(2) : Left);
  if (Right == -1 && (Opc == G_AND || Opc == G_OR))
    return replace(Result, Opc == G_AND ? Left : MI.getReg(2));
  if (Right == 1 && IsProduct)
    return replace(Result, Opc == G_MUL ? Left : B.constant(MF->getType(Result), 0));
  const std::optional<VReg> Masked = Opc == G_AND && isMask_64(Right)
                                         ? findExtended(G_ZEXT, Left, countr_one<uint64_t>(Right))
                                         : std::nullopt;
  return Masked && replace(Result, *Masked);
}

bool Driver::fold(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_ICMP)
    return isNative(MI.getReg(0)) && foldCompare(MI);
  const bool Commutes =
      Opc == G_ADD || Opc == G_MUL || Opc == G_AND || Opc == G_OR || Opc == G_XOR || Opc == G_UMULH;
  const bool IsShift = Opc == G_SHL || Opc == G_LSHR || Opc == G_ASHR;
  if ((!Commutes && !IsShift && Opc != G_SUB && Opc != G_PTR_ADD) || !isNative(MI.getReg(0)))
    return false;

  const MO *Left = findConstant(*MF, MI.getReg(1));
  const MO *Right = findConstant(*MF, MI.getReg(2));
  if (Left && Right)
    if (const std::optional<int64_t> Value =
            compute(Opc, Left->Value, Right->Value, getBits(MI.getReg(0))))
      return replace(MI.getReg(0), B.constant(MF->getType(MI.getReg(0)), *Value));
  if (Left && IsShift && Left->Value == 0)
    return replace(MI.getReg(0), MI.getReg(1));
  if (Left && Commutes) {
    const VReg Constant = MI.getReg(1);
    MF->setOperand(MI, 1, MO::use(MI.getReg(2)));
    MF->setOperand(MI, 2, MO::use(Constant));
    Right = Left;
  }
  return Right && foldWithConstant(MI, Right->Value);
}

} // namespace tessel::legalize
