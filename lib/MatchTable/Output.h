// What the steps of a trace may do to the rewriter as they write an instruction.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

class Rewriter::Output {
public:
  /// Flags are bytecode::BuildFlag.
  static InstrWriter::Header makeHeader(const TargetDescription &Target, Opcode OfRoot, Opcode Opc,
                                        unsigned Flags, size_t NumExplicit, unsigned NumDefs) {
    using MI = MachineInstr;
    const table::Instr &Desc = Target.Instrs[Opc];
    const uint16_t NumImplicit = Desc.NumImplicitDefs + Desc.NumImplicitUses;
    const bool IsQuiet = Desc.is(table::MayRaiseFPException) &&
                         !Target.Instrs[OfRoot].is(table::MayRaiseFPException);
    return {.Operands = {static_cast<uint32_t>(NumExplicit + NumImplicit),
                         static_cast<uint16_t>(NumDefs), NumImplicit},
            .KeptFlags = !(Flags & bytecode::TakesFlags)      ? 0
                         : Flags & bytecode::TakesPoisonFlags ? MI::SpelledFlags
                                                              : MI::SpelledFlags & ~MI::PoisonFlags,
            .AddedFlags = (Flags & bytecode::TakesExtras ? 0U : MI::SharesExtras) |
                          (IsQuiet ? MI::NoFPExcept : 0U),
            .KeptMemory = Flags & bytecode::TakesMemory ? ~0U : 0,
            .Opc = Opc};
  }

  static void makeRoom(Rewriter &Out, size_t NumOperands) {
    Out.reserveUses(NumOperands);
    InstrWriter::makeRoom(*Out.MF, NumOperands);
  }
  /// A new instruction, or null until room is made. It calls nothing.
  [[gnu::always_inline]] static MachineInstr *tryOpen(Rewriter &Out,
                                                      const InstrWriter::Header &Header) {
    return Out.hasRoomForUses(Header.Operands.Total)
               ? InstrWriter::tryCreate(*Out.MF, *Out.Root, Header)
               : nullptr;
  }
  /// Whether there is room to note a few uses, and nobody must be told of an instruction.
  static bool canWriteQuickly(const Rewriter &Out) { return Out.NextUse < Out.QuickUsesEnd; }
  /// Whether the root has those operands, and can give way without anybody being told.
  [[gnu::always_inline]] static bool canReplace(const Rewriter &Out, InstrWriter::Counts OfRoot) {
    return InstrWriter::getCounts(*Out.Root) == OfRoot && !InstrWriter::isWatched(*Out.MF) &&
           !Out.hasRefused();
  }

  /// There is room for as many of these as the instruction was opened with operands.
  static void noteUse(Rewriter &Out, const MachineOperand *At) { *Out.NextUse++ = At; }

  /// Room that has been checked for, to note that many uses in.
  static const MachineOperand **takeUses(Rewriter &Out, size_t Count) {
    return std::exchange(Out.NextUse, Out.NextUse + Count);
  }

  /// The class in which the register would serve as the resolved one. Zero unless the case is
  /// common.
  static RegClassId findNarrowed(const Rewriter &Out, const VRegInfo &Info, RegClassId Wanted) {
    return Out.Target->getCommonSubClass(Out.getClassByShape(Info), Wanted);
  }

  /// DeadDefs has a bit for each implicit definition that nothing reads.
  static MachineOperand *putImplicit(const TargetDescription &Target, const table::Instr &Desc,
                                     unsigned DeadDefs, MachineOperand *At) {
    const PhysReg *Reg = Target.IdLists.data() + Desc.FirstImplicit;
    for (unsigned Left = Desc.NumImplicitDefs; Left != 0; --Left, DeadDefs >>= 1)
      *At++ = MachineOperand::physical(*Reg++, RegState::Implicit | RegState::Define |
                                                   (DeadDefs & 1) * RegState::Dead);
#pragma GCC unroll 1
    for (unsigned Left = Desc.NumImplicitUses; Left != 0; --Left)
      *At++ = MachineOperand::physical(*Reg++, RegState::Implicit);
    return At;
  }

  static void setLast(Rewriter &Out, MachineInstr &MI) { Out.Last = &MI; }
  static MachineInstr &getLast(const Rewriter &Out) { return *Out.Last; }
  /// Notes an instruction that is in its block, and makes its operands fit unless they do.
  [[gnu::always_inline]] static void settle(Rewriter &Out, MachineInstr &MI, bool Fits) {
    Out.note(MI, Out.Instrs[MI.getOpcode()]);
    if (!Fits) [[unlikely]]
      Out.fitOperands(MI);
  }
};

} // namespace tessel
