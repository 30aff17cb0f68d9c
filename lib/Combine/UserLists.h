// The instructions that read each register.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel::combine {

/// Cheaper than the function's use index, which would also slow selection down. Entries are only
/// added; one that an edit has outdated is dropped when it is next met. So an instruction that has
/// been added may be erased, but not destroyed.
class UserLists {
public:
  void startFunction(MachineFunction &Function) {
    MF = &Function;
    IsBuilt = false;
  }

  /// Comes ahead of the first edit. It also drops `killed` flags, which edits would falsify.
  void build() {
    if (std::exchange(IsBuilt, true))
      return;
    Heads.assign(MF->getNumVRegs(), 0);
    Entries.resize_for_overwrite(1);
    for (const MachineBasicBlock &Block : MF->blocks())
      for (MachineInstr &MI : Block)
        addUses(MI);
  }
  size_t size() const { return Entries.size(); }

  void add(MachineInstr &MI) {
    if (!IsBuilt)
      return;
    Heads.resize(MF->getNumVRegs());
    addUses(MI);
  }

  /// Calls Visit(User, OperandIndex), which may edit that operand but must add nothing.
  template <typename Visitor> void forEach(VReg Reg, Visitor Visit) {
    if (indexOf(Reg) >= Heads.size())
      return;
    for (uint32_t *Link = &Heads[indexOf(Reg)]; *Link;) {
      Entry &At = Entries[*Link];
      if (At.User->getBlock() == MachineInstr::NoBlock ||
          !At.User->getOperand(At.Index).isVirtualReg()) {
        *Link = At.Next;
        continue;
      }
      Visit(*At.User, At.Index);
      Link = &At.Next;
    }
  }

  /// Debug uses too.
  void replaceAllUses(VReg From, VReg To) {
    Heads.resize(MF->getNumVRegs());
    forEach(From, [&](MachineInstr &User, unsigned Index) {
      MachineOperand Operand = User.getOperand(Index);
      Operand.Id = indexOf(To);
      MF->setOperand(User, Index, Operand);
    });
    for (uint32_t &Head = Heads[indexOf(From)]; Head;)
      Heads[indexOf(To)] =
          std::exchange(Head, std::exchange(Entries[Head].Next, Heads[indexOf(To)]));
  }

private:
  struct Entry {
    MachineInstr *User;
    uint32_t Index;
    uint32_t Next;
  };

  [[gnu::always_inline]] void addUses(MachineInstr &MI) {
    const MachineOperand *Operands = MI.operands().data();
    for (uint32_t Index = MI.getNumDefs(), End = MI.getNumOperands(); Index != End; ++Index) {
      const MachineOperand &Operand = Operands[Index];
      if (!Operand.isVirtualReg())
        continue;
      if (Operand.Flags & (RegState::Kill | RegState::Define)) [[unlikely]] {
        if (Operand.isDef())
          continue;
        MachineOperand Live = Operand;
        Live.Flags &= ~RegState::Kill;
        MF->setOperand(MI, Index, Live);
      }
      Entries.push_back({&MI, Index, std::exchange(Heads[Operand.Id], Entries.size())});
    }
  }

  MachineFunction *MF = nullptr;
  bool IsBuilt = false;
  /// By register. Entry 0 ends every list.
  llvm::SmallVector<uint32_t, 0> Heads;
  llvm::SmallVector<Entry, 0> Entries;
};

} // namespace tessel::combine
