#include "Interpreter.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::semantics {

// Functions may call themselves, so these bound the stack and the time.
static constexpr unsigned MaxDepth = 1000;
static constexpr unsigned MaxSteps = 1000000;

Expected<Outcome> Interpreter::run(const table::Meaning &Source) {
  Expected<const Definitions::Parsed &> Parsed = Machine.Defs.parse(Source);
  if (!Parsed)
    return createStringError(toString(Parsed.takeError()));
  OperandNames = Parsed->OperandNames;
  Operands = Instr.Operands;
  Reached = Result.Assumed = Terms.boolean(true);
  const Syntax &Body = Parsed->Body;
  try {
    if (Instr.NumResults != 0 && Operands[0].Elements > 1 && !Body.Parts.empty() &&
        Body.Parts[0].Form == Syntax::Apply && Body.Parts[0].Operation == Builtin::Elementwise) {
      runElementwise(Body);
    } else {
      runOnce(Body);
      for (size_t Index = 0; Index != Instr.NumResults; ++Index)
        Result.Results.push_back(Operands[Index].Value);
    }
  } catch (const Fault &Found) {
    const TargetDescription &Target = Machine.Defs.Target;
    return createStringError(Found.Message + ", in the semantics of " + Target.str(Source.Name) +
                             " at " + Target.str(Source.File) + ":" + Twine(Source.Line));
  }
  return std::move(Result);
}

void Interpreter::runOnce(const Syntax &Body) {
  IsPoison = Terms.boolean(false);
  const Value Last = evaluate(Body);
  if (Last.Bits != Term::None && Instr.NumResults != 0 && Operands[0].Value == Term::None)
    assignResult(0, Last);
  for (size_t Index = 0; Index != Instr.NumResults; ++Index) {
    Operand &Each = Operands[Index];
    if (Each.Value == Term::None)
      fail("result " + Twine(Index) + " is not assigned");
    Each.Value = Terms.make(TermOp::PoisonIf, Each.ResultWidth, {Each.Value, IsPoison});
  }
}

void Interpreter::runElementwise(const Syntax &Body) {
  const unsigned Count = Operands[0].Elements;
  Result.Results.resize(Instr.NumResults);
  ElementCount = Count;
  for (unsigned Element = 0; Element != Count; ++Element) {
    ElementIndex = Element;
    Operands = Instr.Operands;
    for (auto [Index, Each] : enumerate(Operands)) {
      if (Each.Elements == 1 && Index >= Instr.NumResults)
        continue;
      if (Each.Elements != Count)
        fail("its vectors differ in length");
      Each.Elements = 1;
      Each.ResultWidth /= Count;
      if (const unsigned Width = Terms.getWidth(Each.Value) / Count)
        Each.Value = Terms.extract(Each.Value, Element * Width, Width);
    }
    runOnce(Body);
    for (const auto &[Whole, Each] : zip(Result.Results, Operands))
      Whole = Terms.concat(Whole, Each.Value);
  }
}

Interpreter::Value Interpreter::evaluate(const Syntax &Node) {
  const SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth || ++Steps > MaxSteps)
    fail("it recurses too far");
  switch (Node.Form) {
  case Syntax::Number:
    return number(static_cast<int64_t>(Node.Value));
  case Syntax::String:
    return {Term::None, false, Node.Text};
  case Syntax::Operand:
    return readOperand(getOperand(Node));
  case Syntax::Local:
    return Locals[FrameStart + Node.Value];
  case Syntax::Apply:
    return evaluateApply(Node);
  case Syntax::Call:
    return evaluateCall(Node);
  case Syntax::Let:
    Locals.push_back(evaluate(Node.Parts[0]));
    return {};
  case Syntax::Assign:
    assign(Node.Parts[0], evaluate(Node.Parts[1]));
    return {};
  case Syntax::Block:
    return evaluateBlock(Node);
  }
  return {};
}

Interpreter::Value Interpreter::evaluateBlock(const Syntax &Block) {
  const size_t Outer = Locals.size();
  Value Last;
  for (const Syntax &Statement : Block.Parts)
    Last = evaluate(Statement);
  Locals.truncate(Outer);
  return Last;
}

PhysReg Interpreter::getRegister(StringRef Name) const {
  const std::optional<unsigned> Reg =
      Machine.Defs.Target.find(table::NameKind::Register, Name.lower());
  if (!Reg)
    fail("'" + Name + "' is not defined");
  return *Reg;
}

