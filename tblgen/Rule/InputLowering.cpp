#include "InputLowering.h"

#include "Lacks.h"

#include "tessel/MIR/MachineOperand.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace TargetOpcode;

std::vector<Test> InputLowering::getPresumedBanks() const {
  std::vector<Test> Presumed;
  for (const auto &[Operand, Held] : Typed) {
    Test InBanks = {Exprs.ask(Query::Bank, Operand), {}};
    for (uint32_t Banks = Target.getBanksOf(*Held); Banks != 0; Banks &= Banks - 1)
      InBanks.Values.push_back(std::countr_zero(Banks));
    if (!InBanks.Values.empty() &&
        none_of(Tests, [&](const Test &Each) { return Each.Subject == InBanks.Subject; }))
      Presumed.push_back(std::move(InBanks));
  }
  return Presumed;
}

Binding *InputLowering::use(StringRef Name) {
  auto *const Found = Bindings.find(Name.str());
  if (Found == Bindings.end())
    return nullptr;
  Found->second.IsUsed = true;
  return &Found->second;
}

GuardOperand InputLowering::toGuardOperand(const Binding &Bound) const {
  GuardOperand Result = {Bound.Payload && Bound.Kind != ValueKind::Immediate ? Bound.Payload
                                                                             : Bound.Operand};
  if (Bound.Kind != ValueKind::Register && Bound.getValue())
    Result.Integer = Exprs.ask(Query::Value, Bound.getValue());
  if (Bound.Node && Bound.Operand)
    if (const auto Shapes = Target.Types.getShapes(Types.getTypes(*Bound.Node)); Shapes.size() == 1)
      Result.Bits = Shapes.front().getSizeInBits();
  return Result;
}

GuardScope InputLowering::makeScope(const std::string &NamePrefix) {
  GuardScope Scope;
  Scope.FindOperand = [this, NamePrefix](StringRef Name) -> std::optional<GuardOperand> {
    const Binding *Bound = use(NamePrefix + Name.str());
    return Bound ? std::optional(toGuardOperand(*Bound)) : std::nullopt;
  };
  Scope.GetInstr = [this] { return Exprs.get(Expr::Subject); };
  Scope.NumOperands = RootInstr ? RootInstr->Slots.size() : 0;
  return Scope;
}

void InputLowering::addGuard(StringRef Code) {
  if (Code.empty())
    return;
  ++Complexity;
  requireAll(parseGuard(Code, Target, makeScope()));
}

const Expr *InputLowering::getInstrOf(const Binding &Bound) {
  if (Bound.Instr)
    return Bound.Instr;
  const Expr *Def = Exprs.get(Expr::Def, 0, Bound.Operand);
  require(Def);
  return Def;
}

/// Whether its author has chosen the banks, if only by allowing all.
static bool namesBanks(const PatternNode &Node) {
  return any_of(Node.Constraints, [](const Record *Each) { return Each->isSubClassOf("ValueOn"); });
}

static const Record &getComplexEquiv(const TargetModel &Target, const Record &Def) {
  const Record *Equiv = Target.Given.ComplexEquivs.lookup(&Def);
  if (!Equiv)
    refuseForLack(Def);
  return *Equiv;
}

void InputLowering::checkRoot(const PatternNode &Input) const {
  if (Input.is("ComplexPattern")) {
    if (!Target.Given.findMatcher(*Input.Operator))
      getComplexEquiv(Target, *Input.Operator);
    unusable("its root is the complex pattern " + Input.Operator->getName() +
             ", which can match only an operand");
  }
  if (!Input.is("SDNode") && !Input.isOperation() && !Input.Integer && !Input.isVectorFill())
    unusable("its root, " + Input.describe() + ", is no operation");
}

void InputLowering::lowerRoot(const PatternNode &Input, ArrayRef<PatternNode> ResultNames) {
  checkRoot(Input);
  const Expr *Root = Exprs.get(Expr::Subject);
  RootNode = &Input;
  RootInstr = &findInstr(Input, /*IsAddress=*/false);
  for (unsigned Index = 0; Index != Types.getNumResults(); ++Index)
    Results.push_back(Exprs.getOperand(Root, Index));
  Binding Bound = lowerInstr(Input, *RootInstr, Root, Results.size());
  if (!Results.empty()) {
    Bound.Operand = Results.front();
    requireWritten(Input, Bound.Operand, Types.getResultShapesToTest(0));
    if (!namesBanks(Input) && (ResultNames.empty() || !namesBanks(ResultNames.front())))
      Typed.emplace_back(Bound.Operand, &Types.getResultTypes(0));
  }
  for (const auto &[Index, Result] : enumerate(Results))
    requireWritten(Index < ResultNames.size() ? ResultNames[Index] : PatternNode(), Result,
                   Types.getResultShapesToTest(Index));
  lowerInstrOperands(Input, *RootInstr, Root, Results.size());
  for (const auto &[Name, Result] : zip(ResultNames, Results))
    bind(Name, {.Operand = Result, .Kind = ValueKind::Register, .IsUsed = true});
  addFragments(Input, Bound);
  bind(Input, Bound);
  finishPredicates();
}

