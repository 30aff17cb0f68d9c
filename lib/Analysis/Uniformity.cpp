#include "tessel/Analysis/Uniformity.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;

void UserLists::build(const MachineFunction &MF) {
  Starts.clear();
  uint32_t End = 0;
  for (const VRegInfo &Each : MF.getInfos())
    Starts.push_back(End += Each.NumUses);
  Starts.push_back(End);
  Users.resize(End);
  for (const MachineBasicBlock &Block : MF.blocks())
    for (const MachineInstr &MI : Block)
      if (!MF.getDesc(MI).is(table::IsDebug))
        for (const MachineOperand &Each : MI.operands().drop_front(MI.getNumDefs()))
          if (Each.isVirtualUse())
            Users[--Starts[Each.Id]] = &MI;
}

unsigned findIncoming(const MachineInstr &Phi, BlockId From) {
  for (unsigned Index = 1; Index + 1 < Phi.getNumOperands(); Index += 2)
    if (Phi.getOperand(Index + 1).Id == From)
      return Index;
  return 0;
}

BlockId getBlockOfUse(const DivergentFlow &Flow, const MachineInstr &MI, unsigned Index) {
  const DivergentFlow::Branch *Into = MI.isPhi() ? Flow.getBranchTo(MI.getBlock()) : nullptr;
  return !MI.isPhi() || (Into && Into->isLoop()) ? MI.getBlock() : MI.getOperand(Index + 1).Id;
}

static bool isIn(const BitVector &Registers, VReg Reg) {
  return indexOf(Reg) < Registers.size() && Registers[indexOf(Reg)];
}

bool Uniformity::variesByRound(const MachineFunction &MF, VReg Reg, const BitVector &WaveMasks) {
  const MachineInstr *Def = MF.getVRegDef(Reg);
  if (isUndefined(MF, Reg) || isIn(WaveMasks, Reg) ||
      is_contained<Opcode>({G_CONSTANT, G_FCONSTANT, G_FRAME_INDEX}, Def->getOpcode()))
    return false;
  // Whoever has selected logic on a mask has seen to the lanes that are gone.
  return MF.getDesc(*Def).is(table::IsGeneric) || Def->getOpcode() == COPY ||
         MF.getType(Reg) != LLT::scalar(1);
}

void Uniformity::markResults(const MachineInstr &MI, Cause Why) {
  for (const MachineOperand &Each : MI.operands()) {
    if (!Each.isDef() || !Each.isVirtualReg() || Causes[Each.Id].Why != Cause::None)
      continue;
    const VReg Reg = Each.getReg();
    const bool IsOneValue = isIn(*Masks, Reg) || (Facts.getBank(*MF, Reg) == Facts.Scalar &&
                                                  MF->getType(Reg) != LLT::scalar(1));
    if (!IsOneValue) {
      Causes[Each.Id] = Why;
      Found.push_back(Reg);
    }
  }
}

/// Lanes that bring nothing may as well have what the others bring.
bool Uniformity::joinsDifferentValues(const MachineInstr &Phi) const {
  const DivergentFlow::Branch *Into = Flow->getBranchTo(Phi.getBlock());
  const unsigned Waiting = Into && !Into->isLoop() ? findIncoming(Phi, Into->From) : 0;
  if (!Waiting || isUndefined(*MF, Phi.getReg(Waiting)))
    return false;
  return any_of(Phi.explicitUses(), [&](const MachineOperand &Each) {
    return Each.isVirtualReg() && Each.getReg() != Phi.getReg(Waiting) &&
           !isUndefined(*MF, Each.getReg());
  });
}

bool Uniformity::isSource(const MachineInstr &MI, VReg Result) const {
  if (MI.getOpcode() != COPY)
    return !MI.isPhi() && Facts.Sources.of(*MF, MI) == Spread::Divergent;
  // A copy that also reads the active lanes is one that takes a value out of a loop.
  const MachineOperand &From = MI.getOperand(1);
  return MI.getNumOperands() > 2 ||
         (From.isPhysicalReg() && (MF->getType(Result) == LLT::scalar(1) ||
                                   Facts.isVectorRegister(MF->getSubtarget(), From.getPhysReg())));
}

void Uniformity::findSources(const MachineInstr &MI) {
  if (!isComputed(*MF, MI))
    return MI.getOpcode() == IMPLICIT_DEF ? void() : markResults(MI, {Cause::Source});
  if (MI.getNumDefs() == 0)
    return;
  if (isSource(MI, MI.getReg(0)))
    return markResults(MI, {Cause::Source});
  if (MI.isPhi() && joinsDifferentValues(MI))
    return markResults(MI, {Cause::Join});
  if (!Flow->hasLoops() || (findIntrinsic(MI) && Facts.Sources.of(*MF, MI) == Spread::Uniform))
    return;
  for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
    const MachineOperand &Each = MI.getOperand(Index);
    const MachineInstr *Def = Each.isVirtualUse() ? MF->getVRegDef(Each.getReg()) : nullptr;
    if (Def && Flow->findLoopLeft(Def->getBlock(), getBlockOfUse(*Flow, MI, Index)) &&
        variesByRound(*MF, Each.getReg(), *Masks))
      return markResults(MI, {Cause::LeavesLoop, Each.getReg()});
  }
}

void Uniformity::run(const MachineFunction &Function, const DivergentFlow &Branches,
                     const BitVector &WaveMasks) {
  MF = &Function;
  Flow = &Branches;
  Masks = &WaveMasks;
  Users.build(Function);
  Causes.assign(Function.getNumVRegs(), {});
  Found.clear();
  for (const MachineBasicBlock &Block : Function.blocks())
    for (const MachineInstr &MI : Block)
      findSources(MI);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t Next = 0; Next != Found.size(); ++Next) {
    const VReg From = Found[Next];
    for (const MachineInstr *User : Users[From]) {
      const MachineOperand *Called = findIntrinsic(*User);
      if (User->getNumDefs() != 0 && isComputed(Function, *User) &&
          !(Called && Facts.Sources.ofIntrinsic(Called->Value) == Spread::Uniform))
        markResults(*User, {Cause::Input, From});
    }
  }
}

} // namespace tessel
