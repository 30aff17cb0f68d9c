// Replaces, changes and removes nodes, and keeps all else true meanwhile.
#include "NodeChecks.h"

#include "tessel/DAG/SelectionDAG.h"
#include "tessel/DAG/TargetLowering.h"

using namespace llvm;

namespace tessel {

static bool isHandle(const SDNode *N) { return N->getOpcode() == ISD::HANDLENODE; }

void SelectionDAG::updateDivergence(SmallVectorImpl<SDNode *> &Stale) {
  while (!Stale.empty()) {
    SDNode *N = Stale.pop_back_val();
    if (isHandle(N) || TLI.isDivergent(*N) == N->IsDivergent)
      continue;
    N->IsDivergent = !N->IsDivergent;
    append_range(Stale, N->users());
  }
}

/// Takes each user out of the index, and lists it once.
void SelectionDAG::redirectUses(SDNode *From, ArrayRef<SDValue> To,
                                SmallVectorImpl<SDNode *> &Pending) {
  IsSorted = false;
  SmallVector<SDNode *> Stale;
  for (SDUse *Next = From->Uses; Next;) {
    SDUse &Use = *std::exchange(Next, Next->Next);
    SDNode *User = Use.User;
    const SDValue New = To[Use.getResNo()];
    if (!New || New == Use.get() || New.getNode() == User)
      continue;
    if (!isHandle(User)) {
      unindex(User);
      User->Hash += hashOperand(Use.getOperandNo(), New) - hashOperand(Use.getOperandNo(), Use);
      if (!User->IsPending)
        Pending.push_back(User);
      User->IsPending = true;
      if (New.getValueType().isData() && New->IsDivergent != From->IsDivergent)
        Stale.push_back(User);
    }
    Use.set(New);
  }
  updateDivergence(Stale);
  for (unsigned Index = 0; From->HasDebugValues && Index != To.size(); ++Index)
    if (To[Index])
      transferDbgValues({From, Index}, To[Index]);
  passOnExtraInfo(From, To);
}

void SelectionDAG::ReplaceAllUsesWith(SDNode *From, ArrayRef<SDValue> To) {
  if (To.size() != From->NumValues)
    return fail(From, "its replacement has another number of results");
  for (const auto &[Old, New] : zip(From->values(), To))
    if (New && New.getValueType() != Old)
      return fail(From, "its replacement has the type " + New.getValueType().getEVTString());
  SmallVector<SDNode *, 16> Pending;
  redirectUses(From, To, Pending);
  // Only the node in hand is ever deleted, so the list never holds one that is gone.
  for (size_t Done = 0; Done != Pending.size(); ++Done) {
    SDNode *N = Pending[Done];
    N->IsPending = false;
    if (SDNode *Equal = findEqual(N)) {
      absorb(Equal, N->Flags, N->Location);
      redirectUses(N, Equal->getResults(), Pending);
      destroy(N, Equal);
      continue;
    }
    index(N);
    for (DAGUpdateListener *Listener : Listeners)
      Listener->NodeUpdated(N);
  }
}

void SelectionDAG::ReplaceAllUsesWith(SDNode *From, SDNode *To) {
  SmallVector<SDValue, 4> Results = To->getResults();
  Results.truncate(std::min(From->NumValues, To->NumValues));
  while (Results.size() != From->NumValues && !From->hasAnyUseOfValue(Results.size()))
    Results.emplace_back();
  ReplaceAllUsesWith(From, Results);
}

void SelectionDAG::ReplaceAllUsesOfValueWith(SDValue From, SDValue To) {
  SmallVector<SDValue, 4> Results(From->NumValues);
  Results[From.getResNo()] = To;
  ReplaceAllUsesWith(From.getNode(), Results);
}

void SelectionDAG::finishUpdate(SDNode *N) {
  IsSorted = false;
  SmallVector<SDNode *> Stale = {N};
  updateDivergence(Stale);
  if (const char *Reason =
          checkNode(MF, N->Opc, N->values(), N->getOperandValues(), N->memoperands()))
    fail(N, Reason);
  for (DAGUpdateListener *Listener : Listeners)
    Listener->NodeUpdated(N);
}

SDNode *SelectionDAG::UpdateNodeOperands(SDNode *N, ArrayRef<SDValue> Ops) {
  if (equal(N->getOperandValues(), Ops))
    return N;
  const Head Key = getHead(N);
  if (SDNode *Equal = findEqual(Key, Ops)) {
    absorb(Equal, N->Flags, N->Location);
    return Equal;
  }
  unindex(N);
  become(N, Key, Ops);
  finishUpdate(N);
  return N;
}

SDNode *SelectionDAG::MorphNodeTo(SDNode *N, unsigned Opc, SDVTList VTs, ArrayRef<SDValue> Ops,
                                  SDNodeFlags Flags) {
  if (Opc == ISD::Constant || Opc == ISD::ConstantFP || any_of(N->uses(), [&](const SDUse &Use) {
        return Use.getResNo() >= VTs.NumVTs || VTs.VTs[Use.getResNo()] != Use.get().getValueType();
      })) {
    fail(N, "it cannot morph into a constant, or change a result that has uses");
    return N;
  }
  const bool IsEffect = hasInstrFlag(MF, Opc, table::HasSideEffects | table::IsCall);
  const bool Accesses = hasInstrFlag(MF, Opc, table::MayLoad | table::MayStore);
  const InstrDetails *Details =
      Accesses ? intern({N->memoperands(), {}, IsEffect || N->getDetails().IsUnique}) : nullptr;
  const Head Key = {Opc, VTs, Details, {}, N->Location.Region};
  if (SDNode *Equal = findEqual(Key, Ops)) {
    absorb(Equal, Flags, N->Location);
    return Equal;
  }
  for (unsigned Index = 0; N->HasDebugValues && Index != N->NumValues; ++Index)
    if (Index >= VTs.NumVTs || VTs.VTs[Index] != N->Types[Index])
      transferDbgValues({N, Index}, {});
  const SmallVector<SDValue, 4> Old = N->getOperandValues();
  unindex(N);
  become(N, Key, Ops);
  N->Flags = Flags;
  N->Origin = nullptr;
  finishUpdate(N);
  SmallPtrSet<SDNode *, 4> Seen;
  SmallVector<SDNode *> Dead;
  for (const SDValue Op : Old)
    if (Op->use_empty() && Seen.insert(Op.getNode()).second)
      Dead.push_back(Op.getNode());
  removeDead(Dead);
  return N;
}

SDNode *SelectionDAG::SelectNodeTo(SDNode *N, Opcode Opc, SDVTList VTs, ArrayRef<SDValue> Ops) {
  SDNode *Selected = MorphNodeTo(N, ISD::FirstMachineOpcode + Opc, VTs, Ops, N->Flags);
  if (Selected == N)
    return N;
  const HandleSDNode Kept({Selected, 0});
  ReplaceAllUsesWith(N, Selected);
  RemoveDeadNode(N);
  return Kept.getValue().getNode();
}

void SelectionDAG::removeDead(SmallVectorImpl<SDNode *> &Dead) {
  while (!Dead.empty()) {
    SDNode *N = Dead.pop_back_val();
    // An operand is listed when all its uses are in N, and only at the first of them.
    for (const SDUse &Use : N->ops())
      if (Use.getNode()->Uses == &Use &&
          all_of(Use.getNode()->users(), [&](const SDNode *User) { return User == N; }))
        Dead.push_back(Use.getNode());
    destroy(N, nullptr);
  }
}

void SelectionDAG::RemoveDeadNode(SDNode *N) {
  SmallVector<SDNode *, 16> Dead;
  if (N->use_empty())
    Dead.push_back(N);
  removeDead(Dead);
}

void SelectionDAG::RemoveDeadNodes() {
  SmallVector<SDNode *, 16> Dead;
  for (SDNode &N : allnodes())
    if (N.use_empty())
      Dead.push_back(&N);
  removeDead(Dead);
}

} // namespace tessel
