#include "GuardParser.h"

#include "GuardValue.h"
#include "Model/TargetModel.h"
#include "Support/CExpressionParser.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

constexpr unsigned MaxDepth = 200;
/// Also keeps every skip within 16 bits.
constexpr uint64_t MaxNodes = 4000;
/// Functions that each call the next one twice would otherwise take exponential time.
constexpr unsigned MaxCalls = 10000;

class GuardParser : CExpressionParser<GuardParser, GuardValue, /*IsCpp=*/true> {
public:
  GuardParser(StringRef Code, TargetModel &Target, const GuardScope &Scope, unsigned Depth,
              unsigned &NumCalls)
      : CExpressionParser(Code), Target(Target), Scope(Scope), Library(Target, Scope), Depth(Depth),
        NumCalls(NumCalls) {}

  GuardValue parseAll();

  StringMap<GuardValue> Variables;

private:
  friend CExpressionParser;

  [[noreturn]] void failExpecting(const Twine &What) const {
    fail("expected " + What + (Token.empty() ? Twine(" at the end") : " before '" + Token + "'"));
  }
  [[nodiscard]] SaveAndRestore<unsigned> nest() {
    if (Depth >= MaxDepth)
      fail("it is nested more than " + Twine(MaxDepth) + " deep, or calls itself");
    return {Depth, Depth + 1};
  }
  GuardValue joinBinary(StringRef Operator, const GuardValue &Left, const GuardValue &Right) {
    return checkSize(Library.applyBinary(Operator, Left, Right));
  }
  GuardValue joinConditional(StringRef /*At*/, const GuardValue &Condition,
                             const GuardValue &IfTrue, const GuardValue &IfFalse) {
    return Library.select(Condition, IfTrue, IfFalse);
  }
  static GuardValue checkSize(const GuardValue &Value);

  GuardValue parseStatements();
  bool parseDeclaration();
  GuardValue parseUnary();
  GuardValue parsePrimary();
  GuardValue parseNumber();
  GuardValue parseName();
  GuardValue parseTargetConstant();
  SmallVector<GuardValue, 3> parseArguments();
  GuardValue inlineDefinition(const Record &Def, StringRef Field, ArrayRef<GuardValue> Args);

  TargetModel &Target;
  const GuardScope &Scope;
  GuardLibrary Library;
  unsigned Depth;
  unsigned &NumCalls;
};

} // namespace

GuardValue GuardParser::checkSize(const GuardValue &Value) {
  if (Value.Parts.Integer && Value.Parts.Integer->NumNodes > MaxNodes)
    fail("it has more than " + Twine(MaxNodes) + " operations");
  return Value;
}

GuardValue GuardParser::parseAll() {
  const GuardValue Result = parseStatements();
  if (!Token.empty())
    fail("unexpected '" + Token + "'");
  return checkSize(Result);
}

bool GuardParser::parseDeclaration() {
  const bool IsConst = accept("const");
  const std::optional<IntType> Type = GuardLibrary::findType(Token);
  if (!IsConst && ((!Type && Token != "auto") || Rest.ltrim().starts_with('(')))
    return false;
  if (!Type && Token != "auto")
    fail("unknown type '" + Token + "'");
  advance();
  const StringRef Name = advance();
  expect("=");
  const GuardValue Value = checkSize(parseExpression());
  Variables[Name] = Type ? Library.convert(Value, *Type) : Value;
  expect(";");
  return true;
}

GuardValue GuardParser::parseStatements() {
  const auto Level = nest();
  while (parseDeclaration())
    ;
  if (accept("{")) {
    const SaveAndRestore Outer(Variables);
    const GuardValue Result = parseStatements();
    expect("}");
    return Result;
  }
  if (accept("if")) {
    expect("(");
    const GuardValue Condition = parseExpression();
    expect(")");
    if (Token != "return" && Token != "{")
      fail("the body of an 'if' must return");
    const GuardValue IfTrue = parseStatements();
    accept("else");
    // Each return is converted on its own, unlike the arms of a conditional.
    return Library.select(Condition, GuardValue::integer(IfTrue.asInteger()),
                          GuardValue::integer(parseStatements().asInteger()));
  }
  const bool Returns = accept("return");
  const GuardValue Result = parseExpression();
  if (Returns)
    expect(";");
  return Result;
}

