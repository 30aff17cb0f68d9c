// The computation of one block as a graph. See docs/dag.md.
#pragma once

#include "tessel/Analysis/ValueFacts.h"
#include "tessel/DAG/NodeKinds.h"
#include "tessel/MIR/MachineFunction.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Error.h"

#include <deque>

namespace tessel {

class SelectionDAG;
class TargetLowering;

/// What few nodes have. It passes to the node that replaces its own, and on to the instruction.
struct NodeExtraInfo {
  /// The call site and the heap-allocation marker, and with them symbols, sections and the like.
  InstrExtras Extras;
  bool NoMerge = false;
};

/// A debug instruction, some of whose operands are values of the graph. It keeps none alive.
struct SDDbgValue {
  struct Location {
    unsigned OperandNo;
    /// None once its node is deleted. The operand is then `$noreg`.
    SDValue Value;
  };

  Opcode Opc = TargetOpcode::DBG_VALUE;
  llvm::SmallVector<MachineOperand, 4> Operands;
  llvm::SmallVector<Location, 1> Locations;
  SDLoc Where;
};

/// Hears of every edit to a graph for as long as it lives. It must not edit the graph itself.
class DAGUpdateListener {
public:
  explicit DAGUpdateListener(SelectionDAG &DAG);
  DAGUpdateListener(const DAGUpdateListener &) = delete;
  DAGUpdateListener &operator=(const DAGUpdateListener &) = delete;
  virtual ~DAGUpdateListener();

  // NOLINTBEGIN(readability-identifier-naming)
  virtual void NodeInserted(SDNode * /*N*/) {}
  /// N has other operands, or has been morphed.
  virtual void NodeUpdated(SDNode * /*N*/) {}
  /// N is about to go. Equal is the node that it has merged into, or null.
  virtual void NodeDeleted(SDNode * /*N*/, SDNode * /*Equal*/) {}
  // NOLINTEND(readability-identifier-naming)

protected:
  SelectionDAG &DAG;
};

/// No two of its nodes are equal, and no operation on it recurses deeper as it grows.
///
/// A node that makes no sense, such as the sum of two types, is still made. The first such fault is
/// kept for takeError, and stops lowering.
// NOLINTBEGIN(readability-identifier-naming)
class SelectionDAG {
public:
  explicit SelectionDAG(TargetLowering &TLI);
  SelectionDAG(const SelectionDAG &) = delete;
  SelectionDAG &operator=(const SelectionDAG &) = delete;
  ~SelectionDAG();

  /// Leaves only the entry token, and keeps the storage for the next block.
  void clear();

  TargetLowering &getTargetLoweringInfo() const { return TLI; }
  MachineFunction &getMachineFunction() const { return MF; }

  SDValue getEntryNode() const { return Entry.getValue(); }
  /// The last chain. Whatever it does not depend on is dead.
  SDValue getRoot() const { return Root.getValue(); }
  void setRoot(SDValue Chain) { Root.setValue(Chain); }

  llvm::iterator_range<SDNode::Iterator<SDNode>> allnodes() const {
    return {SDNode::Iterator<SDNode>(First), SDNode::Iterator<SDNode>()};
  }
  size_t size() const { return NumNodes; }

  /// Keeps the first message only.
  void fail(const llvm::Twine &Message);
  void fail(const SDNode *N, const llvm::Twine &Reason);
  bool hasFailed() const { return !Fault.empty(); }
  llvm::Error takeError();

  // Locations. New nodes stand in the order that they are made.

  /// The text of the `debug-location` that new nodes get, such as `!7`; empty for none.
  void setDebugLoc(llvm::StringRef Text);
  /// Says that the active lanes or the floating-point mode may change here, so that nothing made
  /// from now on is merged with what came before. A node with side effects does so by itself.
  void startRegion() { ++Here.Region; }

  /// While it lives, new nodes all get one location, such as that of the node that they replace.
  class LocationScope {
  public:
    LocationScope(SelectionDAG &DAG, SDLoc Where)
        : DAG(DAG), Outer(std::exchange(DAG.Fixed, Where)) {}
    LocationScope(const LocationScope &) = delete;
    LocationScope &operator=(const LocationScope &) = delete;
    ~LocationScope() { DAG.Fixed = Outer; }