void InputLowering::lowerCase(const PatternNode &Input) {
  IsCase = true;
  const Expr *Operand = Exprs.getOperand(Exprs.get(Expr::Subject), 0);
  lowerOperand(Input, {.Operand = Operand, .IsRegister = true});
  finishPredicates();
}

void InputLowering::lowerOperand(const PatternNode &Node, Place At) {
  if (Node.ThroughCopies && !Node.Integer && !Node.isOperation()) {
    const Expr *Source = Exprs.get(Expr::Source, 0, At.Operand);
    require(Source);
    SameTypeAs[Exprs.getOperand(Source, 0)] = At.Operand;
    At.Operand = Exprs.getOperand(Source, 0);
  }
  const bool IsOperand =
      At.IsImmediate || (Node.Operator && (Node.isOperandLeaf() || Node.is("ValueType")));
  if (!IsOperand) {
    requireWritten(Node, At.Operand, Types.getShapesToTest(Node));
    if (!namesBanks(Node))
      Typed.emplace_back(At.Operand, &Types.getTypes(Node));
  }
  Binding Bound;
  if (Node.is("ComplexPattern"))
    Bound = lowerComplex(Node, At.Operand);
  else if (Node.isOperation() && !(At.IsImmediate && Node.isNamed("imm")))
    Bound = lowerDefinition(Node, At);
  else
    Bound = lowerLeaf(Node, At);
  Bound.Operand = At.Operand;
  Bound.Node = &Node;
  addFragments(Node, Bound);
  bind(Node, Bound);
}

void InputLowering::lowerLiteral(const PatternNode &Node, const Place &At) {
  int64_t Value = Node.Integer.value_or(0);
  const TypeSet &Possible = Types.getTypes(Node);
  const auto Shapes = Target.Types.getShapes(Possible);
  const unsigned Bits =
      Shapes.size() == 1 ? std::min(Shapes.front().getScalarSizeInBits(), 64U) : 64;
  if (!isIntN(Bits, Value) && !isUIntN(Bits, Value))
    throw Fault(Fault::Contradiction, "the literal " + Twine(Value) + " does not fit in " +
                                          Target.Types.describe(Possible));
  if (!At.IsImmediate && (Possible & Target.Types.Integers).none())
    contradict("the literal " + Twine(Value) + " has an integer type where " +
               Target.Types.describe(Possible) + " is required");
  const Expr *Holder = At.Operand;
  if (At.IsImmediate) {
    require(Exprs.ask(Query::IsImm, Holder));
  } else {
    const Expr *Constant = Exprs.get(Expr::Constant, 0, At.Operand);
    require(Constant);
    Holder = Exprs.getOperand(Constant, 1);
  }
  // Constants are kept sign-extended, but a plain immediate may be extended either way.
  Value = SignExtend64(Value, Bits);
  require(
      Exprs.ask(Query::Value, Holder),
      {Value, At.IsImmediate ? bytecode::applyOperator(ExprOp::ZeroExtend, Value, Bits) : Value});
}

/// Of a leaf such as `tglobaladdr`.
static std::optional<OperandKind> getSymbolKind(const Record &Leaf) {
  return StringSwitch<std::optional<OperandKind>>(getText(Leaf, "Opcode"))
      .Cases({"ISD::TargetGlobalAddress", "ISD::TargetGlobalTLSAddress"}, OperandKind::Global)
      .Case("ISD::TargetExternalSymbol", OperandKind::ExternalSymbol)
      .Case("ISD::TargetConstantPool", OperandKind::ConstantPool)
      .Case("ISD::TargetJumpTable", OperandKind::JumpTable)
      .Case("ISD::TargetBlockAddress", OperandKind::BlockAddress)
      .Case("ISD::TargetFrameIndex", OperandKind::FrameIndex)
      .Default(std::nullopt);
}

