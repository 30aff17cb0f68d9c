// Makes, finds and frees nodes.
#include "NodeChecks.h"
#include "Storage.h"

#include "tessel/DAG/DAGPrinter.h"
#include "tessel/DAG/TargetLowering.h"
#include "tessel/MIR/MIRFile.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/SmallString.h"

using namespace llvm;

namespace tessel {

DAGUpdateListener::DAGUpdateListener(SelectionDAG &DAG) : DAG(DAG) {
  DAG.Listeners.push_back(this);
}

DAGUpdateListener::~DAGUpdateListener() { erase(DAG.Listeners, this); }

SelectionDAG::SelectionDAG(TargetLowering &TLI)
    : TLI(TLI), MF(TLI.getMachineFunction()), Pools(std::make_unique<Storage>()) {
  clear();
}

SelectionDAG::~SelectionDAG() {
  Entry.setValue({});
  Root.setValue({});
}

void SelectionDAG::clear() {
  constexpr size_t FirstBuckets = 64;
  Entry.setValue({});
  Root.setValue({});
  Pools->clear();
  Buckets.assign(FirstBuckets, nullptr);
  First = Last = nullptr;
  NumNodes = NextPersistentId = 0;
  IsSorted = false;
  Here = {};
  Fault.clear();
  ExtraInfo.clear();
  DebugValues.clear();
  DebugUsers.clear();
  Entry.setValue({getOrCreate({ISD::EntryToken, getVTList(MVT::Other)}, {}), 0});
  setRoot(getEntryNode());
}

void SelectionDAG::fail(const Twine &Message) {
  if (hasFailed())
    return;
  Fault = Message.str();
  FaultOffset = 0;
}

void SelectionDAG::fail(const SDNode *N, const Twine &Reason) {
  if (hasFailed())
    return;
  Fault = ("cannot lower " + describeNode(*this, N) + " (in function: " + MF.Name + "): " + Reason)
              .str();
  FaultOffset = N->Location.SourceOffset;
}

Error SelectionDAG::takeError() {
  if (!hasFailed())
    return Error::success();
  return makeError(MF.Source ? MF.Source->Text.data() + FaultOffset : nullptr,
                   std::exchange(Fault, {}));
}

void SelectionDAG::setDebugLoc(StringRef Text) {
  Here.DebugLoc = Text.empty() ? 0 : MF.internText(MF.saveText(Text));
}

SDLoc SelectionDAG::takeLocation() {
  if (Fixed)
    return *Fixed;
  ++Here.Order;
  return Here;
}

SDVTList SelectionDAG::getVTList(ArrayRef<EVT> Types) {
  auto Found = Pools->TypeLists.find(Types);
  if (Found == Pools->TypeLists.end())
    Found = Pools->TypeLists.emplace(Types.begin(), Types.end()).first;
  return {Found->data(), static_cast<unsigned>(Found->size())};
}

static uint64_t scramble(uint64_t Bits) {
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  Bits = (Bits ^ Bits >> 32) * GoldenRatio;
  Bits = (Bits ^ Bits >> 29) * GoldenRatio;
  return Bits ^ Bits >> 32;
}

uint64_t SelectionDAG::hashOperand(unsigned Index, SDValue Operand) {
  return scramble(scramble(Operand->PersistentId | uint64_t{Index} << 32) + Operand.getResNo());
}

/// A sum over the operands, so that changing one of very many takes constant time.
uint64_t SelectionDAG::hashNode(const Head &Key, ArrayRef<SDValue> Ops) {
  uint64_t Hash = scramble(Key.Opc | uint64_t{Key.Region} << 32);
  Hash = scramble(Hash + reinterpret_cast<uintptr_t>(Key.VTs.VTs) + Key.Literal.Id);
  Hash = scramble(Hash + reinterpret_cast<uintptr_t>(Key.Payload) + Key.Literal.Value);
  for (unsigned Index = 0; Index != Ops.size(); ++Index)
    Hash += hashOperand(Index, Ops[Index]);
  return Hash;
}

template <typename Operands>
SDNode *SelectionDAG::findEqual(uint64_t Hash, const Head &Key, const Operands &Ops) const {
  for (SDNode *N = Buckets[Hash & (Buckets.size() - 1)]; N; N = N->NextInBucket)
    if (N->Hash == Hash && N->Opc == Key.Opc && N->Types == Key.VTs.VTs &&
        N->Payload == Key.Payload && N->Location.Region == Key.Region &&
        std::memcmp(&N->Literal, &Key.Literal, sizeof(MachineOperand)) == 0 &&
        equal(N->ops(), Ops, [](SDValue A, SDValue B) { return A == B; }))
      return N;
  return nullptr;
}

SDNode *SelectionDAG::findEqual(const Head &Key, ArrayRef<SDValue> Ops) const {
  return mustBeUnique(Key, Ops) ? nullptr : findEqual(hashNode(Key, Ops), Key, Ops);
}

SDNode *SelectionDAG::findEqual(const SDNode *N) const {
  return N->IsUnique ? nullptr : findEqual(N->Hash, getHead(N), N->ops());
}

void SelectionDAG::index(SDNode *N) {
  if (N->IsUnique)
    return;
  const auto Link = [&](SDNode *Each) {
    Each->NextInBucket = std::exchange(Buckets[Each->Hash & (Buckets.size() - 1)], Each);
  };
  if (NumNodes > Buckets.size()) {
    Buckets.assign(PowerOf2Ceil(NumNodes) * 2, nullptr);
    for (SDNode &Each : allnodes())
      if (Each.IsIndexed)
        Link(&Each);
  }
  Link(N);
  N->IsIndexed = true;
}

void SelectionDAG::unindex(SDNode *N) {
  if (!N->IsIndexed)
    return;
  SDNode **Link = &Buckets[N->Hash & (Buckets.size() - 1)];
  while (*Link != N)
    Link = &(*Link)->NextInBucket;
  *Link = N->NextInBucket;
  N->IsIndexed = false;
}

/// Glue ties one node to one other, and an effect must happen as often as it was asked for.
bool SelectionDAG::mustBeUnique(const Head &Key, ArrayRef<SDValue> Ops) const {
  if (Key.Opc == ISD::Constant || Key.Opc == ISD::ConstantFP)
    return false;
  if ((Key.VTs.NumVTs && Key.VTs.types().back() == MVT::Glue) ||
      (!Ops.empty() && Ops.back().getValueType() == MVT::Glue))
    return true;
  if (Key.Payload)
    return static_cast<const InstrDetails *>(Key.Payload)->IsUnique;
  return hasInstrFlag(MF, Key.Opc, table::HasSideEffects | table::IsCall | table::MayStore);
}

void SelectionDAG::dropOperands(SDNode *N) {
  for (SDUse &Use : MutableArrayRef(N->Operands, N->NumOperands))
    Use.set({});
  if (N->Operands)
    Pools->OperandLists.deallocate(Storage::Capacity::get(N->NumOperands), N->Operands);
  N->Operands = nullptr;
  N->NumOperands = 0;
}

/// N is not indexed, and no node is equal to what it becomes.
void SelectionDAG::become(SDNode *N, const Head &Key, ArrayRef<SDValue> Ops) {
  dropOperands(N);
  N->Opc = Key.Opc;
  N->Types = Key.VTs.VTs;
  N->NumValues = Key.VTs.NumVTs;
  N->Payload = Key.Payload;
  N->Literal = Key.Literal;
  N->Location.Region = Key.Region;
  N->NumOperands = Ops.size();
  if (!Ops.empty())
    N->Operands = Pools->OperandLists.allocate(Storage::Capacity::get(Ops.size()), Pools->Arena);
  for (unsigned Index = 0; Index != Ops.size(); ++Index) {
    auto *Use = new (N->Operands + Index) SDUse;
    Use->User = N;
    Use->set(Ops[Index]);
  }
  N->Hash = hashNode(Key, Ops);
  N->IsUnique = mustBeUnique(Key, Ops);
  index(N);
}

void SelectionDAG::append(SDNode *N) {
  N->Next = nullptr;
  N->Prev = std::exchange(Last, N);
  (N->Prev ? N->Prev->Next : First) = N;
}

/// Kept now also stands for a node with these flags, at this place.
void SelectionDAG::absorb(SDNode *Kept, SDNodeFlags Flags, const SDLoc &Where) {
  Kept->Flags.intersectWith(Flags);
  if (Where.Order < Kept->Location.Order)
    Kept->Location = {Where.Order, Kept->Location.Region, Where.DebugLoc, Where.SourceOffset};
}

SDNode *SelectionDAG::getOrCreate(Head Key, ArrayRef<SDValue> Ops, SDNodeFlags Flags) {
  const SDLoc Where = takeLocation();
  // A leaf that is not placed gets no instruction of its own, and so serves in every region.
  const bool IsFree = Ops.empty() && Key.Opc < ISD::FirstMachineOpcode &&
                      none_of(Key.VTs.types(), std::mem_fn(&EVT::isPlaced));
  Key.Region = IsFree ? 0 : Where.Region;
  if (SDNode *Equal = findEqual(Key, Ops)) {
    absorb(Equal, Flags, Where);
    return Equal;
  }
  auto *N = new (Pools->Nodes.Allocate(Pools->Arena)) SDNode;
  N->PersistentId = NextPersistentId++;
  N->Flags = Flags;
  N->Location = Where;
  append(N);
  ++NumNodes;
  become(N, Key, Ops);
  N->IsDivergent = TLI.isDivergent(*N);
  if (!Fixed && hasInstrFlag(MF, Key.Opc, table::HasSideEffects | table::IsCall))
    startRegion();
  for (DAGUpdateListener *Listener : Listeners)
    Listener->NodeInserted(N);
  return N;
}

void SelectionDAG::destroy(SDNode *N, SDNode *Equal) {
  for (DAGUpdateListener *Listener : Listeners)
    Listener->NodeDeleted(N, Equal);
  unindex(N);
  dropOperands(N);
  forgetOutOfLine(N);
  (N->Prev ? N->Prev->Next : First) = N->Next;
  (N->Next ? N->Next->Prev : Last) = N->Prev;
  --NumNodes;
  Pools->Nodes.Deallocate(Pools->Arena, N);
}

const InstrDetails *SelectionDAG::intern(InstrDetails Details) {
  const auto Save = [&] {
    return InstrDetails{Details.Accesses.copy(Pools->Arena), Details.Layout.copy(Pools->Arena),
                        Details.IsUnique};
  };
  Details.IsUnique |= !Details.Layout.empty() || Details.Accesses.size() > 1 ||
                      any_of(Details.Accesses,
                             [](const MachineMemOperand &Access) { return !Access.isUnordered(); });
  if (Details.IsUnique)
    return new (Pools->Arena.Allocate<InstrDetails>()) InstrDetails(Save());
  if (Details.Accesses.empty())
    return nullptr;
  const MachineMemOperand &Access = Details.Accesses.front();
  const std::array<uint64_t, 6> Fields = {Access.MemoryType.getRaw(),
                                          Access.AddressSpace,
                                          Access.LogAlign,
                                          Access.Flags,
                                          Access.isAtomic(),
                                          reinterpret_cast<uintptr_t>(Access.Ranges.data())};
  SmallString<128> Key(StringRef(reinterpret_cast<const char *>(Fields.data()), sizeof(Fields)));
  Key += Access.Text;
  const auto [Place, IsNew] = Pools->Accesses.try_emplace(Key);
  if (IsNew)
    Place->second = Save();
  return &Place->second;
}

} // namespace tessel
