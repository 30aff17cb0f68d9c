#include "tessel/DAG/ISDOpcodes.h"

#include "llvm/ADT/STLExtras.h"

namespace tessel::ISD {

using enum CmpPredicate;

std::optional<CmpPredicate> getPredicate(CondCode Condition, bool IsInteger) {
  // The bits of a float's condition say equal, greater, less and unordered.
  if (!IsInteger)
    return static_cast<CmpPredicate>(Condition < SETEQ ? Condition : Condition - SETEQ + SETOEQ);
  // clang-format off
  switch (Condition) {
  case SETEQ: return ICMP_EQ;
  case SETNE: return ICMP_NE;
  case SETUGT: return ICMP_UGT;
  case SETUGE: return ICMP_UGE;
  case SETULT: return ICMP_ULT;
  case SETULE: return ICMP_ULE;
  case SETGT: return ICMP_SGT;
  case SETGE: return ICMP_SGE;
  case SETLT: return ICMP_SLT;
  case SETLE: return ICMP_SLE;
  default: return std::nullopt;
  }
  // clang-format on
}

/// Changes an integer's predicate within its group of greater, at least, less and at most.
static CmpPredicate flipOrder(CmpPredicate Pred, unsigned Bits) {
  const auto Base = static_cast<unsigned>(ICMP_UGT);
  return static_cast<CmpPredicate>(Base + ((static_cast<unsigned>(Pred) - Base) ^ Bits));
}

CmpPredicate getSetCCInverse(CmpPredicate Pred) {
  if (isIntPredicate(Pred) && !isIntEqualitySetCC(Pred))
    return flipOrder(Pred, 3);
  return static_cast<CmpPredicate>(static_cast<unsigned>(Pred) ^ (isIntPredicate(Pred) ? 1 : 15));
}

CmpPredicate getSetCCSwappedOperands(CmpPredicate Pred) {
  if (isIntPredicate(Pred))
    return isIntEqualitySetCC(Pred) ? Pred : flipOrder(Pred, 2);
  const auto Bits = static_cast<unsigned>(Pred);
  return static_cast<CmpPredicate>((Bits & 9) | (Bits & 2) << 1 | (Bits & 4) >> 1);
}

bool isCommutative(unsigned Opc) {
  return llvm::is_contained({ADD, MUL, MULHU, MULHS, AND, OR, XOR, UMIN, UMAX, SMIN, SMAX, ABDU,
                             ABDS, UADDSAT, SADDSAT, FADD, FMUL},
                            Opc);
}

} // namespace tessel::ISD
