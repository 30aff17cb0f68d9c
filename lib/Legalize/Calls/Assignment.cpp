#include "Assignment.h"

using namespace llvm;

namespace tessel::legalize {

Location Assignment::takeStack(unsigned Bits, unsigned Alignment) {
  const uint64_t Offset = alignTo(StackSize, Alignment);
  StackSize = Offset + Bits / 8;
  return {0, static_cast<int64_t>(Offset), Bits};
}

Location Assignment::takeWord(unsigned Alignment) {
  if (NumIntegers != Rules.Integers.size())
    return {Rules.Integers[NumIntegers++], 0, WordBits};
  return takeStack(WordBits, Alignment);
}

Placement Assignment::place(const CallValue &Value, unsigned Bits) {
  const auto *File = find_if(Rules.Floats, [&](const auto &Each) { return Each.Bits >= Bits; });
  if (Value.IsFloat && !Value.IsVariadic && File != Rules.Floats.end()) {
    const Placement::Way How = File->Bits == Bits ? Placement::Whole : Placement::Boxed;
    if (NumFloats < File->Registers.size())
      return {How, {Location{File->Registers[NumFloats++], 0, File->Bits}}};
    if (Rules.KeepsFloatsApart)
      return {How, {takeStack(File->Bits, File->Bits / 8)}};
  }
  if (Value.IsFloat && Bits <= Rules.PackedFloatBits && NumIntegers == Rules.Integers.size())
    return {Bits == Rules.PackedFloatBits ? Placement::Whole : Placement::Boxed,
            {takeStack(Rules.PackedFloatBits, Rules.PackedFloatBits / 8)}};

  const unsigned WordSize = WordBits / 8;
  if (Bits <= WordBits || Bits > 2 * WordBits)
    return {Bits == WordBits  ? Placement::Whole
            : Bits < WordBits ? Placement::Words
                              : Placement::Address,
            {takeWord(WordSize)}};
  if (Rules.AlignsPairs && Value.IsVariadic && NumIntegers != Rules.Integers.size())
    NumIntegers = std::min<size_t>(alignTo(NumIntegers, 2), Rules.Integers.size());
  const Location Low = takeWord(Rules.AlignsPairs ? 2 * WordSize : WordSize);
  return {Placement::Words, {Low, takeWord(WordSize)}, 2};
}

} // namespace tessel::legalize
