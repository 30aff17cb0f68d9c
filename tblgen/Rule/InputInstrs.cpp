// The part of InputLowering that finds the instruction for a node, and tests what it is.
#include "InputLowering.h"
#include "Lacks.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace TargetOpcode;
using table::OperandRole;

bool InputLowering::comparesFloats(const PatternNode &Compare, size_t ConditionIndex) const {
  // A target's own comparison may take a mask first, so it is the value next to the condition.
  const PatternNode &Value =
      Compare.Children[ConditionIndex ? ConditionIndex - 1 : Compare.Children.size() > 1];
  const TypeSet &Compared = Types.getTypes(Value);
  const bool MayBeFloat = (Compared & Target.Types.Floats).any();
  const bool MayBeInteger = (Compared & Target.Types.Integers).any();
  if (MayBeFloat != MayBeInteger)
    return MayBeFloat;
  // A class may hold both; a condition such as SETOLT still tells them apart.
  const Record *Condition = Compare.Children[ConditionIndex].Operator;
  if (Condition && Condition->isSubClassOf("CondCode") &&
      getText(*Condition, "ICmpPredicate").empty())
    return true;
  fail("cannot infer whether " + Value.describe() + " is an integer or a float");
}

const Instruction &InputLowering::findInstr(const PatternNode &Node, bool IsAddress) const {
  const std::vector<Instruction> &Instrs = Target.Instrs.Instrs;
  if (Node.Integer)
    return Instrs[G_CONSTANT];
  if (Node.isVectorFill()) {
    const auto Shapes = Target.Types.getShapes(Types.getTypes(Node));
    if (Shapes.size() != 1)
      fail("cannot infer the type of " + Node.describe());
    if (!Shapes.front().isVector())
      unusable(Cause::NoSuchType, "MIR has no vector of one element");
    return Instrs[Shapes.front().isScalable() ? G_SPLAT_VECTOR : G_BUILD_VECTOR];
  }
  const Record &Operator = *Node.Operator;
  if (Node.is("Instruction")) {
    const Instruction &Instr = Target.Instrs.get(Operator);
    // LLVM's translator makes these two as well.
    if (!Instr.is(table::IsGeneric) && Instr.Opc != COPY && Instr.Opc != LOAD_STACK_GUARD)
      unusable(Instr.Name + " is no generic instruction, and so cannot be matched");
    return Instr;
  }
  if (Node.is("Intrinsic"))
    return Target.Instrs.getCall(Operator);
  const Record *Equiv = Target.Instrs.findEquiv(Operator);
  if (!Equiv)
    refuseForLack(Operator);
  const Record *Chosen = &requireDef(*Equiv, "I");
  for (const FragmentUse &Use : Node.Fragments)
    for (const auto &[Bit, Field] :
         {std::pair("IsSignExtLoad", "IfSignExtend"), std::pair("IsZeroExtLoad", "IfZeroExtend")})
      if (isSet(*Use.Def, Bit)) {
        Chosen = getDef(*Equiv, Field);
        if (!Chosen)
          unusable(Cause::NoNodeEquiv,
                   "the GINodeEquiv of " + Operator.getName() + " has no " + Field, &Operator);
      }
  if (getDef(*Equiv, "IfFloatingPoint") && !Node.Children.empty() &&
      comparesFloats(Node, Node.Children.size() - 1))
    Chosen = getDef(*Equiv, "IfFloatingPoint");
  const Instruction &Instr = Target.Instrs.get(*Chosen);
  if (Instr.Flaw)
    throw Fault(*Instr.Flaw);
  return IsAddress && Instr.Opc == G_ADD ? Instrs[G_PTR_ADD] : Instr;
}

bool InputLowering::hasEffects(const PatternNode &Node) const {
  return Node.isOperation() &&
         (findInstr(Node, false).is(Effects) ||
          any_of(Node.Children, [&](const PatternNode &Child) { return hasEffects(Child); }));
}

