// Writes one selected instruction, for the executor and for Rewriter::emit alike. It is inline,
// since most of selection's time goes here.
#pragma once

#include "MIR/InstrWriter.h"
#include "Support/ProcessorHints.h"
#include "Table/Encoding.h"

#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

/// Open it by insert or replaceRoot, describe it, put each operand that may be a virtual register,
/// and close it. None of that tells the function's watchers.
class Rewriter::Output {
public:
  /// After SpareReads operands whose classes have a read limit, the limit is checked.
  Output(Rewriter &Out, VRegInfo *Regs, int SpareReads) : Out(Out), Regs(Regs), Spare(SpareReads) {}

  [[gnu::always_inline]] void insert(size_t NumOperands) {
    MI = &InstrWriter::copyHeader(*Out.MF, *Out.Root, NumOperands);
    InstrWriter::insertQuietly(*Out.MF, *MI, *Out.Root);
  }
  /// It takes the root's storage too, if that has room and its operands need not be kept.
  [[gnu::always_inline]] void replaceRoot(size_t NumOperands, bool KeepsOperands,
                                          bool KeepsResult) {
    MI = Out.Root;
    if (KeepsResult) {
      Result = MI->getReg(0);
      InstrWriter::unlinkUses(MI->operands().drop_front(), Regs);
    } else {
      InstrWriter::unlinkOperands(*MI, Regs);
    }
    if (KeepsOperands || !InstrWriter::hasRoomFor(*MI, NumOperands))
      MI = Out.Root = &InstrWriter::relocate(*Out.MF, *MI, NumOperands);
  }

  /// Gives the operands to fill. Flags are bytecode::BuildFlag, and IsQuiet.
  [[gnu::always_inline]] MachineOperand *describe(Opcode Opc, unsigned Flags,
                                                  InstrWriter::Counts Operands) {
    using namespace bytecode;
    static constexpr auto ByFlags = [] {
      std::array<InstrWriter::Inheritance, size_t{2} * IsQuiet> All = {};
      for (unsigned Flags = 0; Flags != All.size(); ++Flags)
        All[Flags] = {.KeptFlags = !(Flags & TakesFlags) ? 0
                                   : Flags & TakesPoisonFlags
                                       ? MachineInstr::SpelledFlags
                                       : MachineInstr::SpelledFlags & ~MachineInstr::PoisonFlags,
                      .AddedFlags = (Flags & TakesExtras ? 0U : MachineInstr::SharesExtras) |
                                    (Flags & IsQuiet ? MachineInstr::NoFPExcept : 0U),
                      .KeptMemory = Flags & TakesMemory ? ~0U : 0};
      return All;
    }();
    InstrWriter::setHeader(*MI, {Operands, ByFlags[Flags % ByFlags.size()], Opc});
    return InstrWriter::getOperands(*MI);
  }

  // Wanted is a resolved class, or zero.

  /// The one that replaceRoot has kept, as the first operand.
  [[gnu::always_inline]] void putResult(RegClassId Wanted) {
    putDef(*InstrWriter::getOperands(*MI), MachineOperand::def(Result), Wanted);
  }
  [[gnu::always_inline]] void putDef(MachineOperand &Place, MachineOperand Def, RegClassId Wanted) {
    Place = Def;
    if (!Def.isVirtualReg()) [[unlikely]]
      return;
    Regs[Def.Id].Def = MI;
    if (Wanted && !Def.getSubReg())
      narrow(Regs[Def.Id], Wanted);
  }
  [[gnu::always_inline]] void putUse(MachineOperand &Place, MachineOperand Use, RegClassId Wanted) {
    Place = Use;
    if (!Use.isVirtualReg()) {
      Spare -= Use.isPhysicalReg();
      return;
    }
    ++Regs[Use.Id].NumUses;
    Out.Uses.push_back(&Place);
    if (Use.getSubReg()) [[unlikely]]
      --Spare;
    else if (Wanted)
      Spare -= Out.HasReadLimit[narrow(Regs[Use.Id], Wanted)];
  }

  [[gnu::always_inline]] void close() {
    Out.noteIfCopy(*MI);
    if (Spare < 0) [[unlikely]]
      Out.fitOperands(*MI);
  }

  MachineInstr *MI = nullptr;

private:
  /// Leaves all but the common case to fitOperands.
  [[gnu::always_inline]] RegClassId narrow(VRegInfo &Info, RegClassId Wanted) {
    const RegClassId Old =
        chooseWithoutBranch(Info.Class != 0, Info.Class, Out.DefaultClasses[Info.getKind()]);
    const RegClassId Narrowed = Out.CommonSubClasses[Old * Out.NumClasses + Wanted];
    if (Narrowed) [[likely]]
      Info.Class = Narrowed;
    else
      Spare = -1;
    return Narrowed;
  }

  Rewriter &Out;
  VRegInfo *Regs;
  int Spare;
  VReg Result = {};
};

} // namespace tessel
