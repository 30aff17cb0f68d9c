#include "GuardValue.h"

#include "Model/TargetModel.h"

#include "tessel/MIR/MachineInstr.h"
#include "tessel/MIR/MachineMemOperand.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace tessel::tblgen {

static constexpr IntType Unsigned64 = {64, false};

const Expr *GuardValue::asInteger() const {
  if ((K != Integer && K != Operand) || !Parts.Integer)
    fail(K == Operand ? "a register is used as a number" : "expected a number");
  return Parts.Integer;
}

const Expr *GuardValue::asOperand() const {
  if (K == Instr || !Parts.Operand)
    fail("expected an operand of the pattern");
  return Parts.Operand;
}

GuardLibrary::GuardLibrary(TargetModel &Target, const GuardScope &Scope)
    : Target(Target), Exprs(Target.Exprs), Scope(Scope) {}

std::optional<IntType> GuardLibrary::findType(StringRef Name) {
  if (Name == "bool")
    return IntType{1, false};
  if (Name == "int" || Name == "unsigned")
    return IntType{32, Name == "int"};
  IntType Type = {0, !Name.consume_front("u")};
  if (!Name.consume_front("int") || !Name.consume_back("_t") || Name.getAsInteger(10, Type.Bits) ||
      !is_contained({8U, 16U, 32U, 64U}, Type.Bits))
    return std::nullopt;
  return Type;
}

GuardValue GuardLibrary::convert(const GuardValue &Value, IntType Type) const {
  if (Type.Bits == 1)
    return GuardValue::boolean(Exprs.apply(ExprOp::Ne, Value.asInteger(), 0));
  const Expr *Converted = Exprs.apply(Type.IsSigned ? ExprOp::SignExtend : ExprOp::ZeroExtend,
                                      Value.asInteger(), Type.Bits);
  return GuardValue::integer(Converted, Type.Bits < 32 ? IntType{32, true} : Type);
}

/// The usual arithmetic conversions of C++.
static IntType getCommonType(IntType A, IntType B) {
  if (A.Bits != B.Bits)
    return A.Bits > B.Bits ? A : B;
  return {A.Bits, A.IsSigned && B.IsSigned};
}

GuardValue GuardLibrary::applyBinary(StringRef Operator, const GuardValue &Left,
                                     const GuardValue &Right) const {
  if (Operator == "&&" || Operator == "||")
    return GuardValue::boolean(Exprs.apply(Operator == "&&" ? ExprOp::AndThen : ExprOp::OrElse,
                                           {Left.asInteger(), Right.asInteger()}));
  if (Operator == ">" || Operator == ">=")
    return applyBinary(Operator == ">" ? "<" : "<=", Right, Left);
  const bool IsShift = Operator == "<<" || Operator == ">>";
  const IntType Type = IsShift ? Left.Type : getCommonType(Left.Type, Right.Type);
  const auto Promote = [&](const GuardValue &Value) {
    return IsShift || Value.Type.IsSigned == Type.IsSigned ? Value.asInteger()
                                                           : convert(Value, Type).asInteger();
  };
  const ExprOp Op = StringSwitch<ExprOp>(Operator)
                        .Case("+", ExprOp::Add)
                        .Case("-", ExprOp::Sub)
                        .Case("*", ExprOp::Mul)
                        .Case("/", Type.IsSigned ? ExprOp::SDiv : ExprOp::UDiv)
                        .Case("%", Type.IsSigned ? ExprOp::SRem : ExprOp::URem)
                        .Case("&", ExprOp::And)
                        .Case("|", ExprOp::Or)
                        .Case("^", ExprOp::Xor)
                        .Case("<<", ExprOp::Shl)
                        .Case(">>", Type.IsSigned ? ExprOp::AShr : ExprOp::LShr)
                        .Case("==", ExprOp::Eq)
                        .Case("!=", ExprOp::Ne)
                        .Case("<", Type.IsSigned ? ExprOp::SLt : ExprOp::ULt)
                        .Default(Type.IsSigned ? ExprOp::SLe : ExprOp::ULe);
  const Expr *Result = Exprs.apply(Op, {Promote(Left), Promote(Right)});
  if (Op >= ExprOp::Eq)
    return GuardValue::boolean(Result);
  const bool MayWrap = Op <= ExprOp::Mul || Op == ExprOp::Shl;
  return MayWrap ? convert(GuardValue::integer(Result), Type) : GuardValue::integer(Result, Type);
}