Binding InputLowering::lowerLeaf(const PatternNode &Node, const Place &At) {
  Binding Bound = {.Kind = At.IsRegister ? ValueKind::Register : ValueKind::Unknown};
  if (Node.Code)
    fail("an input cannot hold the code \"" + *Node.Code + "\"");
  if (Node.Integer) {
    Complexity += 5;
    lowerLiteral(Node, At);
    Bound.IsUsed = true;
  } else if (Node.is("ValueType") && At.IsImmediate) {
    // For a vector, G_SEXT_INREG gives the width within each element.
    require(Exprs.ask(Query::Value, At.Operand),
            Target.Types[Types.getOnlyType(*Node.Operator).Element].Size);
  } else if (Node.isVectorFill()) {
    if (none_of(Target.Types.getShapes(Types.getTypes(Node)), std::mem_fn(&LLT::isVector)))
      throw Fault(Fault::Impossible, Node.describe() + " has a type that is no vector in MIR");
    Complexity += 4;
    require(Exprs.ask(Query::VectorFill, At.Operand), Node.isNamed("immAllZerosV") ? 0 : -1);
  } else if (Node.is("Register")) {
    PhysicalInputs.emplace_back(Target.Registers.idOf(*Node.Operator), At.Operand);
  } else if (Node.isNamed("timm") || Node.isNamed("imm")) {
    Complexity += 3;
    require(Exprs.ask(Query::IsImm, At.Operand));
    Bound.Kind = ValueKind::Immediate;
  } else if (Node.Operator && Node.Children.empty() &&
             (Node.is("ValueType") || Node.is("DAGOperand"))) {
    PatternNode Written;
    Written.Constraints = {Node.Operator};
    requireWritten(Written, At.Operand, {});
  } else if (Node.Operator && Node.isOperandLeaf() && At.IsRegister) {
    throw Fault(Fault::Impossible,
                Node.Operator->getName() + " stands where a generic instruction has a register");
  } else if (Node.Operator && !Node.isOperandLeaf()) {
    unusable("'" + Node.Operator->getName() + "' cannot be matched");
  } else if (const auto Kind = Node.Operator ? getSymbolKind(*Node.Operator) : std::nullopt) {
    require(Exprs.ask(Query::OperandKind, At.Operand), to_underlying(*Kind));
  }
  if (any_of(Node.Constraints,
             [&](const Record *Each) { return Target.Registers.getClassOf(Each); }) &&
      !At.IsImmediate)
    Bound.Kind = ValueKind::Register;
  return Bound;
}

Binding InputLowering::lowerDefinition(const PatternNode &Node, const Place &At) {
  if (Node.isNamed("imm")) {
    Complexity += 3;
    const Expr *Constant = Exprs.get(Expr::Constant, 0, At.Operand);
    require(Constant);
    return {.Payload = Exprs.getOperand(Constant, 1),
            .Kind = ValueKind::Immediate,
            .Instr = Constant,
            .NumOperands = 2};
  }
  const Instruction &Instr = findInstr(Node, At.IsAddress);
  if (Instr.Opc == G_PHI || Instr.is(table::HasVariadicDefs))
    unusable(Instr.Name + " can only be the root of a pattern");
  const bool IsAbsorbed = hasEffects(Node);
  if (IsAbsorbed && IsCase)
    fail("a matcher cannot fold " + Node.describe() +
         ", which accesses memory or has side effects");
  // A copy could have other users, which would keep the effects alive.
  const bool LooksThrough = (Node.ThroughCopies || Node.isNamed("fpimm")) && !IsAbsorbed;
  const Expr *Slot = Exprs.get(LooksThrough ? Expr::DefThroughCopies : Expr::Def, 0, At.Operand);
  require(Slot);
  SameTypeAs[Exprs.getOperand(Slot, 0)] = At.Operand;
  const unsigned NumDefs =
      Node.is("Intrinsic") ? getDefList(*Node.Operator, "RetTypes").size() : Instr.NumDefs;
  Binding Bound = lowerInstr(Node, Instr, Slot, NumDefs);
  lowerInstrOperands(Node, Instr, Slot, NumDefs);
  Bound.IsAbsorbed = IsAbsorbed;
  if (IsAbsorbed)
    require(Exprs.ask(Query::NumUses, At.Operand), 1);
  if (Instr.is(Effects | table::IsConvergent) || Instr.Opc == COPY || (IsAbsorbed && NumDefs > 1))
    require(Exprs.ask(Query::CanFold, Slot));
  if (Instr.is(Effects))
    Absorbed.push_back(Slot);
  return Bound;
}

static size_t countParts(const PatternNode &Leaf) {
  for (const Record *Constraint : Leaf.Constraints)
    if (const auto *Parts = getField<DagInit>(*Constraint, "MIOperandInfo");
        Parts && Parts->getNumArgs() > 1 && !Leaf.Operator && Leaf.Fragments.empty())
      return Parts->getNumArgs();
  return 1;
}

