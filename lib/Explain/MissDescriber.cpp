#include "MissDescriber.h"

#include "tessel/MIR/MIRPrinter.h"
#include "tessel/MatchTable/Queries.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;
using bytecode::Query;
using form::Expr;
using form::ExprKind;

std::string describeOperand(const MachineFunction &MF, const MachineOperand &Operand) {
  const TargetDescription &Target = MF.getTarget();
  switch (Operand.Kind) {
  case OperandKind::VirtualReg:
    return describeReg(MF, Operand.getReg()) +
           (Operand.getSubReg()
                ? "." + Target.getName(table::NameKind::SubRegIndex, Operand.getSubReg()).str()
                : "");
  case OperandKind::PhysicalReg:
    return "$" + Target.getName(table::NameKind::Register, Operand.Id).str();
  case OperandKind::Imm:
  case OperandKind::CImm:
  case OperandKind::SubRegIndex:
    return itostr(Operand.Value);
  case OperandKind::Predicate:
    return getPredicateName(Operand.getPredicate()).str();
  case OperandKind::Intrinsic:
    return (Operand.Value ? Target.getName(table::NameKind::Intrinsic, Operand.Value)
                          : MF.getText(Operand.Id))
        .str();
  case OperandKind::Block:
    return "%bb." + utostr(Operand.Id);
  default:
    return MF.getText(Operand.Id).str();
  }
}

std::string MissDescriber::spell(Expr Operand) const {
  const MachineOperand *Found = Tried.findOperand(Operand);
  return Found ? describeOperand(MF, *Found) : Printer.print(Operand);
}

std::string MissDescriber::name(Expr Operand) const {
  const std::string Name = Printer.findName(Operand);
  return spell(Operand) + (Name.empty() ? "" : " (" + Name + ")");
}

std::string MissDescriber::nameInstr(Expr Slot) const {
  const Attempt::Slot *Found = Tried.findSlot(Slot);
  return "the " + (Found ? MF.getOpcodeName(*Found->MI).str() : "instruction") +
         (Slot.isBinding() ? " of " + spell(Slot.arg(0)) : "");
}

std::string MissDescriber::listInputs(Expr Value) {
  SmallVector<std::string> Inputs;
  for (SmallVector<Expr> Pending = {Value}; !Pending.empty();) {
    const Expr Next = Pending.pop_back_val();
    std::string Input;
    if (Next.is(ExprKind::Operand))
      Input = Printer.print(Next) + " is " + spell(Next);
    else if (Next.is(ExprKind::Ask) || Next.is(ExprKind::Setting))
      Input = Printer.print(Next) + " is " + Printer.printValue(Next, valueOf(Next));
    else if (Next.is(ExprKind::Feature) || Next.is(ExprKind::Predicate))
      Input = Printer.print(Next) + (valueOf(Next) ? " is true" : " is false");
    else if (!Next.isSlot())
      append_range(Pending, reverse(to_vector(Next.args())));
    if (!Input.empty() && !is_contained(Inputs, Input))
      Inputs.push_back(Input);
  }
  return Inputs.empty() ? "" : ", where " + join(Inputs, " and ");
}

std::string MissDescriber::describeBinding(Expr Binding) {
  const Expr Operand = Binding.arg(0);
  const MachineOperand *Found = Tried.findOperand(Operand);
  if (!Found)
    return "there is no operand " + Printer.print(Operand);
  if (Binding.is(ExprKind::Matcher))
    return name(Operand) + " fits no case of " + Printer.getCallee(Binding).str();
  if (Binding.is(ExprKind::MatcherHook))
    return "the hook " + Printer.getCallee(Binding).str() + " rejects " + name(Operand);
  if (!Binding.is(ExprKind::Constant))
    return name(Operand) + " is not the first result of an instruction";
  const MachineInstr *Def = getDefThroughCopies(MF, *Found);
  if (Def && Def->getOpcode() == TargetOpcode::G_CONSTANT)
    return name(Operand) + " is a constant of more than 64 bits";
  return name(Operand) + " is not a constant" +
         (Def ? ": it comes from " + MF.getOpcodeName(*Def).str() : "");
}