/// MIR's types give only a size, and its arithmetic is in the IEEE format of that size.
void InputLowering::checkFloatFormats(const PatternNode &Node, const Instruction &Instr) const {
  const auto Check = [&](const PatternNode &Value) {
    const TypeSet &Held = Types.getTypes(Value);
    if ((Held & ~Target.Types.Lookalikes).any())
      return;
    const ValueType &Format = Target.Types[Target.Types.members(Held).front()->Element];
    const auto Constraints = getDefList(requireDef(*Node.Operator, "TypeProfile"), "Constraints");
    const bool Computes = Instr.Opc == G_FCMP || any_of(Constraints, [](const Record *Each) {
                            return Each->isSubClassOf("SDTCisFP");
                          });
    if (Computes && Types.hasStandardFloat(Format.Size))
      unusable(Cause::NoSuchType,
               "MIR cannot tell " + Instr.Name + " on " + Format.Def->getName() +
                   " from the same on f" + Twine(Format.Size),
               Format.Def);
  };
  if (Instr.Opc >= FirstTargetOpcode ||
      is_contained<Opcode>({G_FCONSTANT, G_FNEG, G_FABS, G_FCOPYSIGN}, Instr.Opc))
    return;
  if (Instr.NumDefs != 0)
    Check(Node);
  for_each(Node.Children, Check);
}

void InputLowering::lowerNodeEquiv(const PatternNode &Node, const Instruction &Instr,
                                   const Expr *Slot) {
  checkFloatFormats(Node, Instr);
  const Record &Equiv = *Target.Instrs.findEquiv(*Node.Operator);
  if (isSet(Equiv, "CheckMMOIsNonAtomic"))
    require(Exprs.ask(Query::MemoryOrdering, Slot), 0);
  if (isSet(Equiv, "CheckMMOIsAtomic"))
    require(Exprs.ask(Query::MemoryOrdering, Slot), {1, 2, 4, 5, 6, 7});
  if (const StringRef Guard = getText(Equiv, "Guard"); !Guard.empty()) {
    GuardScope Scope;
    Scope.GetInstr = [Slot] { return Slot; };
    Scope.NumOperands = Instr.Slots.size();
    requireAll(parseGuard(Guard, Target, Scope));
  }
}

/// Tests what the instruction is; its operands are left to lowerInstrOperands.
Binding InputLowering::lowerInstr(const PatternNode &Node, const Instruction &Instr,
                                  const Expr *Slot, unsigned NumDefs) {
  Complexity += Node.Integer ? 5 : 3;
  const bool IsIntrinsic = Node.is("Intrinsic");
  require(Exprs.ask(Query::Opcode, Slot), Instr.Opc);
  if (IsIntrinsic)
    require(Exprs.ask(Query::Intrinsic, Slot),
            Target.Intrinsics.add(getIntrinsicName(*Node.Operator)));
  else
    Accesses |=
        Instr.Flags & (Instr.is(table::HasSideEffects) ? 0 : table::MayLoad | table::MayStore);
  if (IsIntrinsic || Instr.is(table::HasVariadicDefs))
    require(Exprs.ask(Query::NumDefs, Slot), NumDefs);
  else if (NumDefs != Instr.NumDefs)
    unusable(Node.describe() + " has " + Twine(NumDefs) + " results, but " + Instr.Name + " has " +
             Twine(Instr.NumDefs));
  const bool TakesRest = !Node.Children.empty() && Node.Children.back().isNamed("variable_ops");
  if (TakesRest &&
      (Slot->K != Expr::Subject || Node.Children.size() - 1 > Instr.inputSlots().size()))
    fail("variable_ops may only follow the described operands of the root");
  if (Node.isVectorFill())
    require(Exprs.ask(Query::VectorFill, Exprs.getOperand(Slot, 0)),
            Node.isNamed("immAllZerosV") ? 0 : -1);
  else if (Instr.is(table::IsVariadic) && !Instr.is(table::HasVariadicDefs) && !TakesRest)
    require(Exprs.ask(Query::NumOperands, Slot), NumDefs + IsIntrinsic + Node.Children.size());
  if (Node.is("SDNode"))
    lowerNodeEquiv(Node, Instr, Slot);
  noteTypesOf(Instr, Slot);
  Binding Bound = {.Kind = ValueKind::Register, .Instr = Slot, .Node = &Node};
  Bound.NumOperands = Instr.Slots.size();
  if (Node.Children.empty() && Instr.inputSlots().size() == 1 && !IsIntrinsic &&
      !Node.isVectorFill()) {
    Bound.Payload = Exprs.getOperand(Slot, NumDefs);
    Bound.Kind = Instr.Opc == G_CONSTANT || Instr.Opc == G_FCONSTANT ? ValueKind::Immediate
                                                                     : ValueKind::Unknown;
    const auto Shapes = Types.getShapesToTest(Node);
    if (Bound.Kind == ValueKind::Immediate &&
        (Shapes.empty() || any_of(Shapes, [](LLT Shape) { return Shape.getSizeInBits() > 64; })))
      require(Exprs.ask(Query::IsImm, Bound.Payload));
  }
  return Bound;
}

