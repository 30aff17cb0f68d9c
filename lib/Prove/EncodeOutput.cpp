// Runs the actions of a rule, and compares what they build with the input.
#include "Encoder.h"

#include "tessel/MIR/MachineInstr.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::prove {

using bytecode::Item;
using bytecode::Op;
using bytecode::Query;
using enum TermOp;

void Encoder::encodeOutput() {
  Frame &Top = *Input.getScope().Top;
  for (MatchedOperand *Each : ArrayRef(Top.Instr->Operands).take_front(Top.Instr->NumDefs))
    RootResults[Each] = {getRegisterWidth(*Each), Each->shape()};
  for (const form::Action Action : Top.Form.actions())
    runAction(Top, Action);
  compareResults();
  compareEffects();
}

/// A case's actions run when its results are first needed.
Encoder::Operand &Encoder::getLocal(Frame &In, size_t Index) {
  const auto [Entry, IsNew] = Locals.try_emplace(&In, In.Form.numLocals());
  if (IsNew && In.Call)
    for (const form::Action Action : In.Form.actions())
      runAction(In, Action);
  if (Index >= Entry->second.size())
    throw Unmodelled("it reads a local that it does not have");
  return Entry->second[Index];
}

void Encoder::runAction(Frame &In, form::Action Action) {
  const auto Set = [&](Operand Value) { getLocal(In, Action.number(0)) = std::move(Value); };
  const auto SetNew = [&](unsigned Width, LLT Type) {
    Set({.Form = Operand::New, .Made = &NewRegisters.emplace_back(NewRegister{Width, Type})});
  };
  const auto NameOfHook = [&](size_t Hook) { return Target.str(Target.Hooks[Hook]); };
  switch (Action.kind()) {
  case Op::SetOperand:
    return Set(getOperand(In, Action.expr(1)));
  case Op::SetImm:
    return Set({.Form = Operand::Immediate, .Value = evaluate(In, Action.expr(1))});
  case Op::SetPhysReg:
    return Set({.Reg = static_cast<PhysReg>(Action.number(1))});
  case Op::SetSettingReg:
    return Set({.Reg = static_cast<PhysReg>(Target.Settings[Action.number(1)].Default)});
  case Op::SetTargetFlags: {
    Operand &Symbol = getLocal(In, Action.number(0));
    if (Symbol.Form != Operand::Immediate)
      throw Unmodelled("it puts target flags on what may be no symbol");
    Symbol.Value = valueOrUnmodelled(On.Executor.applyTargetFlags(
        Target.str(Target.TargetFlags[Action.number(1)]), Symbol.Value));
    return;
  }
  case Op::Render:
    if (MatcherCall *Call = In.Slots.lookup(Action.expr(0).id()).Call)
      render(*Call);
    return;
  case Op::NewReg:
    return SetNew(On.getClassWidth(Action.number(1)), {});
  case Op::NewRegLike: {
    if (const unsigned Size = Action.number(2))
      return SetNew(Size, LLT::scalar(Size));
    const Operand Model = getOperand(In, Action.expr(1));
    // A result of the root has no value yet.
    const NewRegister *Made = findNewRegister(Model);
    return SetNew(Made && Made->Value == Term::None ? Made->Width
                                                    : Terms.getWidth(read(Model, 0, false).Value),
                  Model.Register ? Model.Register->shape()
                  : Model.Made   ? Model.Made->Type
                                 : LLT());
  }
  case Op::Constrain:
    if (NewRegister *Made = findNewRegister(getOperand(In, Action.expr(0))))
      Made->Width = On.getClassWidth(Action.number(1));
    return;
  case Op::Build:
    return build(In, Action);
  case Op::CallRenderHook: {
    const Term Argument = ask(Query::Value, getOperand(In, Action.expr(3)));
    const std::optional<Term> Value = applyContract(Action.number(1), 64, Argument);
    if (!Value)
      throw Unmodelled("the hook " + NameOfHook(Action.number(1)) + " renders an operand");
    return Set({.Form = Operand::Immediate, .Value = *Value});
  }
  case Op::CallSelectHook:
    throw Unmodelled("the hook " + NameOfHook(Action.expr(0).value()) + " builds the output");
  default:
    return runCombineAction(In, Action);
  }
}

