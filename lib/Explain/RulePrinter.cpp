#include "tessel/Explain/RulePrinter.h"

#include "tessel/MIR/MachineInstr.h"
#include "tessel/MIR/MachineMemOperand.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace tessel {

using bytecode::ExprOp;
using bytecode::Query;
using form::Expr;
using form::ExprKind;

namespace {

/// C++'s levels of precedence, from the loosest.
enum Level : uint8_t {
  Choice = 1,
  Either,
  Both,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Order,
  Shift,
  Sum,
  Product,
  Prefix
};

struct Infix {
  ExprOp Operator;
  StringLiteral Spelling;
  Level Binds;
  bool IsUnsigned = false;
};

} // namespace

static constexpr auto Infixes = std::to_array<Infix>({
    {ExprOp::OrElse, "||", Either},
    {ExprOp::AndThen, "&&", Both},
    {ExprOp::Or, "|", BitOr},
    {ExprOp::Xor, "^", BitXor},
    {ExprOp::And, "&", BitAnd},
    {ExprOp::Eq, "==", Equality},
    {ExprOp::Ne, "!=", Equality},
    {ExprOp::SLt, "<", Order},
    {ExprOp::SLe, "<=", Order},
    {ExprOp::ULt, "<", Order, true},
    {ExprOp::ULe, "<=", Order, true},
    {ExprOp::Shl, "<<", Shift},
    {ExprOp::AShr, ">>", Shift},
    {ExprOp::LShr, ">>", Shift, true},
    {ExprOp::Add, "+", Sum},
    {ExprOp::Sub, "-", Sum},
    {ExprOp::Mul, "*", Product},
    {ExprOp::SDiv, "/", Product},
    {ExprOp::SRem, "%", Product},
    {ExprOp::UDiv, "/", Product, true},
    {ExprOp::URem, "%", Product, true},
});

static std::string parenthesize(bool Needs, const Twine &Text) {
  return (Needs ? "(" + Text + ")" : Text).str();
}

static std::string printNumber(int64_t Value) {
  // Beyond the range of offsets, a number is more likely a mask.
  return Value > (1 << 24) ? "0x" + utohexstr(Value, /*LowerCase=*/true) : itostr(Value);
}

using FlagName = std::pair<int64_t, StringRef>;

#define TESSEL_FLAG(Name, Spelling) FlagName(MachineInstr::Name, Spelling),
static constexpr std::array InstrFlags = {TESSEL_INSTR_FLAGS(TESSEL_FLAG)};
#undef TESSEL_FLAG
static constexpr std::array MemoryFlags = {
    FlagName(MachineMemOperand::Load, "load"),
    FlagName(MachineMemOperand::Store, "store"),
    FlagName(MachineMemOperand::Volatile, "volatile"),
    FlagName(MachineMemOperand::NonTemporal, "non-temporal"),
    FlagName(MachineMemOperand::Dereferenceable, "dereferenceable"),
    FlagName(MachineMemOperand::Invariant, "invariant")};
static constexpr std::array SymbolTraits = {FlagName(GlobalTrait::DSOLocal, "dso_local"),
                                            FlagName(GlobalTrait::ExternWeak, "extern_weak"),
                                            FlagName(GlobalTrait::ThreadLocal, "thread_local"),
                                            FlagName(GlobalTrait::Function, "function"),
                                            FlagName(GlobalTrait::Declaration, "declaration"),
                                            FlagName(GlobalTrait::StaticTLS, "static_tls")};

static std::string printFlags(int64_t Flags, ArrayRef<FlagName> Known) {
  SmallVector<std::string> Parts;
  for (const auto &[Flag, Name] : Known)
    if (std::exchange(Flags, Flags & ~Flag) & Flag)
      Parts.push_back(Name.str());
  if (Flags != 0 || Parts.empty())
    Parts.push_back(printNumber(Flags));
  return parenthesize(Parts.size() > 1, join(Parts, " | "));
}

