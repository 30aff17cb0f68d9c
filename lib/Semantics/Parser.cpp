#include "Support/CExpressionParser.h"

#include "tessel/Semantics/Syntax.h"
#include "tessel/Support/Diagnostic.h"

#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

namespace tessel::semantics {
namespace {

struct BuiltinInfo {
  StringLiteral Spelling;
  unsigned Least, Most;
};

constexpr auto Builtins = std::to_array<BuiltinInfo>({
#define TESSEL_BUILTIN(Name, Spelling, Least, Most) {Spelling, Least, Most},
    TESSEL_SEMANTIC_BUILTINS(TESSEL_BUILTIN)
#undef TESSEL_BUILTIN
});

std::optional<Builtin> findBuiltin(StringRef Spelling) {
  const auto *Found =
      find_if(Builtins, [&](const auto &Each) { return Each.Spelling == Spelling; });
  if (Found == Builtins.end())
    return std::nullopt;
  return static_cast<Builtin>(Found - Builtins.begin());
}

struct ParseFault {
  const char *Location;
  std::string Message;
};

class Parser : CExpressionParser<Parser, Syntax, /*IsCpp=*/false> {
public:
  explicit Parser(StringRef Text) : CExpressionParser(Text) {}

  Syntax parseStatements(StringRef End);
  std::vector<FunctionSyntax> parseFunctions();

private:
  friend CExpressionParser;

  /// Bounds the depth of the tree, and so the stack of whatever walks it.
  static constexpr unsigned MaxDepth = 100;

  [[noreturn]] static void fail(StringRef At, const Twine &Message) {
    throw ParseFault{At.data(), Message.str()};
  }
  [[noreturn]] void failExpecting(const Twine &What) const {
    fail(Token, "expected " + What + (Token.empty() ? " at the end" : ", not '" + Token + "'"));
  }
  bool atName() const { return !Token.empty() && isWordChar(Token[0]) && !isDigit(Token[0]); }
  void deepen() {
    if (++Depth > MaxDepth)
      fail(Token, "an expression may be nested at most " + Twine(MaxDepth) + " deep");
  }
  StringRef parseNewName();
  Syntax parseStatement();
  Syntax parseUnary();
  Syntax parsePrimary();
  Syntax parseNamed();

  template <typename... Nodes> static Syntax apply(Builtin Op, StringRef At, Nodes... Parts) {
    Syntax Node = {Syntax::Apply, At, {}, 0, Op};
    (Node.Parts.push_back(std::move(Parts)), ...);
    return Node;
  }
  [[nodiscard]] auto nest() {
    deepen();
    return scope_exit([this, Outer = Depth - 1] { Depth = Outer; });
  }
  Syntax joinBinary(StringRef Operator, Syntax Left, Syntax Right) {
    deepen();
    return apply(findBuiltin(Operator).value_or(Builtin::Add), Operator, std::move(Left),
                 std::move(Right));
  }
  static Syntax joinConditional(StringRef At, Syntax Condition, Syntax IfTrue, Syntax IfFalse) {
    return apply(Builtin::Choose, At, std::move(Condition), std::move(IfTrue), std::move(IfFalse));
  }

