// The intrinsics that make one value, or a few, of all of a vector's elements.
#include "Translator.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace tessel::host {

using namespace TargetOpcode;

static std::optional<Opcode> getReductionOpcode(Intrinsic::ID ID) {
  // clang-format off
  switch (ID) {
  case Intrinsic::vector_reduce_add: return G_VECREDUCE_ADD;
  case Intrinsic::vector_reduce_mul: return G_VECREDUCE_MUL;
  case Intrinsic::vector_reduce_and: return G_VECREDUCE_AND;
  case Intrinsic::vector_reduce_or: return G_VECREDUCE_OR;
  case Intrinsic::vector_reduce_xor: return G_VECREDUCE_XOR;
  case Intrinsic::vector_reduce_smax: return G_VECREDUCE_SMAX;
  case Intrinsic::vector_reduce_smin: return G_VECREDUCE_SMIN;
  case Intrinsic::vector_reduce_umax: return G_VECREDUCE_UMAX;
  case Intrinsic::vector_reduce_umin: return G_VECREDUCE_UMIN;
  case Intrinsic::vector_reduce_fadd: return G_VECREDUCE_FADD;
  case Intrinsic::vector_reduce_fmul: return G_VECREDUCE_FMUL;
  case Intrinsic::vector_reduce_fmax: return G_VECREDUCE_FMAX;
  case Intrinsic::vector_reduce_fmin: return G_VECREDUCE_FMIN;
  case Intrinsic::vector_reduce_fmaximum: return G_VECREDUCE_FMAXIMUM;
  case Intrinsic::vector_reduce_fminimum: return G_VECREDUCE_FMINIMUM;
  default: return std::nullopt;
  }
  // clang-format on
}

/// The place of the first element that is true, or else their number, is the least of some places.
bool Translator::translateFirstPlace(const CallBase &Call) {
  const VReg Mask = getReg(Call.getArgOperand(0));
  const unsigned Count = MF.getType(Mask).getNumElements();
  if (Count == 1 || !isUInt<8>(Count) || MF.getType(Mask).getScalarSizeInBits() != 1)
    return false;
  const auto Places = to_vector_of<uint8_t>(seq(Count));
  const VReg Own = getReg(ConstantDataVector::get(F->getContext(), Places));
  const VReg Beyond =
      getReg(ConstantDataVector::get(F->getContext(), SmallVector<uint8_t>(Count, Count)));
  const VReg First = B.value(G_VECREDUCE_UMIN, LLT::scalar(8),
                             B.value(G_SELECT, MF.getType(Own), Mask, Own, Beyond));
  setReg(Call, B.resize(G_ZEXT, First, Call.getType()->getIntegerBitWidth()));
  return true;
}

/// Products of bytes, if the target can add four of them to each word.
bool Translator::translateDotProduct(const CallBase &Call) {
  using namespace PatternMatch;
  Value *Left = nullptr;
  Value *Right = nullptr;
  const auto *Product = dyn_cast<Instruction>(Call.getArgOperand(1));
  if (!Product || !match(Product, m_Mul(m_ZExtOrSExt(m_Value(Left)), m_ZExtOrSExt(m_Value(Right)))))
    return false;
  const bool IsLeftSigned = isa<SExtInst>(Product->getOperand(0));
  const bool IsRightSigned = isa<SExtInst>(Product->getOperand(1));
  const std::optional<unsigned> Index = getFacts().DotProducts[IsLeftSigned + IsRightSigned];
  const LLT Sums = getType(Call.getType());
  const LLT Bytes = LLT::vector(4 * Sums.getNumElements(), LLT::scalar(8));
  if (!Index || Sums.getScalarSizeInBits() != 32 ||
      !is_contained({getFacts().LeastVectorBits, getFacts().MostVectorBits},
                    Sums.getSizeInBits()) ||
      getType(Left->getType()) != Bytes || getType(Right->getType()) != Bytes)
    return false;
  if (IsLeftSigned)
    std::swap(Left, Right);
  const StringRef Name = MF.getTarget().getName(table::NameKind::Intrinsic, *Index);
  setReg(Call, B.value(G_INTRINSIC, Sums,
                       MachineOperand::make(OperandKind::Intrinsic, MF.internText(Name), *Index),
                       getReg(Call.getArgOperand(0)), getReg(Left), getReg(Right)));
  return true;
}

/// It is left open which of the terms go to which of the sums.
bool Translator::translatePartialSum(const CallBase &Call) {
  if (translateDotProduct(Call))
    return true;
  VReg Sums = getReg(Call.getArgOperand(0));
  for (const VReg Each : B.unmerge(getReg(Call.getArgOperand(1)), MF.getType(Sums)))
    Sums = B.binary(G_ADD, Sums, Each);
  setReg(Call, Sums);
  return true;
}

bool Translator::translateReduction(const CallBase &Call, Intrinsic::ID ID) {
  if (!getFacts().MostVectorBits || Call.arg_empty() ||
      isa<ScalableVectorType>(Call.getArgOperand(0)->getType()))
    return false;
  if (ID == Intrinsic::experimental_cttz_elts)
    return translateFirstPlace(Call);
  if (ID == Intrinsic::vector_partial_reduce_add)
    return translatePartialSum(Call);
  const std::optional<Opcode> Opc = getReductionOpcode(ID);
  if (!Opc || Call.getType()->isBFloatTy())
    return false;
  const LLT Type = getType(Call.getType());
  const VReg Vector = getReg(Call.getArgOperand(Call.arg_size() - 1));
  // A sum or a product of floats has a start, and an order unless it may be reassociated.
  const bool HasStart = Call.arg_size() == 2;
  const bool IsOrdered = HasStart && !Call.hasAllowReassoc();
  const SmallVector<VReg, 4> Terms = IsOrdered || !MF.getType(Vector).isVector()
                                         ? B.unmerge(Vector, Type)
                                         : SmallVector<VReg, 4>{B.value(*Opc, Type, Vector)};
  VReg Result = HasStart ? getReg(Call.getArgOperand(0)) : Terms.front();
  for (const VReg Each : drop_begin(Terms, !HasStart))
    Result = B.binary(*Opc == G_VECREDUCE_FADD ? G_FADD : G_FMUL, Result, Each);
  setReg(Call, Result);
  return true;
}

} // namespace tessel::host
