// The nodes of a SelectionDAG, their values, and the edges between them.
#pragma once

#include "tessel/DAG/ISDOpcodes.h"
#include "tessel/DAG/ValueTypes.h"
#include "tessel/MIR/MachineInstr.h"
#include "tessel/MIR/MachineMemOperand.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/iterator.h"

namespace tessel {

class SDNode;

/// One result of a node.
class SDValue {
public:
  SDValue() = default;
  SDValue(SDNode *Node, unsigned ResNo) : Node(Node), ResNo(ResNo) {}

  explicit operator bool() const { return Node != nullptr; }
  bool operator==(const SDValue &) const = default;
  SDNode *operator->() const { return Node; }

  SDNode *getNode() const { return Node; }
  unsigned getResNo() const { return ResNo; }
  SDValue getValue(unsigned Other) const { return {Node, Other}; }
  inline EVT getValueType() const;
  unsigned getValueSizeInBits() const { return getValueType().getSizeInBits(); }
  inline unsigned getOpcode() const;
  inline SDValue getOperand(unsigned Index) const;
  inline bool hasOneUse() const;
  inline bool use_empty() const; // NOLINT(readability-identifier-naming)

private:
  SDNode *Node = nullptr;
  unsigned ResNo = 0;
};

/// An operand of one node, which is also in the use list of another.
class SDUse {
public:
  SDValue get() const { return Value; }
  operator SDValue() const { return Value; } // NOLINT(google-explicit-constructor)
  SDNode *getNode() const { return Value.getNode(); }
  unsigned getResNo() const { return Value.getResNo(); }
  SDNode *getUser() const { return User; }
  inline unsigned getOperandNo() const;
  SDUse *getNext() const { return Next; }

private:
  friend class HandleSDNode;
  friend class SelectionDAG;

  inline void set(SDValue New);

  SDValue Value;
  SDNode *User = nullptr;
  SDUse **Link = nullptr;
  SDUse *Next = nullptr;
};

/// The types of a node's results. A graph interns them, so equal lists have one address.
struct SDVTList {
  const EVT *VTs = nullptr;
  unsigned NumVTs = 0;

  llvm::ArrayRef<EVT> types() const { return {VTs, NumVTs}; }
};

/// What a node promises or allows. They are no part of its identity: a node that stands for several
/// has only the flags that all of them have.
struct SDNodeFlags {
  enum : uint32_t {
    None = 0,
    NoUnsignedWrap = MachineInstr::NoUWrap,
    NoSignedWrap = MachineInstr::NoSWrap,
    Exact = MachineInstr::IsExact,
    Disjoint = MachineInstr::Disjoint,
    NonNeg = MachineInstr::NonNeg,
    SameSign = MachineInstr::SameSign,
    InBounds = MachineInstr::InBounds,
    NoUnsignedSignedWrap = MachineInstr::NoUSWrap,
    NoNaNs = MachineInstr::FmNoNans,
    NoInfs = MachineInstr::FmNoInfs,
    NoSignedZeros = MachineInstr::FmNsz,
    AllowReciprocal = MachineInstr::FmArcp,
    AllowContract = MachineInstr::FmContract,
    ApproximateFuncs = MachineInstr::FmAfn,
    AllowReassociation = MachineInstr::FmReassoc,
    NoFPExcept = MachineInstr::NoFPExcept,
    Unpredictable = MachineInstr::Unpredictable,
    FastMathFlags = NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract |
                    ApproximateFuncs | AllowReassociation,
  };

  constexpr SDNodeFlags(uint32_t Bits = None) : Bits(Bits) {} // NOLINT(google-explicit-constructor)

  bool has(uint32_t AllOfFlags) const { return (Bits & AllOfFlags) == AllOfFlags; }
  bool hasNoUnsignedWrap() const { return has(NoUnsignedWrap); }
  bool hasNoSignedWrap() const { return has(NoSignedWrap); }
  bool hasExact() const { return has(Exact); }
  void intersectWith(SDNodeFlags Other) { Bits &= Other.Bits; }
  bool operator==(const SDNodeFlags &) const = default;