Interpreter::Value Interpreter::readSetting(unsigned Index) {
  const TargetDescription &Target = Machine.Defs.Target;
  const Value Given = {Machine.Settings[Index], true};
  if (Target.Settings[Index].Kind != table::SettingKind::Register)
    return Given;
  const PhysReg Reg = getStatic(Given, 0, Target.Registers.size() - 1, "a register's number");
  return {check(Machine.readRegister(Reg, {}))};
}

Interpreter::Value Interpreter::evaluateCall(const Syntax &Node) {
  const Definitions::Global *Callee = Machine.Defs.findGlobal(Node.Text);
  if (!Callee)
    return {check(Machine.readRegister(getRegister(Node.Text), State))};
  const table::Meaning &Source = *Callee->Source;
  if (Source.Kind == table::MeaningKind::Feature && Source.Index < Machine.STI.Features.size()) {
    Machine.FeaturesRead.set(Source.Index);
    return {Terms.boolean(Machine.STI.Features[Source.Index] != 0)};
  }
  if (Source.Kind == table::MeaningKind::Setting && Source.Index < Machine.Settings.size())
    return readSetting(Source.Index);
  SmallVector<Value, 4> Args;
  for (const Syntax &Part : Node.Parts)
    Args.push_back(evaluate(Part));
  const FunctionSyntax *Concrete = findConcrete(Node.Text);
  return call(Concrete ? *Concrete : Callee->Function, Args);
}

const FunctionSyntax *Interpreter::findConcrete(StringRef Name) const {
  if (!Machine.IsConcrete)
    return nullptr;
  SmallString<64> Own({"concrete_", Name});
  replace(Own, ' ', '_');
  const Definitions::Global *Found = Machine.Defs.findGlobal(Own);
  return Found ? &Found->Function : nullptr;
}

Interpreter::Value Interpreter::call(const FunctionSyntax &Callee, Values Args) {
  if (Args.size() != Callee.NumParameters)
    fail("'" + Callee.Name + "' has the wrong number of arguments");
  const SaveAndRestore Frame(FrameStart, Locals.size());
  Locals.append(Args.begin(), Args.end());
  const Value Returned = evaluate(Callee.Body);
  Locals.truncate(FrameStart);
  return Returned;
}

Interpreter::Value Interpreter::evaluateApply(const Syntax &Node) {
  switch (Node.Operation) {
  case Builtin::Both:
  case Builtin::Either:
    return evaluateLogic(Node);
  case Builtin::Choose:
    return evaluateChoice(Node);
  case Builtin::ForElements:
    return evaluateForElements(Node);
  case Builtin::ElementIndex:
    return number(ElementIndex);
  case Builtin::ElementCount:
    return number(ElementCount);
  case Builtin::Elements:
    return number(Operands[getOperand(Node.Parts[0])].Elements);
  case Builtin::SubReg:
    return number(Operands[getOperand(Node.Parts[0])].SubReg);
  case Builtin::Whole:
    if (const Term Whole = Operands[getOperand(Node.Parts[0])].Whole; Whole != Term::None)
      return {Whole};
    return evaluate(Node.Parts[0]);
  case Builtin::Optional:
    if (const std::optional<size_t> Index = findOperand(Node.Parts[0]))
      return readOperand(*Index);
    return Node.Parts.size() == 2 ? evaluate(Node.Parts[1]) : number(0);
  case Builtin::Width:
    if (const auto Index = findOperand(Node.Parts[0]); Index && *Index < Instr.NumResults)
      return number(Operands[*Index].ResultWidth);
    return number(widthOf(evaluate(Node.Parts[0])));
  default:
    SmallVector<Value, 4> Args;
    for (const Syntax &Part : Node.Parts)
      Args.push_back(evaluate(Part));
    return applyBuiltin(Node, Args);
  }
}

Interpreter::Value Interpreter::evaluateForElements(const Syntax &Node) {
  constexpr unsigned MaxElements = 256;
  const SaveAndRestore Count(
      ElementCount, getStatic(evaluate(Node.Parts[0]), 1, MaxElements, "a count of elements"));
  const SaveAndRestore Outer(ElementIndex, 0U);
  Term Whole = Term::None;
  for (; ElementIndex != ElementCount; ++ElementIndex) {
    Whole = Terms.concat(Whole, bits(evaluate(Node.Parts[1])));
    if (Terms.getWidth(Whole) > TermPool::MaxWidth)
      fail("a value is too wide");
  }
  return {Whole};
}

