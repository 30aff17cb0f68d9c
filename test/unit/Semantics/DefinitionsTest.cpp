// Widths are checked only when a definition is executed, so this executes those of each target.
#include "AMDGPUTarget.h"
#include "RISCVTarget.h"

#include "tessel/Semantics/Executor.h"
#include "tessel/Table/CreateSubtarget.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace tessel;
using namespace tessel::semantics;

/// The faults of the target's own instructions, with zero for each immediate, a line each.
static std::string findFaults(const TargetDefinition &Definition, StringRef Triple,
                              StringRef Processor) {
  const TargetDescription Target(Definition.Table);
  const Subtarget STI = cantFail(createSubtarget(Target, Triple, Processor, ""));
  Definitions Defs(Target);
  TermPool Terms;
  Executor Machine(Defs, STI, Terms);
  std::string Faults;
  for (size_t Opc = TargetOpcode::FirstTargetOpcode; Opc != Target.Instrs.size(); ++Opc) {
    const table::Instr &Desc = Target.Instrs[Opc];
    Instance Instr = {.Opc = static_cast<Opcode>(Opc), .NumResults = Desc.NumDefs};
    if (Desc.is(table::IsGeneric))
      continue;
    for (const table::Operand &Slot : Target.getOperands(Desc)) {
      const unsigned Width = Machine.getClassWidth(Slot.Class);
      Instr.Operands.push_back(Instr.Operands.size() < Desc.NumDefs ? Operand::result(Width)
                               : Slot.Class ? Operand::value(Terms.variable(Width, "x"))
                                            : Operand::immediate(Terms.constant(64, 0)));
    }
    PhysicalState State;
    const std::string Fault = toString(Machine.execute(Instr, State).takeError());
    // What is read from an immediate or a memory operand may need a real one.
    if (!Fault.empty() && Fault.find("is not modelled") == std::string::npos &&
        Fault.find("must be from") == std::string::npos)
      Faults += Fault + "\n";
  }
  return Faults;
}

TEST(Definitions, EveryRISCVInstructionExecutes) {
  EXPECT_EQ(findFaults(getRISCVTarget(), "riscv32", ""), "");
  EXPECT_EQ(findFaults(getRISCVTarget(), "riscv64", ""), "");
}

TEST(Definitions, EveryAMDGPUInstructionExecutes) {
  for (const char *Processor : {"tahiti", "gfx900", "gfx1030", "gfx1100"})
    EXPECT_EQ(findFaults(getAMDGPUTarget(), "amdgcn", Processor), "") << Processor;
}