void InputLowering::lowerInstrOperands(const PatternNode &Node, const Instruction &Instr,
                                       const Expr *Slot, unsigned NumDefs) {
  if (Node.Integer)
    return lowerLiteral(Node, {.Operand = Exprs.getOperand(Slot, 1), .IsImmediate = true});
  if (Node.isVectorFill())
    return;
  const bool IsIntrinsic = Node.is("Intrinsic");
  const bool IsCompare = Node.is("SDNode") && (Instr.Opc == G_ICMP || Instr.Opc == G_FCMP);
  const ArrayRef<MachineSlot> Inputs = Instr.inputSlots();
  const size_t Given = Node.Children.size();
  if (!Instr.is(table::IsVariadic) &&
      (Given > Inputs.size() || any_of(Inputs.drop_front(Given), [](const MachineSlot &Each) {
         return Each.Role == OperandRole::Register;
       })))
    unusable(Node.describe() + " has " + Twine(Given) + " operands, but " + Instr.Name + " has " +
             Twine(Inputs.size()));
  for (const auto &[Index, Child] : enumerate(Node.Children)) {
    // The condition of a comparison is a node's last operand but an instruction's first.
    const size_t Input = IsCompare ? (Index + 1) % Given : Index + IsIntrinsic;
    if (NumDefs + Input > std::numeric_limits<uint8_t>::max())
      unusable(Cause::OverLimit, "an instruction in a pattern may have at most 256 operands");
    Place At = {Exprs.getOperand(Slot, NumDefs + Input)};
    if (IsIntrinsic) {
      At.IsImmediate = isImmediateArgument(*Node.Operator, Index);
      At.IsRegister = !At.IsImmediate && Child.isOperandLeaf();
    } else if (Input < Inputs.size()) {
      At.IsRegister = Inputs[Input].Role == OperandRole::Register;
      // Where the description does not say which an operand is, the pattern may.
      const bool IsValue = (Child.isOperation() && !Child.isNamed("imm")) ||
                           any_of(Child.Constraints, [&](const Record *Each) {
                             return Target.Registers.getClassOf(Each);
                           });
      At.IsImmediate = !At.IsRegister && Instr.Opc != COPY &&
                       (!IsValue || Inputs[Input].Role == OperandRole::Immediate);
      At.IsAddress =
          Instr.is(Effects) && Inputs[Input].Def && isSet(*Inputs[Input].Def, "IsPointer");
    }
    if (Child.isNamed("variable_ops"))
      Rest = At.Operand;
    else if (Child.is("CondCode"))
      lowerCondition(Child, At.Operand,
                     Instr.Opc < FirstTargetOpcode ? Instr.Opc == G_FCMP
                                                   : comparesFloats(Node, Index));
    else
      lowerOperand(Child, At);
  }
}

void InputLowering::lowerCondition(const PatternNode &Node, const Expr *Operand, bool IsFloat) {
  require(Exprs.ask(Query::Value, Operand), getPredicatesOf(*Node.Operator, IsFloat));
  bind(Node, {.Operand = Operand, .IsUsed = true});
}

} // namespace tessel::tblgen
