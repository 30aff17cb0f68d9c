// The facts of one function's registers, and the order in which they are worked out.
//
// A node stands for a register, or for one lane of it, and depends on the nodes that its query
// reads. A depth-first walk finds the strongly connected components of that graph. A node on no
// cycle is settled by one answer. A cycle is solved as a whole, so that the node by which the walk
// entered it makes no difference.
//
// The walk recurses while it is shallow. Deeper down it goes on with a stack of its own, at the
// price of asking each query twice: for its operands, then for its answer.
#pragma once

#include "tessel/Analysis/TargetKnownBits.h"

namespace tessel {

/// Whether each lane has facts of its own. If not, a lane has those of the whole register.
inline bool hasTrackedLanes(LLT Type) {
  constexpr unsigned MaxTrackedLanes = 256;
  return Type.isVector() && !Type.isScalable() && Type.getNumElements() <= MaxTrackedLanes;
}

/// Some transfer functions take time in the square of the width, so wider values stay unknown.
inline bool isAnalysed(LLT Type) {
  constexpr unsigned MaxBits = 8192;
  return Type.getSizeInBits() != 0 && Type.getSizeInBits() <= MaxBits;
}

inline bool isWord(LLT Type) { return !Type.isVector() && Type.getScalarSizeInBits() - 1 < 64; }

inline bool isPlainUse(const MachineOperand &Operand) {
  return isWholeReg(Operand) && !(Operand.Flags & (RegState::Define | RegState::Undef));
}

/// Which of MI's results is the whole of Reg; their number if none is.
inline unsigned findResult(const MachineInstr &MI, VReg Reg) {
  unsigned Index = 0;
  while (Index != MI.getNumDefs() && !MI.getOperand(Index).isIdenticalTo(MachineOperand::def(Reg)))
    ++Index;
  return Index;
}

class FactCache {
public:
  explicit FactCache(const TargetKnownBits &Target)
      : Target(Target),
        HeededFlags(MachineInstr::FmNoNans |
                    (Target.trustsWrapFlags() ? MachineInstr::StaleProneFlags : 0)) {}

  FactCache(const FactCache &) = delete;
  FactCache &operator=(const FactCache &) = delete;
  ~FactCache() { freeWideFacts(); }

  void startFunction(MachineFunction &Function);

  /// The reference lasts until the next query.
  const ValueFacts &get(VReg Reg, unsigned Lane) {
    Node &Asked = getNode(Reg, Lane);
    if (Asked.Progress != State::Settled)
      visit(Asked);
    return Asked.Facts;
  }
  /// What is there now, for a query to use. It notes in Query whether that is final.
  ValueFacts read(FactQuery &Query, VReg Reg, unsigned Lane);
  /// Forgets the registers that MI defines, and all that was derived from them.
  void forgetResults(const MachineInstr &MI);
  bool forget(VReg Reg);
  const ValueFacts *findFacts(VReg Reg) {
    const Node *Found = findNode(Reg);
    return Found && Found->Progress == State::Settled ? &Found->Facts : nullptr;
  }

  /// Looks at most Reach definitions beyond Reg's, and caches nothing.
  bool hidesSign(VReg Reg, unsigned Reach = SightReach) const;

  LLT getType(VReg Reg) const {
    const VRegInfo &Info = MF->getInfo(Reg);
    if (Info.Type || !Info.Class)
      return MF->getType(Reg);
    return LLT::scalar(
        std::min(MF->getTarget().Classes[Info.Class].SizeInBits, LLT::MaxScalarBits));
  }

private:
  static constexpr unsigned SightReach = 2;

  enum class State : uint8_t {
    Unvisited,
    Open,    ///< On the walk's path or on a cycle through it, and without a value.
    Ordered, ///< Likewise, and has its place in the order of the cycle being solved.
    Assumed, ///< On the cycle being solved, with facts that may yet prove too bold.
    Settled,
  };

