// Drops the legal operations that constants make needless. Splitting leaves many: most high halves
// are zero.
#include "Driver.h"
#include "Widths.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// A load whose upper bits nothing has relied on so far is told to fill them.
bool Driver::isExtended(Opcode Kind, VReg Whole, unsigned From) {
  if (MachineInstr *Load = findDef(*MF, Whole, G_LOAD)) {
    const MachineMemOperand &Access = MF->getMemOperands(*Load).front();
    if (Access.MemoryType.getSizeInBits() != From)
      return false;
    MF->setOpcode(*Load, Kind == G_SEXT ? G_SEXTLOAD : G_ZEXTLOAD);
    if (Can.isSelectable(*Load))
      return true;
    MF->setOpcode(*Load, G_LOAD);
    return false;
  }
  return measureWidths(*MF, *Facts, Whole).fits(Kind, From);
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

bool Driver::foldCompare(MachineInstr &MI) {
  const CmpPredicate Pred = MI.getOperand(1).getPredicate();
  const MO *Left = findConstant(*MF, MI.getReg(2));
  const MO *Right = findConstant(*MF, MI.getReg(3));
  const auto Become = [&](bool Value) { return replace(MI.getReg(0), B.constant(Word, Value)); };
  if (Left && Right)
    return Become(holds(Pred, Left->Value, Right->Value));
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
  const uint64_t Mask = maskTrailingOnes<uint64_t>(Bits);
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
    return replace(Result, Opc == G_MUL ? Left : B.constant(Word, 0));
  if (Opc == G_AND && isMask_64(Right) && isExtended(G_ZEXT, Left, countr_one<uint64_t>(Right)))
    return replace(Result, Left);
  return false;
}

bool Driver::fold(MachineInstr &MI) {
  const Opcode Opc = MI.getOpcode();
  if (Opc == G_ICMP)
    return getBits(MI.getReg(0)) == WordBits && foldCompare(MI);
  const bool Commutes = Opc == G_ADD || Opc == G_MUL || Opc == G_AND || Opc == G_OR ||
                        Opc == G_XOR || Opc == G_UMULH;
  const bool IsShift = Opc == G_SHL || Opc == G_LSHR || Opc == G_ASHR;
  if ((!Commutes && !IsShift && Opc != G_SUB && Opc != G_PTR_ADD) ||
      getBits(MI.getReg(0)) != WordBits)
    return false;

  const MO *Left = findConstant(*MF, MI.getReg(1));
  const MO *Right = findConstant(*MF, MI.getReg(2));
  if (Left && Right)
    if (const std::optional<int64_t> Value = compute(Opc, Left->Value, Right->Value, WordBits))
      return replace(MI.getReg(0), B.constant(Word, *Value));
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
