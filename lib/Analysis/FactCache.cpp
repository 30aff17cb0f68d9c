#include "FactCache.h"

#include "InstrFacts.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel {

static unsigned getWidth(LLT Type) { return std::max(Type.getScalarSizeInBits(), 1U); }

void FactCache::freeWideFacts() {
  for (Node *Each : std::exchange(WideNodes, {}))
    std::destroy_at(Each);
}

void FactCache::startFunction(MachineFunction &Function) {
  MF = &Function;
  NodeOfReg.clear();
  freeWideFacts();
  Nodes.reset();
}

void FactCache::addNode(void *Storage, VReg Reg, LLT Type, unsigned Lane) {
  auto *Added = new (Storage)
      Node{.Type = Type, .Reg = Reg, .Lane = Lane, .TypeIndex = MF->getInfo(Reg).Type};
  if (isWord(Type))
    Added->WordWidth = Type.getScalarSizeInBits();
  else if (Type.getScalarSizeInBits() > 64)
    WideNodes.push_back(Added);
}

FactCache::Node &FactCache::addRegister(VReg Reg) {
  if (indexOf(Reg) >= NodeOfReg.size()) [[unlikely]]
    NodeOfReg.resize(MF->getNumVRegs());
  auto *Added = static_cast<Node *>(Nodes.allocate(sizeof(Node)));
  addNode(Added, Reg, getType(Reg), FactQuery::AllLanes);
  return *(NodeOfReg[indexOf(Reg)] = Added);
}

FactCache::Node &FactCache::getLaneNode(Node &Whole, unsigned Lane) {
  if (!Whole.Lanes) {
    Whole.Lanes = static_cast<Node *>(Nodes.allocate(Whole.Type.getNumElements() * sizeof(Node)));
    for (unsigned Each = 0; Each != Whole.Type.getNumElements(); ++Each)
      addNode(Whole.Lanes + Each, Whole.Reg, Whole.Type, Each);
  }
  return Whole.Lanes[Lane];
}

void FactCache::noteCycle(Node &For, Node &Read) {
  Cyclic.push_back(&Read);
  For.LowLink = std::min(For.LowLink, Read.LowLink);
  For.IsOnCycle = true;
}

ValueFacts FactCache::read(FactQuery &Query, VReg Reg, unsigned Lane) {
  Node &Read = getNode(Reg, Lane);
  if (Read.Progress == State::Unvisited) {
    if (!MayRecurse) {
      Missing.push_back(&Read);
      Query.Waits = true;
      return ValueFacts(getWidth(Read.Type));
    }
    const SaveAndRestore Interrupted(Reader);
    visit(Read);
  }
  if (Read.Progress != State::Settled) {
    noteCycle(*Reader, Read);
    Query.ReadCycle = true;
    if (Read.Progress != State::Assumed) {
      Query.ReadUnreached = true;
      return ValueFacts(getWidth(Read.Type));
    }
  }
  Query.ReadPoison |= !Read.Facts.NeverPoison;
  return Read.Facts;
}

ValueFacts FactCache::evaluate(Node &Asked) {
  Missing.clear();
  Cyclic.clear();
  Reader = &Asked;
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

[[gnu::always_inline]] inline uint32_t FactCache::enter(Node &Entered) {
  Entered.Progress = State::Open;
  Entered.IsOnCycle = false;
  Entered.LowLink = Unsettled.size();
  Unsettled.push_back(&Entered);
  return Entered.LowLink;
}

[[gnu::always_inline]] inline void FactCache::leave(Node &Left, uint32_t Position) {
  if (Left.LowLink != Position)
    return;
  if (!Left.IsOnCycle && Unsettled.size() == Position + 1) {
    Left.Progress = State::Settled;
  } else {
    const SaveAndRestore AllVisited(MayRecurse, false);
    solveCycle(ArrayRef(Unsettled).drop_front(Position));
  }
  Unsettled.truncate(Position);
}

void FactCache::visit(Node &Asked) {
  if (settleAtSight(Asked))
    return;
  constexpr unsigned MaxDepth = 128;
  if (Depth == MaxDepth)
    return visitWithoutRecursion(Asked);
  ++Depth;
  const uint32_t Position = enter(Asked);
  Asked.Facts = evaluate(Asked);
  leave(Asked, Position);
  --Depth;
}

[[gnu::noinline]] void FactCache::visitWithoutRecursion(Node &Root) {
  const SaveAndRestore TooDeep(MayRecurse, false);
  Walk.push_back({&Root, &Root});
  while (!Walk.empty()) {
    Node &Asked = *Walk.back().Visited;
    if (Walk.back().Position == Visit::NotEntered) {
      if (Asked.Progress != State::Unvisited || settleAtSight(Asked)) {
        Walk.pop_back();
        continue;
      }
      Walk.back().Position = enter(Asked);
    }
    ValueFacts Facts = evaluate(Asked);
    if (!Missing.empty()) {
      for (Node *Operand : Missing)
        Walk.push_back({Operand, &Asked});
      continue;
    }
    const Visit Done = Walk.pop_back_val();
    // A hook need not read the same operands again.
    Done.Reader->LowLink = std::min(Done.Reader->LowLink, Asked.LowLink);
    Asked.Facts = std::move(Facts);
    leave(Asked, Done.Position);
  }
}

/// False if nothing was known of Reg, for then nothing was derived from it either.
bool FactCache::forget(VReg Reg) {
  Node *Whole = findNode(Reg);
  if (!Whole)
    return false;
  bool WasKnown = std::exchange(Whole->Progress, State::Unvisited) != State::Unvisited;
  if (Whole->Lanes)
    for (Node &Lane : MutableArrayRef(Whole->Lanes, Whole->Type.getNumElements()))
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
  return Index < MI.getNumOperands() && isPlainUse(MI.getOperand(Index)) ? &MI.getOperand(Index)
                                                                         : nullptr;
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
