#include "FactCache.h"

#include "InstrFacts.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel {

static unsigned getWidth(LLT Type) { return std::max(Type.getScalarSizeInBits(), 1U); }

FactCache::NodeId FactCache::addNode(VReg Reg, LLT Type, unsigned Lane) {
  if (NumNodes == Nodes.size())
    Nodes.emplace_back();
  Node &Added = Nodes[NumNodes];
  Added.Type = Type;
  Added.Reg = Reg;
  Added.Lane = Lane;
  Added.FirstLane = 0;
  Added.Progress = State::Unvisited;
  return NumNodes++;
}

FactCache::NodeId FactCache::addRegister(VReg Reg, LLT Type) {
  if (indexOf(Reg) >= NodeOfReg.size())
    NodeOfReg.resize(MF->getNumVRegs());
  return NodeOfReg[indexOf(Reg)] = addNode(Reg, Type, FactQuery::AllLanes);
}

FactCache::NodeId FactCache::getLaneNode(NodeId Whole, unsigned Lane) {
  if (!Nodes[Whole].FirstLane) {
    Nodes[Whole].FirstLane = NumNodes;
    for (unsigned Each = 0; Each != Nodes[Whole].Type.getNumElements(); ++Each)
      addNode(Nodes[Whole].Reg, Nodes[Whole].Type, Each);
  }
  return Nodes[Whole].FirstLane + Lane;
}

ValueFacts FactCache::read(FactQuery &Query, VReg Reg, unsigned Lane) {
  const NodeId Id = getNode(Reg, Lane);
  if (Nodes[Id].Progress == State::Unvisited) {
    if (!MayRecurse) {
      Missing.push_back(Id);
      Query.Waits = true;
      return ValueFacts(getWidth(Nodes[Id].Type));
    }
    const SaveAndRestore Interrupted(Reader);
    visit(Id);
  }
  const Node &Read = Nodes[Id];
  if (Read.Progress != State::Settled) {
    Cyclic.push_back(Id);
    Nodes[Reader].LowLink = std::min(Nodes[Reader].LowLink, Read.LowLink);
    Nodes[Reader].IsOnCycle = Query.ReadCycle = true;
    if (Read.Progress != State::Assumed) {
      Query.ReadUnreached = true;
      return ValueFacts(getWidth(Read.Type));
    }
  }
  Query.ReadPoison |= !Read.Facts.NeverPoison;
  return Read.Facts;
}

/// Which of MI's results is the whole of Reg; their number if none is.
static unsigned findResult(const MachineInstr &MI, VReg Reg) {
  unsigned Index = 0;
  while (Index != MI.getNumDefs() && !MI.getOperand(Index).isIdenticalTo(MachineOperand::def(Reg)))
    ++Index;
  return Index;
}

ValueFacts FactCache::evaluate(NodeId Id) {
  Missing.clear();
  Cyclic.clear();
  Reader = Id;
  const Node &Asked = Nodes[Id];
  const MachineInstr *Def = MF->getVRegDef(Asked.Reg);
  // In a selected function, a register may have several definitions.
  if (!Def || !isAnalysed(Asked.Type) || MF->IsSelected)
    return ValueFacts(getWidth(Asked.Type));
  FactQuery Query(*this, *MF, *Def, findResult(*Def, Asked.Reg), Asked.Type, Asked.Lane);
  if (Query.DefIndex == Def->getNumDefs())
    return Query.unknown();
  ValueFacts Facts = computeFacts(Query, Target);
  LastWasUnreached = Query.ReadUnreached;
  return Facts;
}

uint32_t FactCache::enter(NodeId Id) {
  Node &Entered = Nodes[Id];
  Entered.Progress = State::Open;
  Entered.IsOnCycle = false;
  Entered.LowLink = Unsettled.size();
  Unsettled.push_back(Id);
  return Entered.LowLink;
}

