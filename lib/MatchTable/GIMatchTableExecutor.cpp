// The tests and the control flow of the bytecode. Actions.cpp has what rewrites.
#include "tessel/MatchTable/GIMatchTableExecutor.h"

#include "Evaluator.h"

#include "tessel/MatchTable/Queries.h"

using namespace llvm;

namespace tessel {

using namespace bytecode;

GIMatchTableExecutor::GIMatchTableExecutor(const TargetDescription &Target,
                                           ArrayRef<HookFunction> Hooks, GISelKnownBits &KB,
                                           Rewriter &Out)
    : Target(Target), Code(Target.Bytecode.data()), Hooks(Hooks), KB(KB), Out(Out) {
  const table::Limits &Limits = Target.Limits.front();
  Slots.resize(Limits.NumSlots);
  Locals.resize(size_t{Limits.NumSlots} * Limits.NumLocals);
  for (const auto &[Index, Each] : enumerate(Slots))
    Each.Locals = Locals.data() + Index * Limits.NumLocals;
}

void GIMatchTableExecutor::startFunction(MachineFunction &Function) {
  MF = &Function;
  Predicates = Function.getSubtarget().Predicates;
  // A predicate's hook is about no instruction, but every hook is given one.
  MachineInstr None;
  enter(Slots.data(), &None, nullptr);
  for (const auto &[Predicate, Holds] : zip(Target.Predicates, Predicates))
    if (const uint8_t *PC = Code + Predicate.Code; Predicate.IsPerFunction)
      Holds = evaluate(PC, Slots.data()) != 0;
}

const VRegInfo &GIMatchTableExecutor::infoAt(const uint8_t *Field, const Slot *Frame) const {
  static constexpr VRegInfo None;
  const MachineOperand &Operand = operandAt(Field, Frame);
  return Operand.isVirtualReg() && !Operand.getSubReg() ? MF->getInfo(Operand.getReg()) : None;
}

int64_t GIMatchTableExecutor::query(const uint8_t *Fields, const Slot *Frame) {
  const auto Q = static_cast<Query>(Fields[0]);
  if (Q == Query::Value)
    return operandAt(Fields + 1, Frame).isReg() ? 0 : operandAt(Fields + 1, Frame).Value;
  if (Q == Query::IsInRootBlock) {
    const MachineInstr *Def = getDefThroughCopies(*MF, operandAt(Fields + 1, Frame));
    return Def && Def->getBlock() == Root->getBlock();
  }
  return isAboutInstr(Q) ? queryInstr(Q, *MF, *Frame[Fields[1]].MI, *Root)
                         : queryOperand(Q, *MF, KB, operandAt(Fields + 1, Frame));
}

bool GIMatchTableExecutor::callHook(const uint8_t *HookField, const MachineInstr &MI,
                                    ArrayRef<const MachineOperand *> Operands,
                                    MutableArrayRef<MachineOperand> Results) {
  HookCall Call = {*MF, KB, Out, MI, Operands, Results};
  return Hooks[read<uint16_t>(HookField)](Call);
}

struct GIMatchTableExecutor::Leaves {
  int64_t operator()(ExprOp Operator, const uint8_t *&PC) const {
    const auto Take = [&](size_t Size) { return std::exchange(PC, PC + Size); };
    switch (Operator) {
    case ExprOp::Query:
      return Executor.query(Take(3), Frame);
    case ExprOp::Feature:
      return Executor.MF->getSubtarget().Features[read<uint16_t>(Take(2))];
    case ExprOp::Setting:
      return Executor.MF->getSetting(*Take(1));
    case ExprOp::Same: {
      const uint8_t *Fields = Take(4);
      return operandAt(Fields, Frame).isIdenticalTo(operandAt(Fields + 2, Frame));
    }
    default: {
      const uint8_t *Fields = Take(4);
      SmallVector<const MachineOperand *, 8> Operands;
      for (unsigned Count = Fields[3]; Count != 0; --Count)
        Operands.push_back(&operandAt(Take(2), Frame));
      return Executor.callHook(Fields, *Frame[Fields[2]].MI, Operands);
    }
    }
  }

