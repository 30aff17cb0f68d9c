// Brings a function into the shape that the choice of banks counts on.
#include "Driver.h"

#include <numeric>

using namespace llvm;

namespace tessel::lanes {

using namespace TargetOpcode;
using MO = MachineOperand;

/// A copy then brings the result to the bank that it was given.
void Driver::detachResult(MachineInstr &MI, unsigned Index) {
  const VReg Pinned = MI.getReg(Index);
  const VReg Free = MF->createGenericVReg(MF->getType(Pinned));
  MF->setOperand(MI, Index, MO::def(Free));
  after(MI).value(COPY, Pinned, Free);
}

static bool isPlainCopy(const MachineFunction &MF, const MachineInstr &MI) {
  if (MI.getOpcode() != COPY || MI.getNumOperands() != 2 || !all_of(MI.operands(), isWholeReg))
    return false;
  const VRegInfo &To = MF.getInfo(MI.getReg(0));
  const VRegInfo &From = MF.getInfo(MI.getReg(1));
  return To.Type && To.Type == From.Type && !To.Bank && !To.Class && From.Def &&
         !(MI.getOperand(1).Flags & RegState::Undef);
}

/// Afterwards no generic instruction has a result whose bank is fixed, and no copy is needless.
void Driver::freeRegisters() {
  WaveMasks = findWaveMasks(Facts, *MF);
  Looped.clear();
  Indexed.clear();
  Phis.clear();
  std::vector<uint32_t> Names(MF->getNumVRegs());
  std::iota(Names.begin(), Names.end(), 0);
  const auto Rename = [&](MachineInstr &MI) {
    for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
      MO Each = MI.getOperand(Index);
      if (!Each.isVirtualUse() || Each.Id >= Names.size() ||
          (Names[Each.Id] == Each.Id && !(Each.Flags & RegState::Kill)))
        continue;
      Each.Id = Names[Each.Id];
      Each.Flags &= ~RegState::Kill;
      MF->setOperand(MI, Index, Each);
    }
  };
  const std::vector<BlockId> Reachable = getPostOrder(*MF);
  const size_t NumUnreachable = PostOrder.size() - Reachable.size();
  for (const auto &[Place, Block] : enumerate(reverse(PostOrder))) {
    for (MachineInstr *Next = MF->getBlock(Block).First; Next;) {
      MachineInstr &MI = *std::exchange(Next, Next->getNext());
      const bool IsGeneric = MF->getDesc(MI).is(table::IsGeneric);
      if (MI.isPhi() || MF->getDesc(MI).is(table::IsDebug))
        Phis.push_back(&MI);
      else
        Rename(MI);
      const bool IsCopy = MI.getOpcode() == COPY && MI.getOperand(1).isVirtualReg();
      for (unsigned Index = 0; Index != MI.getNumDefs(); ++Index) {
        const MO &Def = MI.getOperand(Index);
        if (!Def.isVirtualReg() || !(getBank(Def.getReg()) || MF->getInfo(Def.getReg()).Class))
          continue;
        if (MF->getType(Def.getReg()) == Bool && (IsGeneric || IsCopy)) {
          MF->setRegClass(Def.getReg(), 0);
          MF->setRegBank(Def.getReg(), 0);
        } else if (IsGeneric && !(Def.Id < WaveMasks.size() && WaveMasks[Def.Id]) &&
                   MF->getInfo(Def.getReg()).Type) {
          detachResult(MI, Index);
        }
      }
      // Where nothing runs, a use may come ahead of its definition.
      if (IsCopy && Place < PostOrder.size() - NumUnreachable && isPlainCopy(*MF, MI)) {
        Names[MI.getOperand(0).Id] = MI.getOperand(1).Id;
        MF->destroy(MI);
      } else if (MI.getOpcode() == G_EXTRACT_VECTOR_ELT || MI.getOpcode() == G_INSERT_VECTOR_ELT) {
        Indexed.push_back(&MI);
      } else if (IsGeneric && Facts.mayLoop(MI)) {
        Looped.push_back(&MI);
      }
    }
  }
  for (MachineInstr *MI : Phis)
    Rename(*MI);
  MF->MayHaveKills = false;
}

VReg Driver::takeOutOfLoops(VReg Reg, const MachineInstr &User, BlockId Use) {
  while (const auto *Loop = Flow->findLoopLeft(MF->getVRegDef(Reg)->getBlock(), Use)) {
    if (User.isPhi() && User.getBlock() == Loop->Join)
      break;
    if (!MF->getInfo(Reg).Type) {
      if (LaneFacts::getBank(*MF, Reg) == Facts.Scalar)
        fail(User, "it reads a scalar register of a loop that lanes leave at different times");
      break;
    }
    const auto [Entry, IsNew] = ExitPhis.try_emplace({Loop->Join, indexOf(Reg)});
    if (IsNew)
      Entry->second =
          atStart(Loop->Join).value(G_PHI, MF->getType(Reg), Reg, MO::block(Loop->From));
    Reg = Entry->second;
  }
  return Reg;
}

/// Afterwards a value leaves such a loop only through a phi at its exit.
void Driver::closeLoops() {
  ExitPhis.clear();
  for (const BlockId Block : getPostOrder(*MF)) {
    for (MachineInstr &MI : MF->getBlock(Block)) {
      if (MF->getDesc(MI).is(table::IsDebug))
        continue;
      for (unsigned Index = MI.getNumDefs(); Index != MI.getNumOperands(); ++Index) {
        const MO &Each = MI.getOperand(Index);
        const MachineInstr *Def = Each.isVirtualUse() ? MF->getVRegDef(Each.getReg()) : nullptr;
        if (!Def || Def->getBlock() == Block)
          continue;
        const BlockId Use = getBlockOfUse(*Flow, MI, Index);
        if (Flow->findLoopLeft(Def->getBlock(), Use) &&
            Uniformity::variesByRound(*MF, Each.getReg(), WaveMasks))
          setInput(MI, Index, takeOutOfLoops(Each.getReg(), MI, Use));
      }
    }
  }
}

} // namespace tessel::lanes
