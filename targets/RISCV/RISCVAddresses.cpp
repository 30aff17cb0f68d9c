// The one address that needs a memory operand, which a rule cannot make.
#include "RISCVHooks.h"

namespace tessel {

bool selectAddressFromGOT(HookCall &Call) {
  const std::optional<unsigned> Opc = Call.MF.getTarget().find(table::NameKind::Instr, "PseudoLGA");
  if (!Opc)
    return false;
  Call.Out.emit(*Opc, {MachineOperand::def(Call.MI.getReg(0)), *Call.Operands[0]},
                Rewriter::MainInstr);
  // Later passes hoist and share the load only if they know that the table never changes.
  const LLT Pointer = Call.MF.getType(Call.MI.getReg(0));
  const MachineMemOperand Entry = {
      .Text = "(dereferenceable invariant load (p0) from got)",
      .MemoryType = Pointer,
      .LogAlign = static_cast<uint8_t>(llvm::Log2_32(Pointer.getSizeInBits() / 8)),
      .Flags = MachineMemOperand::Load | MachineMemOperand::Dereferenceable |
               MachineMemOperand::Invariant,
      .In = MachineMemOperand::Area::GOT};
  Call.MI.getPrev()->Memory = Call.MF.addMemOperands(Entry);
  return true;
}

} // namespace tessel
