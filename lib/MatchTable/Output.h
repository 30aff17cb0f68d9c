// One instruction of a rewrite, while its operands are being added.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

/// All of it is inline, so that its state stays in registers.
class Rewriter::Output {
public:
  /// Count leaves out the implicit operands that the description lists.
  [[gnu::always_inline]] Output(Rewriter &Out, Opcode Opc, unsigned Flags, size_t Count)
      : Out(Out), Desc(Out.Instrs[Opc]),
        Writer(*Out.MF, *Out.Root, Opc, Out.getInstrFlags(Desc, Flags),
               Count + Desc.NumImplicitDefs + Desc.NumImplicitUses) {
    Writer.getInstr().Memory = Flags & bytecode::TakesMemory ? Out.Memory : MachineInstr::MemRefs();
    Out.reserveUses(Count);
  }

  const table::Operand *getDescribedOperands() const {
    return Out.DescribedOperands + Desc.FirstOperand;
  }

  void addOther(const MachineOperand &Operand) { Writer.addOther(Operand); }
  void addDef(const MachineOperand &Reg) { Writer.addDef(Reg); }
  void addUse(const MachineOperand &Reg) {
    *Out.NextUse++ = Writer.getNext();
    Writer.addUse(Reg);
  }
  [[gnu::always_inline]] void addDef(MachineOperand Reg, const table::Operand &Wanted) {
    Reg.Flags |= Wanted.IsEarlyClobber * RegState::EarlyClobber;
    constrain(Writer.addDef(Reg), Reg, Wanted);
  }
  [[gnu::always_inline]] void addUse(const MachineOperand &Reg, const table::Operand &Wanted) {
    *Out.NextUse++ = Writer.getNext();
    constrain(Writer.addUse(Reg), Reg, Wanted);
  }

  /// DeadDefs has a bit for each implicit definition that nothing reads.
  [[gnu::always_inline]] void finish(unsigned NumDefs, unsigned DeadDefs) {
    addImplicit(DeadDefs);
    Writer.insertBefore(*Out.MF, *Out.Root, NumDefs, Desc.NumImplicitDefs + Desc.NumImplicitUses);
    settle();
  }
  /// Adds the remaining operands first, which may be of any kind.
  [[gnu::always_inline]] void finish(llvm::ArrayRef<MachineOperand> Rest, unsigned DeadDefs) {
    const table::Operand *Wanted = getDescribedOperands();
    for (size_t Index = Writer.getNext() - Writer.getInstr().operands().data();
         !Rest.empty() && !Rest.front().isImplicit(); ++Index)
      add(Rest.consume_front(),
          Index < Desc.NumOperands && Wanted[Index].Class ? &Wanted[Index] : nullptr);
    addImplicit(DeadDefs);
    for (const MachineOperand &Operand : Rest)
      add(Operand, nullptr);
    Writer.insertBefore(*Out.MF, *Out.Root);
    settle();
  }

private:
  [[gnu::always_inline]] void add(MachineOperand Operand, const table::Operand *Wanted) {
    if (!Operand.isVirtualReg())
      return addOther(Operand);
    if (Operand.Flags & RegState::Define)
      return Wanted ? addDef(Operand, *Wanted) : addDef(Operand);
    // Folding may have moved a use past the one that was last.
    Operand.Flags &= ~RegState::Kill;
    Wanted ? addUse(Operand, *Wanted) : addUse(Operand);
  }

  /// Takes only the common case. What it leaves is seen to once the instruction is whole.
  [[gnu::always_inline]] void constrain(VRegInfo &Info, const MachineOperand &Reg,
                                        const table::Operand &Wanted) {
    if (Reg.getSubReg()) [[unlikely]]
      return;
    if (const RegClassId Narrowed = Out.findNarrowedClass(Info, Wanted.Class)) [[likely]]
      Info.Class = Narrowed;
    else
      Out.HasMisfit = true;
  }

  [[gnu::always_inline]] void addImplicit(unsigned DeadDefs) {
    if (!Desc.NumImplicitDefs && !Desc.NumImplicitUses)
      return;
    const PhysReg *Reg = Out.Target->IdLists.data() + Desc.FirstImplicit;
    for (unsigned Left = Desc.NumImplicitDefs; Left != 0; --Left, DeadDefs >>= 1)
      addOther(MachineOperand::physical(*Reg++, RegState::Implicit | RegState::Define |
                                                    (DeadDefs & 1) * RegState::Dead));
    for (unsigned Left = Desc.NumImplicitUses; Left != 0; --Left)
      addOther(MachineOperand::physical(*Reg++, RegState::Implicit));
  }

  [[gnu::always_inline]] void settle() {
    Out.note(Writer.getInstr(), Desc);
    if (Out.HasMisfit) [[unlikely]]
      Out.fitOperands(Writer.getInstr());
  }

  Rewriter &Out;
  const table::Instr &Desc;
  InstrWriter Writer;
};

} // namespace tessel
