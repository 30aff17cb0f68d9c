// Brings the inputs of phis to their banks.
//
// A vector register is written lane by lane, so a lane that waits keeps its value. A mask is
// written whole. Where lanes meet, it is therefore carried as bits, of which each block sets only
// those of its active lanes.
#include "Driver.h"

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

/// They are right for the active lanes, and may be anything for the rest.
VReg Driver::getBits(LaneBuilder B, VReg Condition) {
  const LLT Wave = B.getWaveType();
  if (isUnasked(Condition))
    return B.value(G_IMPLICIT_DEF, Wave);
  if (const std::optional<bool> Truth = findTruth(Condition))
    return B.constant(Wave, *Truth ? -1 : 0);
  if (isScalar(Condition))
    return getAllOrNone(Condition);
  const MachineInstr &Def = *MF->getVRegDef(Condition);
  if (LaneFacts::calls(Def, Facts.FromBits) && MF->getType(Def.getReg(2)) == Wave)
    return Def.getReg(2);
  return B.call(Facts.ToBits, Wave, Condition);
}

VReg Driver::overwriteActive(LaneBuilder B, VReg Bits, VReg Condition) {
  if (isUnasked(Condition))
    return Bits;
  if (isUndefined(*MF, Bits))
    return getBits(B, Condition);
  const LLT Wave = B.getWaveType();
  const auto GetActive = [&] {
    return B.call(Facts.ToBits, Wave, B.in(Facts.Mask).constant(Bool, 1));
  };
  const auto GetInactive = [&] {
    const VReg Active = GetActive();
    return B.value(G_XOR, Wave, Active, B.constant(Wave, -1));
  };
  const std::optional<bool> Old = findTruth(Bits);
  const std::optional<bool> New = findTruth(Condition);
  if (New && Old)
    return New == Old ? Bits : *New ? GetActive() : GetInactive();
  if (New)
    return *New ? B.value(G_OR, Wave, Bits, GetActive())
                : B.value(G_AND, Wave, Bits, GetInactive());
  if (Old == true) {
    const VReg Own = getBits(B, Condition);
    return B.value(G_OR, Wave, Own, GetInactive());
  }
  const VReg Own = B.call(Facts.ToBits, Wave, toMask(B, Condition));
  return Old ? Own : B.value(G_OR, Wave, B.value(G_AND, Wave, Bits, GetInactive()), Own);
}

void Driver::replaceByBits(MachineInstr &Phi, ArrayRef<MO> Incoming) {
  LaneBuilder B = ahead(Phi, Facts.Scalar);
  SmallVector<MO, 8> Operands = {MO::def(B.create(B.getWaveType()))};
  append_range(Operands, Incoming);
  const VReg Bits = B.add(G_PHI, Operands).getReg(0);
  after(Phi).call(Facts.FromBits, Phi.getReg(0), Bits);
  MF->destroy(Phi);
}

void Driver::mergeAtJoin(MachineInstr &Phi, unsigned Waiting) {
  const VReg First = Phi.getReg(Waiting);
  const VReg Kept = getBits(atEnd(Phi.getOperand(Waiting + 1).Id, Facts.Scalar), First);
  SmallVector<MO, 8> Incoming(Phi.explicitUses());
  for (unsigned Index = 0; Index != Incoming.size(); Index += 2)
    if (const VReg Own = Incoming[Index].getReg(); Own == First)
      Incoming[Index] = MO::use(Kept);
    else
      Incoming[Index] =
          MO::use(overwriteActive(atEnd(Incoming[Index + 1].Id, Facts.Scalar), Kept, Own));
  replaceByBits(Phi, Incoming);
}

