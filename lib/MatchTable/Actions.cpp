// The part of the bytecode that fills locals and, once a rule has matched, prepares its output.
#include "Handlers.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;
using MO = MachineOperand;

//===-- Locals -------------------------------------------------------------===//

TESSEL_HANDLER(SetOperand) {
  Frame->Locals[PC[1]] = operandAt(PC + 2, Frame);
  TESSEL_GO_TO(PC + 4);
}

TESSEL_HANDLER(SetValueOf) {
  const MO &Source = operandAt(PC + 2, Frame);
  Frame->Locals[PC[1]] = MO::imm(Source.isReg() ? 0 : Source.Value);
  TESSEL_GO_TO(PC + 4);
}

TESSEL_HANDLER(SetSmallImm) {
  Frame->Locals[PC[1]] = MO::imm(static_cast<int8_t>(PC[2]));
  TESSEL_GO_TO(PC + 3);
}

TESSEL_HANDLER(SetImm) {
  const auto [Value, End] = evaluate(E, PC + 2, Frame);
  Frame->Locals[PC[1]] = MO::imm(Value);
  TESSEL_GO_TO(End);
}

TESSEL_HANDLER(SetPhysReg) {
  Frame->Locals[PC[1]] = MO::physical(read<PhysReg>(PC + 2));
  TESSEL_GO_TO(PC + 4);
}

TESSEL_HANDLER(SetSettingReg) {
  Frame->Locals[PC[1]] = MO::physical(E.MF->getSetting(PC[2]));
  TESSEL_GO_TO(PC + 3);
}

TESSEL_HANDLER(SetTargetFlags) {
  Frame->Locals[PC[1]].Tag = PC[2];
  TESSEL_GO_TO(PC + 3);
}

//===-- The start and the end of a rewrite ---------------------------------===//

TESSEL_HANDLER(Commit) { TESSEL_GO_TO(PC + 1 + AddressSize); }

[[gnu::noinline]] const uint8_t *
GIMatchTableExecutor::Handlers::runDeferred(TESSEL_HANDLER_PARAMETERS) {
  Slot *Callee = Frame + PC[1];
  E.Dispatch[*Callee->Deferred](E, Callee->Deferred, Callee, Regs);
  TESSEL_GO_TO(PC + 2);
}

TESSEL_HANDLER(Render) {
  if (Frame[PC[1]].Deferred) [[unlikely]]
    TESSEL_TAIL return runDeferred(E, PC, Frame, Regs);
  TESSEL_GO_TO(PC + 2);
}

TESSEL_HANDLER(Absorb) {
  E.Out.absorb(*Frame[PC[1]].MI);
  TESSEL_GO_TO(PC + 2);
}

TESSEL_HANDLER(Refuse) {
  E.Out.refuse(E.Target.str(E.Target.Messages[read<uint16_t>(PC + 1)]));
  TESSEL_GO_TO(PC + 3);
}

TESSEL_HANDLER(Return) { return PC; }

TESSEL_HANDLER(Done) {
  E.Out.finish();
  return PC;
}

//===-- Registers ----------------------------------------------------------===//

[[gnu::cold]] static void refuseOperand(Rewriter &Out) {
  Out.refuse("the rule needs a virtual register where there is none");
}

TESSEL_HANDLER(NewReg) {
  Frame->Locals[PC[1]] = MO::use(E.Out.createReg(read<RegClassId>(PC + 2)));
  TESSEL_GO_TO(PC + 4);
}

TESSEL_HANDLER(NewRegLike) {
  if (const MO &Model = operandAt(PC + 2, Frame); Model.isVirtualReg()) {
    Frame->Locals[PC[1]] = MO::use(E.Out.createRegLike(Model.getReg(), read<uint16_t>(PC + 4)));
  } else {
    Frame->Locals[PC[1]] = MO::physical(0);
    refuseOperand(E.Out);
  }
  TESSEL_GO_TO(PC + 6);
}

TESSEL_HANDLER(Constrain) {
  // Only the operands of copies are constrained here, and a copy can cross classes.
  if (const MO &Operand = operandAt(PC + 1, Frame); Operand.isVirtualReg())
    E.Out.tryConstrain(Operand.getReg(), read<RegClassId>(PC + 3));
  TESSEL_GO_TO(PC + 5);
}

TESSEL_HANDLER(ConstrainToSubReg) {
  if (const MO &Operand = operandAt(PC + 1, Frame); Operand.isVirtualReg())
    E.Out.constrainToSubReg(Operand.getReg(), read<SubRegId>(PC + 3));
  else
    refuseOperand(E.Out);
  TESSEL_GO_TO(PC + 5);
}

//===-- Hooks --------------------------------------------------------------===//

void GIMatchTableExecutor::Handlers::requireHook(GIMatchTableExecutor &E, bool Succeeded,
                                                 const uint8_t *HookField) {
  if (!Succeeded)
    E.Out.refuse("the hook " + E.Target.str(E.Target.Hooks[read<uint16_t>(HookField)]) + " failed");
}

TESSEL_HANDLER(CallRenderHook) {
  MO &Result = Frame->Locals[PC[1]] = MO::imm(0);
  requireHook(E, callHook(E, PC + 2, *Frame[PC[4]].MI, &operandAt(PC + 5, Frame), Result), PC + 2);
  TESSEL_GO_TO(PC + 7);
}

TESSEL_HANDLER(CallSelectHook) {
  ++E.NumHookSelections;
  const auto [Succeeded, End] = evaluate(E, PC + 1, Frame);
  requireHook(E, Succeeded != 0, PC + 2);
  TESSEL_GO_TO(End);
}

} // namespace tessel