static Opcode getOpcodeBehindCopies(const MachineFunction &MF, const MachineInstr &Def) {
  const MachineInstr *Original = getDefThroughCopies(MF, Def.getOperand(0));
  return (Original ? *Original : Def).getOpcode();
}

std::optional<std::string> MissDescriber::describeInstrQuery(Expr Asked, ArrayRef<int64_t> Wanted) {
  const Expr Slot = Asked.arg(0);
  const int64_t Value = valueOf(Asked);
  const std::string Instead = ", not " + Printer.printValues(Asked, Wanted);
  const std::string Actual = Printer.printValue(Asked, Value);
  const Attempt::Slot *Found = Tried.findSlot(Slot);
  if (!Found)
    return std::nullopt;
  const MachineInstr &MI = *Found->MI;
  if (Asked.query() == Query::CanFold && !Value)
    return nameInstr(Slot) + " cannot be folded: " +
           (MI.getBlock() != Tried.Slots.front().MI->getBlock()
                ? "it is in another block"
                : "it cannot move past what lies between, or another result is used");
  if (Wanted.empty())
    return std::nullopt;
  switch (Asked.query()) {
  case Query::Opcode:
    return (Slot.isBinding() ? name(Slot.arg(0)) + " comes from " : "the instruction is ") +
           MF.getOpcodeName(MI).str() + Instead +
           (Slot.is(ExprKind::Def) && is_contained(Wanted, getOpcodeBehindCopies(MF, MI))
                ? "; through_copies would look past the copy"
                : "");
  case Query::Intrinsic:
    return nameInstr(Slot) + " calls " + describeOperand(MF, MI.getOperand(MI.getNumDefs())) +
           Instead;
  case Query::NumDefs:
    return nameInstr(Slot) + " has " + Actual + " results" + Instead;
  case Query::NumOperands:
    return nameInstr(Slot) + " has " + Actual + " operands" + Instead;
  default:
    break;
  }
  if (Value < 0)
    return nameInstr(Slot) + " lacks a single memory operand of known size";
  switch (Asked.query()) {
  case Query::MemorySize:
    return nameInstr(Slot) + " accesses " + Actual + " bits" + Instead;
  case Query::MemoryAddressSpace:
    return nameInstr(Slot) + " accesses address space " + Actual + Instead;
  case Query::MemoryOrdering:
    return nameInstr(Slot) + " has the ordering " + Actual + Instead;
  case Query::IsNarrowAccess:
    return nameInstr(Slot) + (Value ? " accesses fewer bits than its register has"
                                    : " accesses as many bits as its register has");
  default:
    return std::nullopt;
  }
}

std::optional<std::string> MissDescriber::describeOperandQuery(Expr Asked,
                                                               ArrayRef<int64_t> Wanted) {
  const Expr Operand = Asked.arg(0);
  const MachineOperand *Found = Tried.findOperand(Operand);
  if (!Found || Wanted.empty())
    return std::nullopt;
  const int64_t Value = valueOf(Asked);
  const std::string Instead = ", not " + Printer.printValues(Asked, Wanted);
  const std::string Actual = Printer.printValue(Asked, Value);
  if (Asked.query() == Query::Value && Found->Kind == OperandKind::Predicate) {
    const auto Spell = [](int64_t Each) {
      const auto Condition = static_cast<CmpPredicate>(Each);
      const bool IsValid =
          isUInt<8>(Each) && (Condition <= CmpPredicate::FCMP_TRUE ||
                              (isIntPredicate(Condition) && Condition <= CmpPredicate::ICMP_SLE));
      return IsValid ? getPredicateName(Condition).str() : itostr(Each);
    };
    return "the condition is " + Spell(Value) + ", not " + join(map_range(Wanted, Spell), " or ");
  }
  if (Asked.query() == Query::Value)
    return (Operand.arg(0).is(ExprKind::Constant) && Printer.findName(Operand).empty()
                ? name(Operand.arg(0).arg(0))
                : Printer.print(Operand)) +
           " is " + Actual + Instead;
  if (!isWholeReg(*Found))
    return name(Operand) + " is not a whole virtual register";
  const LLT Type = MF.getType(Found->getReg());
  switch (Asked.query()) {
  case Query::Shape:
    return name(Operand) + (Type.isValid() ? " is " + Type.str() : " has no type") + Instead;
  case Query::Bank:
    return name(Operand) + (Value ? " is in the bank " + Actual : " is in no bank") + Instead;
  case Query::AddressSpace:
    return name(Operand) + " is " + Type.str() + ", not a pointer into address space " +
           Printer.printValues(Asked, Wanted);
  case Query::NumUses:
    return name(Operand) + " has " + Actual + (Value == 1 ? " use" : " uses") + Instead;
  case Query::VectorFill:
    return name(Operand) + " is not a vector of all " + (Wanted.front() ? "ones" : "zeros");
  default:
    return std::nullopt;
  }
}

