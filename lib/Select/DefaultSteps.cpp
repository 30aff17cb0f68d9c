// What becomes of an instruction that no rule takes: it is erased, kept, or has a built-in
// selection. The quick steps take the common cases, and leave the rest to the general ones.
#include "DefaultSteps.h"

#include "BuiltInSelections.h"

using namespace llvm;

namespace tessel {

using namespace TargetOpcode;
using trace::Step;

InstructionSelect &InstructionSelect::DefaultSteps::getOwner(Rewriter &Out) {
  return *static_cast<OwnedRewriter &>(Out).Owner;
}

bool InstructionSelect::DefaultSteps::eraseIfDead(InstructionSelect &Pass, MachineInstr &MI) {
  if (!isTriviallyDead(*Pass.MF, MI))
    return false;
  if (Pass.Listener)
    Pass.Listener->erasing(MI);
  Pass.FunctionStats.Erased += Pass.MF->getDesc(MI).is(table::IsGeneric);
  Pass.MF->destroy(MI);
  return true;
}

[[gnu::noinline]] Step *InstructionSelect::DefaultSteps::eraseOrSelect(Rewriter &Out, Step *Self,
                                                                       VRegInfo * /*Regs*/) {
  InstructionSelect &Pass = getOwner(Out);
  return eraseIfDead(Pass, Out.getRoot()) || Pass.Executor.select(Out.getRoot()) ? Self : nullptr;
}

/// For an opcode without effects. A step of its own for each case keeps the branches predictable.
template <unsigned NumOperands, Opcode Like>
Step *InstructionSelect::DefaultSteps::erase(Rewriter &Out, Step *Self, VRegInfo *Regs) {
  MachineInstr &MI = Out.getRoot();
  MachineFunction &MF = Out.getFunction();
  if (InstrWriter::getCounts(MI) != InstrWriter::Counts{NumOperands, 1, 0} ||
      InstrWriter::isWatched(MF)) [[unlikely]]
    return eraseOrSelect(Out, Self, Regs);
  getOwner(Out).FunctionStats.Erased += Like != COPY;
  InstrWriter::destroyUnwatched<NumOperands>(MF, MI, Regs);
  return Self;
}

/// An instruction that came already selected may still have generic registers.
[[gnu::noinline]] static void keepRegisters(MachineInstr &MI, Rewriter &Out) {
  MachineFunction &MF = Out.getFunction();
  const ArrayRef<table::Operand> Wanted = MF.getTarget().getOperands(MF.getDesc(MI));
  for (unsigned Index = 0; Index != MI.getNumOperands(); ++Index) {
    MachineOperand Reg = MI.getOperand(Index);
    if (!Reg.isVirtualReg())
      continue;
    if (MI.getOpcode() >= TargetOpcode::FirstTargetOpcode && Index < Wanted.size() &&
        Wanted[Index].Class && !Reg.getSubReg() && !MF.getInfo(Reg.getReg()).Class)
      Out.tryConstrain(Reg.getReg(), Wanted[Index].Class);
    // Folding may move a use past the one that was last.
    if (Reg.Flags & RegState::Kill) {
      Reg.Flags &= ~RegState::Kill;
      MF.setOperand(MI, Index, Reg);
    }
  }
}

[[gnu::noinline]] Step *InstructionSelect::DefaultSteps::keep(Rewriter &Out, Step *Self,
                                                              VRegInfo * /*Regs*/) {
  MachineInstr &MI = Out.getRoot();
  MachineFunction &MF = Out.getFunction();
  const table::Instr &Desc = MF.getDesc(MI);
  if (Desc.is(table::IsDebug)) {
    getOwner(Out).DebugInstrs.push_back(&MI);
    return Self;
  }
  Out.note(MI, Desc);
  if (Out.noteUses(MI) || MI.getOpcode() >= FirstTargetOpcode)
    keepRegisters(MI, Out);
  // An undescribed call shows itself by its register mask.
  if (MI.getOpcode() == Undescribed && !MF.HasCalls)
    MF.HasCalls = any_of(MI.operands(), [](const MachineOperand &Each) {
      return Each.Kind == OperandKind::RegMask;
    });
  return Self;
}

Step *InstructionSelect::DefaultSteps::keepCopy(Rewriter &Out, Step *Self, VRegInfo *Regs) {
  MachineInstr &MI = Out.getRoot();
  if (InstrWriter::getCounts(MI) != InstrWriter::Counts{2, 1, 0}) [[unlikely]]
    return keep(Out, Self, Regs);
  const MachineOperand &Source = MI.getOperand(1);
  if (((Source.Flags | MI.getOperand(0).Flags) & RegState::Kill) ||
      (Source.isVirtualReg() && (Source.Flags & RegState::Define || !Out.tryNoteCopy(MI))))
      [[unlikely]]
    return keep(Out, Self, Regs);
  return Self;
}

/// For calls and the like, which mostly name physical registers only.
template <bool MakesCall>
Step *InstructionSelect::DefaultSteps::keepPhysical(Rewriter &Out, Step *Self, VRegInfo *Regs) {
  if (MakesCall && !Out.getFunction().HasCalls)
    return keep(Out, Self, Regs);
#pragma GCC unroll 1
  for (const MachineOperand &Operand : Out.getRoot().operands())
    if (Operand.isVirtualReg())
      return keep(Out, Self, Regs);
  return Self;
}

template <bool (*Select)(const MachineInstr &, Rewriter &)>
Step *InstructionSelect::DefaultSteps::selectBuiltIn(Rewriter &Out, Step *Self,
                                                     VRegInfo * /*Regs*/) {
  ++getOwner(Out).FunctionStats.BuiltIn;
  if (Select(Out.getRoot(), Out))
    return Self;
  getOwner(Out).Unmatched = &Out.getRoot();
  Out.noteDisturbance();
  return nullptr;
}

Step::Handler InstructionSelect::DefaultSteps::findIfUnmatched(Opcode Opc,
                                                               const table::Instr &Desc) {
  // clang-format off
  switch (Opc) {
  case COPY:
    return &keepCopy;
  case G_PHI:
    return &selectBuiltIn<selectPhi>;
  case G_FREEZE: case G_ASSERT_SEXT: case G_ASSERT_ZEXT: case G_ASSERT_ALIGN:
  case G_CONSTANT_FOLD_BARRIER: case G_INTTOPTR: case G_PTRTOINT:
    return &selectBuiltIn<selectCopy>;
  case G_MERGE_VALUES: case G_BUILD_VECTOR: case G_CONCAT_VECTORS:
    return &selectBuiltIn<selectMerge>;
  case G_UNMERGE_VALUES: case G_EXTRACT:
    return &selectBuiltIn<selectSplit>;
  default:
    break;
  }
  // clang-format on
  if (Desc.is(table::IsGeneric))
    return &selectBuiltIn<selectOther>;
  if (Desc.is(table::IsDebug))
    return &keep;
  return Desc.is(table::IsCall) || Opc == Undescribed ? &keepPhysical<true> : &keepPhysical<false>;
}

Step::Handler InstructionSelect::DefaultSteps::findIfUnused(const MachineInstr &Seen,
                                                            const table::Instr &Desc) {
  constexpr unsigned Effects = table::MayLoad | table::MayStore | table::HasSideEffects |
                               table::MayRaiseFPException | table::IsCall | table::IsTerminator;
  if (Seen.getOpcode() == COPY)
    return &erase<2, COPY>;
  if (Seen.getOpcode() == G_CONSTANT)
    return &erase<2, G_CONSTANT>;
  if (Desc.is(Effects) || !Desc.is(table::IsGeneric))
    return &eraseOrSelect;
  return Seen.getNumOperands() == 2   ? &erase<2, G_TRUNC>
         : Seen.getNumOperands() == 3 ? &erase<3, G_ADD>
                                      : &erase<4, G_ICMP>;
}

} // namespace tessel
