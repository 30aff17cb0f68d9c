// What a graph keeps beside its nodes: extra information and debug values.
#include "ExtraKeywords.h"

#include "tessel/DAG/SelectionDAG.h"

using namespace llvm;

namespace tessel {

const NodeExtraInfo *SelectionDAG::getExtraInfo(const SDNode *N) const {
  const auto Found = ExtraInfo.find(N);
  return Found == ExtraInfo.end() ? nullptr : &Found->second;
}

NodeExtraInfo &SelectionDAG::editExtraInfo(SDNode *N) {
  N->HasExtraInfo = true;
  return ExtraInfo[N];
}

void SelectionDAG::addHeapAllocSite(SDNode *N, StringRef Marker) {
  editExtraInfo(N).Extras.Values[HeapAllocExtra] = MF.internText(MF.saveText(Marker));
}

StringRef SelectionDAG::getHeapAllocSite(const SDNode *N) const {
  const NodeExtraInfo *Info = getExtraInfo(N);
  return MF.getText(Info ? Info->Extras.Values[HeapAllocExtra] : 0);
}

void SelectionDAG::copyExtraInfo(const SDNode *From, SDNode *To) {
  if (!From->HasExtraInfo || From == To)
    return;
  const NodeExtraInfo Source = *getExtraInfo(From);
  NodeExtraInfo &Info = editExtraInfo(To);
  const auto Fill = [](uint32_t &Field, uint32_t Value) { Field = Field ? Field : Value; };
  for (const auto &[Field, Value] : zip(Info.Extras.Values, Source.Extras.Values))
    Fill(Field, Value);
  Fill(Info.Extras.CallSite, Source.Extras.CallSite);
  Fill(Info.Extras.UndescribedName, Source.Extras.UndescribedName);
  Info.NoMerge |= Source.NoMerge;
}

/// The heir is whatever takes over the node's effects or, if it has none, its first result.
void SelectionDAG::passOnExtraInfo(SDNode *From, ArrayRef<SDValue> To) {
  if (!From->HasExtraInfo)
    return;
  const SDValue Chain = From->getOutChain();
  SDValue Heir = To[Chain ? Chain.getResNo() : 0];
  while (Heir && Heir.getOpcode() == ISD::TokenFactor)
    Heir = Heir->ops().back();
  // A node that is cut out of its chain leaves nothing to the one before it.
  if (Heir && !(Chain && From->NumOperands && To[Chain.getResNo()] == From->getOperand(0)))
    copyExtraInfo(From, Heir.getNode());
}

const SDDbgValue &SelectionDAG::addDbgValue(SDValue Value, StringRef Variable,
                                            StringRef Expression) {
  const auto Metadata = [&](StringRef Text) {
    return MachineOperand::make(OperandKind::Opaque, MF.addText(MF.saveText(Text)));
  };
  const MachineOperand NoReg = MachineOperand::physical(0);
  return addDbgValue({TargetOpcode::DBG_VALUE,
                      {NoReg, NoReg, Metadata(Variable), Metadata(Expression)},
                      {{0, Value}},
                      takeLocation()});
}

const SDDbgValue &SelectionDAG::addDbgValue(SDDbgValue Added) {
  SDDbgValue &Kept = DebugValues.emplace_back(std::move(Added));
  for (const SDDbgValue::Location &Each : Kept.Locations) {
    Each.Value->HasDebugValues = true;
    DebugUsers[Each.Value.getNode()].push_back(&Kept);
  }
  return Kept;
}

ArrayRef<SDDbgValue *> SelectionDAG::GetDbgValues(const SDNode *N) const {
  const auto Found = DebugUsers.find(N);
  return Found == DebugUsers.end() ? ArrayRef<SDDbgValue *>() : Found->second;
}

/// A node lists a debug value once for each of its locations that name the node.
void SelectionDAG::transferDbgValues(SDValue From, SDValue To) {
  if (!From->HasDebugValues || From == To)
    return;
  SmallVector<SDDbgValue *, 1> Moved;
  erase_if(DebugUsers[From.getNode()], [&](SDDbgValue *Each) {
    for (SDDbgValue::Location &Location : Each->Locations) {
      if (Location.Value == From) {
        Location.Value = To;
        Moved.push_back(Each);
        return true;
      }
    }
    return false;
  });
  if (To && !Moved.empty()) {
    To->HasDebugValues = true;
    DebugUsers[To.getNode()].append(Moved);
  }
}

void SelectionDAG::forgetOutOfLine(SDNode *N) {
  if (N->HasExtraInfo)
    ExtraInfo.erase(N);
  if (!N->HasDebugValues)
    return;
  for (SDDbgValue *Each : GetDbgValues(N))
    for (SDDbgValue::Location &Location : Each->Locations)
      if (Location.Value.getNode() == N)
        Location.Value = {};
  DebugUsers.erase(N);
}

} // namespace tessel
