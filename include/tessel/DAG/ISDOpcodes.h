// The opcodes of a SelectionDAG's nodes.
//
// Every generic opcode of MIR, the target's own included, is also that of a node. The node has a
// chain first and last if the instruction has effects, and otherwise the instruction's operands and
// results in their order. The names here are the usual ones for those that most clients need.
#pragma once

#include "tessel/MIR/MachineOperand.h"

namespace tessel::ISD {

// X(name, generic opcode without its G_)
// clang-format off
#define TESSEL_GENERIC_NODES(X)                                                                    \
  X(Constant, CONSTANT) X(ConstantFP, FCONSTANT) X(FrameIndex, FRAME_INDEX)                        \
  X(GlobalAddress, GLOBAL_VALUE) X(UNDEF, IMPLICIT_DEF) X(FREEZE, FREEZE)                          \
  X(ADD, ADD) X(SUB, SUB) X(MUL, MUL) X(MULHU, UMULH) X(MULHS, SMULH)                              \
  X(UDIV, UDIV) X(SDIV, SDIV) X(UREM, UREM) X(SREM, SREM) X(UDIVREM, UDIVREM) X(SDIVREM, SDIVREM)  \
  X(UMIN, UMIN) X(UMAX, UMAX) X(SMIN, SMIN) X(SMAX, SMAX) X(ABS, ABS) X(ABDU, ABDU) X(ABDS, ABDS)  \
  X(AVGFLOORU, UAVGFLOOR) X(AVGFLOORS, SAVGFLOOR) X(AVGCEILU, UAVGCEIL) X(AVGCEILS, SAVGCEIL)      \
  X(UADDSAT, UADDSAT) X(SADDSAT, SADDSAT) X(USUBSAT, USUBSAT) X(SSUBSAT, SSUBSAT)                  \
  X(UADDO, UADDO) X(SADDO, SADDO) X(USUBO, USUBO) X(SSUBO, SSUBO) X(UMULO, UMULO) X(SMULO, SMULO)  \
  X(UADDO_CARRY, UADDE) X(USUBO_CARRY, USUBE)                                                      \
  X(AND, AND) X(OR, OR) X(XOR, XOR) X(SHL, SHL) X(SRL, LSHR) X(SRA, ASHR)                          \
  X(ROTL, ROTL) X(ROTR, ROTR) X(FSHL, FSHL) X(FSHR, FSHR) X(BSWAP, BSWAP)                          \
  X(BITREVERSE, BITREVERSE) X(CTPOP, CTPOP) X(CTLZ, CTLZ) X(CTTZ, CTTZ)                            \
  X(CTLZ_ZERO_UNDEF, CTLZ_ZERO_UNDEF) X(CTTZ_ZERO_UNDEF, CTTZ_ZERO_UNDEF)                          \
  X(TRUNCATE, TRUNC) X(ANY_EXTEND, ANYEXT) X(ZERO_EXTEND, ZEXT) X(SIGN_EXTEND, SEXT)               \
  X(SIGN_EXTEND_INREG, SEXT_INREG) X(AssertZext, ASSERT_ZEXT) X(AssertSext, ASSERT_SEXT)           \
  X(BITCAST, BITCAST) X(PTRTOINT, PTRTOINT) X(INTTOPTR, INTTOPTR) X(PTRADD, PTR_ADD)               \
  X(MERGE_PARTS, MERGE_VALUES) X(SPLIT_PARTS, UNMERGE_VALUES)                                      \
  X(SETCC, ICMP) X(SELECT, SELECT) X(SCMP, SCMP) X(UCMP, UCMP)                                     \
  X(FADD, FADD) X(FSUB, FSUB) X(FMUL, FMUL) X(FDIV, FDIV) X(FMA, FMA) X(FSQRT, FSQRT)              \
  X(FNEG, FNEG) X(FABS, FABS) X(FCOPYSIGN, FCOPYSIGN) X(FMINNUM, FMINNUM) X(FMAXNUM, FMAXNUM)      \
  X(FP_EXTEND, FPEXT) X(FP_ROUND, FPTRUNC) X(FP_TO_SINT, FPTOSI) X(FP_TO_UINT, FPTOUI)             \
  X(SINT_TO_FP, SITOFP) X(UINT_TO_FP, UITOFP)                                                      \
  X(BUILD_VECTOR, BUILD_VECTOR) X(CONCAT_VECTORS, CONCAT_VECTORS)                                  \
  X(EXTRACT_VECTOR_ELT, EXTRACT_VECTOR_ELT) X(INSERT_VECTOR_ELT, INSERT_VECTOR_ELT)                \
  X(EXTRACT_SUBVECTOR, EXTRACT_SUBVECTOR) X(INSERT_SUBVECTOR, INSERT_SUBVECTOR)                    \
  X(VECREDUCE_ADD, VECREDUCE_ADD) X(VECREDUCE_MUL, VECREDUCE_MUL) X(VECREDUCE_AND, VECREDUCE_AND)  \
  X(VECREDUCE_OR, VECREDUCE_OR) X(VECREDUCE_XOR, VECREDUCE_XOR)                                    \
  X(VECREDUCE_UMIN, VECREDUCE_UMIN) X(VECREDUCE_UMAX, VECREDUCE_UMAX)                              \
  X(VECREDUCE_SMIN, VECREDUCE_SMIN) X(VECREDUCE_SMAX, VECREDUCE_SMAX)                              \
  X(VECREDUCE_FADD, VECREDUCE_FADD) X(VECREDUCE_FMUL, VECREDUCE_FMUL)                              \
  X(LOAD, LOAD) X(ZEXTLOAD, ZEXTLOAD) X(SEXTLOAD, SEXTLOAD) X(STORE, STORE)                        \
  X(ATOMIC_FENCE, FENCE) X(ATOMIC_CMP_SWAP, ATOMIC_CMPXCHG) X(ATOMIC_SWAP, ATOMICRMW_XCHG)         \
  X(ATOMIC_LOAD_ADD, ATOMICRMW_ADD) X(ATOMIC_LOAD_SUB, ATOMICRMW_SUB)                              \
  X(ATOMIC_LOAD_AND, ATOMICRMW_AND) X(ATOMIC_LOAD_NAND, ATOMICRMW_NAND)                            \
  X(ATOMIC_LOAD_OR, ATOMICRMW_OR) X(ATOMIC_LOAD_XOR, ATOMICRMW_XOR)                                \
  X(ATOMIC_LOAD_MIN, ATOMICRMW_MIN) X(ATOMIC_LOAD_MAX, ATOMICRMW_MAX)                              \
  X(ATOMIC_LOAD_UMIN, ATOMICRMW_UMIN) X(ATOMIC_LOAD_UMAX, ATOMICRMW_UMAX)                          \
  X(BR, BR) X(BRCOND, BRCOND) X(BRIND, BRINDIRECT) X(TRAP, TRAP)                                   \
  X(INTRINSIC_WO_CHAIN, INTRINSIC) X(INTRINSIC_W_CHAIN, INTRINSIC_W_SIDE_EFFECTS)                  \
  X(INTRINSIC_CONVERGENT, INTRINSIC_CONVERGENT)                                                    \
  X(INTRINSIC_CONVERGENT_W_CHAIN, INTRINSIC_CONVERGENT_W_SIDE_EFFECTS)

#define TESSEL_GRAPH_NODES(X)                                                                      \
  X(EntryToken)     /* The chain that all others start from. */                                    \
  X(TokenFactor)    /* A chain that follows all its operands. */                                   \
  X(HANDLENODE)     /* See HandleSDNode. */                                                        \
  X(TargetConstant) /* This and the next four are literals. */                                     \
  X(Register)                                                                                      \
  X(BasicBlock)                                                                                    \
  X(CONDCODE)                                                                                      \
  X(TargetOperand)  /* Any other MachineOperand. */                                                \
  X(CopyToReg)      /* chain, glue = (chain, register, value, [glue]) */                           \
  X(CopyFromReg)    /* value, chain, [glue] = (chain, register, [glue]) */                         \
  X(VECTOR_SHUFFLE) /* (first, second, a TargetConstant for each element) */                       \
  X(MGATHER)        /* value, chain = (chain, passthrough, mask, base, index, scale, [spare]) */   \
  X(MSCATTER)       /* chain = (chain, value, mask, base, index, scale, [spare]) */

enum NodeType : unsigned {
#define TESSEL_NODE(Name, Generic) Name = TargetOpcode::G_##Generic,
  TESSEL_GENERIC_NODES(TESSEL_NODE)
#undef TESSEL_NODE
  /// A load that leaves the bits beyond those in memory undefined.
  EXTLOAD = LOAD,
  /// With a vector as its condition it picks each element by itself.
  VSELECT = SELECT,
  /// Moves a placed value to another bank or class.
  COPY = TargetOpcode::COPY,

