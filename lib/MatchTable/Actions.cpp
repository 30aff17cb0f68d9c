// The part of the bytecode that fills locals and, once a rule has matched, rewrites.
#include "Handlers.h"
#include "Output.h"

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

TESSEL_HANDLER(Commit) {
  if (E.StopsAtCommit) [[unlikely]]
    return PC;
  E.Out.begin(*E.Root);
  TESSEL_GO_TO(PC + 1 + AddressSize);
}

TESSEL_HANDLER(Render) {
  if (Slot *Callee = Frame + PC[1]; Callee->Deferred) [[unlikely]]
    Dispatch[*Callee->Deferred](E, Callee->Deferred, Callee, Regs);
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

[[gnu::cold, gnu::noinline]] static void refuseOperand(Rewriter &Out) {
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

//===-- Instructions -------------------------------------------------------===//

/// A matched register in a new place, where its old flags, such as `killed`, may not hold.
static MO withFlags(MO Reg, unsigned Flags) {
  Reg.Flags = Flags;
  Reg.Tag = 0;
  return Reg;
}

static const uint8_t *skipItems(const uint8_t *PC, unsigned Count) {
  while (Count-- != 0)
    for (const char Letter : StringRef(ItemCodeFields[*PC++]))
      PC += getFieldSize(Letter);
  return PC;
}

template <bool HasRest>
[[gnu::always_inline]] inline const uint8_t *
GIMatchTableExecutor::Handlers::build(GIMatchTableExecutor &E, const uint8_t *PC,
                                      const Slot *Frame) {
  const uint8_t *Head = std::exchange(PC, PC + 6);
  const unsigned NumItems = Head[5];
  ArrayRef<MO> Rest;
  if (HasRest) {
    const uint8_t *Field = skipItems(PC, NumItems);
    Rest = Frame[Field[0]].MI->operands().drop_front(Field[1]);
  }
  Rewriter::Output Made(E.Out, read<Opcode>(Head + 1), Head[3], NumItems + Rest.size());
  const table::Operand *Wanted = Made.getDescribedOperands();
  unsigned NumDefs = 0;
  const auto Define = [&](const MO &Reg, unsigned Flags,
                          bool IsConstrained) __attribute__((always_inline)) {
    ++NumDefs;
    if (!Reg.isVirtualReg()) [[unlikely]] {
      Made.addOther(MO::physical(Reg.isReg() ? Reg.getPhysReg() : 0, Flags));
      if (!Reg.isReg())
        refuseOperand(E.Out);
    } else if (IsConstrained) {
      Made.addDef(withFlags(Reg, Flags), *Wanted);
    } else {
      Made.addDef(withFlags(Reg, Flags));
    }
  };
  const auto Use = [&](const MO &Operand, bool IsConstrained) __attribute__((always_inline)) {
    if (Operand.isVirtualReg()) {
      const MO Reg = withFlags(Operand, Operand.Flags & RegState::Undef);
      IsConstrained ? Made.addUse(Reg, *Wanted) : Made.addUse(Reg);
    } else if (Operand.isReg()) {
      Made.addOther(withFlags(Operand, Operand.Flags & RegState::Undef));
    } else {
      Made.addOther(Operand);
    }
  };
  const auto Take = [&](size_t Size) { return std::exchange(PC, PC + 1 + Size) + 1; };
  constexpr unsigned Dead = RegState::Define | RegState::Dead;
  for (const table::Operand *End = Wanted + NumItems; Wanted != End; ++Wanted) {
    switch (static_cast<ItemCode>(*PC)) {
    case ItemCode::ResultIn:
      Take(0);
      Define(*Frame[SubjectSlot].Operands, RegState::Define, true);
      break;
    case ItemCode::DefIn:
      Define(operandAt(Take(2), Frame), RegState::Define, true);
      break;
    case ItemCode::DeadDefIn:
      Define(operandAt(Take(2), Frame), Dead, true);
      break;
    case ItemCode::Def:
      Define(operandAt(Take(2), Frame), RegState::Define, false);
      break;
    case ItemCode::DeadDef:
      Define(operandAt(Take(2), Frame), Dead, false);
      break;
    case ItemCode::PhysDef:
      ++NumDefs;
      Made.addOther(MO::physical(read<PhysReg>(Take(2)), RegState::Define));
      break;
    case ItemCode::UseIn:
      Use(operandAt(Take(2), Frame), true);
      break;
    case ItemCode::Use:
      Use(operandAt(Take(2), Frame), false);
      break;
    case ItemCode::UseSubReg: {
      const uint8_t *Field = Take(4);
      MO Reg = operandAt(Field, Frame);
      Reg.Value = Reg.isReg() ? read<SubRegId>(Field + 2) : Reg.Value;
      Use(Reg, false);
      break;
    }
    case ItemCode::PhysUse:
      Made.addOther(MO::physical(read<PhysReg>(Take(2))));
      break;
    case ItemCode::ValueOf:
      Made.addOther(MO::imm(operandAt(Take(2), Frame).Value));
      break;
    case ItemCode::Zero:
      Take(0);
      Made.addOther(MO::imm(0));
      break;
    case ItemCode::SmallImm:
      Made.addOther(MO::imm(static_cast<int8_t>(*Take(1))));
      break;
    case ItemCode::SubRegIndex:
      Made.addOther(MO::subRegIndex(read<SubRegId>(Take(2))));
      break;
    default:
      __builtin_unreachable();
    }
  }
  if (HasRest) {
    Made.finish(Rest, Head[4]);
    return PC + 2;
  }
  Made.finish(NumDefs, Head[4]);
  return PC;
}

TESSEL_HANDLER(Build) { TESSEL_GO_TO(build<false>(E, PC, Frame)); }
TESSEL_HANDLER(BuildWithRest) { TESSEL_GO_TO(build<true>(E, PC, Frame)); }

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