  struct Node {
    ValueFacts Facts = ValueFacts();
    LLT Type;
    Node *Lanes = nullptr; ///< Null until a lane is asked for.
    VReg Reg = {};
    unsigned Lane = FactQuery::AllLanes;
    uint32_t LowLink = 0; ///< The lowest position in Unsettled that it is known to reach.
    TypeId TypeIndex = 0; ///< Of Type, in the function; zero if a class stands in for it.
    /// The size of a scalar or a pointer of at most 64 bits; otherwise zero.
    uint8_t WordWidth = 0;
    State Progress = State::Unvisited;
    bool IsOnCycle = false;
    uint8_t Changes = 0; ///< How often an assumption about this phi has been weakened.
  };

  struct Visit {
    static constexpr uint32_t NotEntered = ~0U;
    Node *Visited;
    Node *Reader;
    uint32_t Position = NotEntered; ///< In Unsettled.
  };

  Node *findNode(VReg Reg) const {
    return indexOf(Reg) < NodeOfReg.size() ? NodeOfReg[indexOf(Reg)] : nullptr;
  }
  [[gnu::always_inline]] Node &getNode(VReg Reg) {
    Node *Found = findNode(Reg);
    // No observer hears of a change of type.
    return Found && (Found->TypeIndex ? Found->TypeIndex == MF->getInfo(Reg).Type
                                      : Found->Type == getType(Reg))
               ? *Found
               : addRegister(Reg);
  }
  [[gnu::always_inline]] Node &getNode(VReg Reg, unsigned Lane) {
    Node &Whole = getNode(Reg);
    return Lane < Whole.Type.getNumElements() && hasTrackedLanes(Whole.Type)
               ? getLaneNode(Whole, Lane)
               : Whole;
  }
  Node &getLaneNode(Node &Whole, unsigned Lane);
  Node &addRegister(VReg Reg);
  void addNode(void *Storage, VReg Reg, LLT Type, unsigned Lane);
  void freeWideFacts();

  /// The answer is unknown if an operand was missing or has no value yet.
  ValueFacts evaluate(Node &Asked);
  /// Afterwards the node is settled, or open on a cycle through one of its readers.
  void visit(Node &Asked);
  void visitWithoutRecursion(Node &Root);
  /// Returns the node's position in Unsettled.
  uint32_t enter(Node &Entered);
  /// The node holds its answer.
  void leave(Node &Left, uint32_t Position);
  void noteCycle(Node &For, Node &Read);

  // In FactsAtSight.cpp.
  /// Settles a node that needs no walk.
  bool settleAtSight(Node &Asked);
  template <typename Function>
  bool isSpoiled(const MachineInstr &Def, bool TakesChoices, Function Holds) const;
  bool settleIfOpaque(VReg Reg, unsigned Reach);

  // In CycleSolver.cpp.
  bool isPhi(const Node &Member) const;
  void orderCycle(llvm::ArrayRef<Node *> Members);
  bool weaken(Node &Member);
  void solveCycle(llvm::ArrayRef<Node *> Members);

  const TargetKnownBits &Target;
  const uint32_t HeededFlags;
  MachineFunction *MF = nullptr;

  Arena Nodes{size_t{16} << 10};
  /// Those whose facts lie on the heap, which the arena would not free.
  std::vector<Node *> WideNodes;
  /// By register, once the function has had a query.
  std::vector<Node *> NodeOfReg;

  /// The node being evaluated.
  Node *Reader = nullptr;
  unsigned Depth = 0;
  bool MayRecurse = true;
  /// The last query found that no value reaches its node yet.
  bool LastWasUnreached = false;
  /// The operands that a query found unvisited, and those that it found on a cycle. They are
  /// complete only without recursion.
  llvm::SmallVector<Node *, 16> Missing, Cyclic;
  llvm::SmallVector<Visit, 32> Walk;
  llvm::SmallVector<Node *, 32> Unsettled;
  llvm::SmallVector<Node *, 16> CycleOrder;
  llvm::SmallVector<std::pair<Node *, bool>, 16> OrderingWalk;
  llvm::SmallVector<const MachineInstr *, 16> Stale;
};

} // namespace tessel