GuardValue GuardLibrary::select(const GuardValue &Condition, const GuardValue &IfTrue,
                                const GuardValue &IfFalse) const {
  const IntType Type = getCommonType(IfTrue.Type, IfFalse.Type);
  const GuardValue Chosen = GuardValue::integer(
      Exprs.apply(ExprOp::IfElse, {Condition.asInteger(), IfTrue.asInteger(), IfFalse.asInteger()}),
      Type);
  return IfTrue.Type.IsSigned == IfFalse.Type.IsSigned ? Chosen : convert(Chosen, Type);
}

static std::optional<int64_t> findConstant(StringRef Name) {
  if (StringRef Rest = Name; Rest.consume_front("CmpInst::") && Rest.substr(1).starts_with("CMP_"))
    if (const auto Found = findPredicate(Rest.substr(5).lower(), Rest.starts_with('I')))
      return static_cast<int64_t>(*Found);
  return StringSwitch<std::optional<int64_t>>(Name)
      .Case("true", 1)
      .Case("false", 0)
#define TESSEL_FLAG(Flag, Spelling) .Case("MachineInstr::" #Flag, MachineInstr::Flag)
          TESSEL_INSTR_FLAGS(TESSEL_FLAG)
#undef TESSEL_FLAG
      .Case("MachineMemOperand::Volatile", MachineMemOperand::Volatile)
      .Case("MachineMemOperand::NonTemporal", MachineMemOperand::NonTemporal)
      .Case("MachineMemOperand::Dereferenceable", MachineMemOperand::Dereferenceable)
      .Case("MachineMemOperand::Invariant", MachineMemOperand::Invariant)
      .Case("GlobalTrait::DSOLocal", GlobalTrait::DSOLocal)
      .Case("GlobalTrait::ExternWeak", GlobalTrait::ExternWeak)
      .Case("GlobalTrait::ThreadLocal", GlobalTrait::ThreadLocal)
      .Case("GlobalTrait::StaticTLS", GlobalTrait::StaticTLS)
      .Case("GlobalTrait::Function", GlobalTrait::Function)
      .Case("GlobalTrait::Declaration", GlobalTrait::Declaration)
      .Default(std::nullopt);
}

std::optional<GuardValue> GuardLibrary::findName(StringRef Name) const {
  if (const std::optional<int64_t> Constant = findConstant(Name))
    return GuardValue::boolean(Exprs.getInt(*Constant));
  if (Name == "Subtarget" || Name == "CurDAG")
    return GuardValue{Name == "CurDAG" ? GuardValue::DAG : GuardValue::Subtarget};
  if (Name == "MI" && Scope.GetInstr)
    return GuardValue{GuardValue::Instr,
                      {.Operand = Scope.GetInstr(), .NumOperands = Scope.NumOperands}};
  if (Scope.IsOfCombine && (Name == "MRI" || Name == "VT"))
    return GuardValue{GuardValue::Analysis};
  if (Scope.Leaf && (Name == "Reg" || (Scope.Leaf->Integer && (Name == "Imm" || Name == "N")))) {
    const bool IsObject = Name == "N" || (Name == "Imm" && Scope.LeafIsObject);
    return GuardValue{IsObject ? GuardValue::Constant : GuardValue::Operand, *Scope.Leaf};
  }
  const Record *Def = Target.Records.getDef(Name);
  if (!Def)
    return std::nullopt;
  if (Def->isSubClassOf("FunctionSetting"))
    return GuardValue::integer(
        Exprs.get(Expr::Setting, find(Target.Settings, Def) - Target.Settings.begin()));
  if (Def->isSubClassOf("SubtargetFeature"))
    return GuardValue::boolean(Exprs.get(Expr::Feature, Target.Features.idOf(*Def)));
  if (Def->isSubClassOf("RegisterBank") || Def->isSubClassOf("Register"))
    return GuardValue::boolean(Exprs.getInt(Target.Registers.idOf(*Def)));
  if (Def->isSubClassOf("Instruction"))
    return GuardValue::boolean(Exprs.getInt(Target.Instrs.get(*Def).Opc));
  return std::nullopt;
}