[[gnu::always_inline]] inline void FactCache::leave(NodeId Id, uint32_t Position,
                                                    ValueFacts &&Facts) {
  Node &Left = Nodes[Id];
  if (Left.LowLink != Position)
    return;
  if (!Left.IsOnCycle && Unsettled.back() == Id) {
    Left.Facts = std::move(Facts);
    Left.Progress = State::Settled;
  } else {
    const SaveAndRestore AllVisited(MayRecurse, false);
    solveCycle(MutableArrayRef<NodeId>(Unsettled).drop_front(Position));
  }
  Unsettled.truncate(Position);
}

void FactCache::visit(NodeId Id) {
  if (settleAtSight(Id))
    return;
  constexpr unsigned MaxDepth = 48;
  if (Depth == MaxDepth)
    return visitWithoutRecursion(Id);
  ++Depth;
  const uint32_t Position = enter(Id);
  ValueFacts Facts;
  if (evaluateWord(Id, Facts) == Outcome::Unhandled)
    Facts = evaluate(Id);
  leave(Id, Position, std::move(Facts));
  --Depth;
}

void FactCache::visitWithoutRecursion(NodeId Root) {
  const SaveAndRestore TooDeep(MayRecurse, false);
  Walk.push_back({Root, Root});
  while (!Walk.empty()) {
    const NodeId Id = Walk.back().Id;
    if (Walk.back().Position == Visit::NotEntered) {
      if (Nodes[Id].Progress != State::Unvisited || settleAtSight(Id)) {
        Walk.pop_back();
        continue;
      }
      Walk.back().Position = enter(Id);
    }
    ValueFacts Facts = evaluate(Id);
    if (!Missing.empty()) {
      for (const NodeId Operand : Missing)
        Walk.push_back({Operand, Id});
      continue;
    }
    const Visit Done = Walk.pop_back_val();
    // A hook need not read the same operands again.
    Nodes[Done.Reader].LowLink = std::min(Nodes[Done.Reader].LowLink, Nodes[Id].LowLink);
    leave(Id, Done.Position, std::move(Facts));
  }
}

/// False if nothing was known of Reg, for then nothing was derived from it either.
bool FactCache::forget(VReg Reg) {
  Node *Whole = findNode(Reg);
  if (!Whole)
    return false;
  bool WasKnown = std::exchange(Whole->Progress, State::Unvisited) != State::Unvisited;
  if (Whole->FirstLane)
    for (Node &Lane : MutableArrayRef(Nodes).slice(Whole->FirstLane, Whole->Type.getNumElements()))
      WasKnown |= std::exchange(Lane.Progress, State::Unvisited) != State::Unvisited;
  return WasKnown;
}

void FactCache::forgetResults(const MachineInstr &MI) {
  Stale.push_back(&MI);
  while (!Stale.empty())
    for (const MachineOperand &Result : Stale.pop_back_val()->defs())
      if (Result.isVirtualReg() && forget(Result.getReg()))
        for (const Use &Each : MF->uses(Result.getReg()))
          Stale.push_back(Each.User);
}

/// Null unless the operand reads all of a virtual register.
static const MachineOperand *getWholeReg(const MachineInstr &MI, unsigned Index) {
  if (Index >= MI.getNumOperands())
    return nullptr;
  const MachineOperand &Operand = MI.getOperand(Index);
  const bool IsWhole =
      Operand.isVirtualUse() && !Operand.getSubReg() && !(Operand.Flags & RegState::Undef);
  return IsWhole ? &Operand : nullptr;
}

LLT FactQuery::getOperandType(unsigned Index) const {
  const MachineOperand *Operand = getWholeReg(MI, Index);
  return Operand ? Cache.getType(Operand->getReg()) : LLT();
}

ValueFacts FactQuery::element(unsigned Index, unsigned OfLane) {
  if (const MachineOperand *Operand = getWholeReg(MI, Index))
    return Cache.read(*this, Operand->getReg(), OfLane);
  ReadPoison = true;
  return ValueFacts(1);
}

ValueFacts FactQuery::operand(unsigned Index) { return element(Index, Lane); }

ValueFacts FactQuery::sameWidthOperand(unsigned Index) {
  ValueFacts Facts = operand(Index);
  if (Facts.getWidth() != Width) {
    ReadPoison = true;
    Facts = unknown();
  }
  return Facts;
}

} // namespace tessel
