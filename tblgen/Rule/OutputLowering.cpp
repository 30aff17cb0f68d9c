// The statements of an output, and the values in them. OutputInstrs.cpp builds the instructions.
#include "OutputLowering.h"

#include "Lacks.h"

using namespace llvm;

namespace tessel::tblgen {

using bytecode::Item;
using bytecode::Op;
using table::OperandRole;

const Expr *OutputLowering::newLocal() {
  if (Built.NumLocals == std::numeric_limits<uint8_t>::max())
    unusable(Cause::OverLimit, "its output has more than 255 values");
  return Exprs.getOperand(Exprs.get(Expr::Locals), Built.NumLocals++);
}

static size_t countExplicitResults(const Instruction &Instr) {
  return count_if(Instr.Outs, [](const NamedOperand &Out) { return !Out.Default; });
}

void OutputLowering::lowerRule(ArrayRef<PatternNode> Outputs) {
  Undefined = Input.Results;
  for (const Expr *Slot : Input.Absorbed)
    add(Op::Absorb, {Slot});
  for (const Expr *Call : Input.BuildingMatchers)
    add(Op::Render, {Call});
  size_t NumGiven = 0;
  for (const PatternNode &Output : Outputs) {
    if (Output.isNamed("set")) {
      lowerSet(Output, &Output == &Outputs.back());
      continue;
    }
    const size_t Own =
        Output.is("Instruction") ? countExplicitResults(Target.Instrs.get(*Output.Operator)) : 1;
    if (Own != 0 && NumGiven != 0 && Undefined.empty() && !Input.Results.empty())
      fail("the list gives " + Twine(NumGiven + Own) + " results, but the input has " +
           Twine(Input.Results.size()) + ", so that of " + Output.describe() +
           " is lost; write (set ?, ...) around an instruction whose result is not wanted");
    NumGiven += Own;
    lowerResults(Output, &Output == &Outputs.back());
  }
  if (Undefined.size() >
      size_t{Input.ResultIsUnused && is_contained(Undefined, Input.Results.front())})
    fail("the input has " + Twine(Input.Results.size()) + " results, but the output gives " +
         Twine(Input.Results.size() - Undefined.size()));
  finishBuilds(/*IsRule=*/true);
  checkMemoryFlags();
  Built.Actions = std::move(Actions);
}

std::vector<ValueKind> OutputLowering::lowerCase(const PatternNode &Results) {
  if (!Results.isNamed("ops"))
    fail("the results of a case are written (ops ...)");
  const auto IsEmitted = [](const PatternNode &Node) { return Node.isNamed("emit"); };
  Built.NumLocals = Results.Children.size() - count_if(Results.Children, IsEmitted);
  std::vector<ValueKind> Kinds;
  std::vector<Action> Late;
  for (const Expr *Call : Input.BuildingMatchers)
    Late.push_back({Op::Render, {Call}});
  for (const PatternNode &Node : Results.Children) {
    if (IsEmitted(Node)) {
      if (Node.Children.size() != 1 || !Node.Children.front().is("Instruction") ||
          Target.Instrs.get(*Node.Children.front().Operator).ImplicitDefs.empty())
        fail("'emit' takes one instruction, which has Defs");
      lowerInstr(Node.Children.front(), {}, {});
      append_range(Late, std::exchange(Actions, {}));
      continue;
    }
    const size_t Index = Kinds.size();
    const Value Made = lowerSingle(Node, {});
    const Expr *Operand = toOperand(Made);
    Kinds.push_back(Made.Kind);
    // A value that was just computed is computed in place.
    if (Actions.size() == 1 && Actions.back().Kind != Op::Build &&
        Operand->Args.front()->K == Expr::Locals) {
      Actions.back().Fields.front() = Index;
      --Built.NumLocals;
    } else {
      add(Op::SetOperand, {Index, Operand});
    }
    // Matching changes nothing, so a result that takes instructions is made only on commit. Until
    // then it is `$noreg`.
    if (any_of(Actions, [](const Action &Each) {
          return Each.Kind == Op::Build || Each.Kind == Op::CallRenderHook;
        })) {
      Built.Actions.push_back({Op::SetPhysReg, {Index, 0}});
      append_range(Late, Actions);
    } else {
      append_range(Built.Actions, Actions);
      if (!Input.BuildingMatchers.empty())
        append_range(Late, Actions);
    }
    Actions.clear();
  }
  Actions = std::move(Late);
  finishBuilds(/*IsRule=*/false, /*LeavesState=*/any_of(Results.Children, IsEmitted));
  Built.Deferred = std::move(Actions);
  return Kinds;
}

OutputLowering::Result OutputLowering::takeRootResult(const Expr *Operand) {
  if (!is_contained(Undefined, Operand))
    fail("the output defines a result twice, or sets a name of the input");
  erase(Undefined, Operand);
  return {Operand};
}

/// A rule applies only if the root's result is in a bank that its new class belongs to.
void OutputLowering::requireRootBank(const Expr *Operand, RegClassId Class) {
  if (!is_contained(Input.Results, Operand) || Input.RootInstr->hasClassAt(Operand->Value))
    return;
  SmallVector<int64_t, 2> Banks;
  for (const auto &[Id, Bank] : enumerate(Target.Registers.Banks))
    if (Target.Registers.Classes[Class].Banks >> Id & 1 &&
        Bank.mayHold(Input.getResultShapes(Operand->Value)))
      Banks.push_back(static_cast<int64_t>(Id));
  if (!Banks.empty())
    Input.require(Exprs.ask(Query::Bank, Operand), Banks);
}

void OutputLowering::lowerSet(const PatternNode &Set, bool IsLast) {
  if (Set.Children.size() < 2)
    fail("'set' takes the names to define, then a value");
  const ArrayRef<PatternNode> Names = ArrayRef(Set.Children).drop_back();
  SmallVector<Result, 2> Results;
  for (const PatternNode &Name : Names) {
    if (Name.is("Register"))
      Results.push_back({.Physical = static_cast<PhysReg>(Target.Registers.idOf(*Name.Operator))});
    else if (const Binding *Bound = Input.use(Name.getName()))
      Results.push_back(takeRootResult(Bound->Operand));
    else
      Results.push_back({.IsDead = Name.getName().empty()});
  }
  // Results that nothing names are read from the registers that it defines implicitly.
  if (const PatternNode &Output = Set.Children.back(); IsLast && Output.is("Instruction")) {
    const Instruction &Instr = Target.Instrs.get(*Output.Operator);
    const size_t Explicit = countExplicitResults(Instr);
    while (Results.size() >= Explicit && Results.size() < Explicit + Instr.ImplicitDefs.size() &&
           !Undefined.empty() && !Input.ResultIsUnused)
      Results.push_back(takeRootResult(Undefined.front()));
  }
  defineFrom(Set.Children.back(), Results);
  for (const auto &[Name, Defined] : zip(Names, Results))
    if (!Name.getName().empty() && !Temporaries.try_emplace(Name.getName(), Defined.Operand).second)
      fail("the output sets " + Name.describe() + " twice");
}

void OutputLowering::lowerResults(const PatternNode &Output, bool IsLast) {
  size_t Count = 1;
  if (Output.is("Instruction")) {
    const Instruction &Instr = Target.Instrs.get(*Output.Operator);
    Count = countExplicitResults(Instr);
    // Results beyond the explicit ones are read from the registers that it defines implicitly.
    if (IsLast && !Input.ResultIsUnused)
      Count += Instr.ImplicitDefs.size();
  } else if (Undefined.empty()) {
    fail("the output " + Output.describe() + " gives a result that the input lacks");
  }
  SmallVector<Result, 2> Results;
  while (Results.size() != Count && !Undefined.empty())
    Results.push_back(takeRootResult(Undefined.front()));
  defineFrom(Output, Results);
}

void OutputLowering::defineFrom(const PatternNode &Output, MutableArrayRef<Result> Results) {
  if (Output.is("Instruction")) {
    // A physical register outside the class of the result takes a copy.
    const Instruction &Instr = Target.Instrs.get(*Output.Operator);
    if (Results.size() != 1 || !Results.front().Physical ||
        Instr.Opc == TargetOpcode::EXTRACT_SUBREG ||
        (Instr.hasClassAt(0) && Target.Registers.Classes[Instr.Slots.front().Class].Members.test(
                                    Results.front().Physical)))
      return lowerInstr(Output, Results, {});
  }
  if (Results.size() != 1)
    fail(Output.describe() + " gives one result, not " + Twine(Results.size()));
  const Value Source = lowerSingle(Output, {.Role = OperandRole::Register});
  if (Source.Kind == ValueKind::Immediate)
    fail(Output.describe() + " is an immediate, but a result must be a register");
  Destination To = {.Like = Source.Item.Fields.front().Value};
  for (const Record *Constraint : Output.Constraints)
    if (const RegClassId Class = Target.Registers.getClassOf(Constraint))
      To.Class = Class;
  build(TargetOpcode::COPY, {define(Results.front(), To), Source.Item});
}

OutputLowering::Value OutputLowering::makeImmediate(const Expr *Computed) {
  if (Computed->K == Expr::Int && isInt<8>(Computed->Value))
    return {{Item::SmallImm, {Computed->Value}}, ValueKind::Immediate};
  if (Computed->isAsk(Query::Value))
    return {{Item::ValueOf, {Computed->Args.front()}}, ValueKind::Immediate};
  const Expr *Local = newLocal();
  add(Op::SetImm, {Local->Value, Computed});
  return {{Item::Use, {Local}}, ValueKind::Immediate};
}

/// Puts a value where the executor can refer to it as an operand.
const Expr *OutputLowering::toOperand(const Value &Made) {
  const Field &First = Made.Item.Fields.front();
  if (Made.Item.Kind == Item::Use)
    return First.Value;
  const Expr *Local = newLocal();
  if (Made.Item.Kind == Item::PhysUse)
    add(Op::SetPhysReg, {Local->Value, First});
  else
    add(Op::SetImm, {Local->Value, First.Value ? Exprs.ask(Query::Value, First.Value)
                                               : Exprs.getInt(First.Number)});
  return Local;
}

OutputLowering::Value OutputLowering::lowerName(const Binding &Bound, const Destination &To) {
  if (Bound.IsAbsorbed)
    unusable("its output reads " + Bound.Node->describe() +
             ", whose effects would then happen twice");
  const bool IsRootValue = is_contained(Input.Results, Bound.Operand);
  if (!Bound.Operand || (IsRootValue && !Bound.Payload))
    fail("the output reads a result of the input before it defines it");
  const bool IsConstant = Bound.Kind == ValueKind::Immediate;
  if (!Bound.Payload || (IsConstant && To.Role == OperandRole::Register && !IsRootValue))
    return {{Item::Use, {Bound.Operand}}, Bound.Payload ? ValueKind::Register : Bound.Kind};
  const bool IsInteger = IsConstant && !(Bound.Node && Bound.Node->isNamed("fpimm"));
  return {{IsInteger ? Item::ValueOf : Item::Use, {Bound.Payload}}, Bound.Kind};
}

OutputLowering::Value OutputLowering::lowerTransform(const PatternNode &Node) {
  const Record &Transform = *Node.Operator;
  if (Node.Children.size() != 1)
    fail("'" + Transform.getName() + "' takes one operand, not " + Twine(Node.Children.size()));
  const PatternNode &Argument = Node.Children.front();
  const Binding *Named = Argument.Children.empty() ? Input.use(Argument.getName()) : nullptr;
  const Binding Bound = Named ? *Named : Binding{.Operand = toOperand(lowerSingle(Argument, {}))};
  GuardScope Scope;
  Scope.Leaf = Input.toGuardOperand(Bound);
  if (const Record *Given = Target.Given.TransformValues.lookup(&Transform)) {
    const Expr *Computed = parseStandIn(*Given, "Body", Target, Scope);
    if (!Computed)
      fail("a TransformValue must be a guard; GICustomOperandRenderer names C++", Given);
    return makeImmediate(Computed);
  }
  if (const Expr *Computed = tryParseGuard(getText(Transform, "XFormFunction"), Target, Scope))
    return makeImmediate(Computed);
  const Record *Equiv = Target.Given.TransformEquivs.lookup(&Transform);
  if (!Equiv || !Bound.getValue())
    refuseForLack(Transform);
  const Expr *Local = newLocal();
  add(Op::CallRenderHook,
      {Local->Value, Target.addHook({.Name = getText(*Equiv, "RendererFn").str(), .Def = Equiv}),
       Bound.Instr ? Bound.Instr : Exprs.get(Expr::Subject), Bound.getValue()});
  return {{Item::Use, {Local}}, ValueKind::Unknown};
}

OutputLowering::Value OutputLowering::lowerRecord(const PatternNode &Node, const Destination &To) {
  const Record &Def = *Node.Operator;
  if (Node.is("Register") || Node.isNamed("zero_reg"))
    return {{Item::PhysUse, {Node.is("Register") ? Target.Registers.idOf(Def) : 0}},
            ValueKind::Register};
  // A back end of LLVM need not define its indices in the order of their numbers.
  if (Node.is("SubRegIndex") && isOfLLVMBackEnd(*Built.Source))
    return {{Item::SubRegIndex, {Target.Registers.idOf(Def)}}, ValueKind::Immediate};
  if (Node.is("SubRegIndex"))
    return makeImmediate(Exprs.getInt(Target.Registers.idOf(Def)));
  if (Node.is("SDNodeXForm"))
    return lowerTransform(Node);
  if (Node.is("FunctionRegister")) {
    const Expr *Local = newLocal();
    add(Op::SetSettingReg, {Local->Value, find(Target.Settings, &Def) - Target.Settings.begin()});
    return {{Item::Use, {Local}}, ValueKind::Register};
  }
  if (Node.is("WithTargetFlags") && Node.Children.size() == 1) {
    const Expr *Symbol = toOperand(lowerSingle(Node.Children.front(), {}));
    const Expr *Local = newLocal();
    add(Op::SetOperand, {Local->Value, Symbol});
    add(Op::SetTargetFlags, {Local->Value, Target.TargetFlags.add(getText(Def, "Flags").str())});
    return {{Item::Use, {Local}}, ValueKind::Unknown};
  }
  Result Defined;
  if (Node.isNamed("undef_tied_input"))
    build(TargetOpcode::IMPLICIT_DEF, {define(Defined, To)});
  else if (Node.is("Instruction"))
    lowerInstr(Node, Defined, To);
  else
    fail("'" + Def.getName() + "' cannot stand in an output");
  return {{Item::Use, {Defined.Operand}}, ValueKind::Register};
}

SmallVector<OutputLowering::Value, 1> OutputLowering::lowerValue(const PatternNode &Node,
                                                                 const Destination &To) {
  if (Node.Integer)
    return {makeImmediate(Exprs.getInt(*Node.Integer))};
  if (Node.Code)
    return {makeImmediate(parseGuard(*Node.Code, Target, Input.makeScope()))};
  const StringRef Name = Node.getName();
  if (const Expr *Temporary = Temporaries.lookup(Name))
    return {{{Item::Use, {Temporary}}, ValueKind::Register}};
  if (!Name.empty() && (Node.is("Instruction") || Node.is("SDNodeXForm"))) {
    // The first mention of a named instruction builds it, and the others share its result.
    const Value Made = lowerRecord(Node, To);
    if (Node.is("Instruction"))
      Temporaries[Name] = Made.Item.Fields.front().Value;
    return {Made};
  }
  SmallVector<Value, 1> Values;
  if (!Name.empty() && Node.Children.empty()) {
    const Binding *Bound = Input.use(Name);
    if (!Bound)
      fail("the output uses $" + Name + ", which the input does not bind");
    for (const Binding &Part : Bound->Parts.empty() ? ArrayRef(*Bound) : ArrayRef(Bound->Parts))
      Values.push_back(lowerName(Part, Node.IsImmediate ? Destination() : To));
  } else if (Node.is("ComplexPattern") ||
             (Node.is("Operand") && !Node.is("SDNodeXForm") && !Node.Children.empty())) {
    for (const PatternNode &Part : Node.Children)
      append_range(Values, lowerValue(Part, {}));
  } else if (Node.Operator) {
    Values.push_back(lowerRecord(Node, To));
  } else {
    fail("an operand of the output has no name");
  }
  return Values;
}

OutputLowering::Value OutputLowering::lowerSingle(const PatternNode &Node, const Destination &To) {
  const SmallVector<Value, 1> Values = lowerValue(Node, To);
  if (Values.size() != 1)
    fail(Node.describe() + " stands for " + Twine(Values.size()) +
         " operands, where one is needed");
  return Values.front();
}

} // namespace tessel::tblgen
