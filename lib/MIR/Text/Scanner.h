// A cursor over the text of a function body.
#pragma once

#include "SyntaxError.h"

#include <array>

namespace tessel {

/// The text ends in a newline or a null byte, and nothing here moves past either.
class Scanner {
public:
  explicit Scanner(const char *At) : At(At) {}

  char peek() const { return *At; }
  [[noreturn]] void fail(const llvm::Twine &Message) const { failAt(At, Message); }
  llvm::StringRef since(const char *Start) const {
    return {Start, static_cast<size_t>(At - Start)};
  }

  /// Skips blanks and `/* */` comments.
  void skipSpace() {
    skipBlanks();
    if (*At == '/' && At[1] == '*')
      skipComment();
  }
  void skipBlanks() {
    skipWhile([](char C) { return C == ' ' || C == '\t'; });
  }
  void skipRestOfLine() {
    skipWhile([](char C) { return !isLineEnd(C); });
  }
  bool atEndOfStatement() const { return isLineEnd(*At) || *At == ';'; }

  bool consume(char Expected) {
    if (*At != Expected)
      return false;
    ++At;
    return true;
  }
  bool startsWith(llvm::StringRef Expected) const {
    for (size_t Index = 0; Index != Expected.size(); ++Index)
      if (At[Index] != Expected[Index])
        return false;
    return true;
  }
  bool consume(llvm::StringRef Expected) {
    const bool Found = startsWith(Expected);
    At += Found ? Expected.size() : 0;
    return Found;
  }
  /// Consumes a punctuation mark and the space around it.
  bool consumeMark(char Expected) {
    skipSpace();
    if (!consume(Expected))
      return false;
    skipSpace();
    return true;
  }
  void expectMark(char Expected) {
    if (*At != Expected)
      skipSpaceUpTo(Expected);
    ++At;
  }

  static bool isDigit(char C) { return C >= '0' && C <= '9'; }
  static bool isWordChar(char C) { return WordChars[static_cast<uint8_t>(C)]; }

  /// A run of letters, digits and `_-.$`.
  llvm::StringRef takeWord() { return skipWhile(isWordChar); }
  /// Like takeWord, but stops at the dot that starts a subregister index.
  llvm::StringRef takeRegisterName() {
    return skipWhile([](char C) { return isWordChar(C) && C != '.'; });
  }
  /// A word, or a string with its quotes.
  llvm::StringRef takeName();

  /// A decimal number that must not exceed Limit, which is below 2^60.
  uint64_t takeNumber(const char *What, uint64_t Limit) {
    const char *Next = At;
    uint64_t Value = 0;
    while (isDigit(*Next) && Value <= Limit)
      Value = Value * 10 + (*Next++ - '0');
    if (Next == At || Value > Limit)
      failNumber(What, Limit);
    At = Next;
    return Value;
  }
  /// Decimal or hexadecimal, from -2^63 to 2^64 - 1.
  int64_t takeInteger();
  /// Reads ` + 8` or ` - 8` if it is there.
  int64_t takeOffset();

  /// Skips to the next comma or closing bracket that is outside all brackets and strings, or to
  /// `::` or the end of the statement. Returns what it passed, without trailing blanks.
  llvm::StringRef takeBalanced();
  /// Skips from an opening parenthesis to just past its match.
  void skipGroup();

  const char *At;

private:
  static bool isLineEnd(char C) { return C == '\n' || C == '\0'; }
  /// The cursor is stored once, since a load of a character could otherwise be a load of it.
  template <typename Test> llvm::StringRef skipWhile(Test Holds) {
    const char *Start = At;
    const char *Next = Start;
    while (Holds(*Next))
      ++Next;
    At = Next;
    return since(Start);
  }
  [[noreturn]] void failNumber(const char *What, uint64_t Limit) const;
  void skipSpaceUpTo(char Expected);
  void skipComment();
  void skipString();

  static constexpr std::array<bool, 256> WordChars = [] {
    std::array<bool, 256> Table = {};
    for (unsigned C = 0; C != Table.size(); ++C)
      Table[C] = (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') || (C >= '0' && C <= '9') ||
                 C == '_' || C == '-' || C == '.' || C == '$';
    return Table;
  }();
};

} // namespace tessel
