// The steps by which the rewriter writes one instruction: open it, put each operand, close it.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

class Rewriter::Output {
public:
  /// A new instruction ahead of the root. Count leaves out the implicit operands that the
  /// description lists, and DeadDefs has a bit for each such definition that nothing reads.
  [[gnu::always_inline]] static MachineOperand *open(Rewriter &Out, Opcode Opc, unsigned Flags,
                                                     size_t Count, unsigned DeadDefs) {
    Out.reserveUses(Count);
    const table::Instr &Desc = Out.Instrs[Opc];
    const unsigned NumImplicit = Desc.NumImplicitDefs + Desc.NumImplicitUses;
    Out.Made = &InstrWriter::create(*Out.MF, *Out.Root, Count + NumImplicit, NumImplicit);
    Out.DeadDefs = DeadDefs;
    return start(Out, *Out.Made, Opc, Flags, Count);
  }

  /// Whether the root can become an instruction that has no implicit operands.
  [[gnu::always_inline]] static bool canOverwrite(const Rewriter &Out, size_t Count,
                                                  unsigned NumDefs) {
    return InstrWriter::canOverwrite(*Out.MF, *Out.Root, Count, NumDefs) &&
           Out.NextUse + Count <= Out.UsesEnd && !Out.hasRefused();
  }
  [[gnu::always_inline]] static MachineOperand *openRoot(Rewriter &Out, Opcode Opc, unsigned Flags,
                                                         size_t Count, VRegInfo *Regs) {
    MachineInstr &Root = *Out.Root;
    InstrWriter::resize(Root, Count, Regs);
    return start(Out, Root, Opc, Flags, Count);
  }

  static const table::Operand *getDescribedOperands(const Rewriter &Out, Opcode Opc) {
    return Out.DescribedOperands + Out.Instrs[Opc].FirstOperand;
  }
  static MachineInstr &getInstr(const Rewriter &Out) { return *Out.Made; }
  static void stopAt(Rewriter &Out, const MachineOperand *At) { Out.End = At; }
  static bool isEnd(const Rewriter &Out, const MachineOperand *At) { return At == Out.End; }

  /// There is room for as many of these as the instruction was opened with operands.
  static void noteUse(Rewriter &Out, const MachineOperand *At) { *Out.NextUse++ = At; }

  /// Takes only the common cases, and leaves the others until the instruction is whole.
  [[gnu::always_inline]] static void constrain(Rewriter &Out, VRegInfo &Info,
                                               const MachineOperand &Reg, RegClassId Wanted) {
    if (Info.Class == Wanted || Reg.getSubReg())
      return;
    const RegClassId Class = Out.getClassByShape(Info);
    const RegClassId Narrowed =
        Class == Wanted
            ? Class
            : Out.CommonSubClasses[Class * Out.NumClasses + Out.ResolvedClasses[Wanted]];
    if (Narrowed) [[likely]]
      Info.Class = Narrowed;
    else
      Out.HasMisfit = true;
  }

  [[gnu::always_inline]] static void close(Rewriter &Out, MachineOperand *At) {
    MachineInstr &MI = *Out.Made;
    const table::Instr &Desc = Out.Instrs[MI.getOpcode()];
    if (MI.getNumExplicitOperands() != MI.getNumOperands())
      putImplicit(Out, Desc, At);
    InstrWriter::insert(*Out.MF, MI, *Out.Root);
    if (needsSettling(Out, MI) || Desc.is(table::IsCall))
      settle(Out, MI);
  }
  /// Puts the remaining operands first, which may be of any kind.
  static void close(Rewriter &Out, MachineOperand *At, llvm::ArrayRef<MachineOperand> Rest);
  [[gnu::always_inline]] static void closeRoot(Rewriter &Out) {
    if (needsSettling(Out, *Out.Root))
      settle(Out, *Out.Root);
  }

private:
  [[gnu::always_inline]] static MachineOperand *start(Rewriter &Out, MachineInstr &MI, Opcode Opc,
                                                      unsigned Flags, size_t Count) {
    InstrWriter::setOpcodeAndFlags(MI, Opc, Out.getInstrFlags(Out.Instrs[Opc], Flags));
    if (!(Flags & bytecode::TakesMemory))
      MI.Memory = {};
    Out.End = InstrWriter::getOperands(MI) + Count;
    return InstrWriter::getOperands(MI);
  }

  [[gnu::always_inline]] static MachineOperand *
  putImplicit(const Rewriter &Out, const table::Instr &Desc, MachineOperand *At) {
    const PhysReg *Reg = Out.Target->IdLists.data() + Desc.FirstImplicit;
    for (unsigned Left = Desc.NumImplicitDefs, Dead = Out.DeadDefs; Left != 0; --Left, Dead >>= 1)
      *At++ = MachineOperand::physical(*Reg++, RegState::Implicit | RegState::Define |
                                                   (Dead & 1) * RegState::Dead);
#pragma GCC unroll 1
    for (unsigned Left = Desc.NumImplicitUses; Left != 0; --Left)
      *At++ = MachineOperand::physical(*Reg++, RegState::Implicit);
    return At;
  }

  static void put(Rewriter &Out, const MachineOperand &Operand, MachineOperand *At,
                  const table::Operand *Wanted);
  static bool needsSettling(const Rewriter &Out, const MachineInstr &MI) {
    return Out.HasMisfit || MI.getOpcode() == TargetOpcode::COPY;
  }
  static void settle(Rewriter &Out, MachineInstr &MI);
};

} // namespace tessel
