// Arithmetic, casts, comparisons, and operations on vectors and aggregates.
#include "Translator.h"

#include "Host/Origins.h"
#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;
using MO = MachineOperand;

uint32_t Translator::getFlags(const User &Operation) const {
  const auto *I = dyn_cast<Instruction>(&Operation);
  return Known.Optimizes && I && I->getRawSubclassOptionalData() != 0 &&
                 !isa<ConstrainedFPIntrinsic>(I)
             ? importFlags(llvm::MachineInstr::copyFlagsFromInstruction(*I))
             : 0;
}

/// A register of 16 bits is taken for a half, so a bfloat is worked on as the single that it
/// starts.
VReg Translator::readFloat(const Value *Value) {
  const VReg Reg = getReg(Value);
  return isBFloat(Value) ? B.withConstant(G_SHL, B.resize(G_ANYEXT, Reg, 32), 16) : Reg;
}

VReg Translator::roundToBFloat(VReg Value) {
  const LLT Type = MF.getType(Value);
  if (Type.isVector() || Type.getSizeInBits() > 64)
    refuse("this operation on bfloat");
  if (getFacts().RoundsBFloatInline) {
    if (Type.getSizeInBits() != 32)
      refuse("this operation on bfloat");
    // A tie goes to the even neighbour, and a NaN must not be rounded up to a number.
    const VReg Odd = B.withConstant(G_AND, B.withConstant(G_LSHR, Value, 16), 1);
    const VReg Rounded = B.binary(G_ADD, B.withConstant(G_ADD, Value, 0x7fff), Odd);
    const VReg IsNaN = B.compare(CmpPredicate::FCMP_UNO, Value, Value);
    const VReg Quiet = B.withConstant(G_OR, Value, 0x400000);
    return B.resize(G_ANYEXT,
                    B.withConstant(G_LSHR, B.value(G_SELECT, Type, IsNaN, Quiet, Rounded), 16), 16);
  }
  return callRuntime(Type.getSizeInBits() == 64 ? "__truncdfbf2" : "__truncsfbf2", {{Value, true}},
                     LLT::scalar(16), /*IsFloat=*/true);
}

VReg Translator::buildFloatOperation(Opcode Opc, const User &Operation, unsigned NumOperands) {
  const bool MovesBits = Opc == G_FNEG || Opc == G_FABS || Opc == G_FCOPYSIGN;
  Registers Operands;
  for (const Value *Each : ArrayRef(Operation.op_begin(), NumOperands))
    Operands.push_back(MovesBits ? getReg(Each) : readFloat(Each));
  LLT Type = getType(Operation.getType());
  const bool IsPromoted = isBFloat(&Operation) && !MovesBits;
  if (IsPromoted)
    Type = Type.withElement(LLT::scalar(32));
  // To or from a bfloat, the promotion may be all that there is to do.
  const bool IsDone =
      Opc == G_FPTRUNC ? IsPromoted : Opc == G_FPEXT && MF.getType(Operands[0]) == Type;
  // An integer would be rounded twice.
  if (IsPromoted && getFacts().RoundsBFloatInline && (Opc == G_SITOFP || Opc == G_UITOFP) &&
      B.getBits(Operands[0]) > 24)
    refuse("this operation on bfloat");
  const VReg Result =
      IsDone ? Operands[0] : B.valueOfList(Opc, Type, Operands, getFlags(Operation));
  return IsPromoted ? roundToBFloat(Result) : Result;
}

