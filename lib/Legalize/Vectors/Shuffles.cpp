// A shuffle is cut down to shuffles of two registers. Each of those becomes an instruction whose
// mask fits, or else moves one element, or else looks its bytes up in a table.
#include "Legalize/Driver.h"

#include "tessel/MIR/ConstantOperands.h"

using namespace llvm;

namespace tessel::legalize {

using namespace TargetOpcode;
using MO = MachineOperand;

/// Whether each element that is defined comes from its own place after Start.
static bool isRun(ArrayRef<int> Sources, int Start) {
  return all_of(enumerate(Sources), [&](const auto &Each) {
    return Each.value() < 0 || Each.value() == Start + static_cast<int>(Each.index());
  });
}

VReg Driver::shuffle(VReg First, VReg Second, ArrayRef<int> Sources) {
  return B.value(G_SHUFFLE_VECTOR, LLT::vector(Sources.size(), MF->getType(First).getScalarType()),
                 First, Second, makeShuffleMask(*MF, Sources));
}

/// The sources are large, and the result is not.
VReg Driver::shuffleHalves(VReg First, VReg Second, ArrayRef<int> Sources) {
  const auto Count = static_cast<int>(MF->getType(First).getNumElements() / 2);
  const auto [A, C] = halve(First);
  const auto [D, E] = halve(Second);
  const std::array Parts = {A, C, D, E};
  SmallVector<int, 4> Used;
  for (const int Each : Sources)
    if (Each >= 0 && !is_contained(Used, Each / Count))
      Used.push_back(Each / Count);
  sort(Used);
  const auto TakeFrom = [&](int One, int Other) {
    Mask Taken;
    for (const int Each : Sources)
      Taken.push_back(Each < 0                ? -1
                      : Each / Count == One   ? Each % Count
                      : Each / Count == Other ? Count + Each % Count
                                              : -1);
    return shuffle(Parts[One], Parts[Other], Taken);
  };
  if (Used.size() <= 2)
    return TakeFrom(Used.front(), Used.back());
  Mask Blend;
  for (const auto [Lane, Each] : enumerate(Sources))
    Blend.push_back(Each < 0 ? -1
                             : static_cast<int>(Lane + (Each < 2 * Count ? 0 : Sources.size())));
  const VReg OfFirst = TakeFrom(0, 1);
  return shuffle(OfFirst, TakeFrom(2, 3), Blend);
}

std::optional<VReg> Driver::findShuffle(VReg First, VReg Second, ArrayRef<int> Sources) {
  const LLT Type = MF->getType(First);
  const auto Count = static_cast<int>(Sources.size());
  for (const Shuffle &Each : Facts->getShuffles(Count, Type.getScalarSizeInBits())) {
    // Which of the two vectors each operand of the instruction must be.
    std::array<int, 2> Given = {-1, -1};
    const bool Fits = all_of(zip(Sources, Each.Sources), [&](const auto &Pair) {
      const auto [Wanted, Offered] = Pair;
      if (Wanted < 0)
        return true;
      int &Operand = Given[Offered / Count];
      Operand = Operand < 0 ? Wanted / Count : Operand;
      return Operand == Wanted / Count && Wanted % Count == Offered % Count;
    });
    if (!Fits)
      continue;
    SmallVector<MO, 4> Operands = {MO::def(B.create(Type))};
    for (const table::Operand &Slot :
         Description.getOperands(Description.Instrs[Each.Opc]).drop_front()) {
      const size_t Place = std::min<size_t>(Operands.size() - 1, 1);
      const int Which = Given[Place] < 0 ? Given[1 - Place] : Given[Place];
      Operands.push_back(Slot.Role == table::OperandRole::Immediate
                             ? MO::imm(Each.Immediate)
                             : MO::use(Which ? Second : First));
    }
    return B.addList(Each.Opc, Operands).getReg(0);
  }
  return std::nullopt;
}

/// The same shuffle of elements that are twice as wide, or nothing.
static SmallVector<int, 16> pairUp(ArrayRef<int> Sources) {
  SmallVector<int, 16> Paired;
  for (; !Sources.empty(); Sources = Sources.drop_front(2)) {
    const int Start = Sources[0] >= 0 ? Sources[0] : Sources[1] - 1;
    if (Start != -2 && (Start % 2 != 0 || !isRun(Sources.take_front(2), Start)))
      return {};
    Paired.push_back(Start / 2);
  }
  return Paired;
}

/// All three are of one type, which a register holds.
std::optional<VReg> Driver::shuffleRegisters(VReg First, VReg Second, ArrayRef<int> Sources) {
  const LLT Type = MF->getType(First);
  const unsigned Size = Type.getScalarSizeInBits();
  const auto Count = static_cast<int>(Sources.size());
  if (const std::optional<VReg> Found = findShuffle(First, Second, Sources))
    return Found;
  if (const Mask Paired = Count > 2 ? pairUp(Sources) : Mask(); !Paired.empty()) {
    const LLT Coarse = LLT::vector(Count / 2, LLT::scalar(2 * Size));
    const VReg One = B.value(G_BITCAST, Coarse, First);
    return B.value(G_BITCAST, Type, shuffle(One, B.value(G_BITCAST, Coarse, Second), Paired));
  }

  const auto ListStrays = [&](int Start) {
    Mask Strays;
    for (int Lane = 0; Lane != Count; ++Lane)
      if (!isRun(Sources[Lane], Start + Lane))
        Strays.push_back(Lane);
    return Strays;
  };
  const bool KeepsSecond = ListStrays(Count).size() < ListStrays(0).size();
  // The table takes two instructions to load.
  if (const Mask Strays = ListStrays(KeepsSecond ? Count : 0); Strays.size() <= 2) {
    VReg Result = KeepsSecond ? Second : First;
    for (const int Lane : Strays) {
      const VReg Element = extractBits(Type.getScalarType(), Sources[Lane] < Count ? First : Second,
                                       Sources[Lane] % Count * Size);
      Result = B.value(G_INSERT, Type, Result, Element, MO::imm(int64_t{Lane} * Size));
    }
    return Result;
  }

  if (!Facts->TableLookUps.front())
    return std::nullopt;
  const LLT Byte = LLT::scalar(8);
  Registers Indices;
  for (const int Each : Sources)
    for (unsigned Part = 0; Part != Size / 8; ++Part)
      Indices.push_back(B.constant(Byte, std::max(Each, 0) * Size / 8 + Part));
  const VReg Table = B.valueOfList(G_BUILD_VECTOR, LLT::vector(Indices.size(), Byte), Indices);
  return all_of(Sources, [&](int Each) { return Each < Count; })
             ? B.value(Facts->TableLookUps[0], Type, First, Table)
             : B.value(Facts->TableLookUps[1], Type, First, Second, Table);
}

bool Driver::visitShuffle(MachineInstr &MI) {
  const VReg Result = MI.getReg(0);
  std::array Inputs = {MI.getReg(1), MI.getReg(2)};
  const LLT Type = MF->getType(Result);
  const LLT From = MF->getType(Inputs[0]);
  const auto Count = static_cast<int>(From.getNumElements());
  Mask Sources = readShuffleMask(*MF, MI.operands().back());
  if (!Type.isVector() || !From.isVector() || Sources.size() != Type.getNumElements())
    return scalarizeShuffle(MI);

  std::array<bool, 2> IsUsed = {};
  for (int &Each : Sources) {
    if (Each >= 2 * Count || (Each >= 0 && findDef(*MF, Inputs[Each / Count], G_IMPLICIT_DEF)))
      Each = -1;
    if (Each >= Count && Inputs[0] == Inputs[1])
      Each -= Count;
    if (Each >= 0)
      IsUsed[Each / Count] = true;
  }
  if (all_of(zip(Inputs, IsUsed), [&](const auto &Each) {
        return !std::get<1>(Each) || findDef(*MF, std::get<0>(Each), G_BUILD_VECTOR);
      }))
    return scalarizeShuffle(MI);
  if (!IsUsed[0]) {
    Inputs[0] = Inputs[1];
    for (int &Each : Sources)
      Each = std::max(Each - Count, -1);
  }
  if (!IsUsed[0] || !IsUsed[1])
    Inputs[1] = B.value(G_IMPLICIT_DEF, From);
  const auto [First, Second] = Inputs;

  if (Type == From && isRun(Sources, 0))
    return replace(Result, First);
  if (Type.getNumElements() == 2 * From.getNumElements() && isRun(Sources, 0))
    return replace(Result, concatenate(First, Second));
  if (2 * Type.getNumElements() == From.getNumElements() &&
      (isRun(Sources, 0) || isRun(Sources, Count / 2))) {
    const auto [Low, High] = halve(First);
    return replace(Result, isRun(Sources, 0) ? Low : High);
  }
  if (isNarrow(Type) || isNarrow(From)) {
    const unsigned Bits = std::max(getHeldElementBits(Type), getHeldElementBits(From));
    const VReg Wide = B.resize(G_ANYEXT, First, Bits);
    B.value(G_TRUNC, Result, shuffle(Wide, B.resize(G_ANYEXT, Second, Bits), Sources));
    return true;
  }
  if (isLarge(Type)) {
    const VReg Low = shuffle(First, Second, ArrayRef(Sources).take_front(Sources.size() / 2));
    concatenate(Result, Low,
                shuffle(First, Second, ArrayRef(Sources).drop_front(Sources.size() / 2)));
    return true;
  }
  if (isLarge(From))
    return replace(Result, shuffleHalves(First, Second, Sources));
  if (Type.getNumElements() > From.getNumElements()) {
    const VReg Undefined = B.value(G_IMPLICIT_DEF, From);
    const VReg Wide = concatenate(First, Undefined);
    for (int &Each : Sources)
      Each += Each >= Count ? Count : 0;
    return replace(Result, shuffle(Wide, concatenate(Second, Undefined), Sources));
  }
  if (Type != From) {
    Sources.resize(Count, -1);
    return replace(Result, halve(shuffle(First, Second, Sources)).first);
  }
  const std::optional<VReg> Found = shuffleRegisters(First, Second, Sources);
  return Found ? replace(Result, *Found) : scalarizeShuffle(MI);
}

} // namespace tessel::legalize
