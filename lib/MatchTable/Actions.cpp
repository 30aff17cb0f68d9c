// The part of the bytecode that rewrites, once a rule has matched.
#include "tessel/MatchTable/GIMatchTableExecutor.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;
using MO = MachineOperand;

/// A matched operand as a plain use: its old flags, such as `killed`, may not hold in a new place.
static MO asUse(MO Operand) {
  if (Operand.isReg()) {
    Operand.Flags &= RegState::Undef;
    Operand.Tag = 0;
  }
  return Operand;
}

const uint8_t *GIMatchTableExecutor::build(const uint8_t *PC, const Slot *Frame) {
  const uint8_t *Header = std::exchange(PC, PC + 5);
  Building.clear();
  for (unsigned Count = Header[4]; Count != 0; --Count) {
    const auto Kind = static_cast<Item>(PC[0]);
    const uint8_t *Field = PC + 1;
    PC += 3;
    switch (Kind) {
    case Item::Use:
      Building.push_back(asUse(operandAt(Field, Frame)));
      break;
    case Item::UseSubReg:
      Building.push_back(asUse(operandAt(Field, Frame)));
      Building.back().Value = read<SubRegId>(PC);
      PC += 2;
      break;
    case Item::Def:
    case Item::DeadDef:
      Building.push_back(operandAt(Field, Frame));
      Building.back().Flags = RegState::Define | (Kind == Item::DeadDef ? RegState::Dead : 0);
      break;
    case Item::ValueOf:
      Building.push_back(MO::imm(operandAt(Field, Frame).Value));
      break;
    case Item::SmallImm:
      Building.push_back(MO::imm(static_cast<int8_t>(*Field)));
      --PC;
      break;
    case Item::PhysUse:
    case Item::PhysDef:
      Building.push_back(
          MO::physical(read<PhysReg>(Field), Kind == Item::PhysDef ? RegState::Define : 0));
      break;
    case Item::SubRegIndex:
      Building.push_back(MO::subRegIndex(read<SubRegId>(Field)));
      break;
    case Item::Rest:
      append_range(Building, Frame[Field[0]].MI->operands().drop_front(Field[1]));
      break;
    }
  }
  Out.emit(read<Opcode>(Header), Building, Header[2], Header[3]);
  return PC;
}

const uint8_t *GIMatchTableExecutor::runAction(Op Action, const uint8_t *PC, Slot *Frame) {
  const auto Local = [&]() -> MO & { return Frame->Locals[PC[0]]; };
  const auto RequireHook = [&](bool Succeeded, const uint8_t *HookField) {
    if (!Succeeded)
      Out.refuse("the hook " + Target.str(Target.Hooks[read<uint16_t>(HookField)]) + " failed");
  };
  switch (Action) {
  case Op::SetPhysReg:
    Local() = MO::physical(read<PhysReg>(PC + 1));
    return PC + 3;
  case Op::SetSettingReg:
    Local() = MO::physical(MF->getSetting(PC[1]));
    return PC + 2;
  case Op::SetTargetFlags:
    Local().Tag = PC[1];
    return PC + 2;
  case Op::Render:
    if (Slot *Callee = Frame + PC[0]; Callee->Deferred)
      run(Code + Callee->Deferred, Callee);
    return PC + 1;
  case Op::NewReg:
    Local() = MO::use(Out.createReg(read<RegClassId>(PC + 1)));
    return PC + 3;
  case Op::NewRegLike:
    if (const MO &Model = operandAt(PC + 1, Frame); Model.isVirtualReg()) {
      Local() = MO::use(Out.createRegLike(Model.getReg(), read<uint16_t>(PC + 3)));
    } else {
      Local() = MO::physical(0);
      Out.refuse("the rule needs a virtual register where there is none");
    }
    return PC + 5;
  case Op::Constrain:
    // Only the operands of copies are constrained here, and a copy can cross classes.
    if (const MO &Operand = operandAt(PC, Frame); Operand.isVirtualReg())
      Out.tryConstrain(Operand.getReg(), read<RegClassId>(PC + 2));
    return PC + 4;
  case Op::ConstrainToSubReg:
    if (const MO &Operand = operandAt(PC, Frame); Operand.isVirtualReg())
      Out.constrainToSubReg(Operand.getReg(), read<SubRegId>(PC + 2));
    else
      Out.refuse("the rule takes a subregister of what is no virtual register");
    return PC + 4;
  case Op::Absorb:
    Out.absorb(*Frame[PC[0]].MI);
    return PC + 1;
  case Op::CallRenderHook:
    Local() = MO::imm(0);
    RequireHook(callHook(PC + 1, *Frame[PC[3]].MI, &operandAt(PC + 4, Frame), Local()), PC + 1);
    return PC + 6;
  case Op::CallSelectHook: {
    const uint8_t *Call = PC;
    RequireHook(evaluate(Call, Frame) != 0, PC + 1);
    return Call;
  }
  case Op::Refuse:
    Out.refuse(Target.str(Target.Messages[read<uint16_t>(PC)]));
    return PC + 2;
  default:
    llvm_unreachable("not an action");
  }
}

} // namespace tessel