std::string RulePrinter::printValue(Expr Subject, int64_t Value) const {
  const auto IsIn = [&](auto Section) { return Value > 0 && Value < std::ssize(Section); };
  if (Subject.is(ExprKind::Setting) && IsIn(Target.Registers) &&
      Target.Settings[Subject.value()].Kind == table::SettingKind::Register)
    return ("$" + Target.str(Target.Registers[Value])).str();
  if (!Subject.is(ExprKind::Ask))
    return printNumber(Value);
  const Query Q = Subject.query();
  if ((Q == Query::Opcode || Q == Query::DefOpcode) && (IsIn(Target.Instrs) || Value == 0))
    return Target.str(Target.Instrs[Value].Name).str();
  if (Q == Query::PhysicalRegister && IsIn(Target.Registers))
    return ("$" + Target.str(Target.Registers[Value])).str();
  if (Q == Query::Intrinsic && IsIn(Target.Intrinsics))
    return Target.str(Target.Intrinsics[Value]).str();
  if (Q == Query::Shape && IsIn(Target.Shapes))
    return Target.Shapes[Value].str();
  if (Q == Query::Bank && IsIn(Target.Banks))
    return Target.str(Target.Banks[Value].Name).str();
  if (Q == Query::MemoryOrdering && isValidAtomicOrdering(Value))
    return toIRString(static_cast<AtomicOrdering>(Value));
  if (Q == Query::Flags || Q == Query::DefFlags)
    return printFlags(Value, InstrFlags);
  if (Q == Query::MemoryFlags && Value >= 0)
    return printFlags(Value, MemoryFlags);
  if (Q == Query::SymbolTraits)
    return printFlags(Value, SymbolTraits);
  if (Q == Query::KnownZeros || Q == Query::KnownOnes)
    return "0x" + utohexstr(Value, /*LowerCase=*/true);
  return printNumber(Value);
}

std::string RulePrinter::printValues(Expr Subject, ArrayRef<int64_t> Values) const {
  std::string Text;
  for (const auto &[Index, Value] : enumerate(Values))
    Text += (Index == 0                   ? ""
             : Index + 1 == Values.size() ? " or "
                                          : ", ") +
            printValue(Subject, Value);
  return Text;
}

std::string RulePrinter::findName(Expr Operand) const {
  if (Named)
    for (const form::NamedValue Each : Named->names())
      if ((Each.Operand == Operand || Each.Payload == Operand) && !Each.Name.contains('#'))
        return ("$" + Each.Name).str();
  return {};
}

StringRef RulePrinter::getCallee(Expr Call) const {
  // After a dot, a hook's name tells one version of its code from another.
  return Call.is(ExprKind::Matcher) ? Target.str(Target.FormMatchers[Call.value()].Name)
                                    : Target.str(Target.Hooks[Call.value()]).split('.').first;
}

StringRef RulePrinter::findPredicateName(Expr Value) const {
  if (Value.is(ExprKind::Int))
    return {};
  const size_t Index = Value.is(ExprKind::Predicate) ? Value.value()
                                                     : find(Target.FormConditions, Value.id()) -
                                                           Target.FormConditions.begin();
  const StringRef Name =
      Index < Target.Predicates.size() ? Target.str(Target.Predicates[Index].Name) : "";
  return Name.starts_with("anonymous_") ? "" : Name;
}

bool RulePrinter::isBoolean(Expr Value) {
  if (Value.is(ExprKind::Ask))
    return isYesOrNo(Value.query());
  if (Value.is(ExprKind::Operator))
    return is_contained({ExprOp::AndThen, ExprOp::OrElse, ExprOp::Eq, ExprOp::Ne, ExprOp::SLt,
                         ExprOp::SLe, ExprOp::ULt, ExprOp::ULe, ExprOp::FitsSigned,
                         ExprOp::FitsUnsigned},
                        Value.op());
  return is_contained({ExprKind::Predicate, ExprKind::Feature, ExprKind::Same, ExprKind::Hook},
                      Value.kind());
}

std::optional<std::pair<Expr, Expr>> RulePrinter::asMaskTest(Expr Value) {
  if (!Value.isOperator(ExprOp::Eq) || !Value.arg(0).isOperator(ExprOp::And))
    return std::nullopt;
  const Expr Zeros = Value.arg(0).arg(0);
  const Expr Mask = Value.arg(1);
  if (!Zeros.isAsk(Query::KnownZeros) || Value.arg(0).arg(1) != Mask ||
      !Mask.isOperator(ExprOp::ZeroExtend) || !Mask.arg(1).isAsk(Query::SizeInBits))
    return std::nullopt;
  return std::pair(Zeros.arg(0), Mask.arg(0));
}

std::string RulePrinter::printCall(const Twine &Name, ArrayRef<Expr> Args) const {
  return (Name + "(" + join(map_range(Args, [&](Expr Arg) { return print(Arg); }), ", ") + ")")
      .str();
}

