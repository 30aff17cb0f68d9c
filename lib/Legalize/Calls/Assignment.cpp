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

Placement Assignment::placeWhole(const CallValue &Value, unsigned Bits) {
  if (Value.IsResultAddress)
    return {Placement::Whole, {Location{Rules.ResultAddress, 0, WordBits}}};
  const unsigned WordSize = WordBits / 8;
  const auto *File = find_if(Rules.Floats, [&](const auto &Each) { return Each.Bits == Bits; });
  const bool IsFloat = Value.IsFloat && File != Rules.Floats.end();
  if (!IsFloat && Bits > 2 * WordBits)
    return {Placement::Address, {takeWord(WordSize)}};
  if (!IsFloat && Bits > WordBits) {
    if (!IsOfResults)
      NumIntegers = std::min<size_t>(alignTo(NumIntegers, 2), Rules.Integers.size());
    const Location Low = takeWord(2 * WordSize);
    return {Placement::Words, {Low, takeWord(WordSize)}, 2};
  }

  const bool IsHalf = 2 * Bits <= WordBits && Rules.HalfIntegers.size() == Rules.Integers.size();
  const ArrayRef<PhysReg> List = IsFloat  ? File->Registers
                                 : IsHalf ? Rules.HalfIntegers
                                          : Rules.Integers;
  const unsigned Held = IsFloat ? Bits : WordBits >> IsHalf;
  const Placement::Way How = Held == Bits ? Placement::Whole : Placement::Words;
  unsigned &NumTaken = IsFloat ? NumFloats : NumIntegers;
  if (!IsOfResults && (IsFloat || !IsHalf) && NumTaken + Value.NumMembers > List.size()) {
    NumTaken = List.size();
    NumPacked = Value.NumMembers;
    StackSize =
        alignTo(StackSize, std::clamp<unsigned>(Value.Alignment, WordSize, Rules.StackAlignment));
  }
  if (NumTaken < List.size())
    return {How, {Location{List[NumTaken++], 0, Held}}};
  const bool IsPacked = NumPacked != 0;
  NumPacked -= IsPacked;
  return {How, {takeStack(Held, IsPacked ? 1 : std::max(WordSize, Held / 8))}};
}

Placement Assignment::place(const CallValue &Value, unsigned Bits) {
  if (Rules.ResultAddress)
    return placeWhole(Value, Bits);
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
