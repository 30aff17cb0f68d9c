// Views of the nodes that have more to say than their operands. Get one with llvm::dyn_cast.
#pragma once

#include "tessel/DAG/SDNode.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Casting.h"

namespace tessel {

template <unsigned Kind> struct SDNodeOfKind : SDNode {
  static bool classof(const SDNode *N) { return N->getOpcode() == Kind; }
};

struct ConstantSDNode : SDNodeOfKind<ISD::Constant> {
  const llvm::APInt &getAPIntValue() const { return *static_cast<const llvm::APInt *>(Payload); }
  uint64_t getZExtValue() const { return getAPIntValue().getZExtValue(); }
  int64_t getSExtValue() const { return getAPIntValue().getSExtValue(); }
};

struct ConstantFPSDNode : SDNodeOfKind<ISD::ConstantFP> {
  const llvm::APFloat &getValueAPF() const { return *static_cast<const llvm::APFloat *>(Payload); }
};

struct FrameIndexSDNode : SDNodeOfKind<ISD::FrameIndex> {
  /// Into the function's stack objects.
  int64_t getIndex() const { return getLiteral().Value; }
};

struct GlobalAddressSDNode : SDNodeOfKind<ISD::GlobalAddress> {
  /// The text that names it, in the function.
  TextId getGlobal() const { return getLiteral().Id; }
  int64_t getOffset() const { return getLiteral().Value; }
};

struct RegisterSDNode : SDNodeOfKind<ISD::Register> {
  bool isVirtual() const { return getLiteral().isVirtualReg(); }
  VReg getReg() const { return getLiteral().getReg(); }
  PhysReg getPhysReg() const { return getLiteral().getPhysReg(); }
};

struct BasicBlockSDNode : SDNodeOfKind<ISD::BasicBlock> {
  BlockId getBasicBlock() const { return getLiteral().Id; }
};

struct CondCodeSDNode : SDNodeOfKind<ISD::CONDCODE> {
  CmpPredicate get() const { return getLiteral().getPredicate(); }
};

/// Any node that makes one access to memory.
struct MemSDNode : SDNode {
  static bool classof(const SDNode *N) { return N->memoperands().size() == 1; }

  const MachineMemOperand &getMemOperand() const { return memoperands().front(); }
  SDValue getChain() const { return getOperand(0); }
  unsigned getMemorySizeInBits() const { return getMemOperand().MemoryType.getSizeInBits(); }
  llvm::Align getAlign() const { return llvm::Align(uint64_t{1} << getMemOperand().LogAlign); }
  unsigned getAddressSpace() const { return getMemOperand().AddressSpace; }
  bool isVolatile() const { return getMemOperand().is(MachineMemOperand::Volatile); }
  bool isAtomic() const { return getMemOperand().isAtomic(); }
  bool isSimple() const { return !isVolatile() && !isAtomic(); }
};

struct LoadSDNode : MemSDNode {
  static bool classof(const SDNode *N) {
    return ISD::isLoad(N->getOpcode()) && MemSDNode::classof(N);
  }

  SDValue getBasePtr() const { return getOperand(1); }
  bool isExtending() const { return getMemorySizeInBits() < getValueType(0).getSizeInBits(); }
};

struct StoreSDNode : MemSDNode {
  static bool classof(const SDNode *N) {
    return N->getOpcode() == ISD::STORE && MemSDNode::classof(N);
  }

  SDValue getValue() const { return getOperand(1); }
  SDValue getBasePtr() const { return getOperand(2); }
  bool isTruncatingStore() const { return getMemorySizeInBits() < getValue().getValueSizeInBits(); }
};

/// An update or an exchange. An atomic load or store is a plain one with an ordering.
struct AtomicSDNode : MemSDNode {
  static bool classof(const SDNode *N) {
    return ISD::isAtomicUpdate(N->getOpcode()) && MemSDNode::classof(N);
  }

  SDValue getBasePtr() const { return getOperand(1); }
  SDValue getVal() const { return getOperand(getNumOperands() - 1); }
};

/// Element I is at `base + sext(index[I]) * scale`. The memory operand describes one element.
struct MaskedGatherScatterSDNode : MemSDNode {
  static bool classof(const SDNode *N) {
    return N->getOpcode() == ISD::MGATHER || N->getOpcode() == ISD::MSCATTER;
  }

  SDValue getMask() const { return getOperand(2); }
  SDValue getBasePtr() const { return getOperand(3); }
  SDValue getIndex() const { return getOperand(4); }
  int64_t getScale() const { return getOperand(5)->getLiteral().Value; }
  /// An address that the elements which are masked off may access instead, or none.
  SDValue getSpare() const { return getNumOperands() > 6 ? getOperand(6) : SDValue(); }
};

struct MaskedGatherSDNode : MaskedGatherScatterSDNode {
  static bool classof(const SDNode *N) { return N->getOpcode() == ISD::MGATHER; }

  SDValue getPassThru() const { return getOperand(1); }
};

struct MaskedScatterSDNode : MaskedGatherScatterSDNode {
  static bool classof(const SDNode *N) { return N->getOpcode() == ISD::MSCATTER; }

  SDValue getValue() const { return getOperand(1); }
};

/// An instruction that is already selected.
struct MachineSDNode : SDNode {
  static bool classof(const SDNode *N) { return N->isMachineOpcode(); }
};

} // namespace tessel

/// Lets the casts take a value for its node.
template <> struct llvm::simplify_type<tessel::SDValue> {
  using SimpleType = tessel::SDNode *;
  static SimpleType getSimplifiedValue(const tessel::SDValue &Value) { return Value.getNode(); }
};
template <>
struct llvm::simplify_type<const tessel::SDValue> : llvm::simplify_type<tessel::SDValue> {};
