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

class FactCache {
public:
  explicit FactCache(const TargetKnownBits &Target)
      : Target(Target),
        HeededFlags(
            MachineInstr::FmNoNans |
            (Target.trustsWrapFlags() ? MachineInstr::NoUWrap | MachineInstr::NoSWrap : 0)) {
    // Growing to this size would copy them several times.
    constexpr size_t UsualMostNodes = size_t{1} << 11;
    Nodes.reserve(UsualMostNodes);
  }

  void startFunction(MachineFunction &Function) {
    MF = &Function;
    NumNodes = 0;
  }

  const ValueFacts &get(VReg Reg, unsigned Lane) {
    const NodeId Id = getNode(Reg, Lane);
    if (Nodes[Id].Progress != State::Settled)
      visit(Id);
    return Nodes[Id].Facts;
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

  LLT getType(VReg Reg) const {
    const VRegInfo &Info = MF->getInfo(Reg);
    if (Info.Type || !Info.Class)
      return MF->getType(Reg);
    return LLT::scalar(
        std::min(MF->getTarget().Classes[Info.Class].SizeInBits, LLT::MaxScalarBits));
  }

private:
  using NodeId = uint32_t;

  enum class State : uint8_t {
    Unvisited,
    Open,    ///< On the walk's path or on a cycle through it, and without a value.
    Ordered, ///< Likewise, and has its place in the order of the cycle being solved.
    Assumed, ///< On the cycle being solved, with facts that may yet prove too bold.
    Settled,
  };

  struct Node {
    ValueFacts Facts;
    LLT Type;
    VReg Reg = {};
    unsigned Lane = 0;
    NodeId FirstLane = 0; ///< Zero until a lane is asked for.
    uint32_t LowLink = 0; ///< The lowest position in Unsettled that it is known to reach.
    State Progress = State::Unvisited;
    bool IsOnCycle = false;
    uint8_t Changes = 0; ///< How often an assumption about this phi has been weakened.
  };

  struct Visit {
    static constexpr uint32_t NotEntered = ~0U;
    NodeId Id;
    NodeId Reader;
    uint32_t Position = NotEntered; ///< In Unsettled.
  };

  Node *findNode(VReg Reg) {
    if (indexOf(Reg) >= NodeOfReg.size() || NodeOfReg[indexOf(Reg)] >= NumNodes)
      return nullptr;
    Node &Found = Nodes[NodeOfReg[indexOf(Reg)]];
    return Found.Reg == Reg && Found.Lane == FactQuery::AllLanes ? &Found : nullptr;
  }
  [[gnu::always_inline]] NodeId getNode(VReg Reg, unsigned Lane) {
    const LLT Type = getType(Reg);
    // No observer hears of a change of type.
    const Node *Found = findNode(Reg);
    const NodeId Whole =
        Found && Found->Type == Type ? NodeOfReg[indexOf(Reg)] : addRegister(Reg, Type);
    return hasTrackedLanes(Type) && Lane < Type.getNumElements() ? getLaneNode(Whole, Lane) : Whole;
  }
  NodeId getLaneNode(NodeId Whole, unsigned Lane);
  NodeId addRegister(VReg Reg, LLT Type);
  NodeId addNode(VReg Reg, LLT Type, unsigned Lane);

  /// The answer is unknown if an operand was missing or has no value yet.
  ValueFacts evaluate(NodeId Id);
  /// Afterwards the node is settled, or open on a cycle through one of its readers.
  void visit(NodeId Id);
  void visitWithoutRecursion(NodeId Root);
  /// Returns the node's position in Unsettled.
  uint32_t enter(NodeId Id);
  void leave(NodeId Id, uint32_t Position, ValueFacts &&Facts);

  // In Shortcuts.cpp.
  bool hasPromises(const MachineInstr &MI) const;
  void settleAsUnknown(NodeId Id);
  /// Settles a node that needs no walk.
  bool settleAtSight(NodeId Id);
  unsigned getWordWidth(const MachineOperand &Use) const;
  const ValueFacts *readWord(NodeId For, VReg Reg);
  enum class Outcome : uint8_t { Found, Unreached, Unhandled };
  Outcome evaluateChoice(NodeId Id, const MachineInstr &MI, unsigned First, unsigned Step,
                         ValueFacts &Result);
  /// Takes the common operations on words. It visits the operands that have not been visited.
  Outcome evaluateWord(NodeId Id, ValueFacts &Facts);

  // In CycleSolver.cpp.
  bool isPhi(NodeId Id) const;
  /// False if no value reaches the node yet. Its operands have all been visited.
  bool reevaluate(NodeId Id, ValueFacts &Facts);
  void orderCycle(llvm::MutableArrayRef<NodeId> Members);
  bool weakenAssumptions();
  void solveCycle(llvm::MutableArrayRef<NodeId> Members);

  const TargetKnownBits &Target;
  const uint32_t HeededFlags;
  MachineFunction *MF = nullptr;

  /// Only the first NumNodes belong to this function.
  std::vector<Node> Nodes;
  NodeId NumNodes = 0;
  /// By register. It is never cleared: an entry counts only if its node names the register.
  std::vector<NodeId> NodeOfReg;

  /// The node being evaluated.
  NodeId Reader = 0;
  unsigned Depth = 0;
  bool MayRecurse = true;
  /// The last query found that no value reaches its node yet.
  bool LastWasUnreached = false;
  /// The operands that a query found unvisited, and those that it found on a cycle. They are
  /// complete only without recursion.
  llvm::SmallVector<NodeId, 16> Missing, Cyclic;
  llvm::SmallVector<Visit, 32> Walk;
  llvm::SmallVector<NodeId, 32> Unsettled;
  llvm::SmallVector<NodeId, 16> CycleOrder;
  llvm::SmallVector<std::pair<NodeId, bool>, 16> OrderingWalk;
  llvm::SmallVector<const MachineInstr *, 16> Stale;
};

} // namespace tessel
