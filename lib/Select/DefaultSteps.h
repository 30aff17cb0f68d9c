// The steps that end the way of an instruction that no rule takes.
#pragma once

#include "tessel/Select/InstructionSelect.h"

namespace tessel {

class InstructionSelect::DefaultSteps {
  using Step = trace::Step;

public:
  static GIMatchTableExecutor::Defaults find(const MachineInstr &Seen, const table::Instr &Desc) {
    return {findIfUnmatched(Seen.getOpcode(), Desc), findIfUnused(Seen, Desc)};
  }
  static Step::Handler findIfUnmatched(Opcode Opc, const table::Instr &Desc);
  static bool eraseIfDead(InstructionSelect &Pass, MachineInstr &MI);

private:
  static Step::Handler findIfUnused(const MachineInstr &Seen, const table::Instr &Desc);
  static InstructionSelect &getOwner(Rewriter &Out);

  static Step *eraseOrSelect(Rewriter &Out, Step *Self, VRegInfo *Regs);
  template <unsigned NumOperands, Opcode Like>
  static Step *erase(Rewriter &Out, Step *Self, VRegInfo *Regs);
  static Step *keep(Rewriter &Out, Step *Self, VRegInfo *Regs);
  static Step *keepCopy(Rewriter &Out, Step *Self, VRegInfo *Regs);
  template <bool MakesCall> static Step *keepPhysical(Rewriter &Out, Step *Self, VRegInfo *Regs);
  template <bool (*Select)(const MachineInstr &, Rewriter &)>
  static Step *selectBuiltIn(Rewriter &Out, Step *Self, VRegInfo *Regs);
};

} // namespace tessel