VReg Translator::buildCast(const User &Cast, unsigned Code) {
  const LLT Type = getType(Cast.getType());
  const unsigned Bits = Type.getScalarSizeInBits();
  const VReg Source = getReg(Cast.getOperand(0));
  const LLT Old = MF.getType(Source);
  if (Refusal)
    return Source;
  switch (Code) {
  case Instruction::Trunc:
    // No mask is needed then.
    if (const auto *Cut = dyn_cast<TruncInst>(&Cast);
        Cut && Type == LLT::scalar(1) && Cut->hasNoUnsignedWrap())
      return B.value(
          G_TRUNC, Type,
          B.binary(G_ASSERT_ZEXT, B.resize(G_ZEXT, Source, Least.getSizeInBits()), MO::imm(1)));
    return B.value(G_TRUNC, Type, Source);
  case Instruction::ZExt:
    return B.valueOfList(G_ZEXT, Type, Source, getFlags(Cast));
  case Instruction::SExt:
    return B.value(G_SEXT, Type, Source);
  case Instruction::PtrToInt:
  case Instruction::PtrToAddr:
    return B.resize(G_ZEXT, B.value(G_PTRTOINT, Old.getShape(), Source), Bits);
  case Instruction::IntToPtr:
    return B.value(G_INTTOPTR, Type, B.resize(G_ZEXT, Source, Bits));
  default:
    // An earlier pass hides a costly constant so, to have it built once and others made from it.
    // Just below 2^32 it is mostly a mask or a small negative word, which rules had better see.
    if (const auto *Hidden = dyn_cast<ConstantInt>(Cast.getOperand(0));
        Hidden && Cast.getType()->isIntegerTy() &&
        !(Hidden->getValue().isIntN(32) && isInt<12>(SignExtend64<32>(Hidden->getZExtValue()))) &&
        any_of(Cast.users(), [](const User *Each) {
          return isa<AddOperator>(Each) && isa<ConstantInt>(Each->getOperand(1));
        }))
      return B.value(G_CONSTANT_FOLD_BARRIER, Type, Source);
    return Type == Old ? Source : B.value(G_BITCAST, Type, Source);
  }
}

VReg Translator::buildOperation(const User &Operation, unsigned Code) {
  const auto Binary = [&](Opcode Opc) {
    const Value *Left = Operation.getOperand(0);
    const Value *Right = Operation.getOperand(1);
    if (isa<ConstantInt>(Left) && Instruction::isCommutative(Code))
      std::swap(Left, Right);
    const VReg First = getReg(Left);
    const VReg Second = getReg(Right);
    return B
        .addList(Opc, {MO::def(MF.createVRegLike(First)), MO::use(First), MO::use(Second)},
                 getFlags(Operation))
        .getReg(0);
  };
  // clang-format off
  switch (Code) {
  case Instruction::GetElementPtr: return buildElementAddress(cast<GEPOperator>(Operation));
  case Instruction::Add: return Binary(G_ADD);
  case Instruction::Sub: return Binary(G_SUB);
  case Instruction::Mul: return Binary(G_MUL);
  case Instruction::UDiv: return Binary(G_UDIV);
  case Instruction::SDiv: return Binary(G_SDIV);
  case Instruction::URem: return Binary(G_UREM);
  case Instruction::SRem: return Binary(G_SREM);
  case Instruction::Shl: return Binary(G_SHL);
  case Instruction::LShr: return Binary(G_LSHR);
  case Instruction::AShr: return Binary(G_ASHR);
  case Instruction::And: return Binary(G_AND);
  case Instruction::Or: return Binary(G_OR);
  case Instruction::Xor: return Binary(G_XOR);
  case Instruction::FAdd: return buildFloatOperation(G_FADD, Operation, 2);
  case Instruction::FSub: return buildFloatOperation(G_FSUB, Operation, 2);
  case Instruction::FMul: return buildFloatOperation(G_FMUL, Operation, 2);
  case Instruction::FDiv: return buildFloatOperation(G_FDIV, Operation, 2);
  case Instruction::FRem: return buildFloatOperation(G_FREM, Operation, 2);
  case Instruction::FNeg: return buildFloatOperation(G_FNEG, Operation, 1);
  case Instruction::FPExt: return buildFloatOperation(G_FPEXT, Operation, 1);
  case Instruction::FPTrunc: return buildFloatOperation(G_FPTRUNC, Operation, 1);
  case Instruction::FPToSI: return buildFloatOperation(G_FPTOSI, Operation, 1);
  case Instruction::FPToUI: return buildFloatOperation(G_FPTOUI, Operation, 1);
  case Instruction::SIToFP: return buildFloatOperation(G_SITOFP, Operation, 1);
  case Instruction::UIToFP: return buildFloatOperation(G_UITOFP, Operation, 1);
  default: break;
  }
  // clang-format on
  if (Instruction::isCast(Code))
    return buildCast(Operation, Code);
  refuse("'" + Twine(Instruction::getOpcodeName(Code)) + "'");
  return B.value(G_IMPLICIT_DEF, Word);
}

