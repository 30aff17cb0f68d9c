#include "GuardParser.h"

#include "GuardValue.h"
#include "Model/TargetModel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace tessel::tblgen {
namespace {

constexpr unsigned MaxDepth = 200;
/// Also keeps every skip within 16 bits.
constexpr uint64_t MaxNodes = 4000;
/// Functions that each call the next one twice would otherwise take exponential time.
constexpr unsigned MaxCalls = 10000;

class GuardParser {
public:
  GuardParser(StringRef Code, TargetModel &Target, const GuardScope &Scope, unsigned Depth,
              unsigned &NumCalls)
      : Target(Target), Scope(Scope), Library(Target, Scope), Rest(Code), Depth(Depth),
        NumCalls(NumCalls) {
    advance();
  }

  GuardValue parseAll();

  StringMap<GuardValue> Variables;

private:
  void advance();
  bool consume(StringRef Text);
  void expect(StringRef Text);
  /// Counts one more level of nesting for as long as the result lives.
  [[nodiscard]] auto nest();
  static GuardValue checkSize(const GuardValue &Value);

  GuardValue parseStatements();
  bool parseDeclaration();
  GuardValue parseExpression();
  GuardValue parseBinary(unsigned MinPrecedence);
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
  StringRef Rest;
  /// Empty at the end.
  StringRef Token;
  unsigned Depth;
  unsigned &NumCalls;
};

} // namespace

static bool isNameChar(char C) { return isAlnum(C) || C == '_' || C == '$'; }

void GuardParser::advance() {
  for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*"); Rest = Rest.ltrim())
    Rest = Rest.drop_front(2).split(Rest[1] == '/' ? "\n" : "*/").second;
  size_t Size = Rest.starts_with("${") ? Rest.find('}') + 1 : Rest.take_while(isNameChar).size();
  while (Size && Rest.substr(Size).starts_with("::"))
    Size += 2 + Rest.substr(Size + 2).take_while(isNameChar).size();
  if (!Size)
    Size = 1 + is_contained({"&&", "||", "<<", ">>", "<=", ">=", "==", "!=", "->", "++", "--"},
                            Rest.take_front(2));
  Token = Rest.take_front(Size);
  Rest = Rest.substr(Size);
}

bool GuardParser::consume(StringRef Text) {
  if (Token != Text)
    return false;
  advance();
  return true;
}

void GuardParser::expect(StringRef Text) {
  if (!consume(Text))
    fail("expected '" + Text + "' " +
         (Token.empty() ? Twine("at the end") : "before '" + Token + "'"));
}

auto GuardParser::nest() {
  if (Depth >= MaxDepth)
    fail("it is nested more than " + Twine(MaxDepth) + " deep, or calls itself");
  return SaveAndRestore(Depth, Depth + 1);
}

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
  const bool IsConst = consume("const");
  const std::optional<IntType> Type = GuardLibrary::findType(Token);
  if (!IsConst && ((!Type && Token != "auto") || Rest.ltrim().starts_with('(')))
    return false;
  if (!Type && Token != "auto")
    fail("unknown type '" + Token + "'");
  advance();
  const StringRef Name = Token;
  advance();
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
  if (consume("{")) {
    const SaveAndRestore Outer(Variables);
    const GuardValue Result = parseStatements();
    expect("}");
    return Result;
  }
  if (consume("if")) {
    expect("(");
    const GuardValue Condition = parseExpression();
    expect(")");
    if (Token != "return" && Token != "{")
      fail("the body of an 'if' must return");
    const GuardValue IfTrue = parseStatements();
    consume("else");
    // Each return is converted on its own, unlike the arms of a conditional.
    return Library.select(Condition, GuardValue::integer(IfTrue.asInteger()),
                          GuardValue::integer(parseStatements().asInteger()));
  }
  const bool Returns = consume("return");
  const GuardValue Result = parseExpression();
  if (Returns)
    expect(";");
  return Result;
}

