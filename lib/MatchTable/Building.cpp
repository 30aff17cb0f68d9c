// The part of the bytecode that emits instructions.
#include "Handlers.h"
#include "Output.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;
using MO = MachineOperand;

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
        refuseOperand(E);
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
    case ItemCode::Result:
      Take(0);
      Define(*Frame[SubjectSlot].Operands, RegState::Define, false);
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
    case ItemCode::KeptIn:
      Take(0);
      Use(Frame[SubjectSlot].Operands[Made.getNumAdded()], true);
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

//===-- In place -----------------------------------------------------------===//

[[gnu::noinline]] const uint8_t *
GIMatchTableExecutor::Handlers::replaceSlowly(TESSEL_HANDLER_PARAMETERS) {
  build<false>(E, PC, Frame);
  E.Out.finish();
  return PC;
}

[[gnu::noinline]] const uint8_t *
GIMatchTableExecutor::Handlers::settleReplacement(TESSEL_HANDLER_PARAMETERS) {
  Rewriter::Replacement::settle(E.Out);
  return PC;
}

/// Build and Done, where the root can become the instruction. It calls nothing, and so has little
/// to save.
TESSEL_HANDLER(Replace) {
  const unsigned NumItems = PC[5];
  const auto First = static_cast<ItemCode>(PC[6]);
  const bool HasResult =
      NumItems != 0 && (First == ItemCode::ResultIn || First == ItemCode::Result);
  if (!Rewriter::Replacement::isPossible(E.Out, NumItems, HasResult)) [[unlikely]]
    TESSEL_TAIL return replaceSlowly(E, PC, Frame, Regs);
  Rewriter::Replacement Made(E.Out, read<Opcode>(PC + 1), PC[3]);
  const table::Operand *Wanted = Made.getDescribedOperands();
  const table::Operand *End = Wanted + NumItems;
  PC += 6;
  if (HasResult) {
    Made.keepResult(First == ItemCode::ResultIn ? Wanted : nullptr);
    ++PC;
    ++Wanted;
  }
  for (; Wanted != End; ++Wanted) {
    const auto Kind = static_cast<ItemCode>(*PC);
    if (Kind == ItemCode::KeptIn) {
      Made.keepUse(*Wanted);
      PC += 1;
    } else if (Kind == ItemCode::ValueOf) {
      Made.setOther(MO::imm(operandAt(PC + 1, Frame).Value));
      PC += 3;
    } else if (Kind == ItemCode::UseIn || Kind == ItemCode::Use) {
      Made.set(operandAt(PC + 1, Frame), Kind == ItemCode::UseIn ? Wanted : nullptr);
      PC += 3;
    } else if (Kind == ItemCode::PhysUse) {
      Made.setOther(MO::physical(read<PhysReg>(PC + 1)));
      PC += 3;
    } else {
      Made.setOther(MO::imm(Kind == ItemCode::Zero ? 0 : static_cast<int8_t>(PC[1])));
      PC += Kind == ItemCode::Zero ? 1 : 2;
    }
  }
  if (!Made.finish()) [[unlikely]]
    TESSEL_TAIL return settleReplacement(E, PC, Frame, Regs);
  return PC;
}

} // namespace tessel