std::optional<Term> Encoder::applyContract(unsigned Hook, unsigned Width,
                                           ArrayRef<Term> Arguments) {
  // What follows a dot in the name only tells versions of its code apart.
  semantics::Instance Call = {.Opc = TargetOpcode::G_INTRINSIC,
                              .Intrinsic = Target.str(Target.Hooks[Hook]).split('.').first,
                              .Operands = {semantics::Operand::result(Width)},
                              .NumResults = 1};
  append_range(Call.Operands, map_range(Arguments, semantics::Operand::immediate));
  if (!On.Executor.hasMeaning(Call))
    return std::nullopt;
  semantics::PhysicalState Before;
  return valueOrUnmodelled(On.Executor.execute(Call, Before)).Results.front();
}

void Encoder::render(MatcherCall &Call) {
  const auto RunDeferred = [&](Frame &In) {
    for (const form::Action Action : In.Form.deferred())
      runAction(In, Action);
  };
  if (Call.Chosen)
    return RunDeferred(*Call.Chosen);
  const semantics::PhysicalState Before = State;
  semantics::PhysicalState Merged = Before;
  for (const auto &[Taken, Alternative] : zip(encodeMergedCall(Call), Call.Alternatives)) {
    const SaveAndRestore Within(Reached, both(Reached, Taken));
    State = Before;
    RunDeferred(*Alternative->Top);
    for (const auto &[FirstBit, Value] : State) {
      if (const auto Old = Before.find(FirstBit); Old != Before.end() && Old->second == Value)
        continue;
      // Where another alternative is taken, a register that nothing has set cannot be relied on.
      const unsigned Width = Terms.getWidth(Value);
      Term &Known = Merged.try_emplace(FirstBit, Terms.undefined(Width)).first->second;
      Known = Terms.getWidth(Known) == Width ? Terms.select(Taken, Value, Known)
                                             : Terms.undefined(Width);
    }
  }
  State = std::move(Merged);
}

static BankId getFirstBank(Machine &On, MatchedOperand &Register) {
  const BankSet Banks = On.findHolders(Register.Banks, Register.size());
  return Banks ? countr_zero(Banks) : 0;
}

unsigned Encoder::getRegisterWidth(MatchedOperand &Register) {
  return std::max(On.getDefaultWidth(getFirstBank(On, Register), Register.size()), Register.size());
}

/// A register that holds poison holds any bits at all.
Term Encoder::getRegisterContents(MatchedOperand &Register) {
  if (const Term Known = Contents.lookup(&Register); Known != Term::None)
    return Known;
  Term Value = getValue(Register);
  if (!Terms.isZero(Terms.getPoison(Value)))
    Value = Terms.make(Freeze, Register.size(), {Value});
  return Contents[&Register] = valueOrUnmodelled(On.Executor.holdInRegister(
             Value, getFirstBank(On, Register), getRegisterWidth(Register)));
}

Encoder::NewRegister *Encoder::findNewRegister(const Operand &Defined) {
  const auto Found = RootResults.find(Defined.Register);
  return Found != RootResults.end() ? &Found->second : Defined.Made;
}

/// For a slot of SlotWidth bits, or zero if it has no class. The result is no physical register.
semantics::Operand Encoder::read(const Operand &Used, unsigned SlotWidth, bool IsGeneric) {
  if (const NewRegister *Made = findNewRegister(Used)) {
    if (Made->Value == Term::None)
      throw Unmodelled("its output reads a register before it defines it");
    return semantics::Operand::value(Made->Value, IsGeneric ? Made->Type.getNumElements() : 1);
  }
  if (Used.Form == Operand::Immediate)
    return semantics::Operand::immediate(Used.Value);
  if (Used.Form == Operand::Physical)
    return semantics::Operand::value(valueOrUnmodelled(On.Executor.readRegister(Used.Reg, State)));
  if (Used.Form == Operand::Matched && IsGeneric)
    return semantics::Operand::value(getValue(*Used.Register),
                                     Used.Register->shape().getNumElements());
  if (Used.Form == Operand::Matched)
    return semantics::Operand::value(getRegisterContents(*Used.Register));
  SmallVector<semantics::Operand, 8> Arms;
  unsigned Widest = 0;
  for (const Arm &Each : Used.Arms)
    Widest = std::max(
        Widest, Terms.getWidth(Arms.emplace_back(read(Each.Taken, SlotWidth, IsGeneric)).Value));
  const unsigned Width = SlotWidth ? SlotWidth : Widest;
  semantics::Operand Merged = {.Elements = Arms.front().Elements, .IsImmediate = !SlotWidth};
  for (const auto &[Each, Read] : zip(Used.Arms, Arms)) {
    const Term Own =
        Read.IsImmediate ? Terms.sext(Read.Value, Width) : Terms.anyext(Read.Value, Width);
    Merged.Value = Merged.Value == Term::None || Merged.Value == Own
                       ? Own
                       : Terms.select(Each.Condition, Own, Merged.Value);
    Merged.IsImmediate &= Read.IsImmediate;
  }
  return Merged;
}