  private:
    SelectionDAG &DAG;
    std::optional<SDLoc> Outer;
  };

  // Types.

  SDVTList getVTList(llvm::ArrayRef<EVT> Types);
  EVT getPointerTy(unsigned AddressSpace = 0) const;

  // Operations. Each gives an equal node if there is one, and folds what it can of unplaced values.

  SDValue getNode(unsigned Opc, EVT VT, llvm::ArrayRef<SDValue> Ops = {}, SDNodeFlags Flags = {});
  SDValue getNode(unsigned Opc, SDVTList VTs, llvm::ArrayRef<SDValue> Ops, SDNodeFlags Flags = {});
  SDValue getNode(unsigned Opc, EVT VT, SDValue A, SDValue B, SDNodeFlags Flags = {}) {
    return getNode(Opc, VT, {A, B}, Flags);
  }
  /// N with other types and operands. It folds nothing.
  SDNode *getNodeLike(const SDNode *N, SDVTList VTs, llvm::ArrayRef<SDValue> Ops);

  /// True is 1 in a result of any width.
  SDValue getSetCC(EVT VT, SDValue L, SDValue R, ISD::CondCode Condition, SDNodeFlags Flags = {});
  SDValue getSetCC(EVT VT, SDValue L, SDValue R, CmpPredicate Pred, SDNodeFlags Flags = {});
  /// A condition of more than one bit must be 0 or 1.
  SDValue getSelect(SDValue Condition, SDValue IfTrue, SDValue IfFalse) {
    return getNode(ISD::SELECT, IfTrue.getValueType(), {Condition, IfTrue, IfFalse});
  }
  SDValue getNOT(SDValue Value);
  SDValue getExtOrTrunc(unsigned ExtOpc, SDValue Value, EVT VT);
  SDValue getZExtOrTrunc(SDValue Value, EVT VT) {
    return getExtOrTrunc(ISD::ZERO_EXTEND, Value, VT);
  }
  SDValue getSExtOrTrunc(SDValue Value, EVT VT) {
    return getExtOrTrunc(ISD::SIGN_EXTEND, Value, VT);
  }
  SDValue getAnyExtOrTrunc(SDValue Value, EVT VT) {
    return getExtOrTrunc(ISD::ANY_EXTEND, Value, VT);
  }
  SDValue getZeroExtendInReg(SDValue Value, unsigned FromBits);
  SDValue getSignExtendInReg(SDValue Value, unsigned FromBits);
  /// The same bits as another type. Pointers may be on either side.
  SDValue getBitcast(EVT VT, SDValue Value);
  SDValue getMemBasePlusOffset(SDValue Base, int64_t Offset, SDNodeFlags Flags = {});
  /// Equal parts side by side, the first lowest: integers, elements or subvectors.
  SDValue getJoined(EVT VT, llvm::ArrayRef<SDValue> Parts);
  /// The reverse of getJoined, through which it sees.
  llvm::SmallVector<SDValue, 4> getParts(SDValue Whole, EVT PartVT);
  SDValue getSplat(EVT VT, SDValue Element);
  /// An index counts through both vectors; -1 leaves its element undefined.
  SDValue getVectorShuffle(SDValue Low, SDValue High, llvm::ArrayRef<int> Mask);

  // Leaves. A constant of a vector type is a splat.

  SDValue getConstant(const llvm::APInt &Value, EVT VT);
  /// Value is sign-extended or truncated to fit.
  SDValue getConstant(int64_t Value, EVT VT);
  SDValue getConstantFP(const llvm::APFloat &Value, EVT VT);
  SDValue getConstantFP(double Value, EVT VT);
  SDValue getUNDEF(EVT VT) { return getNode(ISD::UNDEF, VT); }
  /// These two take the operand that names the thing in the function.
  SDValue getFrameIndex(MachineOperand Object, EVT VT);
  SDValue getGlobalAddress(MachineOperand Global, EVT VT);
  SDValue getLiteral(MachineOperand Operand);
  SDValue getTargetConstant(int64_t Value) { return getLiteral(MachineOperand::imm(Value)); }
  SDValue getRegister(VReg Reg) { return getLiteral(MachineOperand::use(Reg)); }
  SDValue getRegister(PhysReg Reg) { return getLiteral(MachineOperand::physical(Reg)); }
  /// A physical register by its name, without the `$`.
  SDValue getRegister(llvm::StringRef Name);
  SDValue getBasicBlock(BlockId Block) { return getLiteral(MachineOperand::block(Block)); }
  /// The first operand of an intrinsic's node, after any chain.
  SDValue getIntrinsicID(llvm::StringRef Name);