std::optional<GuardValue> GuardLibrary::callQuery(StringRef Name, ArrayRef<GuardValue> Args) const {
  if (Name == "hasOneUse" && Args.size() == 1)
    return GuardValue::boolean(
        Exprs.apply(ExprOp::Eq, Exprs.ask(Query::NumUses, Args[0].asOperand()), 1));
  if (Name == "maskedValueIsZero" && Args.size() == 2) {
    // Bits of the mask beyond the value's width do not count.
    const Expr *Operand = Args[0].asOperand();
    const Expr *Mask = Exprs.apply(ExprOp::ZeroExtend,
                                   {Args[1].asInteger(), Exprs.ask(Query::SizeInBits, Operand)});
    return GuardValue::boolean(Exprs.apply(
        ExprOp::Eq,
        {Exprs.apply(ExprOp::And, {Exprs.ask(Query::KnownZeros, Operand), Mask}), Mask}));
  }
  const std::optional<Query> Asked = StringSwitch<std::optional<Query>>(Name)
#define TESSEL_QUERY(Enumerator, Spelling) .Case(Spelling, Query::Enumerator)
                                         TESSEL_QUERIES(TESSEL_QUERY)
#undef TESSEL_QUERY
                                             .Default(std::nullopt);
  if (!Asked || Args.size() != 1)
    return std::nullopt;
  if (!bytecode::isAboutInstr(*Asked))
    return GuardValue::integer(Exprs.ask(*Asked, Args[0].asOperand()));
  if (Args[0].K != GuardValue::Instr)
    fail(Name + " takes MI");
  return GuardValue::integer(Exprs.ask(*Asked, Args[0].Parts.Operand));
}

/// The functions of one integer. Null if Name is none of them.
const Expr *GuardLibrary::callBitFunction(StringRef Name, const GuardValue &Arg) const {
  const unsigned Bits = Name.consume_back("_32")   ? 32
                        : Name.consume_back("_64") ? 64
                                                   : Arg.Type.Bits;
  const Expr *Value = Exprs.apply(ExprOp::ZeroExtend, Arg.asInteger(), Bits);
  const auto Apply = [&](ExprOp Op, auto... Args) { return Exprs.apply(Op, {Args...}); };
  const auto Int = [&](int64_t Number) { return Exprs.getInt(Number); };
  const auto IsMask = [&](const Expr *Of) {
    return Apply(ExprOp::AndThen, Value,
                 Apply(ExprOp::Eq, Apply(ExprOp::And, Of, Apply(ExprOp::Add, Of, Int(1))), Int(0)));
  };
  const Expr *Leading = Apply(ExprOp::CountLeadingZeros, Value);
  if (Name == "isPowerOf2" || Name == "has_single_bit")
    return Apply(ExprOp::Eq, Apply(ExprOp::CountOnes, Value), Int(1));
  if (Name == "isMask")
    return IsMask(Value);
  if (Name == "isShiftedMask")
    return IsMask(Apply(ExprOp::Or, Value, Apply(ExprOp::Sub, Value, Int(1))));
  if (Name == "popcount")
    return Apply(ExprOp::CountOnes, Value);
  if (Name == "countr_zero")
    return Apply(ExprOp::CountTrailingZeros,
                 Apply(ExprOp::Or, Value, Apply(ExprOp::Shl, Int(1), Int(Bits))));
  if (Name == "countr_one")
    return Apply(ExprOp::CountTrailingZeros, Apply(ExprOp::Xor, Value, Int(-1)));
  if (Name == "countl_zero")
    return Apply(ExprOp::Sub, Leading, Int(64 - Bits));
  if (Name == "bit_width")
    return Apply(ExprOp::Sub, Int(64), Leading);
  return Name == "Log2" ? Apply(ExprOp::Sub, Int(63), Leading) : nullptr;
}

/// The functions of an integer and a width. Null if Name is none of them.
const Expr *GuardLibrary::callWidthFunction(StringRef Name, const Expr *Value,
                                            const Expr *Width) const {
  const ExprOp Op = StringSwitch<ExprOp>(Name)
                        .Cases({"isInt", "isIntN"}, ExprOp::FitsSigned)
                        .Cases({"isUInt", "isUIntN"}, ExprOp::FitsUnsigned)
                        .Cases({"SignExtend64", "SignExtend32"}, ExprOp::SignExtend)
                        .Default(ExprOp::Int);
  if (Op == ExprOp::Int)
    return nullptr;
  return Name.ends_with("N") ? Exprs.apply(Op, {Width, Value}) : Exprs.apply(Op, {Value, Width});
}

