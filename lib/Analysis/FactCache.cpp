#include "FactCache.h"

#include "InstrFacts.h"

using namespace llvm;

namespace tessel {

static unsigned getWidth(LLT Type) { return std::max(Type.getScalarSizeInBits(), 1U); }

FactCache::Node *FactCache::findNode(VReg Reg) {
  if (indexOf(Reg) >= NodeOfReg.size() || NodeOfReg[indexOf(Reg)] >= NumNodes)
    return nullptr;
  Node &Found = Nodes[NodeOfReg[indexOf(Reg)]];
  return Found.Reg == Reg && Found.Lane == FactQuery::AllLanes ? &Found : nullptr;
}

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

FactCache::NodeId FactCache::getNode(VReg Reg, unsigned Lane) {
  const LLT Type = getType(Reg);
  // No observer hears of a change of type.
  if (const Node *Found = findNode(Reg); !Found || Found->Type != Type) {
    if (indexOf(Reg) >= NodeOfReg.size())
      NodeOfReg.resize(MF->getNumVRegs());
    NodeOfReg[indexOf(Reg)] = addNode(Reg, Type, FactQuery::AllLanes);
  }
  const NodeId Whole = NodeOfReg[indexOf(Reg)];
  if (Lane >= Type.getNumElements() || !hasTrackedLanes(Type))
    return Whole;
  if (!Nodes[Whole].FirstLane) {
    Nodes[Whole].FirstLane = NumNodes;
    for (unsigned Each = 0; Each != Type.getNumElements(); ++Each)
      addNode(Reg, Type, Each);
  }
  return Nodes[Whole].FirstLane + Lane;
}

const ValueFacts &FactCache::get(VReg Reg, unsigned Lane) {
  const NodeId Id = getNode(Reg, Lane);
  if (Nodes[Id].Progress != State::Settled)
    walkFrom(Id);
  return Nodes[Id].Facts;
}

ValueFacts FactCache::read(FactQuery &Query, VReg Reg, unsigned Lane) {
  const NodeId Id = getNode(Reg, Lane);
  Node &Read = Nodes[Id];
  if (Read.Progress == State::Unvisited) {
    // Settling a constant here saves most readers a second evaluation.
    const MachineInstr *Def = MF->getVRegDef(Reg);
    if (!Def || Def->getOpcode() != TargetOpcode::G_CONSTANT || Def->getReg(0) != Reg ||
        MF->IsSelected) {
      Missing.push_back(Id);
      Query.Waits = true;
      return ValueFacts(getWidth(Read.Type));
    }
    Read.Facts = getConstantFacts(*MF, Def->getOperand(1), getWidth(Read.Type));
    Read.Progress = State::Settled;
  } else if (Read.Progress != State::Settled) {
    Cyclic.push_back(Id);
    Query.ReadCycle = true;
    if (Read.Progress != State::Assumed) {
      Query.ReadUnreached = true;
      return ValueFacts(getWidth(Read.Type));
    }
  }
  Query.ReadPoison |= !Read.Facts.NeverPoison;
  return Read.Facts;
}

std::optional<ValueFacts> FactCache::evaluate(NodeId Id) {
  Missing.clear();
  Cyclic.clear();
  const VReg Reg = Nodes[Id].Reg;
  const LLT Type = Nodes[Id].Type;
  const MachineInstr *Def = MF->getVRegDef(Reg);
  // In a selected function, a register may have several definitions.
  if (!Def || !Type.getScalarSizeInBits() || MF->IsSelected)
    return ValueFacts(getWidth(Type));
  const ArrayRef<MachineOperand> Results = Def->defs();
  const auto *Result = find_if(Results, [&](const MachineOperand &Each) {
    return Each.isVirtualReg() && Each.getReg() == Reg && !Each.getSubReg();
  });
  if (Result == Results.end())
    return ValueFacts(getWidth(Type));
  FactQuery Query(*this, *MF, *Def, Result - Results.begin(), Type, Nodes[Id].Lane);
  ValueFacts Facts = computeFacts(Query, Target);
  if (Query.ReadUnreached)
    return std::nullopt;
  // While a cycle is solved, nothing waits: a hook that reads a new operand then gets no answer.
  if (Query.Waits)
    return Query.unknown();
  return Facts;
}

void FactCache::walkFrom(NodeId Root) {
  Walk.push_back({Root, Root});
  while (!Walk.empty()) {
    const NodeId Id = Walk.back().Id;
    if (Walk.back().Position == Visit::NotEntered) {
      if (Nodes[Id].Progress != State::Unvisited) {
        Walk.pop_back();
        continue;
      }
      Walk.back().Position = Nodes[Id].LowLink = Unsettled.size();
      Nodes[Id].Progress = State::Open;
      Unsettled.push_back(Id);
    }
    std::optional<ValueFacts> Facts = evaluate(Id);
    if (!Missing.empty()) {
      for (const NodeId Operand : Missing)
        Walk.push_back({Operand, Id});
      continue;
    }
    const Visit Done = Walk.pop_back_val();
    Node &Left = Nodes[Id];
    for (const NodeId Operand : Cyclic)
      Left.LowLink = std::min(Left.LowLink, Nodes[Operand].LowLink);
    if (Left.LowLink != Done.Position) {
      Nodes[Done.Reader].LowLink = std::min(Nodes[Done.Reader].LowLink, Left.LowLink);
      continue;
    }
    if (Cyclic.empty() && Unsettled.back() == Id) {
      Left.Facts = std::move(*Facts);
      Left.Progress = State::Settled;
    } else {
      solveCycle(MutableArrayRef<NodeId>(Unsettled).drop_front(Done.Position));
    }
    Unsettled.truncate(Done.Position);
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
