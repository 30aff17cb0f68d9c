#include "Scanner.h"

using namespace llvm;

namespace tessel {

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
  uint64_t Magnitude = 0;
  if (takeWord().getAsInteger(IsHex ? 16 : 10, Magnitude) ||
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
  while (!atEndOfStatement()) {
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
  return since(Start).rtrim();
}

void Scanner::skipGroup() {
  expectMark('(');
  do
    takeBalanced();
  while (consume(','));
  expectMark(')');
}

} // namespace tessel