Binding InputLowering::lowerComplex(const PatternNode &Node, const Expr *Operand) {
  const Record &Def = *Node.Operator;
  const int64_t Count = getInt(Def, "NumOperands");
  const int64_t Stated = getInt(Def, "Complexity");
  const int64_t Before = Complexity;
  if (Count < 0 || Count > 64)
    fail("a complex pattern may have up to 64 results", &Def);
  // An Operand with several parts, as an instruction has it, takes as many results.
  SmallVector<size_t> Widths;
  for (const PatternNode &Child : Node.Children)
    Widths.push_back(countParts(Child));
  const size_t Given = sum_of(Widths);
  // A pattern may ignore the last results of one that was written for SelectionDAG.
  if (Given != 0 && (Def.isSubClassOf("OperandMatcher") ? std::cmp_not_equal(Given, Count)
                                                        : std::cmp_greater(Given, Count)))
    fail("'" + Def.getName() + "' takes " + Twine(Count) + " operands, not " + Twine(Given));
  const Expr *Call = nullptr;
  std::vector<ValueKind> Kinds(Count);
  if (const Record *Cases = Target.Given.findMatcher(Def)) {
    if (const int64_t Yields = getInt(*Cases, "NumOperands"); Yields != Count)
      fail(Def.getName() + " has " + Twine(Count) + " results, but its matcher has " +
               Twine(Yields),
           Target.Given.Matchers.lookup(&Def));
    Call = Exprs.get(Expr::Matcher, FindMatcher(*Cases), Operand);
    Kinds = Rules.Matchers[Call->Value].Results;
    if (Rules.Matchers[Call->Value].Builds && !is_contained(BuildingMatchers, Call))
      BuildingMatchers.push_back(Call);
  } else {
    const Record &Equiv = getComplexEquiv(Target, Def);
    const unsigned Id = Target.addHook({.Name = getText(Equiv, "MatcherFn").str(), .Def = &Equiv});
    Call = Exprs.get(Expr::MatcherHook, Id, Operand);
    Target.MaxHookResults = std::max<unsigned>(Target.MaxHookResults, Count);
  }
  require(Call);
  Binding Bound = {.Kind = ValueKind::Register};
  for (const auto &[Index, Kind] : enumerate(Kinds))
    Bound.Parts.push_back({.Operand = Exprs.getOperand(Call, Index), .Kind = Kind});
  MutableArrayRef<Binding> Unnamed = Bound.Parts;
  for (const auto &[Child, Width] : zip(Node.Children, Widths)) {
    const MutableArrayRef<Binding> Taken = Unnamed.take_front(Width);
    Unnamed = Unnamed.drop_front(Width);
    Binding &Part = Taken.front();
    if (Width > 1) {
      bind(Child, {.Operand = Part.Operand, .Node = &Child, .Parts = Taken.vec()});
      continue;
    }
    // What is written on a plain result describes it; anything more is tested.
    if (Child.Operator || Child.Integer || !Child.Fragments.empty() ||
        any_of(Child.Constraints, [](const Record *Each) {
          return Each->isSubClassOf("ValueOn") || Each->isSubClassOf("RegisterBank");
        })) {
      lowerOperand(Child, {.Operand = Part.Operand,
                           .IsImmediate = Part.Kind == ValueKind::Immediate ||
                                          (Part.Kind == ValueKind::Unknown && Child.Integer),
                           .IsRegister = Part.Kind == ValueKind::Register});
    } else {
      Part.Node = &Child;
      bind(Child, Part);
    }
  }
  Complexity = Before + (Stated < 0 ? 3 * Count : Stated);
  return Bound;
}

void InputLowering::requireSame(const Binding &First, const Binding &Second) {
  if (First.Parts.size() == Second.Parts.size() && !First.Parts.empty()) {
    for (const auto &[A, B] : zip(First.Parts, Second.Parts))
      requireSame(A, B);
    return;
  }
  const bool ByValue = First.Payload && Second.Payload;
  const Expr *A = ByValue ? First.Payload : First.Operand;
  const Expr *B = ByValue ? Second.Payload : Second.Operand;
  if (!A || !B)
    fail("a name of a node without a result is used twice");
  requireIdentical(A, B);
}

void InputLowering::bind(const PatternNode &Node, const Binding &Bound) {
  for (const std::string &Name : Node.Names) {
    const auto [Entry, IsNew] = Bindings.try_emplace(Name, Bound);
    if (IsNew)
      continue;
    requireSame(Entry->second, Bound);
    Entry->second.IsUsed = true;
  }
}

} // namespace tessel::tblgen
