// The tokens and the operators of C, which guards and the meanings of instructions both use.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace tessel {

/// Language gives what differs: `parseUnary`, `joinBinary`, `joinConditional` and `failExpecting`,
/// and `nest`, whose result counts a level of nesting while it lives. IsCpp adds `a::b`, `->`,
/// `++`, `--`, `${x}` and block comments, and takes strings away.
template <typename Language, typename Value, bool IsCpp> class CExpressionParser {
  friend Language;

  explicit CExpressionParser(llvm::StringRef Text) : Rest(Text) { advance(); }
  Language &self() { return static_cast<Language &>(*this); }

  static bool isWordChar(char C) { return llvm::isAlnum(C) || C == '_' || (IsCpp && C == '$'); }
  static constexpr unsigned AdditivePrecedence = 9;
  /// Zero for what is no binary operator.
  static unsigned getPrecedence(llvm::StringRef Operator) {
    return llvm::StringSwitch<unsigned>(Operator)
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

  size_t measureToken() const {
    if (const llvm::StringRef Opening = IsCpp ? "${" : "\""; Rest.starts_with(Opening))
      return std::max<size_t>(Rest.find(IsCpp ? '}' : '"', 1) + 1, 1);
    size_t Size = Rest.starts_with('$');
    Size += Rest.substr(Size).take_while(isWordChar).size();
    while (IsCpp && Size && Rest.substr(Size).starts_with("::"))
      Size += 2 + Rest.substr(Size + 2).take_while(isWordChar).size();
    const llvm::StringRef Two = Rest.take_front(2);
    return Size
               ? Size
               : 1 + (getPrecedence(Two) || (IsCpp && llvm::is_contained({"->", "++", "--"}, Two)));
  }

  /// Gives the token that it has passed.
  llvm::StringRef advance() {
    for (Rest = Rest.ltrim(); Rest.starts_with("//") || (IsCpp && Rest.starts_with("/*"));) {
      const llvm::StringRef End = Rest[1] == '/' ? "\n" : "*/";
      Rest = Rest.substr(std::min(Rest.find(End, 2), Rest.size()) + End.size()).ltrim();
    }
    const llvm::StringRef Passed = std::exchange(Token, Rest.take_front(measureToken()));
    Rest = Rest.drop_front(Token.size());
    return Passed;
  }
  bool accept(llvm::StringRef Wanted) {
    if (Token != Wanted)
      return false;
    advance();
    return true;
  }
  void expect(llvm::StringRef Wanted) {
    if (!accept(Wanted))
      self().failExpecting("'" + Wanted + "'");
  }

  Value parseExpression() {
    [[maybe_unused]] const auto Level = self().nest();
    Value Condition = parseBinary(1);
    if (Token != "?")
      return Condition;
    const llvm::StringRef At = advance();
    Value IfTrue = parseExpression();
    expect(":");
    return self().joinConditional(At, std::move(Condition), std::move(IfTrue), parseExpression());
  }
  Value parseBinary(unsigned MinPrecedence) {
    Value Left = self().parseUnary();
    while (getPrecedence(Token) >= MinPrecedence) {
      const llvm::StringRef Operator = advance();
      Left = self().joinBinary(Operator, std::move(Left), parseBinary(getPrecedence(Operator) + 1));
    }
    return Left;
  }
  /// Calls ParseOne for each item between parentheses and commas.
  template <typename Function> void parseList(Function ParseOne) {
    expect("(");
    if (Token != ")") {
      do
        ParseOne();
      while (accept(","));
    }
    expect(")");
  }

  llvm::StringRef Rest;
  /// Empty at the end.
  llvm::StringRef Token;
};

} // namespace tessel
