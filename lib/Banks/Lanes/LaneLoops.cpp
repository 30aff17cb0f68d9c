// Where an operand must be scalar and lanes differ, the instruction runs once for each value:
//
//   head: take the first active lane's value, and turn off the lanes that have another
//   body: the instruction
//   join: those lanes are done; go back while any is left
#include "Driver.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

static void moveToEnd(MachineFunction &MF, MachineInstr *First, const MachineInstr *End,
                      BlockId To) {
  while (First != End) {
    MachineInstr &MI = *std::exchange(First, First->getNext());
    MF.erase(MI);
    MF.insert(MI, To, nullptr);
  }
}

/// Gives a new block what follows Last, with the edges.
static BlockId splitAfter(const LaneFacts &Facts, MachineFunction &MF, const MachineInstr &Last) {
  const BlockId Old = Last.getBlock();
  const BlockId New = MF.createBlock();
  moveToEnd(MF, Last.getNext(), nullptr, New);
  MF.getBlock(New).Successors = std::exchange(MF.getBlock(Old).Successors, {});
  const MachineInstr *End = getLastRealInstr(MF, New);
  for (const auto &[Next, Probability] : MF.getBlock(New).Successors) {
    if (Next == Old + 1 && !(End && MF.getDesc(*End).is(table::IsBarrier)))
      LaneBuilder(Facts, {MF, New}).add(G_BR, MO::block(Next));
    for (MachineInstr *Phi = MF.getBlock(Next).First; Phi && Phi->isPhi(); Phi = Phi->getNext())
      while (const unsigned Index = findIncoming(*Phi, Old))
        MF.setOperand(*Phi, Index + 1, MO::block(New));
  }
  return New;
}

static void connect(LaneBuilder B, BlockId From, BlockId To, std::optional<BlockId> Other = {}) {
  B.add(G_BR, MO::block(To));
  const uint32_t Probability = MachineBasicBlock::Certain >> (Other ? 1 : 0);
  B.MF.getBlock(From).Successors.push_back({To, Probability});
  if (Other)
    B.MF.getBlock(From).Successors.push_back({*Other, Probability});
}

/// The body's results get new names there, and the old ones become phis.
static void joinResults(LaneBuilder InHead, LaneBuilder InJoin, BlockId Head, BlockId Body) {
  MachineFunction &MF = InHead.MF;
  SmallMapVector<uint32_t, VReg, 8> Names;
  for (MachineInstr &MI : MF.getBlock(Body)) {
    for (auto [Index, Given] : enumerate(MI.operands())) {
      MO Each = Given;
      if (Each.isVirtualReg() && Each.isDef()) {
        Names[Each.Id] = MF.createVRegLike(Each.getReg());
        MF.setRegClass(Names[Each.Id], MF.getInfo(Each.getReg()).Class);
      }
      if (Each.isVirtualReg() && Names.contains(Each.Id)) {
        Each.Id = indexOf(Names[Each.Id]);
        MF.setOperand(MI, Index, Each);
      }
    }
  }
  for (const auto &[Old, New] : Names)
    if (MF.getInfo(VReg{Old}).NumUses != 0)
      InJoin.value(G_PHI, VReg{Old}, InHead.value(G_IMPLICIT_DEF, MF.getType(New)), MO::block(Head),
                   New, MO::block(Body));
}

void Driver::buildLaneLoop(MachineInstr &MI, uint32_t Operands) {
  MachineInstr *First = &MI;
  MachineInstr *Last = &MI;
  if (MF->getDesc(MI).is(table::IsCall)) {
    while (First && First->getOpcode() != Facts.OpenCallFrame)
      First = First->getPrev();
    while (Last && Last->getOpcode() != Facts.CloseCallFrame)
      Last = Last->getNext();
  }
  if (!First || !Last)
    return fail(MI, "lanes call different functions, and the call has no frame around it");
  const BlockId Start = MI.getBlock();
  const BlockId Head = MF->createBlock();
  const BlockId Body = MF->createBlock();
  const BlockId Join = MF->createBlock();
  const BlockId Rest = splitAfter(Facts, *MF, *Last);
  moveToEnd(*MF, First, nullptr, Body);
  const auto In = [&](BlockId Block, MachineInstr *Before = nullptr) {
    legalize::Builder Place = legalize::Builder::ahead(*MF, MI);
    Place.Block = Block;
    Place.Before = Before;
    return LaneBuilder(Facts, Place);
  };
  LaneBuilder B = In(Head);
  const LLT Wave = B.getWaveType();
  const VReg AllDone = B.create(Wave);
  const VReg Done =
      B.value(G_PHI, Wave, In(Start).constant(Wave, 0), MO::block(Start), AllDone, MO::block(Join));
  connect(In(Start), Start, Head);

  std::optional<VReg> IsSame;
  for (; Operands != 0; Operands &= Operands - 1) {
    const VReg Reg = MI.getReg(countr_zero(Operands));
    if (MF->getVRegDef(Reg)->getBlock() == Body)
      return fail(MI, "lanes call different functions, which are chosen within the call's frame");
    Registers Words = B.splitIntoWords(Reg);
    for (VReg &Each : Words) {
      const VReg Own = std::exchange(Each, B.call(Facts.ReadFirst, Word, Each));
      const VReg Agrees = B.compare(CmpPredicate::ICMP_EQ, Bool, Each, Own);
      IsSame = IsSame ? B.value(G_AND, Bool, *IsSame, Agrees) : Agrees;
    }
    setInput(MI, countr_zero(Operands), B.joinWords(MF->getType(Reg), Words));
  }
  joinResults(B, In(Join), Head, Body);
  const VReg Others = B.in(Facts.Scalar).create(Wave);
  B.addSelected(Facts.If, {MO::def(Others), MO::use(*IsSame), MO::block(Join)});
  connect(B, Head, Body, Join);
  connect(In(Body), Body, Join);

  const auto Rejoin = [](LaneBuilder At, VReg Lanes) {
    At.add(G_INTRINSIC_W_SIDE_EFFECTS, {At.intrinsic(At.Facts.Join), MO::use(Lanes)});
  };
  Rejoin(In(Join), Others);
  In(Join).value(G_INTRINSIC, AllDone, B.intrinsic(Facts.Leave), *IsSame, Done);
  In(Join).addSelected(Facts.Loop, {MO::use(AllDone), MO::block(Head)});
  connect(In(Join), Join, Rest, Head);
  Rejoin(In(Rest, MF->getBlock(Rest).First), AllDone);
}

bool Driver::loopOverLanes() {
  bool HasChanged = false;
  // Backwards, each instruction of a block moves once.
  for (MachineInstr *MI : reverse(Looped)) {
    uint32_t Divergent = 0;
    for (unsigned Index = 0; Index != std::min(MI->getNumOperands(), 32U); ++Index)
      if (Facts.getScalarOperands(*MI) >> Index & 1 && MI->getOperand(Index).isVirtualUse() &&
          Values.isDivergent(MI->getReg(Index)))
        Divergent |= 1U << Index;
    if (Divergent != 0)
      buildLaneLoop(*MI, Divergent);
    HasChanged |= Divergent != 0;
  }
  return HasChanged;
}

} // namespace tessel::lanes