  LastMIROpcode = 0xffff,
#define TESSEL_NODE(Name) Name,
  TESSEL_GRAPH_NODES(TESSEL_NODE)
#undef TESSEL_NODE
  /// A machine node's opcode is this plus its instruction's.
  FirstMachineOpcode = 0x20000,
};

/// The first sixteen compare floats, and have the numbers of CmpPredicate. On integers, those of
/// them with a U are the unsigned comparisons. The others are signed, or on floats ordered.
enum CondCode : uint8_t {
  SETFALSE, SETOEQ, SETOGT, SETOGE, SETOLT, SETOLE, SETONE, SETO,
  SETUO, SETUEQ, SETUGT, SETUGE, SETULT, SETULE, SETUNE, SETTRUE,
  SETEQ, SETGT, SETGE, SETLT, SETLE, SETNE,
};
// clang-format on

/// None for a condition that only floats have.
std::optional<CmpPredicate> getPredicate(CondCode Condition, bool IsInteger);
CmpPredicate getSetCCInverse(CmpPredicate Pred);
CmpPredicate getSetCCSwappedOperands(CmpPredicate Pred);
constexpr bool isSignedIntSetCC(CmpPredicate Pred) { return Pred >= CmpPredicate::ICMP_SGT; }
constexpr bool isIntEqualitySetCC(CmpPredicate Pred) {
  return Pred == CmpPredicate::ICMP_EQ || Pred == CmpPredicate::ICMP_NE;
}

bool isCommutative(unsigned Opc);
constexpr bool isExtOpcode(unsigned Opc) {
  return Opc == ANY_EXTEND || Opc == ZERO_EXTEND || Opc == SIGN_EXTEND;
}
constexpr bool isShift(unsigned Opc) { return Opc == SHL || Opc == SRL || Opc == SRA; }
constexpr bool isBitwiseLogicOp(unsigned Opc) { return Opc == AND || Opc == OR || Opc == XOR; }
constexpr bool isLoad(unsigned Opc) { return Opc == LOAD || Opc == ZEXTLOAD || Opc == SEXTLOAD; }
constexpr bool isAtomicUpdate(unsigned Opc) {
  return Opc >= TargetOpcode::G_ATOMIC_CMPXCHG_WITH_SUCCESS && Opc < ATOMIC_FENCE;
}
constexpr bool isIntrinsic(unsigned Opc) {
  return Opc >= INTRINSIC_WO_CHAIN && Opc <= INTRINSIC_CONVERGENT_W_CHAIN;
}
/// Whether it lays its operands side by side, the first lowest.
constexpr bool isJoin(unsigned Opc) {
  return Opc == MERGE_PARTS || Opc == BUILD_VECTOR || Opc == CONCAT_VECTORS;
}

} // namespace tessel::ISD