Interpreter::Value Interpreter::evaluateUnder(Term Condition, const Syntax &Node) {
  const SaveAndRestore Narrower(Reached, Terms.binary(TermOp::And, Reached, Condition));
  return evaluate(Node);
}

Interpreter::Value Interpreter::evaluateLogic(const Syntax &Node) {
  const bool IsBoth = Node.Operation == Builtin::Both;
  const Term First = truth(evaluate(Node.Parts[0]));
  const Term GoesOn = IsBoth ? First : Terms.invert(First);
  if (Terms.isZero(GoesOn))
    return {First};
  const Term Second = truth(evaluateUnder(GoesOn, Node.Parts[1]));
  return {Terms.binary(IsBoth ? TermOp::And : TermOp::Or, First, Second)};
}

unsigned Interpreter::findWidthOfUnreached(const Syntax &Node) {
  if (Terms.isZero(Reached) || Node.Form == Syntax::Number)
    return 0;
  const size_t Outer = Locals.size();
  try {
    const Value Found = evaluateUnder(Terms.boolean(false), Node);
    return Found.IsFlexible ? 0 : Terms.getWidth(Found.Bits);
  } catch (const Fault &) {
    Locals.truncate(Outer);
    return 0;
  }
}

Interpreter::Value Interpreter::evaluateChoice(const Syntax &Node) {
  const Term Condition = truth(evaluate(Node.Parts[0]));
  if (Terms.getConstant(Condition)) {
    const bool Holds = !Terms.isZero(Condition);
    const Value Chosen = evaluate(Node.Parts[Holds ? 1 : 2]);
    // A number takes the other arm's width, just as if the condition were not known.
    const unsigned Width = Chosen.IsFlexible ? findWidthOfUnreached(Node.Parts[Holds ? 2 : 1]) : 0;
    return Width != 0 ? Value{fit(Chosen, Width)} : Chosen;
  }
  const Value IfTrue = evaluateUnder(Condition, Node.Parts[1]);
  const Value IfFalse = evaluateUnder(Terms.invert(Condition), Node.Parts[2]);
  if (IfTrue.Bits == Term::None && IfFalse.Bits == Term::None)
    return {};
  // An arm that is a statement, such as `unmodelled`, has no value that matters.
  if (IfTrue.Bits == Term::None || IfFalse.Bits == Term::None)
    return IfTrue.Bits == Term::None ? IfFalse : IfTrue;
  const unsigned Width = getCommonWidth(IfTrue, IfFalse);
  return {Terms.select(Condition, fit(IfTrue, Width), fit(IfFalse, Width)),
          IfTrue.IsFlexible && IfFalse.IsFlexible};
}

void Interpreter::assign(const Syntax &Target, const Value &Assigned) {
  if (!Terms.isAllOnes(Reached))
    fail("an assignment depends on a value; assign the result of '?:' instead");
  if (Target.Form == Syntax::Operand) {
    assignResult(getOperand(Target), Assigned);
    return;
  }
  const PhysReg Reg = getRegister(Target.Text);
  Writes.emplace_back(Reg, fit(Assigned, Machine.getRegisterWidth(Reg)));
}

void Interpreter::assignResult(size_t Index, const Value &Assigned) {
  if (Index >= Instr.NumResults)
    fail("operand " + Twine(Index) + " is no result");
  Operands[Index].Value = fit(Assigned, Operands[Index].ResultWidth);
}

std::optional<size_t> Interpreter::findOperand(const Syntax &Node) const {
  if (Node.Form != Syntax::Operand)
    return std::nullopt;
  size_t Index = 0;
  if (Node.Text.getAsInteger(10, Index)) {
    Index = find(OperandNames, Node.Text) - OperandNames.begin();
    if (Index == OperandNames.size())
      return std::nullopt;
  }
  return Index < Operands.size() ? std::optional(Index) : std::nullopt;
}

size_t Interpreter::getOperand(const Syntax &Node) const {
  const std::optional<size_t> Index = findOperand(Node);
  if (!Index)
    fail("there is no operand $" + Node.Text);
  return *Index;
}

Interpreter::Value Interpreter::readOperand(size_t Index) const {
  if (Operands[Index].Value == Term::None)
    fail("operand " + Twine(Index) + " has no value");
  return {Operands[Index].Value, Operands[Index].IsImmediate};
}

} // namespace tessel::semantics