void Encoder::build(Frame &In, form::Action Build) {
  semantics::Instance Instr = {.Opc = static_cast<Opcode>(Build.number(0))};
  const table::Instr &Desc = Target.Instrs[Instr.Opc];
  const ArrayRef<table::Operand> Slots = Target.getOperands(Desc);
  const bool IsGeneric = Desc.is(table::IsGeneric);
  SmallVector<NewRegister *, 2> Defined;
  const auto Convert = [&](form::Item Each, unsigned SlotWidth) -> semantics::Operand {
    switch (Each.kind()) {
    case Item::Def:
    case Item::DeadDef: {
      NewRegister *Made = Defined.emplace_back(findNewRegister(getOperand(In, Each.expr(0))));
      if (!Made)
        throw Unmodelled("its output defines a register of its input");
      Made->IsGeneric = IsGeneric;
      if (IsGeneric)
        return semantics::Operand::result(Made->Type.getSizeInBits(), Made->Type.getNumElements());
      return semantics::Operand::result(SlotWidth ? SlotWidth : Made->Width);
    }
    case Item::PhysDef:
      Defined.push_back(nullptr);
      return Each.number(0) ? semantics::Operand::physical(Each.number(0))
                            : semantics::Operand::result(std::max(SlotWidth, 1U));
    case Item::PhysUse:
      return semantics::Operand::physical(Each.number(0));
    case Item::SmallImm:
    case Item::SubRegIndex:
      return semantics::Operand::immediate(integer(Each.number(0)));
    case Item::ValueOf:
      return semantics::Operand::immediate(ask(Query::Value, getOperand(In, Each.expr(0))));
    case Item::UseSubReg: {
      const table::SubRegIndex &Part = Target.SubRegIndices[Each.number(1)];
      const Term Whole = read(getOperand(In, Each.expr(0)), 0, false).Value;
      if (Part.Offset < 0 || Part.Size <= 0 ||
          int64_t{Part.Offset} + Part.Size > TermPool::MaxWidth)
        throw Unmodelled("the subregister " + Target.str(Part.Name) + " has no known place");
      return semantics::Operand::value(
          Terms.extract(Terms.anyext(Whole, Part.Offset + Part.Size), Part.Offset, Part.Size));
    }
    default:
      const Operand Used = getOperand(In, Each.expr(0));
      return Used.Form == Operand::Physical ? semantics::Operand::physical(Used.Reg)
                                            : read(Used, SlotWidth, IsGeneric);
    }
  };
  for (const auto &[Index, Each] : enumerate(Build.items())) {
    const RegClassId Class = Index < Slots.size() ? Slots[Index].Class : 0;
    // The rest of the root's operands are the same on both sides.
    if (Each.kind() != Item::Rest)
      Instr.Operands.push_back(Convert(Each, Class ? On.getClassWidth(Class) : 0));
  }
  Instr.NumResults = Defined.size();
  if (const int32_t Takes = Build.number(1); Takes & bytecode::TakesFlags)
    Instr.Flags = both(getFlags(*Input.getScope().Top->Instr),
                       Terms.constant(32, Takes & bytecode::TakesPoisonFlags
                                              ? ~0U
                                              : ~uint32_t{MachineInstr::PoisonFlags}));
  if (Access && Build.number(1) & bytecode::TakesMemory)
    addMemoryOperand(*Access, Instr);
  const semantics::Outcome Done = valueOrUnmodelled(On.Executor.execute(Instr, State));
  for (const auto &[Made, Value] : zip(Defined, Done.Results))
    if (Made)
      Made->Value = Value;
  noteOutcome(Done, Target.str(Desc.Name));
}