  // Chains, registers and memory.

  SDValue getTokenFactor(llvm::ArrayRef<SDValue> Chains);
  /// The second result is glue.
  SDValue getCopyToReg(SDValue Chain, SDValue Reg, SDValue Value, SDValue Glue = {});
  /// It yields glue only if it is given some.
  SDValue getCopyFromReg(SDValue Chain, SDValue Reg, EVT VT, SDValue Glue = {});

  /// An access without a type is as wide as its value. The node fills in its direction and address
  /// space.
  SDValue getLoad(EVT VT, SDValue Chain, SDValue Pointer, MachineMemOperand Access) {
    return getExtLoad(ISD::LOAD, VT, Chain, Pointer, Access);
  }
  SDValue getLoad(EVT VT, SDValue Chain, SDValue Pointer, llvm::Align Alignment) {
    return getLoad(VT, Chain, Pointer, {.LogAlign = static_cast<uint8_t>(Log2(Alignment))});
  }
  SDValue getExtLoad(unsigned Opc, EVT VT, SDValue Chain, SDValue Pointer,
                     MachineMemOperand Access);
  /// It truncates if the access is the narrower.
  SDValue getStore(SDValue Chain, SDValue Value, SDValue Pointer, MachineMemOperand Access);
  SDValue getStore(SDValue Chain, SDValue Value, SDValue Pointer, llvm::Align Alignment) {
    return getStore(Chain, Value, Pointer, {.LogAlign = static_cast<uint8_t>(Log2(Alignment))});
  }
  /// Values holds the operand of an update, or the expected and the new value of an exchange.
  SDValue getAtomic(unsigned Opc, SDValue Chain, SDValue Pointer, llvm::ArrayRef<SDValue> Values,
                    MachineMemOperand Access);
  /// See MaskedGatherScatterSDNode.
  struct VectorAddress {
    SDValue Base;
    SDValue Index;
    int64_t Scale = 1;
    SDValue Spare = {};
  };
  SDValue getMaskedGather(SDValue Chain, SDValue PassThru, SDValue Mask, VectorAddress Address,
                          MachineMemOperand Access);
  SDValue getMaskedScatter(SDValue Chain, SDValue Value, SDValue Mask, VectorAddress Address,
                           MachineMemOperand Access);

  /// Any node that has memory operands or a layout. It folds nothing.
  SDNode *getDetailedNode(unsigned Opc, SDVTList VTs, llvm::ArrayRef<SDValue> Ops,
                          InstrDetails Details, SDNodeFlags Flags = {});
  /// Registers past the instruction's explicit operands become implicit uses.
  SDNode *getMachineNode(Opcode Opc, SDVTList VTs, llvm::ArrayRef<SDValue> Ops,
                         llvm::ArrayRef<MachineMemOperand> Accesses = {});
  /// By the instruction's name.
  SDNode *getMachineNode(llvm::StringRef Name, SDVTList VTs, llvm::ArrayRef<SDValue> Ops,
                         llvm::ArrayRef<MachineMemOperand> Accesses = {});

  // Folding. Each gives none if it cannot fold.

  /// Scalars, and vectors element by element. What would be poison or trap is left alone.
  SDValue FoldConstantArithmetic(unsigned Opc, EVT VT, llvm::ArrayRef<SDValue> Ops);
  SDValue FoldSetCC(EVT VT, SDValue L, SDValue R, CmpPredicate Pred);
  /// All that getNode folds.
  SDValue foldNode(unsigned Opc, EVT VT, llvm::ArrayRef<SDValue> Ops);