GuardValue GuardLibrary::callFunction(StringRef Name, ArrayRef<GuardValue> Args) const {
  Name.consume_front("llvm::");
  if (const std::optional<GuardValue> Answer = callQuery(Name, Args))
    return *Answer;
  if (Args.size() == 1 && Args[0].Parts.Integer) {
    if (const Expr *Result = callBitFunction(Name, Args[0]))
      return GuardValue::integer(Result, {32, !Name.starts_with("Log2")});
  } else if (Args.size() == 2 && Name == "fraction") {
    return GuardValue::integer(
        Exprs.apply(ExprOp::Fraction, {Args[0].asInteger(), Args[1].asInteger()}), {64, false});
  } else if (Args.size() == 2) {
    if (const Expr *Result = callWidthFunction(Name, Args[0].asInteger(), Args[1].asInteger()))
      return Name == "SignExtend64" ? GuardValue::integer(Result) : GuardValue::boolean(Result);
  } else if (Args.size() == 3 && (Name == "isShiftedInt" || Name == "isShiftedUInt")) {
    const Expr *Value = Args[0].asInteger();
    const Expr *Shift = Args[2].asInteger();
    const Expr *Fits =
        Exprs.apply(Name == "isShiftedInt" ? ExprOp::FitsSigned : ExprOp::FitsUnsigned,
                    {Value, Exprs.apply(ExprOp::Add, {Args[1].asInteger(), Shift})});
    const Expr *Low = Exprs.apply(ExprOp::ZeroExtend, {Value, Shift});
    return GuardValue::boolean(
        Exprs.apply(ExprOp::AndThen, {Fits, Exprs.apply(ExprOp::Eq, Low, 0)}));
  }
  fail("there is no function '" + Name + "' of these " + Twine(Args.size()) + " arguments");
}

/// The methods of ConstantSDNode, APInt and APFloat, whose value is here the constant's bits.
std::optional<GuardValue> GuardLibrary::callConstantMethod(const GuardValue &Object, StringRef Name,
                                                           ArrayRef<GuardValue> Args) const {
  if (is_contained({"getAPIntValue", "getValue", "getValueAPF", "bitcastToAPInt"}, Name))
    return Object;
  const Expr *Width = Object.Parts.Bits ? Exprs.getInt(Object.Parts.Bits) : Object.Parts.Width;
  if (!Width || Object.Parts.Bits > 64)
    return std::nullopt;
  const Expr *Signed = Exprs.apply(ExprOp::SignExtend, {Object.Parts.Integer, Width});
  const Expr *Unsigned = Exprs.apply(ExprOp::ZeroExtend, {Object.Parts.Integer, Width});
  if (Name == "getSExtValue")
    return GuardValue::integer(Signed);
  if (Name == "getZExtValue")
    return GuardValue::integer(Unsigned, Unsigned64);
  if (Name == "isAllOnes" || Name == "isPosZero")
    return GuardValue::boolean(Exprs.apply(ExprOp::Eq, Signed, Name == "isAllOnes" ? -1 : 0));
  if (Name == "isNegative")
    return GuardValue::boolean(Exprs.apply(ExprOp::SLt, Signed, 0));
  if (Args.empty() && (Name == "isPowerOf2" || Name == "isMask" || Name == "popcount"))
    return callFunction(Name, GuardValue::integer(Unsigned, Unsigned64));
  if (Args.size() == 1 && (Name == "isIntN" || Name == "isSignedIntN"))
    return GuardValue::boolean(
        Name == "isIntN" ? Exprs.apply(ExprOp::FitsUnsigned, {Unsigned, Args[0].asInteger()})
                         : Exprs.apply(ExprOp::FitsSigned, {Signed, Args[0].asInteger()}));
  return std::nullopt;
}

/// The methods of LLT.
std::optional<GuardValue> GuardLibrary::callTypeMethod(const Expr *Register, StringRef Name) const {
  const Expr *Size = Exprs.ask(Query::SizeInBits, Register);
  const Expr *Count = Exprs.ask(Query::NumElements, Register);
  const Expr *Space = Exprs.ask(Query::AddressSpace, Register);
  const Expr *IsSingle = Exprs.apply(ExprOp::Eq, Count, 1);
  const Expr *Answer =
      StringSwitch<const Expr *>(Name)
          .Case("getSizeInBits", Size)
          .Case("getScalarSizeInBits", Exprs.apply(ExprOp::UDiv, {Size, Count}))
          .Case("getNumElements", Count)
          .Case("getAddressSpace", Space)
          .Case("isVector", Exprs.apply(ExprOp::Ne, Count, 1))
          .Case("isPointer", Exprs.apply(ExprOp::Ne, Space, -1))
          .Case("isScalar",
                Exprs.apply(ExprOp::AndThen, {IsSingle, Exprs.apply(ExprOp::Eq, Space, -1)}))
          .Default(nullptr);
  return Answer ? std::optional(GuardValue::integer(Answer)) : std::nullopt;
}