void Encoder::require(const Twine &Fault, Term Condition) {
  Condition = implies(Reached, Condition);
  if (!Terms.isAllOnes(Condition))
    Result.Goals.push_back({Fault.str(), Terms.boolean(true), Condition, Term::None, true});
}

void Encoder::noteOutcome(const semantics::Outcome &Done, StringRef Name) {
  require(Name + " has undefined behaviour", Done.Assumed);
  for (const semantics::Outcome::Requirement &Each : Done.Required)
    require("a condition of " + Name + " fails: " + Each.Text, Each.Holds);
  if ((Done.Observed || Done.BranchIf != Term::None) && !Terms.isAllOnes(Reached))
    throw Unmodelled("a matcher builds " + Name + ", which has an effect");
  if (Done.Observed)
    OutputEffects.push_back(*Done.Observed);
  if (Done.BranchIf != Term::None) {
    BranchTarget = Terms.select(BranchIf, BranchTarget, Done.BranchTarget);
    BranchIf = Terms.binary(Or, BranchIf, Done.BranchIf);
  }
}

void Encoder::compareResults() {
  MatchedInstr &Root = *Input.getScope().Top->Instr;
  const semantics::Outcome &Wanted = execute(Root);
  for (const auto &[Index, Expected] : enumerate(Wanted.Results)) {
    MatchedOperand &Register = *Root.Operands[Index];
    const NewRegister &Made = RootResults[&Register];
    const std::string Name = Root.NumDefs == 1 ? "the result" : "result " + std::to_string(Index);
    if (Made.Value == Term::None) {
      require(Name + " is not defined",
              Terms.invert(isTrue(askRegister(Query::NumUses, Register))));
      continue;
    }
    const Term Actual = Made.IsGeneric
                            ? Made.Value
                            : valueOrUnmodelled(On.Executor.readFromRegister(
                                  Made.Value, getFirstBank(On, Register), Register.size()));
    Result.Goals.push_back({Name + " differs", Expected, Actual, Index == 0 ? Demanded : Term::None,
                            false, Register.shape().getNumElements()});
  }
  if (Wanted.BranchIf == Term::None)
    return require("the output branches", Terms.invert(BranchIf));
  assumeNoPoison(Wanted.BranchIf);
  Result.Goals.push_back({"whether it branches differs", Wanted.BranchIf, BranchIf});
  Result.Goals.push_back(
      {"the branch's target differs", Wanted.BranchTarget, BranchTarget, Terms.sext(BranchIf, 64)});
}

void Encoder::compareEffects() {
  if (InputEffects.size() != OutputEffects.size()) {
    if (!InputEffects.empty() && !OutputEffects.empty())
      throw Unmodelled("its output splits or joins effects");
    return require(InputEffects.empty() ? "the output has an effect that the input lacks"
                                        : "the output lacks the effect of the input",
                   Terms.boolean(false));
  }
  for (const auto &[Wanted, Given] : zip(InputEffects, OutputEffects)) {
    Expected<semantics::Correspondence> Pairs = matchEffects(Terms, Wanted, Given);
    if (!Pairs) {
      require("the effects differ: " + toString(Pairs.takeError()), Terms.boolean(false));
      continue;
    }
    for (const auto &[Expected, Actual, LowBit] : Pairs->Inputs) {
      const unsigned Width = Terms.getWidth(Actual);
      const Term Shared =
          Terms.extract(Expected, LowBit, std::min(Width, Terms.getWidth(Expected) - LowBit));
      Result.SharedInputs[Actual] = Terms.anyext(Shared, Width);
    }
    for (const semantics::Comparison &Each : Pairs->Places)
      assumeNoPoison(Each.Expected);
    for (const semantics::Comparison &Each :
         concat<semantics::Comparison>(Pairs->Places, Pairs->Values))
      Result.Goals.push_back({("the " + Each.What + " differs").str(), Each.Expected, Each.Actual});
  }
}

} // namespace tessel::prove