GuardValue GuardParser::parseUnary() {
  const auto Level = nest();
  const auto Int = [&](int64_t Value) { return GuardValue::boolean(Target.Exprs.getInt(Value)); };
  if (accept("!"))
    return Library.applyBinary("==", parseUnary(), Int(0));
  if (accept("-"))
    return Library.applyBinary("-", Int(0), parseUnary());
  if (accept("+"))
    return Library.applyBinary("+", Int(0), parseUnary());
  if (accept("~"))
    return Library.applyBinary("^", parseUnary(), Int(-1));
  if (Token == "(") {
    const auto [Inside, After] = Rest.split(')');
    if (const std::optional<IntType> Type = GuardLibrary::findType(Inside.trim())) {
      Rest = After;
      advance();
      return Library.convert(parseUnary(), *Type);
    }
  }
  GuardValue Value = parsePrimary();
  while (accept(".") || accept("->")) {
    const StringRef Method = advance();
    if (Value.K == GuardValue::DAG &&
        (Method == "getTargetConstant" || Method == "getSignedTargetConstant"))
      return parseTargetConstant();
    const Record *Given =
        Value.K == GuardValue::Subtarget ? Target.Given.Methods.lookup(Method) : nullptr;
    Value = Given ? inlineDefinition(*Given, "Body", parseArguments())
                  : Library.callMethod(Value, Method, parseArguments());
  }
  return Value;
}

/// `(Value, SDLoc(N), MVT::i32)`. Only the value and the width of the type matter.
GuardValue GuardParser::parseTargetConstant() {
  expect("(");
  const GuardValue Value = parseExpression();
  expect(",");
  if (accept("SDLoc"))
    parseArguments();
  else
    advance();
  expect(",");
  unsigned Bits = Scope.Leaf ? Scope.Leaf->Bits : 0;
  if (StringRef Type = Token; Type.consume_front("MVT::i") && !Type.getAsInteger(10, Bits))
    advance();
  else
    for (const StringRef Expected : {"N", "->", "getValueType", "(", "0", ")"})
      expect(Expected);
  expect(")");
  if (!Bits)
    fail("the width of the constant is not known");
  return GuardValue::integer(Target.Exprs.apply(ExprOp::SignExtend, Value.asInteger(), Bits));
}

SmallVector<GuardValue, 3> GuardParser::parseArguments() {
  SmallVector<GuardValue, 3> Args;
  parseList([&] { Args.push_back(parseExpression()); });
  return Args;
}

GuardValue GuardParser::parsePrimary() {
  if (accept("(")) {
    const GuardValue Inner = parseExpression();
    expect(")");
    return Inner;
  }
  if (Token.empty() || !isWordChar(Token.front()))
    fail(Token.empty() ? Twine("expected a value at the end") : "unexpected '" + Token + "'");
  return isDigit(Token.front()) ? parseNumber() : parseName();
}

GuardValue GuardParser::parseNumber() {
  const StringRef Digits = Token.rtrim("uUlL");
  const StringRef Suffix = Token.substr(Digits.size());
  uint64_t Value = 0;
  if (Digits.getAsInteger(0, Value))
    fail("'" + Token + "' is no integer of at most 64 bits");
  const bool MayBeUnsigned = Suffix.contains_insensitive('u') || Digits.starts_with("0");
  IntType Type;
  Type.Bits =
      !Suffix.contains_insensitive('l') && isUIntN(MayBeUnsigned ? 32 : 31, Value) ? 32 : 64;
  Type.IsSigned = !Suffix.contains_insensitive('u') && isUIntN(Type.Bits - 1, Value);
  advance();
  return GuardValue::integer(Target.Exprs.getInt(static_cast<int64_t>(Value)), Type);
}