  GIMatchTableExecutor &Executor;
  const Slot *Frame;
};

int64_t GIMatchTableExecutor::evaluate(const uint8_t *&PC, const Slot *Frame) {
  Leaves Reader = {*this, Frame};
  return evaluateExpression(PC, Reader);
}

/// Zero if the table has no case for Value.
static uint32_t findDenseCase(const uint8_t *Table, int64_t Value) {
  const uint64_t Index = static_cast<uint64_t>(Value) - read<uint16_t>(Table);
  return Index < read<uint16_t>(Table + 2) ? readAddress(Table + 4 + Index * AddressSize) : 0;
}

template <typename Key> static uint32_t findSparseCase(const uint8_t *Table, int64_t Value) {
  constexpr size_t Stride = sizeof(Key) + AddressSize;
  const uint8_t *Case = Table + 2;
  for (size_t Count = read<uint16_t>(Table); Count > 1; Count -= Count / 2)
    if (const uint8_t *Middle = Case + Count / 2 * Stride; read<Key>(Middle) <= Value)
      Case = Middle;
  return read<Key>(Case) == Value ? readAddress(Case + sizeof(Key)) : 0;
}

const uint8_t *GIMatchTableExecutor::run(const uint8_t *PC, Slot *Frame) {
  // Address 0 holds a Reject.
  const uint8_t *Fail = Code;
  const auto Require = [&](bool Holds, size_t Size) { PC = Holds ? PC + Size : Fail; };
  const auto Branch = [&](uint32_t Address) { PC = Address ? Code + Address : Fail; };
  const auto Bind = [&](MachineInstr *Def) {
    if (Def) {
      Frame[PC[0]].MI = Def;
      Frame[PC[0]].Operands = Def->operands().data();
    }
    Require(Def, 3);
  };
  const auto EnterCallee = [&] {
    Slot *Callee = Frame + PC[0];
    enter(Callee, Frame[PC[1]].MI, &operandAt(PC + 1, Frame));
    Callee->Deferred = 0;
    return Callee;
  };
  while (true) {
    switch (const auto Next = static_cast<Op>(*PC++)) {
    case Op::Reject:
      return nullptr;
    case Op::OnFail:
      Fail = Code + readAddress(PC);
      PC += AddressSize;
      break;
    case Op::CheckOpcode:
      Require(Frame[PC[0]].MI->getOpcode() == read<Opcode>(PC + 1), 3);
      break;
    case Op::CheckShape:
      Require(infoAt(PC, Frame).Shape == PC[2], 3);
      break;
    case Op::CheckBank:
      Require(infoAt(PC, Frame).Bank == PC[2], 3);
      break;
    case Op::CheckShapeAndBank:
      Require(infoAt(PC, Frame).Shape == PC[2] && infoAt(PC, Frame).Bank == PC[3], 4);
      break;
    case Op::CheckQuery:
      Require(query(PC, Frame) == static_cast<int8_t>(PC[3]), 4);
      break;
    case Op::CheckPredicate:
      Require(holds(read<uint16_t>(PC)), 2);
      break;
    case Op::Check: {
      const uint8_t *Expression = PC;
      PC = evaluate(Expression, Frame) ? Expression : Fail;
      break;
    }
    case Op::SwitchOpcode:
      Branch(findSparseCase<Opcode>(PC + 1, Frame[PC[0]].MI->getOpcode()));
      break;
    case Op::SwitchShape:
      Branch(findDenseCase(PC + 2, infoAt(PC, Frame).Shape));
      break;
    case Op::SwitchBank:
      Branch(findDenseCase(PC + 2, infoAt(PC, Frame).Bank));
      break;
    case Op::SwitchQuery:
      Branch(findDenseCase(PC + 3, query(PC, Frame)));
      break;
    case Op::Switch: {
      const uint8_t *Table = PC;
      const int64_t Value = evaluate(Table, Frame);
      Branch(findSparseCase<int64_t>(Table, Value));
      break;
    }
    case Op::GetDef:
      Bind(getDef(*MF, operandAt(PC + 1, Frame)));
      break;
    case Op::GetDefThroughCopies:
      Bind(getDefThroughCopies(*MF, operandAt(PC + 1, Frame)));
      break;
    case Op::GetConstant:
      Bind(getConstantDef(*MF, operandAt(PC + 1, Frame)));
      break;
    case Op::GetSource:
      Frame[PC[0]].MI = Frame[PC[1]].MI;
      Frame[PC[0]].Operands = &getSource(*MF, operandAt(PC + 1, Frame));
      PC += 3;
      break;
    case Op::CallMatcher:
      Require(run(Code + readAddress(PC + 3), EnterCallee()), 3 + AddressSize);
      break;
    case Op::CallMatcherHook: {
      const Slot *Callee = EnterCallee();
      Require(callHook(PC + 3, *Callee->MI, Callee->Operands,
                       {Callee->Locals, Target.Limits.front().NumLocals}),
              5);
      break;
    }
    case Op::Accept:
      Frame->Deferred = readAddress(PC);
      return PC;
    case Op::Commit:
    case Op::Done:
      return PC;
    case Op::SetOperand:
      Frame->Locals[PC[0]] = operandAt(PC + 1, Frame);
      PC += 3;
      break;
    case Op::SetImm: {
      const uint8_t *Expression = PC + 1;
      Frame->Locals[PC[0]] = MachineOperand::imm(evaluate(Expression, Frame));
      PC = Expression;
      break;
    }
    case Op::Build:
      PC = build(PC, Frame);
      break;
    default:
      PC = runAction(Next, PC, Frame);
    }
  }
}

} // namespace tessel