  // Editing. A user that becomes equal to another node merges into it and is deleted, and so on
  // upwards. The replaced node stays. A new value may use the old one directly, and keeps that use,
  // but must not depend on it in any other way.

  void ReplaceAllUsesOfValueWith(SDValue From, SDValue To);
  void ReplaceAllUsesWith(SDValue From, SDValue To) { ReplaceAllUsesOfValueWith(From, To); }
  void ReplaceAllUsesWith(SDNode *From, SDNode *To);
  /// To has a value for each result; none leaves that result alone.
  void ReplaceAllUsesWith(SDNode *From, llvm::ArrayRef<SDValue> To);

  /// These two change N in place, unless the node that it would become is there already. They then
  /// give that node, and leave N as it was.
  SDNode *UpdateNodeOperands(SDNode *N, llvm::ArrayRef<SDValue> Ops);
  /// It also deletes the operands that nothing else uses. Results that have uses keep their types.
  SDNode *MorphNodeTo(SDNode *N, unsigned Opc, SDVTList VTs, llvm::ArrayRef<SDValue> Ops,
                      SDNodeFlags Flags = {});
  /// Makes N a machine node, or replaces it by an equal one and deletes it.
  SDNode *SelectNodeTo(SDNode *N, Opcode Opc, SDVTList VTs, llvm::ArrayRef<SDValue> Ops);

  /// Deletes N, which has no uses, and then whatever only it used.
  void RemoveDeadNode(SDNode *N);
  void RemoveDeadNodes();

  // What is kept out of line.

  /// Null if it has none. It lasts until the next edit.
  const NodeExtraInfo *getExtraInfo(const SDNode *N) const;
  NodeExtraInfo &editExtraInfo(SDNode *N);
  /// CallSite is one more than an index into the function's call sites.
  void addCallSiteInfo(SDNode *N, uint32_t CallSite) {
    editExtraInfo(N).Extras.CallSite = CallSite;
  }
  /// The text of the metadata, such as `!4`.
  void addHeapAllocSite(SDNode *N, llvm::StringRef Marker);
  llvm::StringRef getHeapAllocSite(const SDNode *N) const;
  void addNoMergeSiteInfo(SDNode *N, bool NoMerge) { editExtraInfo(N).NoMerge = NoMerge; }
  /// Gives To whatever From has and it lacks.
  void copyExtraInfo(const SDNode *From, SDNode *To);

  /// Says that from here on a variable, such as `!5`, has this value.
  const SDDbgValue &addDbgValue(SDValue Value, llvm::StringRef Variable,
                                llvm::StringRef Expression = "!DIExpression()");
  const SDDbgValue &addDbgValue(SDDbgValue Added);
  llvm::ArrayRef<SDDbgValue *> GetDbgValues(const SDNode *N) const;
  const std::deque<SDDbgValue> &dbgValues() const { return DebugValues; }
  void transferDbgValues(SDValue From, SDValue To);
  /// N's results may then have the registers that MI defines. MI must outlive the graph's nodes.
  static void setOrigin(SDNode *N, const MachineInstr *MI) { N->Origin = MI; }

  // Order.

  /// Sorts the nodes so that operands come first, numbers them, and gives their count. Fails the
  /// graph if it has a cycle.
  unsigned AssignTopologicalOrder();
  /// Whether the numbers still hold: no operand has changed since.
  bool isSorted() const { return IsSorted; }
  /// A node that depends on itself, or null.
  const SDNode *findCycle() const;

  /// Whether N is an operand, however indirectly, of a node in Worklist. Visited and Worklist keep
  /// the search's place, so that asking about many nodes visits each once. Having seen MaxSteps
  /// nodes, if that is not zero, it gives up and says yes. TopologicalPrune puts off the nodes that
  /// come before N, and does nothing unless the graph isSorted.
  bool hasPredecessorHelper(const SDNode *N, llvm::SmallPtrSetImpl<const SDNode *> &Visited,
                            llvm::SmallVectorImpl<const SDNode *> &Worklist, unsigned MaxSteps = 0,
                            bool TopologicalPrune = false) const;
  bool isPredecessorOf(const SDNode *N, const SDNode *User) const;

