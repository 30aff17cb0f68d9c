// The intrinsics that make one value of all of a vector's elements.
#include "Translator.h"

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

bool Translator::translateReduction(const CallBase &Call, Intrinsic::ID ID) {
  const std::optional<Opcode> Opc = getReductionOpcode(ID);
  if (!Opc || !getFacts().MostVectorBits || Call.getType()->isBFloatTy())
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
