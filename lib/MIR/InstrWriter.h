// The steps by which an instruction is made in one pass over its operands.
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
  struct Inheritance {
    uint32_t KeptFlags;
    uint32_t AddedFlags;
    /// All ones or zero.
    uint32_t KeptMemory;
  };
  /// How an instruction differs from the one that it is made from.
  struct Header {
    Counts Operands;
    Inheritance From;
    Opcode Opc;
  };

  static VRegInfo *getInfos(MachineFunction &MF) { return MF.VRegs.data(); }
  static MachineOperand *getOperands(MachineInstr &MI) { return MI.mutableOperands().data(); }
  static Counts getCounts(const MachineInstr &MI) {
    return {MI.NumOperands, MI.NumDefs, MI.NumImplicit};
  }
  static void countOperands(MachineInstr &MI) { MI.countOperands(); }
  /// Whether there is a use index or an observer, of which only `announce` takes care.
  static bool isWatched(const MachineFunction &MF) { return MF.IsWatched; }
  static void announce(MachineFunction &MF, MachineInstr &Created) {
    if (MF.IsWatched) [[unlikely]]
      MF.announceCreated(Created);
  }

  static bool hasRoomFor(const MachineInstr &MI, size_t NumOperands) {
    return MachineFunction::getSizeClass(NumOperands) <=
           MachineFunction::getSizeClass(MI.NumOperands);
  }
  [[gnu::always_inline]] static void setHeader(MachineInstr &MI, const Header &New) {
    MI.NumOperands = New.Operands.Total;
    MI.NumDefs = New.Operands.Defs;
    MI.NumImplicit = New.Operands.Implicit;
    MI.Flags = (MI.Flags & New.From.KeptFlags) | New.From.AddedFlags;
    MI.Memory = std::bit_cast<MachineInstr::MemRefs>(std::bit_cast<uint32_t>(MI.Memory) &
                                                     New.From.KeptMemory);
    MI.Opc = New.Opc;
  }

  /// An instruction with the extras of Model and its place in the text, whose header is yet to be
  /// set.
  [[gnu::always_inline]] static MachineInstr &
  copyHeader(MachineFunction &MF, const MachineInstr &Model, size_t NumOperands) {
    return *new (MF.allocateInstr(NumOperands)) MachineInstr(Model);
  }
  [[gnu::always_inline]] static void insertQuietly(MachineFunction &MF, MachineInstr &MI,
                                                   MachineInstr &Before) {
    MF.placeQuietly(MI, Before.Block, &Before);
  }
  /// Puts a new instruction in the place of Old, whose operands stay until another one is made.
  [[gnu::always_inline]] static MachineInstr &relocate(MachineFunction &MF, MachineInstr &Old,
                                                       size_t NumOperands) {
    MachineInstr &MI = copyHeader(MF, Old, NumOperands);
    MF.join(MI.Block, MI.Prev, &MI, MI.Next, &MI);
    Old.Block = MachineInstr::NoBlock;
    MF.addSpare(Old);
    return MI;
  }
  [[gnu::always_inline]] static void unlinkUses(llvm::ArrayRef<MachineOperand> Uses,
                                                VRegInfo *Regs) {
#pragma GCC unroll 1
    for (const MachineOperand &Each : Uses)
      if (Each.isVirtualReg())
        --Regs[Each.Id].NumUses;
  }
  /// For an instruction whose one definition is its first operand, and is virtual.
  [[gnu::always_inline]] static void destroyValue(MachineFunction &MF, MachineInstr &MI,
                                                  VRegInfo *Regs) {
    Regs[MI.getOperand(0).Id].Def = nullptr;
    unlinkUses(MI.operands().drop_front(), Regs);
    MF.join(MI.Block, MI.Prev, MI.Next, MI.Next, MI.Prev);
    MI.Block = MachineInstr::NoBlock;
    MF.addSpare(MI);
  }
  [[gnu::always_inline]] static void unlinkOperands(const MachineInstr &MI, VRegInfo *Regs) {
    MachineFunction::unlink(MI, MI.operands(), Regs, /*IsDebug=*/false);
  }
};

} // namespace tessel
