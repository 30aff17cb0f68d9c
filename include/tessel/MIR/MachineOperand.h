// One operand of a machine instruction.
#pragma once

#include "tessel/Table/Ids.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace tessel {

/// Comparison predicates, with the numbers of LLVM IR.
enum class CmpPredicate : uint8_t {
  // clang-format off
  FCMP_FALSE, FCMP_OEQ, FCMP_OGT, FCMP_OGE, FCMP_OLT, FCMP_OLE, FCMP_ONE, FCMP_ORD,
  FCMP_UNO, FCMP_UEQ, FCMP_UGT, FCMP_UGE, FCMP_ULT, FCMP_ULE, FCMP_UNE, FCMP_TRUE,
  ICMP_EQ = 32, ICMP_NE, ICMP_UGT, ICMP_UGE, ICMP_ULT, ICMP_ULE,
  ICMP_SGT, ICMP_SGE, ICMP_SLT, ICMP_SLE
  // clang-format on
};

constexpr bool isIntPredicate(CmpPredicate Pred) { return Pred >= CmpPredicate::ICMP_EQ; }
/// As MIR spells it, such as `slt`.
llvm::StringRef getPredicateName(CmpPredicate Pred);
std::optional<CmpPredicate> findPredicate(llvm::StringRef Name, bool IsInt);

enum class OperandKind : uint8_t {
  VirtualReg,
  PhysicalReg, ///< Register 0 is `$noreg`.
  Imm,         ///< May have a text, which is a comment to print after it.
  CImm,        ///< A typed integer whose value fits in 64 bits. The id is its width.
  FPImm,       ///< A float of at most 64 bits. The value holds its bits.
  Predicate,
  Intrinsic, ///< The value is its index in the description, or zero.
  SubRegIndex,
  Block,
  // The id of each kind from here on is the text that spells it.
  FrameIndex, ///< The value indexes the function's stack objects.
  Global,     ///< This and the next three have an offset as their value.
  ExternalSymbol,
  ConstantPool,
  BlockAddress,
  JumpTable,
  WideImm, ///< An integer or float constant of more than 64 bits.
  RegMask,
  Opaque, ///< Metadata, CFI directives, shuffle masks and the like.
};

namespace RegState {
enum : uint16_t {
  Define = 1 << 0,
  Implicit = 1 << 1,
  Internal = 1 << 2,
  Dead = 1 << 3,
  Kill = 1 << 4,
  Undef = 1 << 5,
  EarlyClobber = 1 << 6,
  Renamable = 1 << 7,
  Tied = 1 << 8, ///< Spelled out as `(tied-def N)`, rather than known from the description.
};
} // namespace RegState

/// What the IR module says of a global, kept in the flags of the operands that name it.
namespace GlobalTrait {
enum : uint16_t {
  DSOLocal = 1 << 0,
  ExternWeak = 1 << 1,
  ThreadLocal = 1 << 2,
  Function = 1 << 3,
  Declaration = 1 << 4,
  /// It is thread-local, and lies at the same offset in each thread even if the code may move.
  StaticTLS = 1 << 5,
  LogAlignShift = 8, ///< The flags' high byte is the log of the stated alignment.
};
} // namespace GlobalTrait

struct MachineOperand {
  OperandKind Kind;
  /// For a tied register, the operand that it is tied to. Otherwise its target flags.
  uint8_t Tag;
  uint16_t Flags;
  uint32_t Id;
  /// For a register: its subregister index, and above bit 32 its place in the use index.
  int64_t Value;

  static constexpr MachineOperand make(OperandKind Kind, uint32_t Id, int64_t Value = 0,
                                       unsigned Flags = 0) {
    return {Kind, 0, static_cast<uint16_t>(Flags), Id, Value};
  }
  static constexpr MachineOperand use(VReg Reg, SubRegId SubReg = 0) {
    return make(OperandKind::VirtualReg, indexOf(Reg), SubReg);
  }
  static constexpr MachineOperand def(VReg Reg, unsigned Flags = 0) {
    return make(OperandKind::VirtualReg, indexOf(Reg), 0, Flags | RegState::Define);
  }
  static constexpr MachineOperand physical(PhysReg Reg, unsigned Flags = 0) {
    return make(OperandKind::PhysicalReg, Reg, 0, Flags);
  }
  static constexpr MachineOperand imm(int64_t Value) { return make(OperandKind::Imm, 0, Value); }
  /// Value is sign-extended from Bits.
  static constexpr MachineOperand cimm(unsigned Bits, int64_t Value) {
    return make(OperandKind::CImm, Bits, Value);
  }
  static constexpr MachineOperand predicate(CmpPredicate Pred) {
    return make(OperandKind::Predicate, 0, static_cast<int64_t>(Pred));
  }
  static constexpr MachineOperand subRegIndex(SubRegId Index) {
    return make(OperandKind::SubRegIndex, 0, Index);
  }
  static constexpr MachineOperand block(BlockId Block) { return make(OperandKind::Block, Block); }

  bool isVirtualReg() const { return Kind == OperandKind::VirtualReg; }
  bool isPhysicalReg() const { return Kind == OperandKind::PhysicalReg; }
  bool isReg() const { return Kind <= OperandKind::PhysicalReg; }
  bool isImm() const { return Kind == OperandKind::Imm; }
  bool isDef() const { return isReg() && (Flags & RegState::Define) != 0; }
  bool isImplicit() const { return isReg() && (Flags & RegState::Implicit) != 0; }
  bool isVirtualUse() const { return isVirtualReg() && (Flags & RegState::Define) == 0; }

  VReg getReg() const { return VReg{Id}; }
  PhysReg getPhysReg() const { return static_cast<PhysReg>(Id); }
  SubRegId getSubReg() const { return static_cast<SubRegId>(Value); }
  CmpPredicate getPredicate() const { return static_cast<CmpPredicate>(Value); }

  /// Whether both stand for the same thing, whatever their flags.
  bool isIdenticalTo(const MachineOperand &Other) const {
    return Kind == Other.Kind && Id == Other.Id &&
           (isReg() ? getSubReg() == Other.getSubReg() : Value == Other.Value && Tag == Other.Tag);
  }
};

static_assert(sizeof(MachineOperand) == 16);

/// Whether Operand is all of a virtual register.
inline bool isWholeReg(const MachineOperand &Operand) {
  return Operand.isVirtualReg() && !Operand.getSubReg();
}

} // namespace tessel