  std::vector<StringRef> Locals;
  unsigned Depth = 0;
};

} // namespace

StringRef Parser::parseNewName() {
  if (!atName())
    failExpecting("a name");
  return advance();
}

Syntax Parser::parseStatements(StringRef End) {
  Syntax Block = {Syntax::Block, Token};
  const size_t Outer = Locals.size();
  while (!accept(End)) {
    Block.Parts.push_back(parseStatement());
    if (Token != End)
      expect(";");
  }
  Locals.resize(Outer);
  return Block;
}

Syntax Parser::parseStatement() {
  if (accept("let")) {
    Syntax Let = {Syntax::Let, parseNewName()};
    expect("=");
    Let.Parts.push_back(parseExpression());
    Locals.push_back(Let.Text);
    return Let;
  }
  Syntax First = parseExpression();
  if (Token != "=")
    return First;
  if (First.Form != Syntax::Operand && (First.Form != Syntax::Call || !First.Parts.empty()))
    fail(Token, "only a result or a register can be assigned");
  Syntax Assign = {Syntax::Assign, advance()};
  Assign.Parts.push_back(std::move(First));
  Assign.Parts.push_back(parseExpression());
  return Assign;
}

Syntax Parser::parseUnary() {
  if (Token == "-" || Token == "~" || Token == "!") {
    deepen();
    const StringRef At = advance();
    const Builtin Op = At == "-" ? Builtin::Negate : At == "~" ? Builtin::Invert : Builtin::Not;
    return apply(Op, At, parseUnary());
  }
  Syntax Node = parsePrimary();
  while (Token == "[") {
    deepen();
    const StringRef At = advance();
    Node = apply(Builtin::Slice, At, std::move(Node), parseExpression());
    if (accept(":"))
      Node.Parts.push_back(parseExpression());
    expect("]");
  }
  return Node;
}

Syntax Parser::parsePrimary() {
  if (accept("(")) {
    Syntax Inner = parseExpression();
    expect(")");
    return Inner;
  }
  if (accept("{"))
    return parseStatements("}");
  if (Token == "\"")
    fail(Token, "this string has no end");
  if (Token.starts_with("\""))
    return {Syntax::String, advance().drop_front().drop_back()};
  if (Token.starts_with("$") && Token.size() > 1)
    return {Syntax::Operand, advance().drop_front()};
  if (atName())
    return parseNamed();
  if (Token.empty() || !isDigit(Token[0]))
    failExpecting("an expression");
  Syntax Number = {Syntax::Number, advance()};
  if (Number.Text.getAsInteger(0, Number.Value))
    fail(Number.Text, "'" + Number.Text + "' is no number of at most 64 bits");
  return Number;
}

Syntax Parser::parseNamed() {
  Syntax Node = {Syntax::Call, advance()};
  const auto Local = find(reverse(Locals), Node.Text);
  if (Local != Locals.rend() && Token != "(")
    return {Syntax::Local, Node.Text, {}, static_cast<uint64_t>(Locals.rend() - Local - 1)};
  if (Token == "(")
    parseList([&] { Node.Parts.push_back(parseExpression()); });
  const std::optional<Builtin> Op = findBuiltin(Node.Text);
  if (!Op)
    return Node;
  const BuiltinInfo &Info = Builtins[static_cast<size_t>(*Op)];
  if (Node.Parts.size() < Info.Least || Node.Parts.size() > Info.Most)
    fail(Node.Text, "'" + Node.Text + "' takes " + Twine(Info.Least) +
                        (Info.Most == Info.Least ? "" : " to " + utostr(Info.Most)) +
                        " arguments, not " + Twine(Node.Parts.size()));
  Node.Form = Syntax::Apply;
  Node.Operation = *Op;
  return Node;
}

std::vector<FunctionSyntax> Parser::parseFunctions() {
  std::vector<FunctionSyntax> Functions;
  while (!Token.empty()) {
    FunctionSyntax &Function = Functions.emplace_back();
    Function.Name = parseNewName();
    if (findBuiltin(Function.Name))
      fail(Function.Name, "'" + Function.Name + "' is built in");
    Locals.clear();
    if (Token == "(")
      parseList([&] { Locals.push_back(parseNewName()); });
    Function.NumParameters = Locals.size();
    if (accept("{")) {
      Function.Body = parseStatements("}");
      continue;
    }
    expect("=");
    Function.Body = parseExpression();
    if (!Token.empty())
      expect(";");
  }
  return Functions;
}

Expected<Syntax> parseBody(StringRef Text) {
  try {
    return Parser(Text).parseStatements("");
  } catch (const ParseFault &Fault) {
    return makeError(Fault.Location, Fault.Message);
  }
}

Expected<std::vector<FunctionSyntax>> parseFunctions(StringRef Text) {
  try {
    return Parser(Text).parseFunctions();
  } catch (const ParseFault &Fault) {
    return makeError(Fault.Location, Fault.Message);
  }
}

} // namespace tessel::semantics