  /// As an instruction holds them.
  uint32_t Bits;
};

/// Where a node stands in the program.
struct SDLoc {
  /// Nodes are scheduled in this order, as far as their operands allow.
  uint32_t Order = 0;
  /// Nodes of two regions never merge. See SelectionDAG::startRegion.
  uint32_t Region = 0;
  /// The text of a `debug-location`, or zero.
  TextId DebugLoc = 0;
  /// As in MachineInstr.
  uint32_t SourceOffset = 0;
};

/// What a node says of its instruction, beyond operands that are values.
struct InstrDetails {
  llvm::ArrayRef<MachineMemOperand> Accesses;
  /// If not empty, all the instruction's operands. The virtual registers among them stand for the
  /// node's results and operands in turn.
  llvm::ArrayRef<MachineOperand> Layout;
  /// No other node may stand for this one.
  bool IsUnique = false;
};

/// All nodes have one size, so that any can take the storage of any other. The classes in
/// NodeKinds.h are views. A node changes only through its SelectionDAG.
class SDNode {
public:
  /// Follows the links of a list of uses or of nodes.
  template <typename Element>
  class Iterator
      : public llvm::iterator_facade_base<Iterator<Element>, std::forward_iterator_tag, Element> {
  public:
    explicit Iterator(Element *At = nullptr) : At(At) {}
    Element &operator*() const { return *At; }
    bool operator==(const Iterator &Other) const { return At == Other.At; }
    using Iterator::iterator_facade_base::operator++;
    Iterator &operator++() {
      At = At->getNext();
      return *this;
    }

  private:
    Element *At;
  };

  SDNode(const SDNode &) = delete;
  SDNode &operator=(const SDNode &) = delete;

  unsigned getOpcode() const { return Opc; }
  bool isMachineOpcode() const { return Opc >= ISD::FirstMachineOpcode; }
  Opcode getMachineOpcode() const { return Opc - ISD::FirstMachineOpcode; }
  SDNodeFlags getFlags() const { return Flags; }
  void setFlags(SDNodeFlags New) { Flags = New; }
  /// Whether the lanes of a wave may see different values. Chains and glue do not pass it on.
  bool isDivergent() const { return IsDivergent; }
  /// Whether no other node may stand for this one, however alike.
  bool isUnique() const { return IsUnique; }
  const SDLoc &getLocation() const { return Location; }
  /// Its place when the graph was last sorted, or -1 if it is newer.
  int getNodeId() const { return NodeId; }
  /// The number that a dump shows. A graph never uses one twice.
  unsigned getPersistentId() const { return PersistentId; }
  /// The instruction that it was lifted from, or null.
  const MachineInstr *getOrigin() const { return Origin; }

  unsigned getNumValues() const { return NumValues; }
  llvm::SmallVector<SDValue, 4> getResults() {
    llvm::SmallVector<SDValue, 4> Results;
    for (unsigned Index = 0; Index != NumValues; ++Index)
      Results.emplace_back(this, Index);
    return Results;
  }
  EVT getValueType(unsigned ResNo) const { return Types[ResNo]; }
  llvm::ArrayRef<EVT> values() const { return {Types, NumValues}; }
  SDVTList getVTList() const { return {Types, NumValues}; }
  /// Its result that is a chain, or none.
  SDValue getOutChain() const {
    const EVT *Found = llvm::find(values(), MVT::Other);
    return Found == values().end() ? SDValue() : SDValue(const_cast<SDNode *>(this), Found - Types);
  }

  unsigned getNumOperands() const { return NumOperands; }
  SDValue getOperand(unsigned Index) const { return Operands[Index]; }
  llvm::ArrayRef<SDUse> ops() const { return {Operands, NumOperands}; }
  llvm::SmallVector<SDValue, 4> getOperandValues() const { return {ops().begin(), ops().end()}; }
  /// The node whose glue is its last operand, or null.
  SDNode *getGluedNode() const {
    return NumOperands && ops().back().get().getValueType() == MVT::Glue ? ops().back().getNode()
                                                                         : nullptr;
  }

