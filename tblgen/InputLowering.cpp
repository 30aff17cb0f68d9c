#include "InputLowering.h"

#include "tessel/MIR/MachineOperand.h"

using namespace llvm;

namespace tessel::tblgen {

using namespace TargetOpcode;
using table::OperandRole;

static constexpr unsigned Effects = table::MayLoad | table::MayStore | table::HasSideEffects;

const Expr *InputLowering::canonicalize(const Expr *Subject) {
  if (!Subject->isAsk(Query::Shape) && !Subject->isAsk(Query::AddressSpace))
    return Subject;
  const Expr *Operand = Subject->Args.front();
  while (const Expr *Earlier = SameTypeAs.lookup(Operand))
    Operand = Earlier;
  return Exprs.get(Expr::Ask, Subject->Value, Operand);
}

void InputLowering::require(const Expr *Subject, ArrayRef<int64_t> Values) {
  Test Added = {canonicalize(Subject), to_vector<2>(Values)};
  sort(Added.Values);
  Added.Values.erase(unique(Added.Values), Added.Values.end());
  const auto Earlier =
      find_if(Tests, [&](const Test &Each) { return Each.Subject == Added.Subject; });
  if (Earlier == Tests.end()) {
    Tests.push_back(std::move(Added));
    return;
  }
  if (Earlier->Values.empty() && Values.empty())
    return;
  if (Earlier->Values.empty())
    std::swap(Earlier->Values, Added.Values);
  erase_if(Earlier->Values, [&](int64_t Value) {
    return Added.Values.empty() ? Value == 0 : !is_contained(Added.Values, Value);
  });
  if (Earlier->Values.empty())
    unusable("its conditions contradict each other, so it can never match");
}

/// Splits a condition into tests that other rules can share.
void InputLowering::requireAll(const Expr *Condition) {
  const ArrayRef<const Expr *> Args = Condition->Args;
  if (Condition->K == Expr::Int && Condition->Value != 0)
    return;
  if (Condition->isOperator(ExprOp::AndThen)) {
    requireAll(Args[0]);
    requireAll(Args[1]);
  } else if (Condition->isOperator(ExprOp::Ne) && Args[1] == Exprs.getInt(0)) {
    requireAll(Args[0]);
  } else if (Condition->isOperator(ExprOp::Eq) && Args[1]->K == Expr::Int) {
    require(Args[0], Args[1]->Value);
  } else {
    require(Condition);
  }
}

std::vector<Test> InputLowering::takeTests() {
  // C++ keeps its order, since one hook may rely on another.
  const auto Place = [](const Test &Each) {
    return std::pair(Each.Subject->Price,
                     Each.Subject->Price == Cost::Hook ? 0 : Each.Subject->Depth);
  };
  stable_sort(Tests, [&](const Test &A, const Test &B) { return Place(A) < Place(B); });
  return std::move(Tests);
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

void InputLowering::lowerRoot(const PatternNode &Input, ArrayRef<PatternNode> ResultNames) {
  if (!Input.is("SDNode") && !Input.is("Intrinsic") && !Input.is("Instruction") && !Input.Integer)
    unusable("its root, " + Input.describe() + ", is no operation");
  const Expr *Root = Exprs.get(Expr::Subject);
  RootInstr = &findInstr(Input, /*IsAddress=*/false);
  for (unsigned Index = 0; Index != Types.getNumResults(); ++Index)
    Results.push_back(Exprs.getOperand(Root, Index));
  Binding Bound = lowerInstr(Input, *RootInstr, Root, Results.size());
  if (!Results.empty()) {
    Bound.Operand = Results.front();
    requireWritten(Input, Bound.Operand, Types.getResultShapesToTest(0));
  }
  for (const auto &[Index, Result] : enumerate(Results))
    requireWritten(Index < ResultNames.size() ? ResultNames[Index] : PatternNode(), Result,
                   Types.getResultShapesToTest(Index));
  lowerInstrOperands(Input, *RootInstr, Root, Results.size());
  for (const auto &[Name, Result] : zip(ResultNames, Results))
    bind(Name, {.Operand = Result, .Kind = ValueKind::Register, .IsUsed = true});
  addFragments(Input, Bound, RootInstr->Slots.size());
  bind(Input, Bound);
  finishPredicates();
}

void InputLowering::lowerCase(const PatternNode &Input) {
  IsCase = true;
  const Expr *Operand = Exprs.getOperand(Exprs.get(Expr::Subject), 0);
  lowerOperand(Input, {.Operand = Operand, .IsRegister = true});
  finishPredicates();
}

bool InputLowering::comparesFloats(const PatternNode &Compare) const {
  const TypeSet &Compared = Types.getTypes(Compare.Children.front());
  const bool MayBeFloat = (Compared & Target.Types.Floats).any();
  const bool MayBeInteger = (Compared & Target.Types.Integers).any();
  if (MayBeFloat != MayBeInteger)
    return MayBeFloat;
  // A class may hold both; a condition such as SETOLT still tells them apart.
  const Record *Condition = Compare.Children.back().Operator;
  if (Condition && Condition->isSubClassOf("CondCode") &&
      getText(*Condition, "ICmpPredicate").empty())
    return true;
  fail("cannot infer whether " + Compare.Children.front().describe() + " is an integer or a float");
}

const Instruction &InputLowering::findInstr(const PatternNode &Node, bool IsAddress) const {
  const std::vector<Instruction> &Instrs = Target.Instrs.Instrs;
  if (Node.Integer)
    return Instrs[G_CONSTANT];
  const Record &Operator = *Node.Operator;
  if (Node.is("Instruction")) {
    const Instruction &Instr = Target.Instrs.get(Operator);
    if (!Instr.is(table::IsGeneric) && Instr.Opc != COPY)
      unusable(Instr.Name + " is no generic instruction, and so cannot be matched");
    return Instr;
  }
  if (Node.is("Intrinsic")) {
    const auto Has = [&](StringRef Property) {
      return hasDefNamed(Operator, "IntrProperties", Property);
    };
    if (Has("IntrNoMem") && !Has("IntrHasSideEffects"))
      return Instrs[Has("IntrConvergent") ? G_INTRINSIC_CONVERGENT : G_INTRINSIC];
    return Instrs[Has("IntrConvergent") ? G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS
                                        : G_INTRINSIC_W_SIDE_EFFECTS];
  }
  const Record *Equiv = Target.Instrs.findEquiv(Operator);
  if (!Equiv)
    unusable("no GINodeEquiv gives a generic opcode for " + Operator.getName());
  const Record *Chosen = Equiv->getValueAsDef("I");
  for (const FragmentUse &Use : Node.Fragments)
    for (const auto &[Bit, Field] :
         {std::pair("IsSignExtLoad", "IfSignExtend"), std::pair("IsZeroExtLoad", "IfZeroExtend")})
      if (isSet(*Use.Def, Bit)) {
        Chosen = getDef(*Equiv, Field);
        if (!Chosen)
          unusable("the GINodeEquiv of " + Operator.getName() + " has no " + Field);
      }
  if (getDef(*Equiv, "IfFloatingPoint") && !Node.Children.empty() && comparesFloats(Node))
    Chosen = getDef(*Equiv, "IfFloatingPoint");
  const Instruction &Instr = Target.Instrs.get(*Chosen);
  return IsAddress && Instr.Opc == G_ADD ? Instrs[G_PTR_ADD] : Instr;
}

/// Whether the node is a leaf that stands for an operand of its parent, not for an instruction.
static bool isOperandLeaf(const PatternNode &Node) {
  const StringRef Name = Node.Operator->getName();
  return Node.is("SDNode") && (is_contained({"timm", "bb", "cond", "vt", "mcsym"}, Name) ||
                               getText(*Node.Operator, "Opcode").starts_with("ISD::Target"));
}

static bool isOperation(const PatternNode &Node) {
  return Node.is("Intrinsic") || Node.is("Instruction") ||
         (Node.is("SDNode") && !isOperandLeaf(Node));
}

bool InputLowering::hasEffects(const PatternNode &Node) const {
  return isOperation(Node) &&
         (findInstr(Node, false).is(Effects) ||
          any_of(Node.Children, [&](const PatternNode &Child) { return hasEffects(Child); }));
}

static std::string getIntrinsicName(const Record &Def) {
  if (const StringRef Stated = getText(Def, "LLVMName"); !Stated.empty())
    return Stated.str();
  std::string Name = "llvm" + Def.getName().substr(3).str();
  std::ranges::replace(Name, '_', '.');
  return Name;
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
  if (Instr.is(table::IsVariadic) && !Instr.is(table::HasVariadicDefs) && !TakesRest)
    require(Exprs.ask(Query::NumOperands, Slot), NumDefs + IsIntrinsic + Node.Children.size());
  if (Node.is("SDNode")) {
    const Record &Equiv = *Target.Instrs.findEquiv(*Node.Operator);
    if (isSet(Equiv, "CheckMMOIsNonAtomic"))
      require(Exprs.ask(Query::MemoryOrdering, Slot), 0);
    if (isSet(Equiv, "CheckMMOIsAtomic"))
      require(Exprs.ask(Query::MemoryOrdering, Slot), {1, 2, 4, 5, 6, 7});
  }
  if (!Instr.is(table::IsVariadic) && Instr.Opc < FirstTargetOpcode) {
    SmallDenseMap<unsigned, const Expr *> FirstOfType;
    for (const auto &[Index, Operand] : enumerate(Instr.Slots))
      if (Operand.TypeIndex != table::Operand::None)
        if (const auto [First, IsNew] =
                FirstOfType.try_emplace(Operand.TypeIndex, Exprs.getOperand(Slot, Index));
            !IsNew)
          SameTypeAs[Exprs.getOperand(Slot, Index)] = First->second;
  }
  Binding Bound = {.Kind = ValueKind::Register, .Instr = Slot, .Node = &Node};
  if (Node.Children.empty() && Instr.inputSlots().size() == 1 && !IsIntrinsic) {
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
      unusable("an instruction in a pattern may have at most 256 operands");
    Place At = {Exprs.getOperand(Slot, NumDefs + Input)};
    if (IsIntrinsic) {
      At.IsImmediate = any_of(getDefList(*Node.Operator, "IntrProperties"),
                              [&, Number = Index + 1](const Record *Property) {
                                return Property->isSubClassOf("ImmArg") &&
                                       std::cmp_equal(Property->getValueAsInt("ArgNo"), Number);
                              });
    } else if (Input < Inputs.size()) {
      At.IsRegister = Inputs[Input].Role == OperandRole::Register;
      At.IsImmediate = !At.IsRegister && Instr.Opc != COPY;
      At.IsAddress =
          Instr.is(Effects) && Inputs[Input].Def && isSet(*Inputs[Input].Def, "IsPointer");
    }
    if (Child.isNamed("variable_ops"))
      Rest = At.Operand;
    else if (Child.is("CondCode"))
      lowerCondition(Child, At.Operand, Instr.Opc == G_FCMP);
    else
      lowerOperand(Child, At);
  }
}

void InputLowering::lowerCondition(const PatternNode &Node, const Expr *Operand, bool IsFloat) {
  const auto Find = [&](StringRef Name) { return findPredicate(Name.lower(), !IsFloat); };
  const StringRef IntName = getText(*Node.Operator, "ICmpPredicate").substr(5);
  const StringRef FloatName = getText(*Node.Operator, "FCmpPredicate").substr(5);
  SmallVector<std::optional<CmpPredicate>, 2> Accepted = {Find(IsFloat ? FloatName : IntName)};
  // SETLT on floats does not care what a NaN gives.
  if (IsFloat && FloatName.empty())
    Accepted = {Find(("o" + IntName.take_back(2)).str()), Find(("u" + IntName.take_back(2)).str())};
  SmallVector<int64_t, 2> Values;
  for (const std::optional<CmpPredicate> &Pred : Accepted) {
    if (!Pred)
      fail(Node.describe() + " does not compare " + (IsFloat ? "floats" : "integers"));
    Values.push_back(static_cast<int64_t>(*Pred));
  }
  require(Exprs.ask(Query::Value, Operand), Values);
  bind(Node, {.Operand = Operand, .IsUsed = true});
}

void InputLowering::requireWritten(const PatternNode &Node, const Expr *Operand,
                                   ArrayRef<LLT> Shapes) {
  const RegisterModel &Registers = Target.Registers;
  SmallVector<int64_t> Values;
  const auto Flush = [&](Query Q) {
    if (!Values.empty())
      require(Exprs.ask(Q, Operand), Values);
    Values.clear();
  };
  for (const LLT Shape : Shapes)
    Values.push_back(Target.getShape(Shape));
  Flush(Query::Shape);
  for (const Record *Constraint : Node.Constraints) {
    uint32_t Banks = Registers.Classes[Registers.getClassOf(Constraint)].Banks;
    if (Constraint->isSubClassOf("RegisterBank"))
      Banks = 1U << Registers.idOf(*Constraint);
    const bool IsOfClass = Registers.getClassOf(Constraint) != 0;
    for (const Record *Bank : getDefList(*Constraint, "Banks"))
      Banks |= 1U << Registers.idOf(*Bank);
    for (const auto &[Id, Bank] : enumerate(Registers.Banks))
      if (Banks >> Id & 1 && (!IsOfClass || Bank.mayHold(Shapes)))
        Values.push_back(static_cast<int64_t>(Id));
    Flush(Query::Bank);
    std::vector<const Record *> Listed = getDefList(*Constraint, "Types");
    if (Listed.empty())
      Listed.push_back(Constraint);
    if (all_of(Listed, [](const Record *Type) { return Type->isSubClassOf("PtrValueType"); }))
      for (const Record *Type : Listed)
        Values.push_back(Type->getValueAsInt("AddrSpace"));
    Flush(Query::AddressSpace);
  }
}

void InputLowering::lowerOperand(const PatternNode &Node, Place At) {
  if (Node.ThroughCopies && !Node.Integer && !isOperation(Node)) {
    const Expr *Source = Exprs.get(Expr::Source, 0, At.Operand);
    require(Source);
    SameTypeAs[Exprs.getOperand(Source, 0)] = At.Operand;
    At.Operand = Exprs.getOperand(Source, 0);
  }
  const bool IsOperand =
      At.IsImmediate || (Node.Operator && (isOperandLeaf(Node) || Node.is("ValueType")));
  if (!IsOperand)
    requireWritten(Node, At.Operand, Types.getShapesToTest(Node));
  Binding Bound;
  if (Node.is("ComplexPattern"))
    Bound = lowerComplex(Node, At.Operand);
  else if (isOperation(Node) && !(At.IsImmediate && Node.isNamed("imm")))
    Bound = lowerDefinition(Node, At);
  else
    Bound = lowerLeaf(Node, At);
  Bound.Operand = At.Operand;
  Bound.Node = &Node;
  addFragments(Node, Bound, 0);
  bind(Node, Bound);
}

void InputLowering::lowerLiteral(const PatternNode &Node, const Place &At) {
  int64_t Value = Node.Integer.value_or(0);
  const TypeSet &Possible = Types.getTypes(Node);
  const auto Shapes = Target.Types.getShapes(Possible);
  const unsigned Bits =
      Shapes.size() == 1 ? std::min(Shapes.front().getScalarSizeInBits(), 64U) : 64;
  if (!isIntN(Bits, Value) && !isUIntN(Bits, Value))
    fail("the literal " + Twine(Value) + " does not fit in " + Target.Types.describe(Possible));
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

Binding InputLowering::lowerLeaf(const PatternNode &Node, const Place &At) {
  Binding Bound = {.Kind = At.IsRegister ? ValueKind::Register : ValueKind::Unknown};
  if (Node.Code)
    fail("an input cannot hold the code \"" + *Node.Code + "\"");
  if (Node.Integer) {
    Complexity += 5;
    lowerLiteral(Node, At);
    Bound.IsUsed = true;
  } else if (Node.is("ValueType") && At.IsImmediate) {
    require(Exprs.ask(Query::Value, At.Operand), Node.Operator->getValueAsInt("Size"));
  } else if (Node.isNamed("immAllZerosV") || Node.isNamed("immAllOnesV")) {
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
  } else if (Node.Operator && !isOperandLeaf(Node)) {
    unusable("'" + Node.Operator->getName() + "' cannot be matched");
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
    return {
        .Payload = Exprs.getOperand(Constant, 1), .Kind = ValueKind::Immediate, .Instr = Constant};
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

Binding InputLowering::lowerComplex(const PatternNode &Node, const Expr *Operand) {
  const Record &Def = *Node.Operator;
  const int64_t Count = Def.getValueAsInt("NumOperands");
  const int64_t Stated = Def.getValueAsInt("Complexity");
  const int64_t Before = Complexity;
  if (Count < 0 || Count > 64)
    fail("a complex pattern may have up to 64 results", &Def);
  if (!Node.Children.empty() && std::cmp_not_equal(Node.Children.size(), Count))
    fail("'" + Def.getName() + "' takes " + Twine(Count) + " operands, not " +
         Twine(Node.Children.size()));
  const Expr *Call = nullptr;
  std::vector<ValueKind> Kinds(Count);
  if (Def.isSubClassOf("OperandMatcher")) {
    Call = Exprs.get(Expr::Matcher, FindMatcher(Def), Operand);
    Kinds = Rules.Matchers[Call->Value].Results;
    if (Rules.Matchers[Call->Value].Builds && !is_contained(BuildingMatchers, Call))
      BuildingMatchers.push_back(Call);
  } else {
    const Record *Equiv = Target.ComplexEquivs.lookup(&Def);
    if (!Equiv)
      unusable("the complex pattern " + Def.getName() + " has no GIComplexPatternEquiv");
    Call =
        Exprs.get(Expr::MatcherHook, Target.addHook({getText(*Equiv, "MatcherFn").str()}), Operand);
    Target.MaxHookResults = std::max<unsigned>(Target.MaxHookResults, Count);
  }
  require(Call);
  Binding Bound = {.Kind = ValueKind::Register};
  for (const auto &[Index, Kind] : enumerate(Kinds))
    Bound.Parts.push_back({.Operand = Exprs.getOperand(Call, Index), .Kind = Kind});
  for (const auto &[Child, Part] : zip(Node.Children, Bound.Parts)) {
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
  if (A != B)
    require(A->Id < B->Id ? Exprs.get(Expr::Same, 0, {A, B}) : Exprs.get(Expr::Same, 0, {B, A}));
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
