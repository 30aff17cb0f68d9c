// Lets the legalizers write arithmetic on nodes as arithmetic.
#pragma once

#include "tessel/DAG/SelectionDAG.h"

namespace tessel {

/// An unplaced integer. Both operands of an operator have its type, and `>>` fills with zeros.
class IntValue {
public:
  IntValue(SelectionDAG &DAG, SDValue Value) : DAG(&DAG), Value(Value) {}
  operator SDValue() const { return Value; } // NOLINT(google-explicit-constructor)

  EVT type() const { return Value.getValueType(); }
  unsigned width() const { return type().getSizeInBits(); }
  llvm::KnownBits knownBits() const { return DAG->computeKnownBits(Value); }
  unsigned numSignBits() const { return DAG->ComputeNumSignBits(Value); }

  /// A constant of this type.
  IntValue like(int64_t Constant) const { return with(DAG->getConstant(Constant, type())); }
  IntValue like(const llvm::APInt &Constant) const {
    return with(DAG->getConstant(Constant, type()));
  }
  IntValue apply(unsigned Opc) const { return with(DAG->getNode(Opc, type(), Value)); }
  IntValue apply(unsigned Opc, SDValue Other) const {
    return with(DAG->getNode(Opc, type(), Value, Other));
  }
  IntValue apply(unsigned Opc, int64_t Constant) const { return apply(Opc, like(Constant)); }

#define TESSEL_OPERATOR(Symbol, Opc)                                                               \
  IntValue operator Symbol(SDValue Other) const { return apply(ISD::Opc, Other); }                 \
  IntValue operator Symbol(int64_t Constant) const { return apply(ISD::Opc, Constant); }
  TESSEL_OPERATOR(+, ADD)
  TESSEL_OPERATOR(-, SUB)
  TESSEL_OPERATOR(*, MUL)
  TESSEL_OPERATOR(&, AND)
  TESSEL_OPERATOR(|, OR)
  TESSEL_OPERATOR(^, XOR)
  TESSEL_OPERATOR(<<, SHL)
  TESSEL_OPERATOR(>>, SRL)
#undef TESSEL_OPERATOR
  IntValue operator~() const { return *this ^ -1; }
  IntValue operator-() const { return like(0) - Value; }
  /// All ones if it is negative, and otherwise zero.
  IntValue sign() const { return apply(ISD::SRA, width() - 1); }

  /// These give an i1.
  IntValue is(ISD::CondCode Condition, SDValue Other) const {
    return with(DAG->getSetCC(MVT::i1, Value, Other, Condition));
  }
  IntValue is(CmpPredicate Pred, SDValue Other) const {
    return with(DAG->getSetCC(MVT::i1, Value, Other, Pred));
  }
  IntValue isZero() const { return is(ISD::SETEQ, like(0)); }
  IntValue isNegative() const { return is(ISD::SETLT, like(0)); }
  IntValue pick(SDValue IfTrue, SDValue IfFalse) const {
    return with(DAG->getSelect(Value, IfTrue, IfFalse));
  }

  /// These truncate to a narrower type.
  IntValue zext(EVT VT) const { return with(DAG->getZExtOrTrunc(Value, VT)); }
  IntValue sext(EVT VT) const { return with(DAG->getSExtOrTrunc(Value, VT)); }
  IntValue anyext(EVT VT) const { return with(DAG->getAnyExtOrTrunc(Value, VT)); }
  IntValue extend(EVT VT, bool IsSigned) const { return IsSigned ? sext(VT) : zext(VT); }

private:
  IntValue with(SDValue Other) const { return {*DAG, Other}; }

  SelectionDAG *DAG;
  SDValue Value;
};

} // namespace tessel
