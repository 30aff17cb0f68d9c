#include "Scanner.h"

#include <charconv>

using namespace llvm;

namespace tessel {

void Scanner::failNumber(const char *What, uint64_t Limit) const {
  fail(isDigit(*At) ? What + Twine(" may be at most ") + Twine(Limit) : Twine("expected ") + What);
}

void Scanner::skipSpaceUpTo(char Expected) {
  skipSpace();
  if (*At != Expected)
    fail("expected '" + Twine(Expected) + "'");
}

void Scanner::skipComment() {
  while (startsWith("/*")) {
    const char *Start = At;
    for (At += 2; !consume("*/"); ++At)
      if (isLineEnd(*At))
        failAt(Start, "the comment does not end on its line");
    skipBlanks();
  }
}

void Scanner::skipString() {
  const char *Start = At;
  for (++At; !consume(*Start); ++At)
    if (isLineEnd(*At))
      failAt(Start, "the string does not end on its line");
}

StringRef Scanner::takeName() {
  const char *Start = At;
  if (*At == '"')
    skipString();
  else if (takeWord().empty())
    fail(static_cast<uint8_t>(*At) < 0x80 ? "expected a name"
                                          : "a name with non-ASCII characters needs quotes");
  return since(Start);
}

int64_t Scanner::takeInteger() {
  const char *Start = At;
  const bool IsNegative = consume('-');
  const bool IsHex = consume("0x");
  const StringRef Digits = takeWord();
  uint64_t Magnitude = 0;
  const auto [End, Failure] =
      std::from_chars(Digits.begin(), Digits.end(), Magnitude, IsHex ? 16 : 10);
  if (Failure != std::errc() || End != Digits.end() ||
      (IsNegative && Magnitude > uint64_t{1} << 63))
    failAt(Start, "expected an integer of at most 64 bits");
  return static_cast<int64_t>(IsNegative ? -Magnitude : Magnitude);
}

int64_t Scanner::takeOffset() {
  skipBlanks();
  if (consumeMark('+'))
    return takeInteger();
  return consumeMark('-') ? static_cast<int64_t>(-static_cast<uint64_t>(takeInteger())) : 0;
}

StringRef Scanner::takeBalanced() {
  const char *Start = At;
  unsigned Depth = 0;
  for (takeWord(); !atEndOfStatement(); takeWord()) {
    if (*At == '"' || *At == '`') {
      skipString();
      continue;
    }
    const bool Closes = *At == ')' || *At == '>' || *At == ']' || *At == '}';
    if (Depth == 0 && (Closes || *At == ',' || startsWith("::")))
      break;
    Depth += (*At == '(' || *At == '<' || *At == '[' || *At == '{') - Closes;
    ++At;
  }
  if (Depth != 0)
    fail("expected a closing bracket");
  const char *End = At;
  while (End != Start && (End[-1] == ' ' || End[-1] == '\t'))
    --End;
  return {Start, static_cast<size_t>(End - Start)};
}

void Scanner::skipGroup() {
  expectMark('(');
  do
    takeBalanced();
  while (consume(','));
  expectMark(')');
}

} // namespace tessel