GuardValue GuardParser::parseName() {
  StringRef Name = advance();
  if (const auto Variable = Variables.find(Name); Variable != Variables.end())
    return Variable->second;
  if (Name.starts_with('$')) {
    const std::optional<GuardOperand> Bound =
        Scope.FindOperand ? Scope.FindOperand(Name.drop_front().trim("{}")) : std::nullopt;
    if (!Bound)
      fail("the input does not bind " + Name);
    return {Bound->NumOperands ? GuardValue::Instr : GuardValue::Operand, *Bound};
  }
  if (Name == "static_cast") {
    expect("<");
    Name = advance();
    expect(">");
  }
  if (const std::optional<IntType> Type = GuardLibrary::findType(Name); Type && Token == "(")
    return Library.convert(parsePrimary(), *Type);
  const Record *Def = Target.Records.getDef(Name);
  if (Def && Def->isSubClassOf("GuardFunction"))
    return inlineDefinition(*Def, "Body", parseArguments());
  if (Def && Def->isSubClassOf("Predicate") && Token != "(") {
    const Record *Given = Target.Given.Guards.lookup(Def);
    return Given ? inlineDefinition(*Given, "Guard", {}) : inlineDefinition(*Def, "CondString", {});
  }
  if (const std::optional<GuardValue> Known = Token == "(" ? std::nullopt : Library.findName(Name))
    return *Known;
  SmallVector<GuardValue, 2> TemplateArgs;
  if (Token != "(" && (Token != "<" || !(Name.contains("Int") || Name.contains("SignExtend"))))
    fail("unknown name '" + Name + "'");
  if (accept("<")) {
    do
      TemplateArgs.push_back(parseBinary(AdditivePrecedence));
    while (accept(","));
    expect(">");
  }
  SmallVector<GuardValue, 3> Args = parseArguments();
  Args.append(TemplateArgs);
  return Library.callFunction(Name, Args);
}

/// The value of a GuardFunction or a Predicate.
GuardValue GuardParser::inlineDefinition(const Record &Def, StringRef Field,
                                         ArrayRef<GuardValue> Args) {
  if (++NumCalls > MaxCalls)
    fail("it calls functions more than " + Twine(MaxCalls) + " times");
  const std::vector<StringRef> Parameters = getTextList(Def, "Parameters");
  if (Parameters.size() != Args.size())
    fail(Def.getName() + " takes " + Twine(Parameters.size()) + " arguments, not " +
         Twine(Args.size()));
  GuardScope Inner;
  Inner.GetInstr = Scope.GetInstr;
  GuardParser Body(getText(Def, Field), Target, Inner, Depth, NumCalls);
  for (const auto &[Parameter, Arg] : zip(Parameters, Args))
    Body.Variables[("$" + Parameter).str()] = Arg;
  try {
    return Body.parseAll();
  } catch (const Fault &Found) {
    fail(Found.what(), Found.Where ? Found.Where : &Def);
  }
}

const Expr *parseGuard(StringRef Code, TargetModel &Target, const GuardScope &Scope) {
  try {
    unsigned NumCalls = 0;
    return GuardParser(Code, Target, Scope, 0, NumCalls).parseAll().asInteger();
  } catch (const Fault &Found) {
    fail(Twine("invalid guard: ") + Found.what(), Found.Where);
  }
}

const Expr *tryParseGuard(StringRef Code, TargetModel &Target, const GuardScope &Scope) {
  // No C++ has a `$name`, so such code can only be meant as a guard.
  if (Code.contains('$') && !Code.contains('"') && !Code.contains("//"))
    return parseGuard(Code, Target, Scope);
  try {
    return parseGuard(Code, Target, Scope);
  } catch (const Fault &Found) {
    Target.GuardFaults[Code] = Found.what();
    return nullptr;
  }
}

bool isMeantAsCpp(StringRef Code) {
  static const Regex NamesCall("(^|[^A-Za-z0-9_])Call([^A-Za-z0-9_]|$)");
  return Code.contains("Call") && NamesCall.match(Code);
}

const Expr *parseStandIn(const Record &Def, StringRef Field, TargetModel &Target,
                         const GuardScope &Scope) {
  const StringRef Code = getText(Def, Field);
  try {
    return isMeantAsCpp(Code) ? nullptr : parseGuard(Code, Target, Scope);
  } catch (const Fault &Found) {
    fail(Found.what(), Found.Where ? Found.Where : &Def);
  }
}

} // namespace tessel::tblgen