/// Picks out the parts of `&&`, `||`, `!` and `?:` that decide them.
std::optional<std::string> MissDescriber::describeLogic(Expr Operation, bool Holds) {
  const Expr First = Operation.arg(0);
  switch (Operation.op()) {
  case ExprOp::AndThen:
  case ExprOp::OrElse:
    if (Holds == (Operation.op() == ExprOp::AndThen))
      return describeCondition(First) + "; " + describeCondition(Operation.arg(1));
    return describeCondition((valueOf(First) != 0) == Holds ? First : Operation.arg(1));
  case ExprOp::IfElse: {
    const Expr Taken = Operation.arg(valueOf(First) ? 1 : 2);
    return describeCondition(Taken.is(ExprKind::Int) ? First : Taken);
  }
  case ExprOp::Eq:
  case ExprOp::Ne:
    if (Operation.arg(1).isInt(0) &&
        (RulePrinter::isBoolean(First) || Operation.op() == ExprOp::Ne))
      return describeCondition(First);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

/// The guards that have a plainer wording than their text, when they are false.
std::optional<std::string> MissDescriber::describeFailedGuard(Expr Condition) {
  const std::string Text = Printer.print(Condition);
  if (Condition.isOperator(ExprOp::FitsSigned) || Condition.isOperator(ExprOp::FitsUnsigned)) {
    const Expr Tested = Condition.arg(0);
    return Printer.print(Tested) + (Tested.isAsk(Query::Value) ? " " : " = ") +
           itostr(valueOf(Tested)) + " fails " +
           (Condition.op() == ExprOp::FitsSigned ? "isInt<" : "isUInt<") +
           itostr(valueOf(Condition.arg(1))) + ">" +
           (Tested.isAsk(Query::Value) ? "" : listInputs(Tested));
  }
  if (RulePrinter::asMaskTest(Condition))
    return "the bits 0x" +
           utohexstr(valueOf(Condition.arg(1)) & ~valueOf(Condition.arg(0)), /*LowerCase=*/true) +
           " of " + spell(Condition.arg(0).arg(0).arg(0)) + " are not known to be zero, so " +
           Text + " fails";
  if (Condition.is(ExprKind::Same))
    return name(Condition.arg(0)) + " and " + name(Condition.arg(1)) + " differ";
  if (Condition.isOperator(ExprOp::And) && Condition.arg(1).is(ExprKind::Int)) {
    const Expr Flags = Condition.arg(0);
    if (Flags.isAsk(Query::Flags) || Flags.isAsk(Query::DefFlags))
      return (Flags.arg(0).isSlot() ? nameInstr(Flags.arg(0)) : name(Flags.arg(0))) +
             " lacks the flag " + Printer.printValue(Flags, Condition.arg(1).value());
  }
  if (Condition.isOperator(ExprOp::Eq) && Condition.arg(0).is(ExprKind::Ask) &&
      Condition.arg(1).is(ExprKind::Int)) {
    const int64_t Wanted = Condition.arg(1).value();
    return describe({Condition.arg(0), Wanted});
  }
  if (Condition.isAsk(Query::CanFold))
    return describeInstrQuery(Condition, {});
  if (Condition.isAsk(Query::IsImm))
    return name(Condition.arg(0)) + " is not an immediate of at most 64 bits";
  if (Condition.isAsk(Query::IsNeverSNaN))
    return spell(Condition.arg(0)) + " may be a signalling NaN, so " + Text + " fails";
  if (Condition.isAsk(Query::IsNeverNaN) || Condition.isAsk(Query::IsNeverZero))
    return spell(Condition.arg(0)) +
           (Condition.query() == Query::IsNeverNaN ? " may be a NaN, so " : " may be zero, so ") +
           Text + " fails";
  if (Condition.isAsk(Query::SignBitIsZero)) {
    const MachineOperand *Found = Tried.findOperand(Condition.arg(0));
    const bool IsSet = Found && Found->isVirtualReg() &&
                       Matcher.getKnownBits().getKnownBits(Found->getReg()).isNegative();
    return "the sign bit of " + spell(Condition.arg(0)) + (IsSet ? " is set" : " is not known") +
           ", so " + Text + " fails";
  }
  return std::nullopt;
}

std::string MissDescriber::describeCondition(Expr Condition) {
  const TargetDescription &Target = MF.getTarget();
  const bool Holds = valueOf(Condition) != 0;
  const StringRef Predicate = Printer.findPredicateName(Condition);
  if (Condition.is(ExprKind::Predicate))
    Condition = form::getCondition(Target, Condition.value());
  std::optional<std::string> Reason;
  if (Condition.is(ExprKind::Feature))
    Reason = "the feature " + Target.str(Target.Features[Condition.value()].Name).str() +
             (Holds ? " is on" : " is off");
  else if (Condition.is(ExprKind::Setting))
    Reason = Target.str(Target.Settings[Condition.value()].Name).str() + " is " +
             Printer.printValue(Condition, valueOf(Condition));
  else if (Condition.is(ExprKind::Hook))
    Reason = "the hook " + Printer.getCallee(Condition).str() +
             (Holds ? " returns true" : " returns false") + listInputs(Condition);
  else if (Condition.is(ExprKind::Operator))
    Reason = describeLogic(Condition, Holds);
  if (!Reason && !Holds)
    Reason = describeFailedGuard(Condition);
  const char *Outcome = Holds ? " holds" : " does not hold";
  if (!Predicate.empty())
    return Predicate.str() + Outcome + (Reason ? " (" + *Reason + ")" : listInputs(Condition));
  if (Reason)
    return *Reason;
  return Printer.print(Condition) + Outcome +
         (Condition.is(ExprKind::Ask) && RulePrinter::isBoolean(Condition)
              ? listInputs(Condition.arg(0))
              : listInputs(Condition));
}

std::string MissDescriber::describe(const form::Test &Failed) {
  const Expr Subject = Failed.Subject;
  if (Subject.isBinding())
    return describeBinding(Subject);
  const std::optional<int64_t> Value = Matcher.evaluate(Subject, Tried);
  if (!Value)
    return Printer.print(Failed) + " reads an operand that is not there";
  if (Failed.Values.empty() || RulePrinter::isBoolean(Subject))
    return describeCondition(Subject);
  if (Subject.isOperator(ExprOp::CountOnes) && equal(Failed.Values, std::array{1}))
    return Printer.print(Subject.arg(0)) + " is " + itostr(valueOf(Subject.arg(0))) +
           ", which is not a power of two";
  if (Subject.is(ExprKind::Ask))
    if (std::optional<std::string> Reason = bytecode::isAboutInstr(Subject.query())
                                                ? describeInstrQuery(Subject, Failed.Values)
                                                : describeOperandQuery(Subject, Failed.Values))
      return *Reason;
  return Printer.print(Subject) + " is " + Printer.printValue(Subject, *Value) + ", not " +
         Printer.printValues(Subject, Failed.Values) +
         (Subject.is(ExprKind::Operator) ? listInputs(Subject) : "");
}

} // namespace tessel