GuardValue GuardParser::parseExpression() {
  const auto Level = nest();
  const GuardValue Condition = parseBinary(1);
  if (!consume("?"))
    return Condition;
  const GuardValue IfTrue = parseExpression();
  expect(":");
  return Library.select(Condition, IfTrue, parseExpression());
}

static constexpr unsigned AdditivePrecedence = 9;

/// Zero for what is no binary operator.
static unsigned getPrecedence(StringRef Operator) {
  return StringSwitch<unsigned>(Operator)
      .Case("||", 1)
      .Case("&&", 2)
      .Case("|", 3)
      .Case("^", 4)
      .Case("&", 5)
      .Cases({"==", "!="}, 6)
      .Cases({"<", "<=", ">", ">="}, 7)
      .Cases({"<<", ">>"}, 8)
      .Cases({"+", "-"}, AdditivePrecedence)
      .Cases({"*", "/", "%"}, 10)
      .Default(0);
}

GuardValue GuardParser::parseBinary(unsigned MinPrecedence) {
  GuardValue Left = parseUnary();
  while (getPrecedence(Token) >= MinPrecedence) {
    const StringRef Operator = Token;
    advance();
    Left = checkSize(Library.applyBinary(Operator, Left, parseBinary(getPrecedence(Operator) + 1)));
  }
  return Left;
}

GuardValue GuardParser::parseUnary() {
  const auto Level = nest();
  const auto Int = [&](int64_t Value) { return GuardValue::boolean(Target.Exprs.getInt(Value)); };
  if (consume("!"))
    return Library.applyBinary("==", parseUnary(), Int(0));
  if (consume("-"))
    return Library.applyBinary("-", Int(0), parseUnary());
  if (consume("~"))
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
  while (consume(".") || consume("->")) {
    const StringRef Method = Token;
    advance();
    if (Value.K == GuardValue::DAG &&
        (Method == "getTargetConstant" || Method == "getSignedTargetConstant"))
      return parseTargetConstant();
    Value = Library.callMethod(Value, Method, parseArguments());
  }
  return Value;
}

/// `(Value, SDLoc(N), MVT::i32)`. Only the value and the width of the type matter.
GuardValue GuardParser::parseTargetConstant() {
  expect("(");
  const GuardValue Value = parseExpression();
  expect(",");
  if (consume("SDLoc"))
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
  expect("(");
  if (Token != ")") {
    do
      Args.push_back(parseExpression());
    while (consume(","));
  }
  expect(")");
  return Args;
}

GuardValue GuardParser::parsePrimary() {
  if (consume("(")) {
    const GuardValue Inner = parseExpression();
    expect(")");
    return Inner;
  }
  if (Token.empty() || !isNameChar(Token.front()))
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
  StringRef Name = Token;
  advance();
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
    Name = Token;
    advance();
    expect(">");
  }
  if (const std::optional<IntType> Type = GuardLibrary::findType(Name); Type && Token == "(")
    return Library.convert(parsePrimary(), *Type);
  const Record *Def = Target.Records.getDef(Name);
  if (Def && Def->isSubClassOf("GuardFunction"))
    return inlineDefinition(*Def, "Body", parseArguments());
  if (Def && Def->isSubClassOf("Predicate") && Token != "(")
    return inlineDefinition(*Def, "CondString", {});
  if (const std::optional<GuardValue> Known = Token == "(" ? std::nullopt : Library.findName(Name))
    return *Known;
  SmallVector<GuardValue, 2> TemplateArgs;
  if (Token != "(" && (Token != "<" || !(Name.contains("Int") || Name.contains("SignExtend"))))
    fail("unknown name '" + Name + "'");
  if (consume("<")) {
    do
      TemplateArgs.push_back(parseBinary(AdditivePrecedence));
    while (consume(","));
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

} // namespace tessel::tblgen