/// What the code of LLVM's combine rules asks of `MRI` and `VT`.
std::optional<GuardValue> GuardLibrary::callAnalysis(StringRef Name,
                                                     ArrayRef<GuardValue> Args) const {
  if (Name == "getType" && Args.size() == 1)
    return GuardValue{GuardValue::TypeOf, {Args[0].asOperand()}};
  return callQuery(StringSwitch<StringRef>(Name)
                       .Case("hasOneNonDBGUse", "hasOneUse")
                       .Case("computeNumSignBits", "numSignBits")
                       .Default(Name),
                   Args);
}

/// `Subtarget->hasFoo()` reads the field that features set: `HasFoo` or `Foo`.
GuardValue GuardLibrary::readSubtarget(StringRef Getter) const {
  SmallVector<std::pair<int64_t, const Expr *>> Setters;
  for (const unsigned Index : Target.Features.findSetters(Getter)) {
    const Record *Feature = Target.Features.Defs[Index];
    const StringRef Field = getText(*Feature, "FieldName");
    const StringRef Text = getText(*Feature, "Value");
    const Expr *IsOn = Exprs.get(Expr::Feature, Index);
    int64_t Value = 1;
    if (Text == "false")
      return GuardValue::boolean(Exprs.apply(ExprOp::Eq, IsOn, 0));
    if (Text != "true" && Text.getAsInteger(0, Value))
      fail("the feature " + Feature->getName() + " sets " + Field + " to what is no number");
    Setters.emplace_back(Value, IsOn);
  }
  if (const auto Level = Target.Features.findByValue(Getter); Level && Setters.empty())
    return GuardValue::boolean(Exprs.get(Expr::Feature, *Level));
  if (Setters.empty())
    fail("no feature sets the field that Subtarget->" + Getter +
         "() reads; write `def : SubtargetMethod<\"" + Getter + R"(", "...">;`)");
  if (Setters.size() == 1 && Setters.front().first == 1)
    return GuardValue::boolean(Setters.front().second);
  // The greatest value wins.
  stable_sort(Setters, less_first());
  const Expr *Value = Exprs.getInt(0);
  for (const auto &[Set, IsOn] : Setters)
    Value = Exprs.apply(ExprOp::IfElse, {IsOn, Exprs.getInt(Set), Value});
  return GuardValue::integer(Value);
}

GuardValue GuardLibrary::callMethod(const GuardValue &Object, StringRef Name,
                                    ArrayRef<GuardValue> Args) const {
  if (Object.K == GuardValue::Subtarget && Args.empty())
    return readSubtarget(Name);
  if (Object.K == GuardValue::Constant)
    if (const std::optional<GuardValue> Result = callConstantMethod(Object, Name, Args))
      return *Result;
  if (Object.K == GuardValue::TypeOf && Args.empty())
    if (const std::optional<GuardValue> Result = callTypeMethod(Object.Parts.Operand, Name))
      return *Result;
  if (Object.K == GuardValue::Analysis)
    if (const std::optional<GuardValue> Result = callAnalysis(Name, Args))
      return *Result;
  if (Object.K == GuardValue::Operand && Args.empty()) {
    if (Name == "getReg" || Name == "getImm" || Name == "getPredicate")
      return Object;
    if (Object.Parts.Width && (Name == "getCImm" || Name == "getFPImm"))
      return {GuardValue::Constant, Object.Parts};
  }
  if (Object.K == GuardValue::Instr && Args.size() == 1) {
    const Expr *Instr = Object.Parts.Operand;
    const Expr *Arg = Args[0].asInteger();
    if (Name == "getFlag")
      return convert(
          GuardValue::integer(Exprs.apply(ExprOp::And, {Exprs.ask(Query::Flags, Instr), Arg})),
          {1});
    if (Name == "getOperand" && Arg->K == Expr::Int && Arg->Value >= 0 &&
        Arg->Value < int64_t{Object.Parts.NumOperands}) {
      const Expr *Operand = Exprs.getOperand(Instr, Arg->Value);
      return {GuardValue::Operand, {Operand, Exprs.ask(Query::Value, Operand)}};
    }
  }
  fail("the method '" + Name + "' cannot be used here");
}

} // namespace tessel::tblgen