VReg Translator::buildCompare(const CmpInst &Compare, CmpInst::Predicate Pred, LLT Result) {
  if (Pred == CmpInst::FCMP_FALSE || Pred == CmpInst::FCMP_TRUE)
    return B.constant(getType(Compare.getType()), Pred == CmpInst::FCMP_TRUE);
  const Value *Left = Compare.getOperand(0);
  const Value *Right = Compare.getOperand(1);
  if (isa<ConstantData>(Left)) {
    std::swap(Left, Right);
    Pred = CmpInst::getSwappedPredicate(Pred);
  }
  // Whether a number is a NaN does not depend on a second one that is none.
  if (const auto *Number = dyn_cast<ConstantFP>(Right);
      Number && !Number->isNaN() && (Pred == CmpInst::FCMP_ORD || Pred == CmpInst::FCMP_UNO))
    Right = Left;
  const VReg First = readFloat(Left);
  const VReg Second = readFloat(Right);
  const auto Own = static_cast<CmpPredicate>(Pred);
  return Result.isValid() ? B.value(G_ICMP, Result, MO::predicate(Own), First, Second)
                          : B.compare(Own, First, Second);
}

void Translator::translateSelect(const SelectInst &Select) {
  const VReg Condition = getReg(Select.getCondition());
  Registers Results = getRegs(Select.getTrueValue());
  for (const auto &[Each, Other] : zip(Results, getRegs(Select.getFalseValue())))
    Each = B.value(G_SELECT, MF.createVRegLike(Each), Condition, Each, Other);
  setRegs(Select, Results);
}

void Translator::translateFreeze(const Instruction &Freeze) {
  Registers Results = getRegs(Freeze.getOperand(0));
  for (VReg &Each : Results)
    if (legalize::findDef(MF, Each, G_IMPLICIT_DEF))
      Each = B.constant(MF.getType(Each), 0);
    else
      Each = B.value(G_FREEZE, MF.createVRegLike(Each), Each);
  setRegs(Freeze, Results);
}

void Translator::translateMember(const Instruction &I, ArrayRef<unsigned> Indices) {
  Type *Inner = I.getOperand(0)->getType();
  size_t Start = 0;
  for (const unsigned Index : Indices) {
    if (auto *Struct = dyn_cast<StructType>(Inner))
      for (Type *Earlier : Struct->elements().take_front(Index))
        Start += getMembers(Earlier).size();
    else
      Start += Index * getMembers(Inner->getArrayElementType()).size();
    Inner = ExtractValueInst::getIndexedType(Inner, Index);
  }
  Registers Regs = getRegs(I.getOperand(0));
  const bool Extracts = isa<ExtractValueInst>(I);
  const Registers Inserted = Extracts ? Registers() : getRegs(I.getOperand(1));
  if (Refusal)
    return;
  copy(Inserted, Regs.begin() + Start);
  setRegs(I, Extracts ? ArrayRef(Regs).slice(Start, getMembers(Inner).size()) : Regs);
}

/// A vector of one element is held as that element.
VReg Translator::buildVectorOperation(const Instruction &I) {
  const LLT Type = getType(I.getType());
  const VReg First = getReg(I.getOperand(0));
  const VReg Second = getReg(I.getOperand(1));
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    const ArrayRef<int> Mask = Shuffle->getShuffleMask();
    if (!Type.isVector() && !MF.getType(First).isVector())
      return Mask.front() == 1 ? Second : First;
    return B.value(G_SHUFFLE_VECTOR, Type, First, Second, makeShuffleMask(MF, Mask));
  }
  const bool Extracts = isa<ExtractElementInst>(I);
  if (!MF.getType(First).isVector())
    return Extracts ? First : Second;
  return Extracts ? B.value(G_EXTRACT_VECTOR_ELT, Type, First, Second)
                  : B.value(G_INSERT_VECTOR_ELT, Type, First, Second, getReg(I.getOperand(2)));
}

} // namespace tessel::host
