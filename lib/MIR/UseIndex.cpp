#include "tessel/MIR/UseIndex.h"

namespace tessel {

void UseIndex::clear() {
  Nodes.resize(1);
  Heads.clear();
  FirstFree = 0;
}

UseIndex::Handle UseIndex::add(VReg Reg, bool IsDebug, Use Added) {
  const size_t List = listOf(Reg, IsDebug);
  if (List >= Heads.size())
    Heads.resize(List + 1);
  Handle New = FirstFree;
  if (New) {
    FirstFree = Nodes[New].Next;
  } else {
    New = Nodes.size();
    Nodes.emplace_back();
  }
  Nodes[New] = {Added, 0, Heads[List]};
  Nodes[Heads[List]].Prev = New;
  Heads[List] = New;
  return New;
}

void UseIndex::remove(VReg Reg, bool IsDebug, Handle Removed) {
  Node &Old = Nodes[Removed];
  (Old.Prev ? Nodes[Old.Prev].Next : Heads[listOf(Reg, IsDebug)]) = Old.Next;
  Nodes[Old.Next].Prev = Old.Prev;
  Old.Next = FirstFree;
  FirstFree = Removed;
}

UseIndex::Range UseIndex::uses(VReg Reg, bool IsDebug) const {
  const size_t List = listOf(Reg, IsDebug);
  return {Iterator(*this, List < Heads.size() ? Heads[List] : 0), Iterator(*this, 0)};
}

} // namespace tessel
