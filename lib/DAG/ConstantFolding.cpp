// Computes operations on constants.
#include "tessel/DAG/ConstantMatch.h"
#include "tessel/DAG/SelectionDAG.h"

#include "llvm/ADT/APSInt.h"

using namespace llvm;

namespace tessel {

static std::optional<APInt> foldUnary(unsigned Opc, const APInt &A, unsigned Width) {
  const auto Count = [&](unsigned Value) { return APInt(64, Value).zextOrTrunc(Width); };
  // clang-format off
  switch (Opc) {
  case ISD::TRUNCATE: case ISD::ZERO_EXTEND: case ISD::PTRTOINT: return A.zextOrTrunc(Width);
  // Small negative numbers are cheap, but a boolean is best left as 1.
  case ISD::ANY_EXTEND: return A.getBitWidth() == 1 ? A.zext(Width) : A.sext(Width);
  case ISD::SIGN_EXTEND: return A.sext(Width);
  case ISD::FREEZE: return A;
  case ISD::ABS: return A.abs();
  case ISD::BSWAP: return A.getBitWidth() % 16 ? std::nullopt : std::optional(A.byteSwap());
  case ISD::BITREVERSE: return A.reverseBits();
  case ISD::CTPOP: return Count(A.popcount());
  case ISD::CTLZ: case ISD::CTLZ_ZERO_UNDEF: return Count(A.countl_zero());
  case ISD::CTTZ: case ISD::CTTZ_ZERO_UNDEF: return Count(A.countr_zero());
  default: return std::nullopt;
  }
  // clang-format on
}

static std::optional<APInt> foldBinary(unsigned Opc, const APInt &A, const APInt &B) {
  const bool IsSignedDivision = Opc == ISD::SDIV || Opc == ISD::SREM;
  if ((ISD::isShift(Opc) && B.uge(A.getBitWidth())) ||
      ((IsSignedDivision || Opc == ISD::UDIV || Opc == ISD::UREM) && B.isZero()) ||
      (IsSignedDivision && A.isMinSignedValue() && B.isAllOnes()))
    return std::nullopt;
  // clang-format off
  switch (Opc) {
  case ISD::ADD: return A + B;
  case ISD::SUB: return A - B;
  case ISD::MUL: return A * B;
  case ISD::MULHU: return APIntOps::mulhu(A, B);
  case ISD::MULHS: return APIntOps::mulhs(A, B);
  case ISD::UDIV: return A.udiv(B);
  case ISD::SDIV: return A.sdiv(B);
  case ISD::UREM: return A.urem(B);
  case ISD::SREM: return A.srem(B);
  case ISD::AND: return A & B;
  case ISD::OR: return A | B;
  case ISD::XOR: return A ^ B;
  case ISD::SHL: return A.shl(B);
  case ISD::SRL: return A.lshr(B);
  case ISD::SRA: return A.ashr(B);
  case ISD::ROTL: return A.rotl(B);
  case ISD::ROTR: return A.rotr(B);
  case ISD::UMIN: return APIntOps::umin(A, B);
  case ISD::UMAX: return APIntOps::umax(A, B);
  case ISD::SMIN: return APIntOps::smin(A, B);
  case ISD::SMAX: return APIntOps::smax(A, B);
  case ISD::ABDU: return APIntOps::abdu(A, B);
  case ISD::ABDS: return APIntOps::abds(A, B);
  case ISD::UADDSAT: return A.uadd_sat(B);
  case ISD::SADDSAT: return A.sadd_sat(B);
  case ISD::USUBSAT: return A.usub_sat(B);
  case ISD::SSUBSAT: return A.ssub_sat(B);
  default: return std::nullopt;
  }
  // clang-format on
}

static std::optional<APInt> foldIntegers(unsigned Opc, unsigned Width, ArrayRef<SDValue> Ops) {
  const ConstantSDNode *A = isConstOrConstSplat(Ops[0]);
  if (!A || Ops.size() > 2)
    return std::nullopt;
  if (Ops.size() == 1)
    return foldUnary(Opc, A->getAPIntValue(), Width);
  if (Opc == ISD::SIGN_EXTEND_INREG)
    return A->getAPIntValue().trunc(Ops[1]->getLiteral().Value).sext(Width);
  const ConstantSDNode *B = isConstOrConstSplat(Ops[1]);
  return B ? foldBinary(Opc, A->getAPIntValue(), B->getAPIntValue()) : std::nullopt;
}

/// What becomes of NaNs and denormals is up to the target and its mode.
static bool isOrdinary(const APFloat &Value) { return !Value.isNaN() && !Value.isDenormal(); }

static std::optional<APFloat> foldToFloat(unsigned Opc, EVT VT, ArrayRef<SDValue> Ops) {
  constexpr RoundingMode Nearest = RoundingMode::NearestTiesToEven;
  if (const ConstantSDNode *Integer = isConstOrConstSplat(Ops[0])) {
    if (Opc == ISD::BITCAST &&
        Ops[0].getValueSizeInBits() == Integer->getAPIntValue().getBitWidth())
      return APFloat(VT.getFloatSemantics(), Integer->getAPIntValue());
    if (Opc != ISD::SINT_TO_FP && Opc != ISD::UINT_TO_FP)
      return std::nullopt;
    APFloat Result(VT.getFloatSemantics());
    Result.convertFromAPInt(Integer->getAPIntValue(), Opc == ISD::SINT_TO_FP, Nearest);
    return Result;
  }
  SmallVector<APFloat, 3> In;
  for (const SDValue Op : Ops) {
    const auto *Known = dyn_cast<ConstantFPSDNode>(Op);
    if (!Known || !isOrdinary(Known->getValueAPF()))
      return std::nullopt;
    In.push_back(Known->getValueAPF());
  }
  APFloat &Result = In[0];
  bool LosesInfo = false;
  // clang-format off
  switch (Opc) {
  case ISD::FADD: Result.add(In[1], Nearest); break;
  case ISD::FSUB: Result.subtract(In[1], Nearest); break;
  case ISD::FMUL: Result.multiply(In[1], Nearest); break;
  case ISD::FDIV: Result.divide(In[1], Nearest); break;
  case ISD::FMA: Result.fusedMultiplyAdd(In[1], In[2], Nearest); break;
  case ISD::FNEG: Result.changeSign(); break;
  case ISD::FABS: Result.clearSign(); break;
  case ISD::FCOPYSIGN: Result.copySign(In[1]); break;
  case ISD::FP_EXTEND: case ISD::FP_ROUND:
    Result.convert(VT.getFloatSemantics(), Nearest, &LosesInfo);
    break;
  default: return std::nullopt;
  }
  // clang-format on
  return isOrdinary(Result) ? std::optional(Result) : std::nullopt;
}

static std::optional<APInt> foldFromFloat(unsigned Opc, unsigned Width, const APFloat &Value) {
  if (Opc == ISD::BITCAST)
    return Value.bitcastToAPInt();
  if (Opc != ISD::FP_TO_SINT && Opc != ISD::FP_TO_UINT)
    return std::nullopt;
  APSInt Result(Width, Opc == ISD::FP_TO_UINT);
  bool IsExact = false;
  if (Value.convertToInteger(Result, RoundingMode::TowardZero, &IsExact) & APFloat::opInvalidOp)
    return std::nullopt;
  return Result;
}

/// Folds each element by itself, if every vector among the operands is a BUILD_VECTOR.
static SDValue foldElements(SelectionDAG &DAG, EVT VT, ArrayRef<SDValue> Ops,
                            function_ref<SDValue(ArrayRef<SDValue>)> Fold) {
  if (!all_of(Ops, [&](SDValue Op) {
        return Op.getValueType() == MVT::Literal ||
               (Op.getOpcode() == ISD::BUILD_VECTOR &&
                Op->getNumOperands() == VT.getVectorNumElements());
      }))
    return {};
  SmallVector<SDValue, 8> Elements;
  for (unsigned Index = 0; Index != VT.getVectorNumElements(); ++Index) {
    SmallVector<SDValue, 3> Scalars;
    for (const SDValue Op : Ops)
      Scalars.push_back(Op.getValueType().isVector() ? Op.getOperand(Index) : Op);
    if (!Elements.emplace_back(Fold(Scalars)))
      return {};
  }
  return DAG.getJoined(VT, Elements);
}

SDValue SelectionDAG::FoldConstantArithmetic(unsigned Opc, EVT VT, ArrayRef<SDValue> Ops) {
  if (Ops.empty() || !VT.isData())
    return {};
  if (VT.isVector())
    return foldElements(*this, VT, Ops, [&](ArrayRef<SDValue> Scalars) {
      return FoldConstantArithmetic(Opc, VT.getScalarType(), Scalars);
    });
  if (VT.isFloatingPoint()) {
    const std::optional<APFloat> Result = foldToFloat(Opc, VT, Ops);
    return Result ? getConstantFP(*Result, VT) : SDValue();
  }
  const auto *Float = dyn_cast<ConstantFPSDNode>(Ops[0]);
  const std::optional<APInt> Result =
      Float ? foldFromFloat(Opc, VT.getSizeInBits(), Float->getValueAPF())
            : foldIntegers(Opc, VT.getSizeInBits(), Ops);
  return Result ? getConstant(*Result, VT) : SDValue();
}

/// What an integer's predicate says of all values with these bits, if it says the same of all.
static std::optional<bool> compareBits(CmpPredicate Pred, const KnownBits &L, const KnownBits &R) {
  // clang-format off
  switch (Pred) {
  case CmpPredicate::ICMP_EQ: return KnownBits::eq(L, R);
  case CmpPredicate::ICMP_NE: return KnownBits::ne(L, R);
  case CmpPredicate::ICMP_UGT: return KnownBits::ugt(L, R);
  case CmpPredicate::ICMP_UGE: return KnownBits::uge(L, R);
  case CmpPredicate::ICMP_ULT: return KnownBits::ult(L, R);
  case CmpPredicate::ICMP_ULE: return KnownBits::ule(L, R);
  case CmpPredicate::ICMP_SGT: return KnownBits::sgt(L, R);
  case CmpPredicate::ICMP_SGE: return KnownBits::sge(L, R);
  case CmpPredicate::ICMP_SLT: return KnownBits::slt(L, R);
  default: return KnownBits::sle(L, R);
  }
  // clang-format on
}

static std::optional<bool> compareFloats(CmpPredicate Pred, SDValue L, SDValue R) {
  enum : unsigned { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };
  const ConstantFPSDNode *A = isConstOrConstSplatFP(L);
  const ConstantFPSDNode *B = isConstOrConstSplatFP(R);
  unsigned Outcomes = L == R ? Equal | Unordered : Equal | Greater | Less | Unordered;
  if ((A && A->getValueAPF().isNaN()) || (B && B->getValueAPF().isNaN()))
    Outcomes = Unordered;
  else if (A && B && isOrdinary(A->getValueAPF()) && isOrdinary(B->getValueAPF()))
    Outcomes = A->getValueAPF() < B->getValueAPF()   ? Less
               : A->getValueAPF() > B->getValueAPF() ? Greater
                                                     : Equal;
  const unsigned Accepted = Outcomes & static_cast<unsigned>(Pred);
  return Accepted == 0 || Accepted == Outcomes ? std::optional(Accepted != 0) : std::nullopt;
}

SDValue SelectionDAG::FoldSetCC(EVT VT, SDValue L, SDValue R, CmpPredicate Pred) {
  const auto IsKnown = [](SDValue Value) {
    return isConstOrConstSplat(Value) || isConstOrConstSplatFP(Value);
  };
  std::optional<bool> Holds;
  if (!isIntPredicate(Pred)) {
    Holds = compareFloats(Pred, L, R);
  } else if (L == R) {
    const KnownBits Same = KnownBits::makeConstant(APInt());
    Holds = compareBits(Pred, Same, Same);
  } else if (IsKnown(L) || IsKnown(R)) {
    Holds = compareBits(Pred, computeKnownBits(L), computeKnownBits(R));
  }
  if (Holds)
    return getConstant(*Holds, VT);
  if (IsKnown(L) && !IsKnown(R))
    return getSetCC(VT, R, L, ISD::getSetCCSwappedOperands(Pred));
  if (!VT.isVector())
    return {};
  return foldElements(*this, VT, {L, R}, [&](ArrayRef<SDValue> Pair) {
    return IsKnown(Pair[0]) && IsKnown(Pair[1])
               ? FoldSetCC(VT.getScalarType(), Pair[0], Pair[1], Pred)
               : SDValue();
  });
}

} // namespace tessel