  /// The uses of all its results.
  llvm::iterator_range<Iterator<SDUse>> uses() const {
    return {Iterator<SDUse>(Uses), Iterator<SDUse>()};
  }
  /// A user comes once for each use.
  auto users() const { return llvm::map_range(uses(), std::mem_fn(&SDUse::getUser)); }
  bool use_empty() const { return !Uses; } // NOLINT(readability-identifier-naming)
  bool hasOneUse() const { return Uses && !Uses->getNext(); }
  bool hasNUsesOfValue(unsigned Count, unsigned ResNo) const {
    return llvm::hasNItems(uses().begin(), uses().end(), Count,
                           [=](const SDUse &Use) { return Use.getResNo() == ResNo; });
  }
  bool hasAnyUseOfValue(unsigned ResNo) const { return !hasNUsesOfValue(0, ResNo); }

  /// The operand that a literal, a frame index or a global address stands for.
  const MachineOperand &getLiteral() const { return Literal; }
  llvm::ArrayRef<MachineMemOperand> memoperands() const { return getDetails().Accesses; }
  const InstrDetails &getDetails() const {
    static constexpr InstrDetails Nothing;
    return Payload && Opc != ISD::Constant && Opc != ISD::ConstantFP
               ? *static_cast<const InstrDetails *>(Payload)
               : Nothing;
  }

  /// In the graph's list of nodes.
  SDNode *getNext() const { return Next; }

protected:
  SDNode() = default;

  /// An APInt or an APFloat for a constant, and otherwise InstrDetails or null. It is interned
  /// wherever nodes may merge.
  const void *Payload = nullptr;

private:
  friend class HandleSDNode;
  friend class SDUse;
  friend class SelectionDAG;

  uint32_t Opc = ISD::HANDLENODE;
  uint32_t NumOperands = 0;
  SDUse *Operands = nullptr;
  SDUse *Uses = nullptr;
  const EVT *Types = nullptr;
  uint32_t NumValues = 0;
  SDNodeFlags Flags;
  uint64_t Hash = 0;
  SDNode *NextInBucket = nullptr;
  int32_t NodeId = -1;
  uint32_t PersistentId = 0;
  bool IsDivergent : 1 = false;
  bool IsUnique : 1 = false;
  bool IsIndexed : 1 = false;
  /// An edit has changed its operands, and has yet to look for its equal.
  bool IsPending : 1 = false;
  bool HasExtraInfo : 1 = false;
  bool HasDebugValues : 1 = false;
  SDNode *Prev = nullptr;
  SDNode *Next = nullptr;
  MachineOperand Literal = {};
  SDLoc Location;
  const MachineInstr *Origin = nullptr;
};

/// Holds a value from outside the graph: it keeps it alive, and follows it when it is replaced.
/// It must end before its graph does, or is cleared.
class HandleSDNode : public SDNode {
public:
  explicit HandleSDNode(SDValue Held = {}) {
    Operands = &Use;
    NumOperands = 1;
    IsUnique = true;
    Use.User = this;
    Use.set(Held);
  }
  ~HandleSDNode() { Use.set({}); }

  SDValue getValue() const { return Use; }
  void setValue(SDValue Held) { Use.set(Held); }

private:
  SDUse Use;
};

EVT SDValue::getValueType() const { return Node->getValueType(ResNo); }
unsigned SDValue::getOpcode() const { return Node->getOpcode(); }
SDValue SDValue::getOperand(unsigned Index) const { return Node->getOperand(Index); }
bool SDValue::hasOneUse() const { return Node->hasNUsesOfValue(1, ResNo); }
bool SDValue::use_empty() const { return !Node->hasAnyUseOfValue(ResNo); }

unsigned SDUse::getOperandNo() const { return this - User->Operands; }

void SDUse::set(SDValue New) {
  if (Value) {
    *Link = Next;
    if (Next)
      Next->Link = Link;
  }
  Value = New;
  if (!Value)
    return;
  Link = &Value->Uses;
  Next = std::exchange(*Link, this);
  if (Next)
    Next->Link = &Next;
}

} // namespace tessel