  // Known bits. They hold unless the value is poison, and for a vector in every element.

  ValueFacts computeFacts(SDValue Value) const;
  llvm::KnownBits computeKnownBits(SDValue Value) const { return computeFacts(Value).Bits; }
  unsigned ComputeNumSignBits(SDValue Value) const { return computeFacts(Value).SignBits; }
  bool SignBitIsZero(SDValue Value) const { return computeKnownBits(Value).isNonNegative(); }
  bool MaskedValueIsZero(SDValue Value, const llvm::APInt &Mask) const {
    return Mask.isSubsetOf(computeKnownBits(Value).Zero);
  }
  bool isKnownNeverZero(SDValue Value) const { return computeFacts(Value).NeverZero; }

private:
  friend class DAGUpdateListener;

  /// All that makes a node the one that it is, but for its operands.
  struct Head {
    unsigned Opc;
    SDVTList VTs;
    const void *Payload = nullptr;
    MachineOperand Literal = {};
    uint32_t Region = 0;
  };
  struct Storage;

  static Head getHead(const SDNode *N) {
    return {N->Opc, N->getVTList(), N->Payload, N->Literal, N->Location.Region};
  }
  static uint64_t hashOperand(unsigned Index, SDValue Operand);
  static uint64_t hashNode(const Head &Key, llvm::ArrayRef<SDValue> Ops);
  template <typename Operands>
  SDNode *findEqual(uint64_t Hash, const Head &Key, const Operands &Ops) const;
  SDNode *findEqual(const Head &Key, llvm::ArrayRef<SDValue> Ops) const;
  SDNode *findEqual(const SDNode *N) const;
  void index(SDNode *N);
  void unindex(SDNode *N);
  bool mustBeUnique(const Head &Key, llvm::ArrayRef<SDValue> Ops) const;

  SDLoc takeLocation();
  SDNode *getOrCreate(Head Key, llvm::ArrayRef<SDValue> Ops, SDNodeFlags Flags = {});
  SDValue getMemoryNode(unsigned Opc, llvm::ArrayRef<EVT> Types, llvm::ArrayRef<SDValue> Ops,
                        MachineMemOperand Access, unsigned Direction, EVT ValueVT, SDValue Pointer);
  const InstrDetails *intern(InstrDetails Details);
  void become(SDNode *N, const Head &Key, llvm::ArrayRef<SDValue> Ops);
  void dropOperands(SDNode *N);
  void append(SDNode *N);
  void destroy(SDNode *N, SDNode *Equal);
  void forgetOutOfLine(SDNode *N);

  static void absorb(SDNode *Kept, SDNodeFlags Flags, const SDLoc &Where);
  void redirectUses(SDNode *From, llvm::ArrayRef<SDValue> To,
                    llvm::SmallVectorImpl<SDNode *> &Pending);
  void passOnExtraInfo(SDNode *From, llvm::ArrayRef<SDValue> To);
  void removeDead(llvm::SmallVectorImpl<SDNode *> &Dead);
  void finishUpdate(SDNode *N);
  void updateDivergence(llvm::SmallVectorImpl<SDNode *> &Stale);

  TargetLowering &TLI;
  MachineFunction &MF;
  std::unique_ptr<Storage> Pools;
  std::vector<SDNode *> Buckets;
  SDNode *First = nullptr;
  SDNode *Last = nullptr;
  size_t NumNodes = 0;
  uint32_t NextPersistentId = 0;
  bool IsSorted = false;
  SDLoc Here;
  std::optional<SDLoc> Fixed;
  std::string Fault;
  uint32_t FaultOffset = 0;
  llvm::SmallVector<DAGUpdateListener *, 2> Listeners;
  llvm::DenseMap<const SDNode *, NodeExtraInfo> ExtraInfo;
  std::deque<SDDbgValue> DebugValues;
  llvm::DenseMap<const SDNode *, llvm::SmallVector<SDDbgValue *, 1>> DebugUsers;
  HandleSDNode Entry, Root;
};
// NOLINTEND(readability-identifier-naming)

} // namespace tessel
