// The steps by which selection makes an instruction in one pass over its operands.
#pragma once

#include "tessel/MIR/MachineFunction.h"

namespace tessel {

/// A faster and rawer way to edit than MachineFunction's own. Its user fills each operand, and
/// keeps the definitions and use counts of the registers up. It is not for debug instructions.
class InstrWriter {
public:
  struct Counts {
    bool operator==(const Counts &Other) const {
      return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(Other);
    }

    uint32_t Total;
    uint16_t Defs;
    uint16_t Implicit;
  };
  /// How an instruction differs from the one that it is made from.
  struct Header {
    Counts Operands;
    uint32_t KeptFlags;
    uint32_t AddedFlags;
    /// All ones or zero.
    uint32_t KeptMemory;
    Opcode Opc;
  };

  static VRegInfo *getInfos(MachineFunction &MF) { return MF.VRegs.data(); }
  static MachineOperand *getOperands(MachineInstr &MI) { return MI.mutableOperands().data(); }
  static Counts getCounts(const MachineInstr &MI) {
    return {MI.NumOperands, MI.NumDefs, MI.NumImplicit};
  }
  static void countOperands(MachineInstr &MI) { MI.countOperands(); }
  /// Whether there is a use index or an observer, of which only `insert` takes care.
  static bool isWatched(const MachineFunction &MF) { return MF.IsWatched; }

  static bool hasRoomFor(const MachineInstr &MI, size_t NumOperands) {
    return MachineFunction::getSizeClass(NumOperands) <=
           MachineFunction::getSizeClass(MI.NumOperands);
  }
  [[gnu::always_inline]] static void setHeader(MachineInstr &MI, const Header &New) {
    MI.NumOperands = New.Operands.Total;
    MI.NumDefs = New.Operands.Defs;
    MI.NumImplicit = New.Operands.Implicit;
    MI.Flags = (MI.Flags & New.KeptFlags) | New.AddedFlags;
    MI.Memory =
        std::bit_cast<MachineInstr::MemRefs>(std::bit_cast<uint32_t>(MI.Memory) & New.KeptMemory);
    MI.Opc = New.Opc;
  }

  static void makeRoom(MachineFunction &MF, size_t NumOperands) {
    MF.Storage.makeRoom(MachineFunction::getInstrSize(NumOperands));
  }
  /// An instruction with the extras of Model and its place in the text. Null until room is made.
  [[gnu::always_inline]] static MachineInstr *
  tryCreate(MachineFunction &MF, const MachineInstr &Model, const Header &New) {
    void *Bytes = MF.takeSpare(New.Operands.Total);
    if (!Bytes) {
      const size_t Size = MachineFunction::getInstrSize(New.Operands.Total);
      if (!MF.Storage.hasRoom(Size))
        return nullptr;
      Bytes = MF.Storage.allocate(Size);
    }
    auto *MI = new (Bytes) MachineInstr(Model);
    setHeader(*MI, New);
    return MI;
  }
  [[gnu::always_inline]] static void insert(MachineFunction &MF, MachineInstr &MI,
                                            MachineInstr &Before) {
    MF.place(MI, Before.Block, &Before);
  }
  [[gnu::always_inline]] static void insertUnwatched(MachineFunction &MF, MachineInstr &MI,
                                                     MachineInstr &Before) {
    MF.placeQuietly(MI, Before.Block, &Before);
  }
  static bool hasRoomForVReg(const MachineFunction &MF) {
    return MF.VRegs.size() != MF.VRegs.capacity();
  }
  /// There must be room, so that the other registers stay where they are.
  [[gnu::always_inline]] static VReg createVRegInRoom(MachineFunction &MF, MachineInstr &Def,
                                                      RegClassId Class) {
    const size_t Index = MF.VRegs.size();
    if (!hasRoomForVReg(MF))
      __builtin_unreachable();
    MF.VRegs.push_back({.Def = &Def, .Class = Class});
    return VReg{static_cast<uint32_t>(Index)};
  }
  /// Puts a new instruction in the place of its model, which is then in no block.
  [[gnu::always_inline]] static void splice(MachineFunction &MF, MachineInstr &MI) {
    MF.join(MI.Block, MI.Prev, &MI, MI.Next, &MI);
  }
  /// Destroys an instruction of that many operands, whose one definition is its first and is
  /// virtual.
  template <unsigned NumOperands>
  [[gnu::always_inline]] static void destroyUnwatched(MachineFunction &MF, MachineInstr &MI,
                                                      VRegInfo *Regs) {
    if (MI.NumOperands != NumOperands)
      __builtin_unreachable();
    Regs[MI.getOperand(0).Id].Def = nullptr;
    for (unsigned Index = 1; Index != NumOperands; ++Index)
      if (MI.getOperand(Index).isVirtualReg())
        --Regs[MI.getOperand(Index).Id].NumUses;
    MF.join(MI.Block, MI.Prev, MI.Next, MI.Next, MI.Prev);
    recycle(MF, MI);
  }
  /// Erases a copy between virtual registers that has no further operands.
  [[gnu::always_inline]] static void eraseCopy(MachineFunction &MF, MachineInstr &Copy) {
    if (MF.IsWatched) [[unlikely]]
      MF.announceErasing(Copy);
    MF.VRegs[Copy.getOperand(0).Id].Def = nullptr;
    --MF.VRegs[Copy.getOperand(1).Id].NumUses;
    MF.join(Copy.Block, Copy.Prev, Copy.Next, Copy.Next, Copy.Prev);
    Copy.Block = MachineInstr::NoBlock;
  }
  /// Frees an instruction that is in no block.
  [[gnu::always_inline]] static void recycle(MachineFunction &MF, MachineInstr &MI) {
    MI.Block = MachineInstr::NoBlock;
    MF.addSpare(MI);
  }
};

} // namespace tessel
