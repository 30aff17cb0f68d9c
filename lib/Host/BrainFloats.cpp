#include "BrainFloats.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace tessel::host {

static bool isBrainFloat(const Value *Each) {
  return Each->getType()->getScalarType()->isBFloatTy();
}

bool computesBrainFloat(const Instruction &I) {
  return (isBrainFloat(&I) || any_of(I.operand_values(), isBrainFloat)) &&
         !isa<LoadInst, StoreInst, BitCastInst, PHINode, SelectInst, FreezeInst, ExtractElementInst,
              InsertElementInst, ShuffleVectorInst>(I);
}

static Type *withElements(const Value *Model, Type *Element) {
  return Model->getType()->getWithNewType(Element);
}

static Value *widen(IRBuilder<> &B, Value *Narrow) {
  Value *Bits = B.CreateBitCast(Narrow, withElements(Narrow, B.getInt16Ty()));
  return B.CreateBitCast(B.CreateShl(B.CreateZExt(Bits, withElements(Narrow, B.getInt32Ty())), 16),
                         withElements(Narrow, B.getFloatTy()));
}

/// Rounds to nearest, and keeps a NaN one.
static Value *narrow(IRBuilder<> &B, Value *Float) {
  Value *Bits = B.CreateBitCast(Float, withElements(Float, B.getInt32Ty()));
  Value *Bias = B.CreateAdd(B.CreateAnd(B.CreateLShr(Bits, 16), 1),
                            ConstantInt::get(Bits->getType(), 0x7fff));
  Value *Rounded = B.CreateSelect(B.CreateFCmpUNO(Float, Float), B.CreateOr(Bits, 0x400000),
                                  B.CreateAdd(Bits, Bias));
  return B.CreateBitCast(
      B.CreateTrunc(B.CreateLShr(Rounded, 16), withElements(Float, B.getInt16Ty())),
      withElements(Float, B.getBFloatTy()));
}

/// A float has more than twice the digits, so to round to it first changes no result of these.
static Value *expand(IRBuilder<> &B, Instruction &I) {
  Value *First = I.getNumOperands() != 0 ? I.getOperand(0) : nullptr;
  switch (I.getOpcode()) {
  case Instruction::FNeg:
    return B.CreateBitCast(
        B.CreateXor(B.CreateBitCast(First, withElements(First, B.getInt16Ty())), 0x8000),
        I.getType());
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
  case Instruction::FDiv: {
    Value *Left = widen(B, First);
    return narrow(
        B, B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Left, widen(B, I.getOperand(1))));
  }
  case Instruction::FCmp: {
    Value *Left = widen(B, First);
    return B.CreateFCmp(cast<FCmpInst>(I).getPredicate(), Left, widen(B, I.getOperand(1)));
  }
  case Instruction::FPExt:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
    return B.CreateCast(cast<CastInst>(I).getOpcode(), widen(B, First), I.getType());
  case Instruction::FPTrunc:
    return First->getType()->getScalarType()->isFloatTy() ? narrow(B, First) : nullptr;
  default:
    return nullptr;
  }
}

void expandBrainFloats(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (!computesBrainFloat(I))
      continue;
    IRBuilder<> B(&I);
    if (Value *Same = expand(B, I)) {
      I.replaceAllUsesWith(Same);
      I.eraseFromParent();
    }
  }
}

} // namespace tessel::host
