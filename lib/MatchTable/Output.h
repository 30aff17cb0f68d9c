// One instruction of a rewrite, while its operands are being added. All of it is inline, so that
// its state stays in registers.
#pragma once

#include "tessel/MIR/InstrWriter.h"
#include "tessel/MatchTable/Rewriter.h"

namespace tessel {

[[gnu::always_inline]] inline void Rewriter::constrainQuickly(VRegInfo &Info,
                                                              const MachineOperand &Reg,
                                                              const table::Operand &Wanted) {
  if (Info.Class == Wanted.Class || Reg.getSubReg())
    return;
  if (const RegClassId Narrowed =
          CommonSubClasses[getClassByShape(Info) * NumClasses + ResolvedClasses[Wanted.Class]])
      [[likely]]
    Info.Class = Narrowed;
  else
    IsUnsettled = true;
}

/// A new instruction ahead of the root.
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

  size_t getNumAdded() const { return Writer.getNext() - Writer.getInstr().operands().data(); }

  void addOther(const MachineOperand &Operand) { Writer.addOther(Operand); }
  void addDef(const MachineOperand &Reg) { Writer.addDef(Reg); }
  void addUse(const MachineOperand &Reg) {
    *Out.NextUse++ = Writer.getNext();
    Writer.addUse(Reg);
  }
  [[gnu::always_inline]] void addDef(MachineOperand Reg, const table::Operand &Wanted) {
    Reg.Flags |= Wanted.IsEarlyClobber * RegState::EarlyClobber;
    Out.constrainQuickly(Writer.addDef(Reg), Reg, Wanted);
  }
  [[gnu::always_inline]] void addUse(const MachineOperand &Reg, const table::Operand &Wanted) {
    *Out.NextUse++ = Writer.getNext();
    Out.constrainQuickly(Writer.addUse(Reg), Reg, Wanted);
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
    for (size_t Index = getNumAdded(); !Rest.empty() && !Rest.front().isImplicit(); ++Index)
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
    if (Out.IsUnsettled) [[unlikely]]
      Out.fitOperands(Writer.getInstr());
  }

  Rewriter &Out;
  const table::Instr &Desc;
  InstrWriter Writer;
};

/// The root, as it becomes an instruction that is no call and has no implicit operands.
class Rewriter::Replacement {
public:
  [[gnu::always_inline]] static bool isPossible(const Rewriter &Out, size_t Count, bool HasResult) {
    const MachineInstr &Root = *Out.Root;
    return InstrWriter::InPlace::isPossible(*Out.MF, Root, Count, HasResult) &&
           (!HasResult || Root.getOperand(0).isVirtualReg()) &&
           Out.NextUse + Count <= Out.UsesEnd && !Out.hasRefused();
  }

  [[gnu::always_inline]] Replacement(Rewriter &Out, Opcode Opc, unsigned Flags)
      : Out(Out), Writer(*Out.MF, *Out.Root, Opc, Out.getInstrFlags(Out.Instrs[Opc], Flags)) {
    Out.Root->Memory = Flags & bytecode::TakesMemory ? Out.Memory : MachineInstr::MemRefs();
  }

  const table::Operand *getDescribedOperands() const {
    return Out.DescribedOperands + Out.Instrs[Out.Root->getOpcode()].FirstOperand;
  }

  [[gnu::always_inline]] void keepResult(const table::Operand *Wanted) {
    const MachineOperand &Reg = Writer.getNext();
    if (Wanted)
      Out.constrainQuickly(Writer.getInfo(Reg), Reg, *Wanted);
    Writer.keepReg(RegState::Define);
  }
  [[gnu::always_inline]] void keepUse(const table::Operand &Wanted) {
    const MachineOperand &Operand = Writer.getNext();
    if (Operand.isVirtualReg()) [[likely]] {
      *Out.NextUse++ = &Operand;
      Out.constrainQuickly(Writer.getInfo(Operand), Operand, Wanted);
    } else if (!Operand.isReg()) {
      return Writer.skip();
    }
    Writer.keepReg(Operand.Flags & RegState::Undef);
  }
  void setOther(const MachineOperand &Operand) { Writer.setOther(Operand); }
  [[gnu::always_inline]] void set(MachineOperand Operand, const table::Operand *Wanted) {
    if (Operand.isReg()) {
      Operand.Tag = 0;
      Operand.Flags &= RegState::Undef;
    }
    if (!Operand.isVirtualReg())
      return setOther(Operand);
    *Out.NextUse++ = &Writer.getNext();
    if (Wanted)
      Out.constrainQuickly(Writer.getInfo(Operand), Operand, *Wanted);
    Writer.setUse(Operand);
  }

  /// False if it still needs to settle.
  [[gnu::always_inline]] bool finish() {
    Writer.finish();
    return !Out.IsUnsettled && Out.Root->getOpcode() != TargetOpcode::COPY;
  }
  static void settle(Rewriter &Out) {
    Out.note(*Out.Root, Out.Instrs[Out.Root->getOpcode()]);
    if (Out.IsUnsettled)
      Out.fitOperands(*Out.Root);
  }

private:
  Rewriter &Out;
  InstrWriter::InPlace Writer;
};

} // namespace tessel
