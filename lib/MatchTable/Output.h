// The steps by which the rewriter writes one instruction: open it, put each operand, close it.
// Those whose names start with `try` take only the common case, and call nothing.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

class Rewriter::Output {
public:
  static MachineInstr &getRoot(const Rewriter &Out) { return *Out.Root; }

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
  /// A new instruction, or null until room is made.
  [[gnu::always_inline]] static MachineInstr *tryOpen(Rewriter &Out,
                                                      const InstrWriter::Header &Header) {
    return Out.hasRoomForUses(Header.Operands.Total)
               ? InstrWriter::tryCreate(*Out.MF, *Out.Root, Header)
               : nullptr;
  }
  /// Likewise for the root itself; false until room is made.
  [[gnu::always_inline]] static bool tryReopen(Rewriter &Out, const InstrWriter::Header &Header) {
    if (!Out.hasRoomForUses(Header.Operands.Total))
      return false;
    InstrWriter::setHeader(*Out.Root, Header);
    return true;
  }
  /// Whether the root has those operands, and can give way without anybody being told.
  [[gnu::always_inline]] static bool canReplace(const Rewriter &Out, InstrWriter::Counts OfRoot) {
    return InstrWriter::getCounts(*Out.Root) == OfRoot && !InstrWriter::isWatched(*Out.MF) &&
           !Out.hasRefused();
  }

  /// There is room for as many of these as the instruction was opened with operands.
  static void noteUse(Rewriter &Out, const MachineOperand *At) { *Out.NextUse++ = At; }

  /// The column of the table of common subclasses.
  static const RegClassId *getNarrowing(const Rewriter &Out, RegClassId Wanted) {
    return Out.Target->CommonSubClasses.data() + Out.ResolvedClasses[Wanted];
  }
  /// Takes only the common cases, and leaves the others until the instruction is whole.
  [[gnu::always_inline]] static void constrain(Rewriter &Out, VRegInfo &Info,
                                               const RegClassId *Narrowing) {
    if (const RegClassId Narrowed = Narrowing[Out.getClassByShape(Info) * Out.NumClasses])
        [[likely]]
      Info.Class = Narrowed;
    else
      Out.HasMisfit = true;
  }
  static bool hasMisfit(const Rewriter &Out) { return Out.HasMisfit; }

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

  /// Puts MI ahead of the root. It is neither a copy nor a call.
  [[gnu::always_inline]] static bool tryClose(Rewriter &Out, MachineInstr &MI) {
    if (Out.HasMisfit || InstrWriter::isWatched(*Out.MF))
      return false;
    InstrWriter::insert(*Out.MF, MI, *Out.Root);
    return true;
  }
  static void close(Rewriter &Out, MachineInstr &MI) {
    InstrWriter::insert(*Out.MF, MI, *Out.Root);
    settle(Out, MI);
  }
  /// Notes an instruction that is in its block, and makes its operands fit.
  [[gnu::always_inline]] static void settle(Rewriter &Out, MachineInstr &MI) {
    Out.note(MI, Out.Instrs[MI.getOpcode()]);
    if (Out.HasMisfit) [[unlikely]]
      Out.fitOperands(MI);
  }
};

} // namespace tessel