std::string RulePrinter::printOperand(Expr Operand) const {
  if (std::string Name = findName(Operand); !Name.empty())
    return Name;
  const Expr List = Operand.arg(0);
  const std::string Index = itostr(Operand.value());
  switch (List.kind()) {
  case ExprKind::Subject:
    return "op" + Index;
  case ExprKind::Locals:
    return "local" + Index;
  case ExprKind::Def:
    return print(List.arg(0)) + ".op" + Index;
  case ExprKind::DefThroughCopies:
    return printCall("through_copies", List.arg(0)) + ".op" + Index;
  case ExprKind::Constant:
    return printCall("imm", List.arg(0));
  case ExprKind::Source:
    return print(List);
  default:
    return print(List) + "." + Index;
  }
}

std::string RulePrinter::printQuery(Expr Asked) const {
  if (Asked.query() == Query::Value)
    return print(Asked.arg(0));
#define TESSEL_QUERY(Name, Spelling) std::pair<StringRef, StringRef>(#Name, Spelling),
  static constexpr std::array Spellings = {TESSEL_QUERIES(TESSEL_QUERY)};
#undef TESSEL_QUERY
  const auto &[Name, Spelling] = Spellings[Asked.value()];
  return printCall(!Spelling.empty()               ? Spelling.str()
                   : Asked.query() == Query::Shape ? "type"
                                                   : toLower(Name.front()) + Name.substr(1).str(),
                   Asked.arg(0));
}

/// The argument of an operation with this operator and this constant on its right, or none.
static Expr getLeftOf(Expr Value, ExprOp Operator, int64_t Right) {
  return Value && Value.isOperator(Operator) && Value.arg(1).isInt(Right) ? Value.arg(0) : Expr();
}

/// The functions that the compiler expands to several operations.
std::optional<std::string> RulePrinter::printLibraryCall(Expr Operation) const {
  if (const auto Masked = asMaskTest(Operation))
    return printCall("maskedValueIsZero", {Masked->first, Masked->second});
  if (const Expr Counted = getLeftOf(Operation, ExprOp::Eq, 1)) {
    if (Counted.isAsk(Query::NumUses))
      return printCall("hasOneUse", Counted.arg(0));
    if (Counted.isOperator(ExprOp::CountOnes))
      return printCall("isPowerOf2_64", Counted.arg(0));
  }
  if (const Expr Carry = getLeftOf(Operation, ExprOp::Eq, 0);
      Carry && Carry.isOperator(ExprOp::And) &&
      getLeftOf(Carry.arg(1), ExprOp::Add, 1) == Carry.arg(0))
    return printCall("isMask_64", Carry.arg(0));
  if (Operation.isOperator(ExprOp::CountTrailingZeros)) {
    if (const Expr Inverted = getLeftOf(Operation.arg(0), ExprOp::Xor, -1))
      return printCall("countr_one", Inverted);
    if (const Expr Whole = getLeftOf(Operation.arg(0), ExprOp::Or, 0))
      return printCall("countr_zero", Whole);
  }
  if (Operation.isOperator(ExprOp::Sub) && Operation.arg(1).isOperator(ExprOp::CountLeadingZeros) &&
      (Operation.arg(0).isInt(63) || Operation.arg(0).isInt(64)))
    return printCall(Operation.arg(0).isInt(63) ? "Log2_64" : "bit_width", Operation.arg(1).arg(0));
  return std::nullopt;
}

std::string RulePrinter::printInfix(Expr Operation, unsigned Context) const {
  const Infix &Form =
      *find_if(Infixes, [&](const Infix &Each) { return Each.Operator == Operation.op(); });
  Expr Left = Operation.arg(0);
  Expr Right = Operation.arg(1);
  std::string Spelling = Form.Spelling.str();
  // The compiler turns `x > 4` round.
  if (Form.Binds == Order && Left.is(ExprKind::Int)) {
    std::swap(Left, Right);
    Spelling.front() = '>';
  }
  const std::string First = Form.IsUnsigned && !Left.isOperator(ExprOp::ZeroExtend)
                                ? printCall("uint64_t", Left)
                                : print(Left, Form.Binds);
  const bool IsSymbolic =
      Right.is(ExprKind::Int) && (Form.Binds == Equality || Form.Binds == BitAnd);
  return parenthesize(Form.Binds < Context, First + " " + Spelling + " " +
                                                (IsSymbolic ? printValue(Left, Right.value())
                                                            : print(Right, Form.Binds + 1)));
}