void Driver::mergeOverRounds(MachineInstr &Phi, const DivergentFlow::Branch &Loop) {
  if (Predecessors.empty()) {
    Predecessors.resize(MF->blocks().size());
    for (const auto &[Block, Own] : enumerate(MF->blocks()))
      for (const MachineBasicBlock::Successor &Edge : Own.Successors)
        Predecessors[Edge.Block].push_back(Block);
  }
  LaneBuilder B = atStart(Loop.Header, Facts.Scalar);
  const LLT Wave = B.getWaveType();
  const VReg SoFar = B.create(Wave);
  SmallVector<MO, 8> Operands = {MO::def(SoFar)};
  for (const BlockId From : Predecessors[Loop.Header]) {
    const bool IsWithin = Flow->dominates(Loop.Header, From);
    Operands.push_back(
        MO::use(IsWithin ? SoFar : atEnd(From, Facts.Scalar).value(G_IMPLICIT_DEF, Wave)));
    Operands.push_back(MO::block(From));
  }
  MachineInstr &Carried = B.add(G_PHI, Operands);
  const VReg Merged = overwriteActive(atEnd(Loop.From, Facts.Scalar), SoFar, Phi.getReg(1));
  setInput(Carried, findIncoming(Carried, Loop.From), Merged);
  replaceByBits(Phi, {MO::use(Merged), MO::block(Loop.From)});
}

/// The wave comes by one edge, and must bring what the lanes that wait have.
void Driver::visitScalarPhi(MachineInstr &Phi) {
  const DivergentFlow::Branch *Into = Flow->getBranchTo(Phi.getBlock());
  const unsigned Waiting = Into ? findIncoming(Phi, Into->From) : 0;
  for (unsigned Index = 1; Index < Phi.getNumOperands(); Index += 2) {
    if (Waiting && isUnasked(Phi.getReg(Index)) && !isUnasked(Phi.getReg(Waiting)))
      setInput(Phi, Index, Phi.getReg(Waiting));
    if (!isScalar(Phi.getReg(Index)))
      fail(Phi, "it needs one value for the wave, and has one for each lane");
  }
}

void Driver::visitPhi(MachineInstr &Phi) {
  const VReg Result = Phi.getReg(0);
  if (isScalar(Result))
    return visitScalarPhi(Phi);
  const DivergentFlow::Branch *Into = Flow->getBranchTo(Phi.getBlock());
  const unsigned Waiting = Into ? findIncoming(Phi, Into->From) : 0;
  const MachineInstr *Def = Waiting ? MF->getVRegDef(Phi.getReg(Waiting)) : nullptr;
  const bool LeavesLoop =
      Def && Into->isLoop() && Flow->findLoopLeft(Def->getBlock(), Phi.getBlock()) &&
      !is_contained<Opcode>({G_CONSTANT, G_FCONSTANT, G_IMPLICIT_DEF}, Def->getOpcode());
  if (isCondition(Result) && Phi.getOpcode() == G_PHI) {
    if (LeavesLoop)
      return mergeOverRounds(Phi, *Into);
    if (Waiting && !Into->isLoop() && !isUnasked(Phi.getReg(Waiting)))
      return mergeAtJoin(Phi, Waiting);
    // Selection takes only a phi of masks that someone has thought about.
    MF->setOpcode(Phi, PHI);
  }
  for (unsigned Index = 1; Index < Phi.getNumOperands(); Index += 2) {
    const VReg Reg = Phi.getReg(Index);
    LaneBuilder B = atEnd(Phi.getOperand(Index + 1).Id, Facts.Vector);
    if (isCondition(Result))
      setInput(Phi, Index,
               isUnasked(Reg) ? B.in(Facts.Mask).value(G_IMPLICIT_DEF, Bool) : toMask(B, Reg));
    // No later pass moves a copy that reads the active lanes out of the loop.
    else if (LeavesLoop && isScalar(Reg))
      setInput(
          Phi, Index,
          B.value(COPY, MF->getType(Reg), Reg, MO::physical(Facts.Active, RegState::Implicit)));
    else
      setInput(Phi, Index, toVector(B, Reg));
  }
}

} // namespace tessel::lanes