std::string RulePrinter::printOperation(Expr Operation, unsigned Context) const {
  if (std::optional<std::string> Call = printLibraryCall(Operation))
    return *Call;
  if (const Expr Negated = getLeftOf(Operation, ExprOp::Eq, 0); Negated && isBoolean(Negated))
    return "!" + print(Negated, Prefix);
  if (const Expr Tested = getLeftOf(Operation, ExprOp::Ne, 0); Tested && isBoolean(Tested))
    return print(Tested, Context);
  if (const Expr Inverted = getLeftOf(Operation, ExprOp::Xor, -1))
    return "~" + print(Inverted, Prefix);
  const Expr First = Operation.arg(0);
  const Expr Last = Operation.arg(Operation.numArgs() - 1);
  const auto WithWidth = [&](StringRef Name) {
    return printCall(Name + "<" + print(Last, Sum) + ">", First);
  };
  const bool IsTypeWidth = Last.isInt(8) || Last.isInt(16) || Last.isInt(32);
  switch (Operation.op()) {
  case ExprOp::IfElse:
    return parenthesize(Choice < Context, print(First, Either) + " ? " + print(Operation.arg(1)) +
                                              " : " + print(Last, Choice));
  case ExprOp::CountTrailingZeros:
    return printCall("countr_zero", First);
  case ExprOp::CountLeadingZeros:
    return printCall("countl_zero", First);
  case ExprOp::CountOnes:
    return printCall("popcount", First);
  case ExprOp::Fraction:
    return "fraction(" + print(First) + ", " + print(Last) + ")";
  case ExprOp::FitsSigned:
    return WithWidth("isInt");
  case ExprOp::FitsUnsigned:
    return WithWidth("isUInt");
  case ExprOp::SignExtend:
    return IsTypeWidth ? printCall("int" + print(Last) + "_t", First) : WithWidth("SignExtend64");
  case ExprOp::ZeroExtend:
    return IsTypeWidth ? printCall("uint" + print(Last) + "_t", First) : WithWidth("lowBits");
  default:
    return printInfix(Operation, Context);
  }
}

std::string RulePrinter::print(Expr Value, unsigned Context) const {
  if (const StringRef Name = findPredicateName(Value); !Name.empty())
    return Name.str();
  switch (Value.kind()) {
  case ExprKind::Subject:
    return "MI";
  case ExprKind::Locals:
    return "locals";
  case ExprKind::Def:
    return printCall("def", Value.arg(0));
  case ExprKind::DefThroughCopies:
    return "def(" + printCall("through_copies", Value.arg(0)) + ")";
  case ExprKind::Constant:
    return printCall("isConstant", Value.arg(0));
  case ExprKind::Source:
    return printCall("through_copies", Value.arg(0));
  case ExprKind::Matcher:
  case ExprKind::MatcherHook:
  case ExprKind::Hook:
    return printCall(getCallee(Value), to_vector(Value.args()));
  case ExprKind::Operand:
    return printOperand(Value);
  case ExprKind::Int:
    return printNumber(Value.value());
  case ExprKind::Ask:
    return printQuery(Value);
  case ExprKind::Predicate:
    return print(form::getCondition(Target, Value.value()), Context);
  case ExprKind::Feature:
    return ("+" + Target.str(Target.Features[Value.value()].Name)).str();
  case ExprKind::Setting:
    return Target.str(Target.Settings[Value.value()].Name).str();
  case ExprKind::Same:
    return printCall("same", to_vector(Value.args()));
  case ExprKind::Operator:
    return printOperation(Value, Context);
  }
  llvm_unreachable("no such kind of expression");
}

std::string RulePrinter::print(const form::Test &Test) const {
  if (Test.Values.empty())
    return print(Test.Subject);
  if (isBoolean(Test.Subject) && equal(Test.Values, std::array{0}))
    return "!" + print(Test.Subject, Prefix);
  return print(Test.Subject, Equality) + " == " + printValues(Test.Subject, Test.Values);
}

std::string toString(const form::Location &Where) {
  return (Where.File + ":" + Twine(Where.Line)).str();
}

std::string toShortString(const form::Location &Where) {
  return toString({sys::path::filename(Where.File), Where.Line, Where.Column});
}

std::string describeInstantiation(form::Rule Rule) {
  const auto Outer = to_vector(map_range(Rule.locations(), toShortString));
  return Outer.size() == 1 ? "" : " (instantiated at " + join(drop_begin(Outer), ", ") + ")";
}

std::string describeRule(form::Rule Rule) {
  if (!Rule.isCase())
    return Rule.summary().str();
  const TargetDescription &Target = Rule.target();
  const table::FormMatcher &Owner =
      *partition_point(Target.FormMatchers, [&](const table::FormMatcher &Each) {
        return Each.Cases.Begin + Each.Cases.Size <= Rule.index();
      });
  return ("case " + Twine(Rule.recordNumber() + 1) + " of " + Target.str(Owner.Name)).str();
}

} // namespace tessel
